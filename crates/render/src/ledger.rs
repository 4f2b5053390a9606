//! Which samples the films hold, and where.
//!
//! Samples are dealt to the replicates in turn: with R of them, sample s is point s ÷ R of replicate s mod R. Each
//! replicate has its own scrambling and its own film.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Schedule, Settings};

/// Everything about a render in progress but its scene and its films' sums.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// What the samples were drawn with.
    pub settings: Settings,
    /// The indices of the samples that every pixel has.
    pub samples: Range<u32>,
    /// Each pixel's own samples under [`Settings::adaptive`]; otherwise empty.
    #[serde(default)]
    pub schedule: Schedule,
    /// The surfaces that all paths met.
    pub vertices: u64,
    /// The luminance that [`Settings::clamp`] took from all paths. Its rounding depends on the threads.
    pub clamped: f64,
}

impl Ledger {
    pub(crate) fn new(settings: Settings, first_sample: u32) -> Self {
        let schedule = Schedule::new(vec![0; scheduled_pixels(&settings)]);
        Self { settings, samples: first_sample..first_sample, schedule, vertices: 0, clamped: 0.0 }
    }

    /// How many films there are: the image's replicates, then those of direct light.
    pub fn film_count(&self) -> usize {
        Bank::all(&self.settings).map(|bank| bank.replicates as usize).sum()
    }

    /// Width × height.
    pub fn pixels(&self) -> usize {
        self.settings.width as usize * self.settings.height as usize
    }

    /// How many samples the image has, over all pixels.
    pub fn paths(&self) -> u64 {
        if self.settings.adaptive {
            self.schedule.samples.iter().copied().map(u64::from).sum()
        } else {
            self.pixels() as u64 * self.samples.len() as u64
        }
    }

    /// The indices of the samples of the pixel `y × width + x`.
    pub fn samples_at(&self, pixel: usize) -> Range<u32> {
        self.schedule.samples.get(pixel).map_or(self.samples.clone(), |&samples| 0..samples)
    }

    pub(crate) fn is_consistent(&self) -> bool {
        let fewest = self.schedule.samples.iter().min();
        self.samples.start <= self.samples.end
            && self.schedule.fits(scheduled_pixels(&self.settings))
            && fewest.is_none_or(|&fewest| self.samples == (0..fewest))
    }
}

fn scheduled_pixels(settings: &Settings) -> usize {
    if settings.adaptive { settings.width as usize * settings.height as usize } else { 0 }
}

/// What the films of a [`Bank`] add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The image.
    Light,
    /// The image's own paths, cut short after one bounce.
    Direct,
    /// One of the WGSL's `PROBE_*` facts about the first surface.
    Probe(u32),
}

/// Consecutive films that are replicates of one thing.
#[derive(Clone, Copy, Debug)]
pub struct Bank {
    pub content: Content,
    pub first_film: usize,
    pub replicates: u32,
}

impl Bank {
    /// Those that a render with these settings fills.
    pub fn all(settings: &Settings) -> impl Iterator<Item = Self> + use<> {
        let replicates = settings.replicates;
        let contents = [Some(Content::Light), settings.split_direct.then_some(Content::Direct)];
        let bank =
            move |(index, content)| Self { content, first_film: index * replicates as usize, replicates };
        contents.into_iter().flatten().enumerate().map(bank)
    }

    pub fn film(&self, replicate: u32) -> usize {
        self.first_film + replicate as usize
    }

    /// The points of its own sequence that a replicate draws for some of the image's samples.
    pub fn points(&self, replicate: u32, samples: &Range<u32>) -> Range<u32> {
        let before = |sample: u32| sample.saturating_sub(replicate).div_ceil(self.replicates);
        before(samples.start)..before(samples.end)
    }

    /// The seed of a replicate's scrambling. The golden ratio keeps those of nearby seeds apart.
    pub fn seed(replicate: u32, seed: u32) -> u32 {
        seed.wrapping_add(replicate.wrapping_mul(0x9e37_79b9))
    }
}
