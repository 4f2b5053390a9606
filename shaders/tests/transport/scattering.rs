//! Every scattering model, from the material that a user writes to the lobes that a path meets.

use std::f32::consts::PI;
use std::fmt::Display;

use glam::{DVec3, Quat, Vec2, Vec3, vec2, vec3};
use steradian_scene::{FlatScene, Image, Material, Mesh, Phong, Scene, Slot};
use steradian_shaders::scalar::*;
use steradian_shaders::*;

use crate::chi_square::{self, Random};

const WHITE: Vec3 = Vec3::ONE;
const ORANGE: Vec3 = vec3(0.9, 0.5, 0.2);

/// A material on a square that faces +z.
struct Swatch(FlatScene);

impl Swatch {
    /// The scene's one image is a normal that leans by 20°.
    fn new(material: Material) -> Self {
        let mut scene = Scene::default();
        scene.add_image(Image::from_fn(1, 1, |_, _| 0.5 + 0.5 * vec3(0.3, 0.2, 1.0).normalize()));
        scene.add(Mesh::quad(Vec3::ZERO, Vec3::X, Vec3::Y), material);
        Self(crate::pack(scene))
    }

    fn seen_from(&self, wo: Vec3) -> Bsdf {
        let b = &self.0.bindings();
        let surface = surface_at(b, Hit { barycentrics: Vec2::splat(0.3), ..Hit::default() }, wo);
        let medium = if has(b, surface.spot.features, VOLUME) { 0 } else { NONE };
        let [before, beyond] = if surface.front { [NONE, medium] } else { [medium, NONE] };
        bsdf_at(b, surface, wo, boundary_between(b, before, beyond, -1.0))
    }

    /// f × |cos θ|, between directions in the world.
    fn value(&self, wo: Vec3, wi: Vec3) -> Vec3 {
        let (b, bsdf) = (&self.0.bindings(), self.seen_from(wo));
        evaluate_bsdf(b, bsdf, to_local(b, bsdf.frame, wi)).value
    }

    /// The share of the light that is scattered, from evenly spread samples.
    fn albedo(&self, wo: Vec3) -> Vec3 {
        const COUNT: u32 = 1 << 12;
        let (b, bsdf) = (&self.0.bindings(), self.seen_from(wo));
        let weight = |i: u32| {
            let u = vec2(to_unit(b, i.reverse_bits()), (i as f32 + 0.5) / COUNT as f32);
            let drawn = sample_bsdf(b, bsdf, u, to_unit(b, i.wrapping_mul(0x9e37_79b9)));
            (drawn.weight / drawn.compression).as_dvec3()
        };
        ((0..COUNT).map(weight).sum::<DVec3>() / f64::from(COUNT)).as_vec3()
    }
}

fn view(cosine: f32) -> Vec3 {
    (Vec2::from_angle(0.6) * (1.0 - cosine * cosine).sqrt()).extend(cosine)
}

fn brushed(roughness: f32, anisotropy: f32) -> Material {
    Material { anisotropy, anisotropy_rotation: 0.3, ..Material::metal(WHITE, roughness) }
}

fn sheet(roughness: f32) -> Material {
    Material { transmission: 1.0, ..Material::plastic(WHITE, roughness) }
}

fn coated(clearcoat_roughness: f32, base: Material) -> Material {
    Material { clearcoat: 1.0, clearcoat_roughness, ..base }
}

fn velvet(sheen_roughness: f32, base: Material) -> Material {
    Material { sheen_color: WHITE, sheen_roughness, ..base }
}

fn translucent(base: Material) -> Material {
    Material { diffuse_transmission: 0.6, ..base }
}

fn phong(reflectance: f32, transmittance: f32, exponent: f32) -> Material {
    let phong = Phong { reflectance: reflectance * WHITE, transmittance: transmittance * WHITE, exponent };
    Material { phong: Some(phong), ..Material::matte(0.2 * WHITE) }
}

/// Checks the draws against the density, and each draw's weight against the value, from in front and behind.
#[track_caller]
fn check_sampling(material: Material) {
    let swatch = Swatch::new(material);
    let b = &swatch.0.bindings();
    for cosine in [0.95, 0.15, -0.7] {
        let bsdf = swatch.seen_from(view(cosine));
        let draw = |random: &mut Random| {
            let drawn = sample_bsdf(b, bsdf, random.pair(), random.unit());
            (drawn.pdf > 0.0).then_some(drawn)
        };
        chi_square::directions(|random| Some(draw(random)?.wi), |wi| evaluate_bsdf(b, bsdf, wi).pdf)
            .assert(format_args!("at cosine {cosine}"));
        let mut random = Random::default();
        for drawn in (0..1000).filter_map(|_| draw(&mut random)) {
            let Scattering { value, pdf } = evaluate_bsdf(b, bsdf, drawn.wi);
            assert!(drawn.pdf == pdf && drawn.weight.abs_diff_eq(value / pdf, 1e-5), "{drawn:?}");
            let elsewhere = evaluate_bsdf(b, bsdf, drawn.wi.any_orthonormal_vector());
            assert!(elsewhere.pdf > 0.0 || elsewhere.value == Vec3::ZERO, "a value that is never drawn");
        }
    }
}

macro_rules! sampling_agrees_with_value_and_density {
    ($($name:ident: $material:expr,)*) => {
        mod sampling_agrees_with_value_and_density {
            use super::*;
            $(#[test]
            fn $name() {
                check_sampling($material);
            })*
        }
    };
}

sampling_agrees_with_value_and_density! {
    diffuse: Material::matte(ORANGE),
    polished_metal: Material::metal(ORANGE, 0.1),
    rough_metal: Material::metal(ORANGE, 0.8),
    brushed_metal: brushed(0.3, 0.7),
    plastic: Material::plastic(ORANGE, 0.3),
    smooth_plastic: Material::plastic(ORANGE, 0.0),
    thin_glass: Material { base_color: ORANGE, ..sheet(0.4) },
    solid_glass: Material { base_color: ORANGE, ..Material::glass(1.5, 0.5) },
    brushed_water: Material { anisotropy: 0.6, ..Material::glass(1.33, 0.3) },
    brushed_diamond: Material { anisotropy: 0.9, anisotropy_rotation: 1.0, ..Material::glass(2.4, 0.3) },
    clearcoat: coated(0.3, Material::matte(0.1 * ORANGE)),
    tilted_clearcoat: coated(0.3, Material::matte(0.1 * ORANGE))
        .with_texture(Slot::ClearcoatNormal, steradian_scene::ImageId(0)),
    sheen: velvet(0.4, Material::matte(Vec3::ZERO)),
    diffuse_transmission: translucent(Material::matte(ORANGE)),
    phong_reflection: phong(0.7, 0.0, 40.0),
    phong_refraction: Material { volume: Some(Default::default()), ..phong(0.2, 0.6, 15.0) },
    everything_at_once: Material {
        metallic: 0.3,
        transmission: 0.5,
        iridescence: 0.7,
        anisotropy: 0.5,
        phong: phong(0.2, 0.2, 20.0).phong,
        ..coated(0.2, velvet(0.5, translucent(Material::glass(1.4, 0.4))))
    },
}

/// A material of each kind that absorbs nothing.
fn white_materials(roughness: f32) -> [(&'static str, Material); 11] {
    let plastic = Material::plastic(WHITE, roughness);
    [
        ("metal", Material::metal(WHITE, roughness)),
        ("plastic", plastic.clone()),
        ("slightly brushed metal", brushed(roughness, 0.2)),
        ("brushed metal", brushed(roughness, 0.9)),
        ("thin glass", sheet(roughness)),
        ("solid glass", Material::glass(1.5, roughness)),
        ("diamond", Material::glass(2.4, roughness)),
        ("brushed glass", Material { anisotropy: 0.8, ..Material::glass(1.5, roughness) }),
        ("clearcoat", coated(roughness, plastic.clone())),
        ("sheen", velvet(roughness, plastic.clone())),
        ("diffuse transmission", translucent(plastic)),
    ]
}

impl Swatch {
    /// Describes the fault, if more than 1% of the light is lost or gained.
    fn imbalance(&self, wo: Vec3, case: impl Display) -> Option<String> {
        let albedo = self.albedo(wo);
        (!albedo.abs_diff_eq(WHITE, 0.01)).then(|| format!("{case} from {wo}: {albedo}"))
    }
}

#[test]
fn white_materials_scatter_all_the_light_at_every_angle() {
    let mut faults = Vec::new();
    for roughness in [0.0, 0.02, 0.1, 0.25, 0.6, 1.0] {
        for (name, material) in white_materials(roughness) {
            let swatch = Swatch::new(material);
            for cosine in [1.0, 0.6, 0.2, 0.03, -0.1, -0.75, -0.92] {
                faults
                    .extend(swatch.imbalance(view(cosine), format_args!("{name} of roughness {roughness}")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A lobe's albedo changes fastest where the cosine is near its alpha, however small both are.
#[test]
fn white_materials_scatter_all_the_light_down_to_the_horizon() {
    let (mut faults, mut random) = (Vec::new(), Random::default());
    for _ in 0..600 {
        let roughness = 0.01f32.powf(random.unit());
        for (name, material) in white_materials(roughness) {
            let cosine = (roughness * roughness * 30f32.powf(2.0 * random.unit() - 1.0)).min(random.unit());
            let wo =
                Quat::from_rotation_z(2.0 * PI * random.unit()) * view(cosine.copysign(random.unit() - 0.5));
            faults
                .extend(Swatch::new(material).imbalance(wo, format_args!("{name} of roughness {roughness}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_white_coat_and_base_scatter_all_the_light_whichever_of_them_leans() {
    let mut faults = Vec::new();
    for (slot, roughness) in [Slot::Normal, Slot::ClearcoatNormal]
        .into_iter()
        .flat_map(|slot| [0.0, 0.2, 0.6].map(|roughness| (slot, roughness)))
    {
        for base in [Material::matte(WHITE), sheet(0.3), Material::glass(1.5, 0.0)] {
            let swatch = Swatch::new(coated(roughness, base).with_texture(slot, steradian_scene::ImageId(0)));
            for wo in [0.9, 0.4, 0.1].into_iter().flat_map(|cosine| [view(cosine), -view(-cosine)]) {
                faults.extend(swatch.imbalance(wo, format_args!("{slot:?} with roughness {roughness}")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_matte_surface_is_exactly_lambertian() {
    let (swatch, mut random) = (Swatch::new(Material::matte(ORANGE)), Random::default());
    for _ in 0..100 {
        let [wo, wi] = [(); 2].map(|()| random.point().normalize());
        let expected = ORANGE / PI * (wi.z * wo.z.signum()).max(0.0);
        assert!(swatch.value(wo, wi).abs_diff_eq(expected, 1e-6));
    }
}

/// GGX, height-correlated masking and Schlick, in their usual forms.
#[test]
fn a_metal_without_compensation_has_the_textbook_value() {
    let mut random = Random::default();
    for roughness in [0.2, 0.5, 1.0] {
        let swatch =
            Swatch::new(Material { energy_compensation: false, ..Material::metal(ORANGE, roughness) });
        for _ in 0..100 {
            let [v, l] = [(); 2].map(|()| random.point().with_z(0.05 + random.unit()).normalize());
            let (h, a2) = ((v + l).normalize(), roughness.powi(4));
            let distribution = a2 / (PI * (h.z * h.z * (a2 - 1.0) + 1.0).powi(2));
            let masking = |a: Vec3, b: Vec3| a.z * (a2 + (1.0 - a2) * b.z * b.z).sqrt();
            let fresnel = ORANGE + (1.0 - ORANGE) * (1.0 - v.dot(h)).powi(5);
            let expected = fresnel * distribution * 0.5 / (masking(v, l) + masking(l, v)) * l.z;
            assert!((swatch.value(v, l) / expected).abs_diff_eq(WHITE, 1e-3), "{v} {l}");
        }
    }
}

/// Their heights differ, since glass gets back all the light that its microfacets shadow.
#[test]
fn anisotropy_stretches_the_highlight_on_solid_glass_as_on_plastic() {
    let [glass, plastic] = [Material::glass(1.5, 0.2), Material::plastic(Vec3::ZERO, 0.2)]
        .map(|material| Swatch::new(Material { anisotropy: 0.5, anisotropy_rotation: 0.3, ..material }));
    let mut random = Random::default();
    for _ in 0..100 {
        let wi = random.point().with_z(2.0).normalize();
        let falloff = |swatch: &Swatch| swatch.value(Vec3::Z, wi) / swatch.value(Vec3::Z, Vec3::Z);
        assert!((falloff(&glass) / falloff(&plastic)).abs_diff_eq(WHITE, 1e-3), "toward {wi}");
    }
}

/// Across a boundary, f over the square of the viewer's index of refraction is the same both ways.
#[test]
fn glass_without_compensation_is_reciprocal() {
    let swatch = Swatch::new(Material { energy_compensation: false, ..Material::glass(1.5, 0.6) });
    let basic =
        |wo: Vec3, wi: Vec3| swatch.value(wo, wi).x / wi.z.abs() / if wo.z > 0.0 { 1.0 } else { 2.25 };
    let mut random = Random::default();
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| random.point().normalize());
        assert!((basic(a, b) - basic(b, a)).abs() < 1e-3 * basic(a, b) + 1e-4, "{a} {b}");
    }
}

#[test]
fn fresnel_has_the_textbook_values() {
    let b = &Bindings::default();
    let brewster = 1.5f32.atan().cos();
    for (cosine, eta, reflectance) in [
        (1.0, 1.5, 0.04),
        (1.0, 1.0 / 1.5, 0.04),
        (0.0, 1.5, 1.0),
        (0.74, 1.0 / 1.5, 1.0),
        (0.5, 1.0, 0.0),
        (brewster, 1.5, 0.5 * (1.25f32 / 3.25).powi(2)),
    ] {
        assert!((fresnel(b, cosine, eta) - reflectance).abs() < 1e-6, "{cosine} {eta}");
    }
}

#[test]
fn the_stored_albedos_are_those_of_the_lobes() {
    assert_eq!(albedo::table().len(), albedo::ENTRIES as usize);
    // A prime stride visits every slice, angle and roughness.
    for entry in (0..albedo::ENTRIES).step_by(131) {
        let (stored, fresh) = (albedo::table()[entry as usize], albedo::integrate(entry, 12));
        assert!(vec2(stored.x, stored.y).abs_diff_eq(fresh, 2e-5), "entry {entry} is {stored}, not {fresh}");
    }
}

/// Green sees a narrow enough band for a film under a wavelength thick to follow Airy's formula at its middle,
/// to within 4% of the swing between its darkest and brightest.
#[test]
fn a_thin_film_interferes_as_airy_says() {
    let b = &Bindings::default();
    for (film, base) in [(1.22, 1.5), (1.33, 1.0), (1.8, 1.5), (1.5, 3.0)] {
        let (top, bottom) = ((1.0 - film) / (1.0 + film), (film - base) / (film + base));
        for waves in [0.02, 0.125, 0.25, 0.375, 0.5] {
            let beat = 2.0 * top * bottom * (4.0 * PI * waves).cos();
            let airy = (top * top + bottom * bottom + beat) / (1.0 + (top * bottom).powi(2) + beat);
            let coating = thin_film(b, 1.0, film, waves * 540.0 / film, 1.0);
            let found = film_reflectance(b, coating, WHITE * head_on_reflectance(b, base));
            assert!(
                (found.y - airy).abs() < 0.15 * (top * bottom).abs(),
                "{film} on {base}, {waves} waves: {found}, not {airy}"
            );
        }
    }
}

#[test]
fn extreme_values_give_finite_weights_and_gain_no_energy() {
    // Under the first node of the albedo tables, so only finiteness is asked of it.
    const GRAZING: f32 = 1e-7;
    let (mut faults, mut random) = (Vec::new(), Random::default());
    for case in 0..300 {
        let mut any = |values: &[f32]| values[random.bits() as usize % values.len()];
        let (fractions, sizes) =
            ([0.0, 0.0, 1e-20, 0.01, 0.0101, 1.0, 1.0, 7.0], [0.0, 1e-20, 1.0, 1.0011, 4.0, 12.0, 1e30]);
        let material = Material {
            base_color: WHITE * any(&[0.0, 1e-30, 1.0, 1.0, 1.0]),
            metallic: any(&[0.0, 0.0, 1e-20, 1.0]),
            roughness: any(&[0.0, 0.01, 0.0101, 0.3, 1.0]),
            ior: any(&sizes),
            specular: any(&fractions),
            specular_color: WHITE * any(&sizes),
            transmission: any(&fractions),
            volume: (case % 2 == 0).then(Default::default),
            anisotropy: any(&fractions),
            iridescence: any(&fractions),
            iridescence_ior: any(&sizes),
            iridescence_thickness: [0.0, 300.0 * any(&sizes)],
            sheen_color: WHITE * any(&fractions),
            sheen_roughness: any(&fractions),
            clearcoat: any(&fractions),
            clearcoat_roughness: any(&fractions),
            ..Material::default()
        };
        let swatch = Swatch::new(material.clone());
        for cosine in [1.0, 0.4, 0.02, GRAZING, -1.0, -0.4]
            .into_iter()
            .filter(|&c| swatch.seen_from(view(c)).albedo != 0.0)
        {
            let albedo = swatch.albedo(view(cosine));
            if !(albedo.is_finite()
                && albedo.min_element() >= 0.0
                && (albedo.max_element() < 1.02 || cosine == GRAZING))
            {
                faults.push(format!("{albedo} at cosine {cosine}: {material:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
