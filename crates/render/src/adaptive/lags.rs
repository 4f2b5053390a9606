//! How many samples each pixel needs, judged without its own.
//!
//! A pixel is judged by its neighbours above and to its left, and by no others. If two pixels judged each other, each
//! one's samples would steer the other's count, and through that their own. Only the scale comes from the whole
//! image, as quantiles in which every pixel has one vote.

use rayon::prelude::*;

use super::schedule::{GREATEST_LAG, STEPS_PER_DOUBLING};
use crate::noise::{QUANTILE, quantile_of_positive};

/// How far away a neighbour may be, along each axis.
const REACH: usize = 3;
/// A variance counts as at most this many times the image's, so that one firefly draws few samples.
const GREATEST_VARIANCE: f32 = 3.0;
/// Equal errors would take samples in proportion to noise, but neighbours only tell part of a pixel's.
const TRUST: f32 = 0.7;

/// Each pixel's relative variance for one sample.
pub fn noises(errors: &[f32], samples: &[u32], image_error: f32) -> Vec<f32> {
    let noise = |(error, &samples): (&f32, &u32)| {
        (error / image_error).powi(2).min(GREATEST_VARIANCE) * samples as f32
    };
    errors.iter().zip(samples).map(noise).collect()
}

/// Numbers in proportion to the samples that the pixels should have. `cost` is that of one sample of a pixel.
pub fn needs(noises: &[f32], width: usize, cost: impl Fn(usize) -> u32 + Sync) -> Vec<f32> {
    let need = |pixel: usize| {
        let (x, y) = (pixel % width, pixel / width);
        let (mut noise, mut weights) = (0.0, f32::MIN_POSITIVE);
        for row in y.saturating_sub(REACH)..=y {
            for column in x.saturating_sub(REACH)..if row < y { width.min(x + REACH + 1) } else { x } {
                let weight = 1.0 / (x.abs_diff(column).pow(2) + (y - row).pow(2)) as f32;
                noise += weight * noises[row * width + column];
                weights += weight;
            }
        }
        (noise / weights).powf(TRUST) / (cost(pixel) as f32).sqrt()
    };
    (0..noises.len()).into_par_iter().map(need).collect()
}

/// The steps by which each pixel should lag. The neediest twentieth lead together: they need not reach the target, and
/// more for them would only delay it.
pub fn of(needs: &[f32]) -> Vec<u32> {
    let leading = quantile_of_positive(needs.to_vec(), QUANTILE);
    let lag = |need: &f32| ((leading / need).log2() * STEPS_PER_DOUBLING as f32).round() as u32;
    needs.par_iter().map(|need| lag(need).min(GREATEST_LAG)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixel_sways_only_those_that_come_after_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for (width, height) in [(1, 9), (2, 5), (9, 1), (11, 7)] {
            let noises: Vec<_> = (0..width * height).map(|_| random.f32()).collect();
            let before = needs(&noises, width, |_| 1);
            for pixel in 0..noises.len() - 1 {
                let mut louder = noises.clone();
                louder[pixel] += 10.0;
                let after = needs(&louder, width, |_| 1);
                assert_eq!(after[..=pixel], before[..=pixel]);
                assert_ne!(after[pixel + 1..], before[pixel + 1..]);
            }
        }
    }
}
