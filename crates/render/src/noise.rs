//! How far an image can be trusted.

use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;
use steradian_shaders::{Bindings, scalar};

use crate::Frame;

/// The share of the noisy pixels that [`Errors::relative`] speaks for.
pub const QUANTILE: f64 = 0.95;
/// A pixel darker than this share of the median is measured as if it were that bright, since it looks black.
const DARK: f32 = 0.1;
/// Relative errors up to this are the rounding of `f32`, not noise.
const ROUNDING: f32 = 1e-6;

/// The variance of each pixel's mean, from its own replicates alone.
pub struct Variances {
    pub pixels: Vec<DVec3>,
    pub width: usize,
    pub degrees_of_freedom: u32,
}

/// Each pixel's standard error.
///
/// The truth lies within Student's t times the error about as often as t promises, unless rare paths carry much light.
#[derive(Clone, Debug, PartialEq)]
pub struct Errors {
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[f32; 3]>,
    /// One less than the replicates.
    pub degrees_of_freedom: u32,
}

impl Errors {
    /// The relative error that 95% of the frame's noisy pixels are within; 0 if none is noisy.
    ///
    /// A pixel's relative error is the luminance of its error over its own luminance, or over a tenth of the noisy
    /// pixels' median luminance if that is greater.
    pub fn relative(&self, frame: &Frame) -> f32 {
        quantile_of_positive(self.relative_by_pixel(frame), QUANTILE)
    }

    /// Each pixel's relative error, as [`Self::relative`] defines it, or 0 where there is no noise.
    pub fn relative_by_pixel(&self, frame: &Frame) -> Vec<f32> {
        let luminance = |color: Vec3| scalar::luminance(&Bindings::default(), color);
        let if_noisy = |(&pixel, &error): (&[f32; 4], &[f32; 3])| {
            let (mean, error) = (luminance(Vec4::from(pixel).truncate()), luminance(error.into()));
            (error > ROUNDING * mean).then_some((mean, error))
        };
        let noisy: Vec<_> = frame.pixels.iter().zip(&self.pixels).map(if_noisy).collect();
        let floor = DARK * quantile_of_positive(noisy.iter().flatten().map(|&(mean, _)| mean).collect(), 0.5);
        noisy.into_iter().map(|pixel| pixel.map_or(0.0, |(mean, error)| error / mean.max(floor))).collect()
    }

    /// The roots of the variances, once those are corrected for skew.
    ///
    /// A pixel that has missed its rare, bright paths looks both too dark and too sure, and only its neighbours can
    /// tell. So each pair of neighbours evens out a little of its variance. What one gains the other loses, so the
    /// variance of any region's sum is kept; and the smaller variance limits the exchange, so noise does not leak
    /// across an edge.
    pub(crate) fn tempered(variances: &Variances) -> Self {
        const SHARE_OF_DIFFERENCE: f64 = 1.0 / 48.0;
        const SHARE_OF_SMALLER: f64 = 0.5;
        let (pixels, width) = (&variances.pixels, variances.width);
        let around = |place: usize, length: usize| place.saturating_sub(1)..length.min(place + 2);
        Self::roots(variances, |pixel, own| {
            let rows = around(pixel / width, pixels.len() / width);
            let neighbours = rows.flat_map(|y| &pixels[y * width..][around(pixel % width, width)]);
            let gain = |&other: &DVec3| {
                let most = SHARE_OF_SMALLER * own.min(other);
                (SHARE_OF_DIFFERENCE * (other - own)).max(-most).min(most)
            };
            own + neighbours.map(gain).sum::<DVec3>()
        })
    }

    pub(crate) fn untempered(variances: &Variances) -> Self {
        Self::roots(variances, |_, own| own)
    }

    fn roots(variances: &Variances, adjust: impl Fn(usize, DVec3) -> DVec3 + Sync) -> Self {
        let root = |(pixel, &own): (usize, &DVec3)| adjust(pixel, own).map(f64::sqrt).as_vec3().into();
        let pixels = variances.pixels.par_iter().enumerate().map(root).collect();
        Self { pixels, degrees_of_freedom: variances.degrees_of_freedom }
    }
}

/// The least value that is not below this share of the positive ones; 0 if there are none.
pub fn quantile_of_positive(mut values: Vec<f32>, share: f64) -> f32 {
    values.retain(|&value| value > 0.0);
    let rank = (share * values.len() as f64).ceil() as usize;
    rank.checked_sub(1).map_or(0.0, |index| *values.select_nth_unstable_by(index, f32::total_cmp).1)
}
