//! What Steradian learns about a view: which way to send paths, and which pixels need more of them.
//!
//! It is learnt from paths of its own, which no image includes, so it cannot bias one. No step depends on the clock or
//! on threads: the same paths teach the same lesson, bit for bit.

mod lobes;
mod payoff;
mod sightings;
mod sketch;
mod training;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use payoff::{WORTH_FOLLOWING, WORTH_REFINING};
use steradian_shaders::{Guide, OPTION_GUIDED, Pass, Settings, Trail};
use training::Training;

/// A lesson does not apply from this sample on, where split paths could no longer be numbered.
pub const END_OF_GUIDING: u32 = u32::MAX >> MOST_SPLITS;

/// An image with no more samples than this is over before learning could pay, so should go without.
pub fn plain_samples(pixels: usize) -> u32 {
    const PLAIN_PATHS: usize = 1 << 19;
    (PLAIN_PATHS / pixels).clamp(1, 16) as u32
}

/// The most memory that learning takes, in bytes.
pub const MOST_BYTES: u64 = 64 << 20;

/// A sample is split into at most two to this power of paths.
const MOST_SPLITS: usize = 3;
/// The samples that each round gives to each pixel of the sketch.
const ROUND_SAMPLES: u32 = 4;

/// How to render one view.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// What its passes must follow.
    pub guide: Arc<Guide>,
    /// Each pixel's samples are the mean of two to this power of paths. Empty if none is split.
    splits: Vec<u8>,
}

impl Lesson {
    /// Learns the view of a pass, or gives `None` as soon as it is plain that guiding would not pay.
    ///
    /// `record` traces a pass for its trails, following a guide if the pass is guided.
    pub fn learn<E>(
        view: &Pass,
        mut record: impl FnMut(&Arc<Guide>, &Pass, &mut [Trail]) -> Result<(), E>,
    ) -> Result<Option<Self>, E> {
        let mut training = Training::new(view);
        let plain = training.run_round(&mut record)?;
        if !plain.could_pay() {
            return Ok(None);
        }
        training.fit();
        let gain = training.run_round(&mut record)?.gain_over(plain);
        if gain.is_nan() || gain < WORTH_FOLLOWING {
            return Ok(None);
        }
        training.fit();
        if gain < WORTH_REFINING {
            // Two rounds say too little about single pixels to split any.
            return Ok(Some(Self { guide: training.guide, splits: Vec::new() }));
        }
        for rounds in [2, 4] {
            (0..rounds).try_for_each(|_| training.run_round(&mut record).map(drop))?;
            training.fit();
        }
        Ok(Some(Self { splits: training.sketch.share_out(view.settings.size), guide: training.guide }))
    }

    /// How many paths each sample of the pixel `y × width + x` is the mean of.
    pub fn paths_per_sample(&self, pixel: usize) -> u32 {
        self.splits.get(pixel).map_or(1, |splits| 1 << splits)
    }

    /// Sorts some pixels, or all, by how their samples are split.
    pub fn groups(&self, pixels: Option<&[u32]>) -> Vec<Group> {
        if self.splits.is_empty() {
            return vec![Group { splits: 0, pixels: pixels.map(<[u32]>::to_vec) }];
        }
        let mut lists = [const { Vec::new() }; MOST_SPLITS + 1];
        let sort = |pixel: u32| lists[usize::from(self.splits[pixel as usize])].push(pixel);
        match pixels {
            Some(pixels) => pixels.iter().copied().for_each(sort),
            None => (0..self.splits.len() as u32).for_each(sort),
        }
        let filled = (0..).zip(lists).filter(|(_, pixels)| !pixels.is_empty());
        filled.map(|(splits, pixels)| Group { splits, pixels: Some(pixels) }).collect()
    }
}

/// Pixels whose samples are each the mean of the same number of paths.
pub struct Group {
    splits: u32,
    pixels: Option<Vec<u32>>,
}

impl Group {
    /// The pass that gives them some samples of another, with less noise. Those must end by [`END_OF_GUIDING`].
    pub fn guide(&self, pass: &Pass, samples: Range<u32>) -> Pass<'_> {
        let (splits, options) = (self.splits, pass.settings.options | OPTION_GUIDED);
        Pass {
            settings: Settings { options, splits, ..pass.settings },
            camera: pass.camera,
            samples: samples.start << splits..samples.end << splits,
            pixels: self.pixels.as_deref(),
        }
    }
}
