//! From linear light to the bytes of a picture: the one display transform, applied at the very end.

use std::sync::LazyLock;

use glam::{Mat3, Vec3, Vec4, vec3};
use rayon::prelude::*;
use steradian_shaders::{Bindings, scalar};

use crate::Frame;

/// How radiance above 1 is brought into a display's range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ToneCurve {
    /// Khronos PBR Neutral: colours as they are, until highlights roll off toward white.
    #[default]
    Neutral,
    /// AgX: filmic, with more room for highlights and less saturation.
    Agx,
    /// x / (1 + x) in each channel.
    Reinhard,
    /// None: what is above 1 is clipped.
    None,
}

/// How a [`Frame`] becomes a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Multiplies radiance.
    pub exposure: f32,
    /// Applied after the exposure.
    pub curve: ToneCurve,
}

impl Default for Look {
    fn default() -> Self {
        Self { exposure: 1.0, curve: ToneCurve::default() }
    }
}

impl Frame {
    /// Eight-bit sRGB with straight alpha. A backdrop is left as it is, and makes the picture opaque.
    pub fn to_srgb(&self, look: Look) -> Vec<[u8; 4]> {
        let srgb = &*SRGB;
        let develop = |pixel: &[f32; 4]| {
            let (radiance, alpha) = self.foreground(pixel);
            let color = look.curve.apply(look.exposure * radiance).clamp(Vec3::ZERO, Vec3::ONE);
            let shown =
                self.backdrop.map_or(color.extend(alpha), |backdrop| backdrop.lerp(color, alpha).extend(1.0));
            let [red, green, blue] = shown.truncate().to_array().map(|linear| srgb.level(linear));
            [red, green, blue, (255.0 * shown.w + 0.5) as u8]
        };
        self.pixels.par_iter().with_min_len(4096).map(develop).collect()
    }

    /// An exposure that makes the picture readable: exactly 1 if it already is, and else a whole number of half stops.
    ///
    /// It looks at the lit pixels' median and their brighter end, but not at the very brightest, which are lamps and
    /// highlights.
    pub fn automatic_exposure(&self) -> f32 {
        const WELL_EXPOSED: std::ops::RangeInclusive<f32> = 0.1..=1.6;
        const TARGET: f32 = 0.6;
        /// The default tone curve takes all that is darker than this to nearly black.
        const SHADOW: f32 = 0.04;
        let luminance = |pixel| scalar::luminance(&Bindings::default(), self.foreground(pixel).0);
        let mut lit: Vec<f32> =
            self.pixels.iter().map(luminance).filter(|luminance| *luminance > 1e-20).collect();
        if lit.is_empty() {
            return 1.0;
        }
        // Most pixels of a noisy image are darker than they will become, so the median is of short runs' means.
        let runs = lit.chunks((self.width as usize / 32).max(1));
        let mut means: Vec<_> = runs.map(|run| run.iter().sum::<f32>() / run.len() as f32).collect();
        let (median, bright) = (percentile(&mut means, 50), percentile(&mut lit, 85));
        if WELL_EXPOSED.contains(&bright) && median >= SHADOW {
            return 1.0;
        }
        // A patch of sunlight must not leave the rest of a room in the dark.
        let exposure = (WELL_EXPOSED.start() / median).clamp(TARGET / bright, WELL_EXPOSED.end() / bright);
        ((2.0 * exposure.log2()).round() / 2.0).exp2()
    }

    /// The radiance of the covered part of a pixel, and how much of it that is.
    fn foreground(&self, pixel: &[f32; 4]) -> (Vec3, f32) {
        let (color, alpha) = (Vec4::from(*pixel).truncate(), pixel[3]);
        let own = (color - (1.0 - alpha) * self.backdrop.unwrap_or(Vec3::ZERO)).max(Vec3::ZERO);
        (if alpha > 0.0 { own / alpha } else { Vec3::ZERO }, alpha)
    }
}

fn percentile(values: &mut [f32], percent: usize) -> f32 {
    *values.select_nth_unstable_by(values.len() * percent / 100, f32::total_cmp).1
}

static SRGB: LazyLock<SrgbTable> = LazyLock::new(SrgbTable::new);

/// The nearest of sRGB's 256 levels, without a power for each value.
struct SrgbTable {
    /// The linear value at which each level gives way to the next.
    ends: [f32; 256],
    /// The level at the start of each bin.
    first_levels: Vec<u8>,
}

impl SrgbTable {
    /// Each is narrower than the narrowest level, so at most one level ends within it.
    const BINS: f32 = 4096.0;

    fn new() -> Self {
        let decoded = |x: f64| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
        let ends: [f32; 256] = std::array::from_fn(|level| decoded((level as f64 + 0.5) / 255.0) as f32);
        let first_level = |bin: u32| ends.partition_point(|&end| end <= bin as f32 / Self::BINS) as u8;
        Self { ends, first_levels: (0..=Self::BINS as u32).map(first_level).collect() }
    }

    fn level(&self, linear: f32) -> u8 {
        let linear = linear.clamp(0.0, 1.0);
        let first = self.first_levels[(linear * Self::BINS) as usize];
        first + u8::from(linear >= self.ends[usize::from(first)])
    }
}

impl ToneCurve {
    fn apply(self, color: Vec3) -> Vec3 {
        match self {
            Self::Neutral => neutral(color),
            Self::Agx => agx(color),
            Self::Reinhard => color / (1.0 + color),
            Self::None => color,
        }
    }
}

fn neutral(color: Vec3) -> Vec3 {
    const REFLECTANCE: f32 = 0.04;
    const KNEE: f32 = 0.8 - REFLECTANCE;
    const DESATURATION: f32 = 0.15;
    // Takes off the light that a non-metal's reflection adds, so that its base colour shows true.
    let least = color.min_element().min(2.0 * REFLECTANCE);
    let color = color - (least - least * least / (4.0 * REFLECTANCE));
    let peak = color.max_element();
    if peak <= KNEE {
        return color;
    }
    let compressed = 1.0 - (1.0 - KNEE).powi(2) / (peak + 1.0 - 2.0 * KNEE);
    Vec3::splat(compressed)
        .lerp(color * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0))
}

/// Sobotka's transform, with Wrensch's polynomial for its contrast curve.
fn agx(color: Vec3) -> Vec3 {
    const STOPS: [f32; 2] = [-12.473_93, 4.026_069];
    const CONTRAST: [f32; 7] = [15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232];
    let inset = Mat3::from_cols(
        vec3(0.842_479, 0.042_328_24, 0.042_375_65),
        vec3(0.078_433_6, 0.878_468_6, 0.078_433_6),
        vec3(0.079_223_75, 0.079_166_13, 0.879_143),
    );
    let curve = |channel: f32| {
        let x = ((channel.log2() - STOPS[0]) / (STOPS[1] - STOPS[0])).clamp(0.0, 1.0);
        CONTRAST.iter().fold(0.0, |sum, coefficient| sum * x + coefficient)
    };
    (inset.inverse() * (inset * color).map(curve)).max(Vec3::ZERO).powf(2.2)
}
