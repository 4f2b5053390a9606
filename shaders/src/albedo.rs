//! The tables that `scattering/albedo.wgsl` reads, and the integrals that they hold.
//!
//! They are stored, because integrating them takes many seconds. After a change to a lobe, write them anew with
//! `cargo run --release -p steradian-shaders --example albedo`; a test fails until then.

use std::sync::LazyLock;

use glam::{DVec2, FloatExt, Vec2, Vec3, Vec4, vec2, vec3};

use crate::scalar::*;
use crate::*;

/// How many entries the tables have.
pub const ENTRIES: u32 = ALBEDO_SLICES * ALBEDO_SIDE * ALBEDO_SIDE;

/// The cosine, over the width of the lobe, that stands for the horizon, which has only a limit.
const HORIZON: f32 = 1e-5;

/// Two little-endian 16-bit fractions for each entry.
const STORED: &[u8] = include_bytes!("../scattering/albedo.bin");

/// The contents of the `albedos` binding.
pub fn table() -> &'static [Vec4] {
    static TABLE: LazyLock<Vec<Vec4>> = LazyLock::new(|| {
        let fractions =
            STORED.as_chunks().0.iter().map(|bytes| f32::from(u16::from_le_bytes(*bytes)) / 65535.0);
        let fractions: Vec<f32> = fractions.chain([0.0; 2]).collect();
        fractions.windows(4).step_by(2).map(Vec4::from_slice).collect()
    });
    &TABLE
}

/// Works out one entry, from `2 ^ log_samples` samples of the lobe itself.
pub fn integrate(entry: u32, log_samples: u32) -> Vec2 {
    let node = |index: u32, nodes: u32| (index % nodes) as f32 / (nodes - 1) as f32;
    let (column, row) = (node(entry, ALBEDO_SIDE), node(entry / ALBEDO_SIDE, ALBEDO_SIDE));
    let (b, slice) = (&Bindings::default(), entry / (ALBEDO_SIDE * ALBEDO_SIDE));
    if slice == ALBEDO_SHEEN_SLICE {
        let roughness = LEAST_SHEEN_ROUGHNESS + (1.0 - LEAST_SHEEN_ROUGHNESS) * row.powi(2);
        let wo = view(cosine_at(b, column, roughness), Vec2::X);
        // Even in √cos θ, since the lobe crowds toward the horizon.
        return mean(log_samples, |u| {
            vec2(TAU * 2.0 * u.y * sheen(b, roughness, wo, on_sphere(b, u.y * u.y, u.x)) / 5.0, 0.0)
        });
    }
    let alpha = SMOOTH_BELOW.sqrt().lerp(1.0, row).powi(2).max(SMOOTH_BELOW);
    let cosine = cosine_at(b, column, alpha);
    if slice == ALBEDO_GGX_SLICE {
        mean(log_samples, |u| mirror_sample(b, Vec2::splat(alpha), view(cosine, Vec2::X), u))
    } else if slice < ALBEDO_GLASS_SLICE {
        let slice = slice - ALBEDO_ANISOTROPIC_SLICE;
        let across = node(slice / ALBEDO_CORRELATIONS, ALBEDO_WIDTHS).max(SMOOTH_BELOW);
        let (alpha, azimuth) = principal_axes(alpha, across, node(slice, ALBEDO_CORRELATIONS).sqrt());
        mean(log_samples, |u| mirror_sample(b, alpha, view(cosine, azimuth), u))
    } else {
        let slice = slice - ALBEDO_GLASS_SLICE;
        let contrast = (ALBEDO_MOST_CONTRAST * node(slice, ALBEDO_ETAS).powi(2)).max(5e-4);
        let eta = ((1.0 + contrast) / (1.0 - contrast)).powi(if slice < ALBEDO_ETAS { 1 } else { -1 });
        mean(log_samples, |u| glass_sample(b, Vec2::splat(alpha), view(cosine, Vec2::X), eta, u))
    }
}

fn view(cosine: f32, azimuth: Vec2) -> Vec3 {
    (azimuth * (1.0 - cosine * cosine).sqrt()).extend(cosine)
}

/// Inverts `albedo_column`, by bisection.
fn cosine_at(b: &Bindings, column: f32, width: f32) -> f32 {
    let (mut low, mut high) = (HORIZON * width, 1.0);
    for _ in 0..48 {
        let middle = f32::midpoint(low, high);
        *(if albedo_column(b, middle, width) <= column { &mut low } else { &mut high }) = middle;
    }
    high
}

/// The widths of the lobe whose slopes along and across the view are these, and the view's azimuth in its frame.
fn principal_axes(along: f32, across: f32, correlation: f32) -> (Vec2, Vec2) {
    let [along, across, correlation] = [along, across, correlation].map(f64::from);
    let middle = (along * along).midpoint(across * across);
    // In the plane of Mohr's circle, where angles are doubled.
    let offset = DVec2::new(along * along - middle, correlation * along * across);
    let alpha = (middle + DVec2::new(1.0, -1.0) * offset.length()).map(|variance| variance.max(1e-16).sqrt());
    (alpha.as_vec2(), DVec2::from_angle(offset.to_angle() / 2.0).as_vec2())
}

/// The share of the light off a visible normal that escapes toward `wi`.
fn unshadowed(b: &Bindings, alpha: Vec2, wo: Vec3, wi: Vec3, cap: f32) -> f32 {
    let lobe = ggx_reflection(b, alpha, wo, wi, vec3(0.0, 0.0, 1.0), cap);
    lobe.value / lobe.pdf
}

fn mirror_sample(b: &Bindings, alpha: Vec2, wo: Vec3, u: Vec2) -> Vec2 {
    let wi = sample_ggx_mirror(b, alpha, wo, u);
    let weight = if wi.z > 0.0 { unshadowed(b, alpha, wo, wi, reflecting_cap(b, alpha, wo)) } else { 0.0 };
    weight * vec2(1.0, schlick_weight(b, wo.dot(halfway_between(b, wo, wi))))
}

fn glass_sample(b: &Bindings, alpha: Vec2, wo: Vec3, eta: f32, u: Vec2) -> Vec2 {
    let normal = sample_visible_normal(b, alpha, wo, 1.0, u);
    let share = fresnel(b, wo.dot(normal).max(0.0), eta);
    let escaping =
        |wi: Vec3, side: f32| if wi.z * side > 0.0 { unshadowed(b, alpha, wo, wi, 1.0) } else { 0.0 };
    vec2(
        share * escaping(mirror(b, wo, normal), 1.0),
        (1.0 - share) * escaping(refracted(b, wo, normal, eta), -1.0),
    )
}

/// Over Hammersley's points.
fn mean(log_samples: u32, integrand: impl Fn(Vec2) -> Vec2) -> Vec2 {
    let count = 1u32 << log_samples;
    let point =
        |i: u32| (vec2((i.reverse_bits() >> (32 - log_samples)) as f32, i as f32) + 0.5) / count as f32;
    ((0..count).map(|i| integrand(point(i)).as_dvec2()).sum::<DVec2>() / f64::from(count)).as_vec2()
}
