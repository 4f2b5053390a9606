//! How many samples each pixel needs, judged without its own.
//!
//! A pixel is judged by its neighbours above and to its left, and by no others. If two pixels judged each other, each
//! one's samples would steer the other's count, and through that their own. Only the scale comes from the whole
//! image, as quantiles in which every pixel has one vote.

use rayon::prelude::*;

use super::schedule::{GREATEST_LAG, STEPS_PER_DOUBLING};
use crate::noise::{QUANTILE, quantile_of_positive};

/// How far away a neighbour may be, along each axis.
const REACH: usize = 5;
/// A variance counts as at most this many times the image's, so that one firefly draws few samples.
const GREATEST_VARIANCE: f32 = 1.5;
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
    let weights: [[f32; 2 * REACH + 1]; REACH + 1] = std::array::from_fn(|up| {
        std::array::from_fn(|across| {
            let comes_before = up > 0 || across < REACH;
            if comes_before { 1.0 / (up * up + across.abs_diff(REACH).pow(2)) as f32 } else { 0.0 }
        })
    });
    let need = |pixel: usize| {
        let (x, y) = (pixel % width, pixel / width);
        let columns = x.saturating_sub(REACH)..width.min(x + REACH + 1);
        // The root mean square, since it is the noisiest pixels that keep a render from its target.
        let (mut squares, mut total) = (0.0, f32::MIN_POSITIVE);
        for (row, weights) in (0..=y).rev().zip(&weights) {
            let noises = &noises[row * width..][columns.clone()];
            for (noise, weight) in noises.iter().zip(&weights[columns.start + REACH - x..]) {
                squares += weight * noise * noise;
                total += weight;
            }
        }
        (squares / total).powf(TRUST / 2.0) / (cost(pixel) as f32).sqrt()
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
