//! Glass and what is inside it, against closed forms.

use glam::{Vec3, vec3};
use steradian_scene::{Environment, Material, Mesh, Scene, Volume};

use crate::picture::{Picture, STRATEGIES, using};
use crate::scenes::*;

fn reflectance(from: f32, to: f32) -> f32 {
    ((from - to) / (from + to)).powi(2)
}

fn tinted(ior: f32, attenuation_color: Vec3, attenuation_distance: f32) -> Material {
    let volume = Volume { attenuation_color, attenuation_distance, dispersion: 0.0 };
    Material { volume: Some(volume), ..Material::glass(ior, 0.0) }
}

fn slab(bottom: f32, top: f32) -> Mesh {
    Mesh::cuboid(bottom.midpoint(top) * Vec3::Z, vec3(50.0, 50.0, (top - bottom) / 2.0))
}

/// Slabs seen head-on, in front of a lamp at z = 0.
fn backlit(slabs: &[(f32, f32, Material)]) -> Scene {
    let mut scene = seen_from(Vec3::Z, 1.0);
    scene.add(square(0.0, 2.0), Material::lamp(WHITE));
    for (bottom, top, material) in slabs {
        scene.add(slab(*bottom, *top), material.clone());
    }
    scene
}

#[test]
fn a_slab_absorbs_by_beers_law_between_its_reflections() {
    let (r, kept) = (reflectance(1.0, 2.0), ORANGE.powf(2.0 / 4.0));
    let exact = (1.0 - r).powi(2) * kept / (1.0 - (r * kept).powf(2.0));
    for strategy in STRATEGIES {
        let scene = backlit(&[(1.0, 3.0, tinted(2.0, ORANGE, 4.0))]);
        Picture::with(using(strategy), &scene, 64).mean().assert_is(exact, strategy);
    }
}

#[test]
fn nested_and_overlapping_volumes_refract_by_the_ratio_of_their_indices() {
    let glass = |bottom, top, ior| (bottom, top, Material::glass(ior, 0.0));
    for (slabs, indices) in [
        (vec![glass(1.0, 4.0, 2.4), glass(2.0, 3.0, 1.5)], vec![1.0, 2.4, 1.5, 2.4, 1.0]),
        (vec![glass(1.0, 4.0, 2.0), glass(2.0, 3.0, 1.0)], vec![1.0, 2.0, 1.0, 2.0, 1.0]),
        (vec![glass(2.0, 4.0, 2.4), glass(1.0, 2.1, 1.5)], vec![1.0, 2.4, 1.5, 1.0]),
        (
            vec![glass(1.0, 6.0, 1.5), glass(2.0, 5.0, 2.0), glass(3.0, 4.0, 3.0)],
            vec![1.0, 1.5, 2.0, 3.0, 2.0, 1.5, 1.0],
        ),
        (
            (1u8..)
                .zip([1.5, 1.0, 2.4, 1.3, 2.0, 1.0])
                .map(|(i, ior)| glass(0.5 * f32::from(i), 8.0 - 0.5 * f32::from(i), ior))
                .collect(),
            vec![1.0, 1.5, 1.0, 2.4, 1.3, 2.0, 1.0, 2.0, 1.3, 2.4, 1.0, 1.5, 1.0],
        ),
    ] {
        // Stokes's pile of plates: the boundaries' odds of reflecting add up.
        let odds: f32 =
            indices.windows(2).map(|pair| reflectance(pair[0], pair[1])).map(|r| r / (1.0 - r)).sum();
        Picture::of(&backlit(&slabs), 128).mean().assert_is(WHITE / (1.0 + odds), indices);
    }
}

/// With 5,000 materials in the scene a path lists seven volumes, which takes all three words of its list.
#[test]
fn each_of_seven_volumes_absorbs_in_its_own_layers_and_deeper_ones_in_none() {
    let color =
        |index: usize| vec3(0.95, 0.8, 0.9) - vec3(0.04, -0.02, 0.01 * index as f32) * index as f32 / 2.0;
    let seen = |spans: Vec<(f32, f32)>| {
        let slabs: Vec<_> = (spans.into_iter().enumerate())
            .map(|(index, (bottom, top))| (bottom, top, tinted(1.0, color(index), 0.5)))
            .collect();
        let mut scene = backlit(&slabs);
        scene.materials.resize(5000, Material::default());
        Picture::of(&scene, 16).mean()
    };
    let each_once: Vec3 = (0..7).map(color).product();
    let nested =
        |count: u8| (0..count).map(|index| 0.25 * f32::from(index)).map(|inset| (1.0 + inset, 6.0 - inset));
    seen(nested(9).collect()).assert_is(each_once * color(6).powf(3.0), "nested");
    // They are left in the order second, third and so on, so each is taken from the middle of the list.
    let staggered = (0..7u8)
        .map(|index| 0.25 * f32::from(index))
        .map(|shift| (if shift > 0.0 { 3.5 - shift } else { 1.0 }, 6.0 - shift));
    let entering: Vec3 = (0..6).map(|index| color(index).powf(0.5)).product();
    seen(staggered.collect()).assert_is(entering * color(6).powf(5.0) * color(0).powf(2.0), "staggered");
}

#[test]
fn the_volume_entered_last_is_the_one_that_absorbs() {
    let blue = vec3(0.3, 0.6, 0.9);
    let scene = backlit(&[(1.0, 4.0, tinted(1.0, ORANGE, 2.0)), (2.0, 3.0, tinted(1.0, blue, 1.0))]);
    Picture::of(&scene, 64).mean().assert_is(ORANGE * blue, "nested");
}

#[test]
fn radiance_changes_by_the_square_of_the_index() {
    let through = 1.0 - reflectance(1.0, 1.5);
    let lamp_inside = backlit(&[(-1.0, 1.0, tinted(1.5, ORANGE, 1.0))]);
    Picture::of(&lamp_inside, 64).mean().assert_is(ORANGE * through / 2.25, "a lamp in glass");

    let mut camera_inside = Scene { environment: Environment::constant(WHITE), ..seen_from(Vec3::Z, 1.0) };
    camera_inside.add(slab(9.0, 11.0), tinted(1.5, ORANGE, 1.0));
    let exact = 2.25 * through * ORANGE / (1.0 - (1.0 - through) * ORANGE * ORANGE);
    Picture::of(&camera_inside, 64).mean().assert_is(exact, "a camera in glass");
}

#[test]
fn light_samples_are_absorbed_as_scattered_rays_are() {
    let mut scene = light_meter();
    scene.add(reversed(square(1.0, 1.0)), Material::lamp(WHITE));
    scene.add(Mesh::cuboid(Vec3::ZERO, Vec3::splat(1.1)), tinted(1.0, ORANGE, 1.0));
    scene.camera = seen_from(vec3(1.0, 0.0, 0.5), 1e-4).camera;
    let [light, bsdf] = [1, 2].map(|strategy| Picture::with(using(STRATEGIES[strategy]), &scene, 64));
    light.assert_matches(&bsdf, "a lit floor in a tinted volume");
}

#[test]
fn a_thin_sheet_tints_light_without_bending_it() {
    let mut scene = seen_from(vec3(0.0, 0.6, 0.8), 0.01);
    scene.add(square(0.0, 0.02), Material::lamp(WHITE));
    scene.add(square(2.0, 9.0), Material { transmission: 1.0, ..Material::plastic(ORANGE, 0.0) });
    Picture::of(&scene, 16).mean().assert_is(ORANGE * 0.96 * (1.0 - 0.2f32.powi(5)), "sheet");
}

#[test]
fn dispersion_bends_blue_more_than_red() {
    let seen = |dispersion: f32, ior_at_lamp: f32| {
        let mut scene = seen_from(vec3(0.8, 0.0, 0.6), 1e-4);
        let volume = Some(Volume { dispersion, ..Volume::default() });
        scene.add(slab(-2.0, 0.0), Material { volume, ..Material::glass(1.5, 0.0) });
        let spot = vec3(-(0.8 / ior_at_lamp).asin().tan(), 0.0, -1.0);
        scene.add(Mesh::quad(spot, 5e-4 * Vec3::X, Vec3::Y), Material::lamp(WHITE));
        scene.add(square(-1.01, 9.0), Material::matte(Vec3::ZERO));
        Picture::of(&scene, 16).mean().value.normalize_or_zero()
    };
    // An Abbe number of 10 puts the indices at the lines F and C 0.05 apart: 1.535 and 1.485.
    assert!(seen(2.0, 1.485).x > 0.99 && seen(2.0, 1.515).y > 0.95 && seen(2.0, 1.55).z > 0.99);
    assert!(seen(0.0, 1.5).abs_diff_eq(WHITE.normalize(), 1e-5) && seen(0.0, 1.485) == Vec3::ZERO);
}
