//! How the work on a film's pixels is shared out.
//!
//! Each pixel's samples are added in order, in `f64`, so that the sum is the same however they are grouped.

use std::ops::Range;
use std::sync::Mutex;

use glam::{DVec4, UVec2, uvec2};
use steradian_shaders::{Bindings, Pass, PixelSample, Tally, Trail};

/// The most paths that a thread has under way. More would fall out of its cache; fewer would leave lanes empty.
pub const BATCH: usize = 2048;

/// A pass, and what it writes to.
pub struct Task<'a> {
    pub pass: &'a Pass<'a>,
    pub bindings: Bindings<'a>,
    /// One for each of the pass's pixels.
    pub sums: Vec<DVec4>,
    /// One for each path if they are being recorded, and else none.
    pub trails: &'a mut [Trail],
}

/// The runs of pixels that still lack their samples. Threads go on from one task to the next without waiting for each
/// other, since a task may be too small for them all.
pub struct Jobs<'a>(Mutex<std::vec::IntoIter<Batch<'a>>>);

/// The same samples of each of a run of pixels. [`Jobs::for_each`] gives at most [`BATCH`] paths in one.
pub struct Batch<'a> {
    pub bindings: &'a Bindings<'a>,
    pass: &'a Pass<'a>,
    /// Where the run starts among the pass's pixels.
    first: usize,
    samples: Range<u32>,
    sums: &'a mut [DVec4],
    pub trails: &'a mut [Trail],
}

impl Task<'_> {
    fn runs(&mut self) -> impl Iterator<Item = Batch<'_>> {
        let Self { pass, bindings, sums, trails } = self;
        let (pass, bindings, count) = (*pass, &*bindings, pass.samples.len().max(1));
        assert!(trails.is_empty() || count <= BATCH);
        let length = (BATCH / count).max(1);
        let mut trails = trails.chunks_mut(length * count);
        sums.chunks_mut(length).enumerate().map(move |(run, sums)| {
            let (samples, trails) = (pass.samples.clone(), trails.next().unwrap_or_default());
            Batch { bindings, pass, first: run * length, samples, sums, trails }
        })
    }
}

impl<'a> Jobs<'a> {
    pub fn new(tasks: &'a mut [Task]) -> Self {
        let runs: Vec<_> = tasks.iter_mut().flat_map(Task::runs).collect();
        Self(Mutex::new(runs.into_iter()))
    }

    /// Takes batches until there are none left.
    #[inline(always)]
    pub fn for_each(&self, mut trace: impl FnMut(Batch) -> Tally) -> Tally {
        let mut tally = Tally::default();
        while let Some(run) = self.0.lock().ok().and_then(|mut runs| runs.next()) {
            run.trails.fill(Trail::default());
            for start in run.samples.clone().step_by(BATCH) {
                let samples = start..run.samples.end.min(start.saturating_add(BATCH as u32));
                let batch = Batch { samples, sums: &mut *run.sums, trails: &mut *run.trails, ..run };
                tally = [tally, trace(batch)].into_iter().sum();
            }
        }
        tally
    }
}

impl Batch<'_> {
    /// Each pixel with its sample indices. Paths are numbered in this order.
    #[inline(always)]
    pub fn pixels(&self) -> impl Iterator<Item = (UVec2, Range<u32>)> {
        let width = self.pass.settings.size.x;
        (self.first..self.first + self.sums.len()).map(move |place| {
            let pixel = self.pass.pixels.map_or(place as u32, |pixels| pixels[place]);
            (uvec2(pixel % width, pixel / width), self.samples.clone())
        })
    }

    /// Adds the result of every path, given its number.
    #[inline(always)]
    pub fn add(self, mut result: impl FnMut(usize) -> PixelSample) -> Tally {
        let mut tally = Tally::default();
        for (pixel, sum) in self.sums.iter_mut().enumerate() {
            let mut total = *sum;
            for path in pixel * self.samples.len()..(pixel + 1) * self.samples.len() {
                let sample = result(path);
                total += sample.color.as_dvec4();
                tally.clamped += f64::from(sample.clamped);
                tally.vertices += u64::from(sample.vertices);
            }
            *sum = total;
        }
        tally
    }
}
