//! A small, noisy picture of the view, which says how bright its pixels are and where more paths would do most good.

use glam::{UVec2, Vec3};
use steradian_shaders::Trail;

use crate::{MOST_SPLITS, ROUND_SAMPLES};

/// The paths that a sample should take, on average.
const MEAN_PATHS: f32 = 1.5;
/// The first rounds follow a poor guide or none, so their noise is not that of the render.
const POOR_ROUNDS: usize = 2;

/// The first vertex's light sample is so well stratified that, over a whole render, only about this share of its
/// standard deviation is left.
const DIRECT_SHARE: f32 = 0.35;

/// A path's light, as far as it makes noise.
pub fn noisy_light(trail: &Trail) -> f32 {
    trail[0].light - (1.0 - DIRECT_SHARE) * trail[1].light
}

/// About what a path has cost: little for its start, and much for each surface that it met.
pub fn cost(trail: &Trail) -> f32 {
    0.5 + trail[1..]
        .iter()
        .filter(|footprint| footprint.light != 0.0 || footprint.direction != Vec3::ZERO)
        .count() as f32
}

pub struct Sketch {
    size: UVec2,
    /// Each pixel's light and cost, summed over all paths.
    lights: Vec<f32>,
    costs: Vec<f32>,
    /// For each round, each pixel's sum of [`noisy_light`].
    rounds: Vec<Vec<f32>>,
}

impl Sketch {
    pub fn new(size: UVec2) -> Self {
        let zeros = vec![0.0; size.element_product() as usize];
        Self { size, lights: zeros.clone(), costs: zeros, rounds: Vec::new() }
    }

    pub fn add(&mut self, trails: &[Trail]) {
        let pixels = trails.chunks(ROUND_SAMPLES as usize);
        for ((trails, light), costs) in pixels.clone().zip(&mut self.lights).zip(&mut self.costs) {
            *light += trails.iter().map(|trail| trail[0].light).sum::<f32>();
            *costs += trails.iter().map(cost).sum::<f32>();
        }
        self.rounds.push(pixels.map(|trails| trails.iter().map(noisy_light).sum()).collect());
    }

    /// What each pixel's noise is to be measured against. Noise in the darkest parts is hard to see, so it has a floor.
    pub fn brightness(&self) -> Vec<f32> {
        let paths = (self.rounds.len() as u32 * ROUND_SAMPLES) as f32;
        let means = self.blur(self.lights.iter().map(|light| light / paths).collect(), 2);
        let mut lit: Vec<f32> = means.iter().copied().filter(|&mean| mean > 0.0).collect();
        let middle = lit.len() / 2;
        let floor =
            if lit.is_empty() { 1.0 } else { 0.25 * *lit.select_nth_unstable_by(middle, f32::total_cmp).1 };
        means.into_iter().map(|mean| mean.hypot(floor)).collect()
    }

    /// How often to halve the samples of each pixel of an image. For the least noise in a given time, a pixel's
    /// paths go as the root of its variance over its cost (Rath et al. 2022).
    pub fn share_out(&self, size: UVec2) -> Vec<u8> {
        let rounds = &self.rounds[POOR_ROUNDS..];
        let (means, brightness) = (mean(rounds), self.brightness());
        let variance = |pixel: usize| {
            let against = brightness[pixel];
            rounds.iter().map(|round| ((round[pixel] - means[pixel]) / against).powi(2)).sum::<f32>()
        };
        let variances = self.blur((0..means.len()).map(variance).collect(), 3);
        let costs = self.blur(self.costs.clone(), 1);
        let efforts: Vec<f32> =
            variances.iter().zip(&costs).map(|(variance, cost)| (variance / cost).sqrt()).collect();
        let unit = efforts.iter().sum::<f32>() / efforts.len() as f32 / MEAN_PATHS;
        let splits = |pixel: u32| {
            let at = UVec2::new(pixel % size.x, pixel / size.x) * self.size / size;
            let effort = efforts[(at.y * self.size.x + at.x) as usize] / unit;
            let pays = |&splits: &usize| effort > (1 << splits) as f32 * std::f32::consts::SQRT_2;
            (0..MOST_SPLITS).take_while(pays).count() as u8
        };
        (0..size.element_product()).map(splits).collect()
    }

    fn blur(&self, values: Vec<f32>, times: usize) -> Vec<f32> {
        (0..times).fold(values, |values, _| self.blur_once(&values))
    }

    /// The mean of each pixel and its eight neighbours.
    fn blur_once(&self, values: &[f32]) -> Vec<f32> {
        let (width, last) = (self.size.x as usize, values.len() - 1);
        let across: Vec<f32> = values
            .chunks(width)
            .flat_map(|row| {
                (0..width).map(move |x| row[x.saturating_sub(1)] + row[x] + row[(x + 1).min(width - 1)])
            })
            .collect();
        let above = |i: usize| across[i.checked_sub(width).unwrap_or(i)];
        let below = |i: usize| across[if i + width <= last { i + width } else { i }];
        (0..=last).map(|i| (above(i) + across[i] + below(i)) / 9.0).collect()
    }
}

fn mean(rounds: &[Vec<f32>]) -> Vec<f32> {
    (0..rounds[0].len())
        .map(|pixel| rounds.iter().map(|round| round[pixel]).sum::<f32>() / rounds.len() as f32)
        .collect()
}
