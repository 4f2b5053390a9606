//! The order in which an adaptive render draws its samples. It does not depend on the target, which only says where
//! to stop, so a render can go on to a lower one.

use serde::{Deserialize, Serialize};

pub const STEPS_PER_DOUBLING: u32 = 32;
/// The lags are chosen anew after so many steps.
const STEPS_PER_ROUND: u32 = 16;
/// No pixel falls further behind, in case it has noise that its neighbours lack.
pub const GREATEST_LAG: u32 = 4 * STEPS_PER_DOUBLING;
/// By now every pixel has as many samples as can be numbered.
const LAST_STEP: u32 = u32::BITS * STEPS_PER_DOUBLING + GREATEST_LAG;
/// Error falls no faster than this power of the samples, which is Sobol's rate across an edge.
const FASTEST_RATE: f32 = 0.75;

/// How far adaptive sampling has come. Samples double every 32 steps, and pixels with less noise lag behind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    /// The step in hand.
    pub step: u32,
    /// The image's relative error when the round of 16 steps began.
    pub error: f32,
    /// The limit on a pixel's samples that was last in force.
    pub most_samples: u32,
    /// How many samples each pixel has, row by row.
    pub samples: Vec<u32>,
    /// How many steps each pixel is behind in this round.
    pub lags: Vec<u32>,
}

impl Schedule {
    /// The first step, for pixels that already have so many samples.
    pub fn new(samples: Vec<u32>) -> Self {
        Self { lags: vec![0; samples.len()], samples, ..Self::default() }
    }

    pub(crate) fn fits(&self, pixels: usize) -> bool {
        self.samples.len() == pixels
            && self.lags.len() == pixels
            && self.lags.iter().all(|&lag| lag <= GREATEST_LAG)
            && self.step <= LAST_STEP
    }

    /// The samples that each pixel should have at this step: 32, 48, 64, 96 and so on for eight replicates. Such
    /// counts are well stratified, and few enough to trace in groups.
    pub(super) fn goals(&self, replicates: u32) -> impl Iterator<Item = u32> {
        let unit = u128::from(8u32.next_multiple_of(replicates));
        self.lags.iter().map(move |&lag| {
            let halves = 2 * self.step.saturating_sub(lag) / STEPS_PER_DOUBLING;
            let points = u128::from(4 + 2 * (halves % 2)) << (halves / 2);
            (unit * points).min(self.most_samples.into()) as u32
        })
    }

    pub(super) fn is_between_rounds(&self) -> bool {
        self.step.is_multiple_of(STEPS_PER_ROUND)
    }

    pub(super) fn start_round(&mut self, error: f32, lags: Vec<u32>) {
        (self.error, self.lags) = (error, lags);
    }

    /// Measuring takes time, so passes the steps of this round at which the target cannot have been reached.
    pub(super) fn skip_hopeless_steps(&mut self, target: f32) {
        let doublings = |step: u32| (step % STEPS_PER_ROUND) as f32 / STEPS_PER_DOUBLING as f32;
        while !self.is_between_rounds() && self.error > target * (FASTEST_RATE * doublings(self.step)).exp2()
        {
            self.step += 1;
        }
    }

    /// Goals run on past a limit that holds pixels back, and a higher one must not leap to them.
    pub(super) fn limit_to(&mut self, most_samples: u32) {
        if most_samples > self.most_samples
            && self.samples.iter().any(|&samples| samples >= self.most_samples)
        {
            *self = Self::new(std::mem::take(&mut self.samples));
        }
        self.most_samples = most_samples;
    }
}
