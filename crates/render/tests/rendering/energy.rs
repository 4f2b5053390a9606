//! The white furnace: under even light from all around, nothing is brighter than that light.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};
use steradian_scene::{AlphaMode, Environment, Material, Mesh, Scene, Slot};

use crate::picture::{Estimate, Picture, SIDE};
use crate::scenes::*;

/// What interpolating the albedo tables may gain or lose, over all the bounces inside a ball.
const TABLE_ERROR: f32 = 0.01;

fn furnace() -> Scene {
    Scene { environment: Environment::constant(WHITE), ..seen_from(vec3(1.0, 2.0, 3.0), 1.6) }
}

/// The middle and the rim of a coarse ball, whose smooth normals are far from its faces'.
fn ball_in(mut scene: Scene, material: &Material) -> [Estimate; 2] {
    scene.add(Mesh::sphere(Vec3::ZERO, 1.0, 12, 8), material.clone());
    let picture = Picture::of(&scene, 32);
    let is_middle = |x: u32, y: u32| x.abs_diff(SIDE / 2).max(y.abs_diff(SIDE / 2)) < SIDE / 3;
    [true, false].map(|middle| picture.mean_where(|x, y| is_middle(x, y) == middle))
}

#[test]
fn any_white_material_vanishes() {
    let mut noisy = 0;
    for seed in 0..60 {
        let material = white_material(&mut Rng::with_seed(seed));
        for part in ball_in(furnace(), &material) {
            let vanishes = (part.value - 1.0).abs().cmplt(part.margin() + TABLE_ERROR).all();
            assert!(vanishes, "{seed} {part:?}: {material:?}");
            noisy += u32::from(part.margin().max_element() > 0.05);
        }
    }
    // A ball that lets little light out holds paths for hundreds of bounces.
    assert!(noisy < 20, "{noisy} are too noisy to show a fault");
}

#[test]
fn no_material_gains_energy() {
    for seed in 0..120 {
        let (mut scene, random) = (furnace(), &mut Rng::with_seed(seed));
        let mut material = any_material(random);
        for slot in [Slot::Normal, Slot::ClearcoatNormal].into_iter().filter(|_| seed % 2 == 0) {
            material =
                material.with_texture(slot, normal_map(&mut scene, vec3(random.f32(), -0.3, random.f32())));
        }
        for part in ball_in(scene, &material) {
            assert!(
                (part.value - part.margin()).max_element() < 1.0 + TABLE_ERROR,
                "{seed} {part:?}: {material:?}"
            );
        }
    }
}

#[test]
fn white_surfaces_vanish_wherever_their_normal_map_leans() {
    let sheet = Material { transmission: 1.0, ..Material::plastic(WHITE, 0.0) };
    for lean in [vec3(0.3, 0.0, 1.0), vec3(1.0, -1.0, 0.3), Vec3::X, Vec3::NEG_Z, vec3(1.0, 0.0, -1.0)] {
        for (index, material) in
            [Material::matte(WHITE), Material::metal(WHITE, 0.0), sheet.clone()].into_iter().enumerate()
        {
            let mut scene = furnace();
            let material = material.with_texture(Slot::Normal, normal_map(&mut scene, lean));
            ball_in(scene, &material).into_iter().for_each(|part| part.assert_is(WHITE, (lean, index)));
        }
    }
}

/// Reflections off leaning normals can settle into orbits that never meet the surface steeply enough to leave.
#[test]
fn solid_glass_traps_no_light_wherever_its_normal_map_leans() {
    let shapes = [
        Mesh::sphere(Vec3::ZERO, 1.0, 12, 8),
        Mesh::sphere(Vec3::ZERO, 1.0, 64, 32),
        Mesh::cuboid(Vec3::ZERO, vec3(1.0, 0.7, 0.4)),
    ];
    for lean in
        [vec3(0.1, 0.0, 1.0), vec3(0.3, 0.0, 1.0), vec3(0.7, -0.7, 1.0), vec3(1.0, -1.0, 0.3), Vec3::X]
    {
        for (shape, mesh) in shapes.iter().enumerate() {
            for ior in [1.5, 2.4] {
                let mut scene = furnace();
                let glass =
                    Material::glass(ior, 0.0).with_texture(Slot::Normal, normal_map(&mut scene, lean));
                scene.add(mesh.clone(), glass);
                Picture::of(&scene, 16).mean().assert_is(WHITE, (lean, shape, ior));
            }
        }
    }
}

#[test]
fn a_white_coat_vanishes_however_its_normal_and_the_bases_differ() {
    for slot in [Slot::Normal, Slot::ClearcoatNormal] {
        for clearcoat_roughness in [0.0, 0.3] {
            let mut scene = furnace();
            let material = Material { clearcoat: 1.0, clearcoat_roughness, ..Material::matte(WHITE) };
            let material = material.with_texture(slot, normal_map(&mut scene, vec3(1.0, 0.5, 1.0)));
            for part in ball_in(scene, &material) {
                part.assert_is(WHITE, (slot, clearcoat_roughness));
            }
        }
    }
}

/// Balls, given by centre and radius, that take these materials in turn.
fn volumes(
    materials: &[Material],
    balls: impl IntoIterator<Item = (Vec3, f32)>,
    scene_materials: usize,
) -> Estimate {
    let mut scene = furnace();
    scene.materials = vec![Material::default(); scene_materials - materials.len()];
    let ids: Vec<_> = materials.iter().map(|material| scene.add_material(material.clone())).collect();
    for ((centre, radius), id) in balls.into_iter().zip(ids.iter().cycle()) {
        let mesh = scene.add_mesh(Mesh::sphere(centre, radius, 48, 24), *id);
        scene.add_instance(mesh, glam::DAffine3::IDENTITY);
    }
    Picture::of(&scene, 16).mean()
}

/// With 5,000 materials in the scene a path lists seven volumes, and with 20 it lists nineteen.
#[test]
fn volumes_vanish_however_deeply_they_nest_or_overlap() {
    let glasses = [1.5, 1.1, 1.7, 1.33, 1.2, 1.6, 1.0, 1.4, 1.25].map(|ior| Material::glass(ior, 0.0));
    for (count, kinds, scene_materials) in
        [(3, 2, 20), (4, 4, 20), (6, 1, 20), (9, 9, 20), (9, 9, 5000), (12, 2, 5000)]
    {
        let steps = (0..count).map(|index| index as f32 / count as f32);
        let nested = steps.clone().map(|step| (Vec3::ZERO, 1.0 - 0.5 * step));
        volumes(&glasses[..kinds], nested, scene_materials).assert_is(WHITE, ("nested", count, kinds));
        let overlapping = steps.map(|step| (0.3 * Vec2::from_angle(TAU * step).extend(0.0), 0.7));
        volumes(&glasses[..kinds], overlapping, scene_materials)
            .assert_is(WHITE, ("overlapping", count, kinds));
    }
}

#[test]
fn glass_vanishes_where_it_overlaps_volumes_that_do_not_compress_light() {
    let glass = Material::glass(1.5, 0.0);
    let holed = Material { alpha: 0.7, alpha_mode: AlphaMode::Blend, ..Material::glass(1.33, 0.0) };
    let wax = Material { diffuse_transmission: 0.9, volume: glass.volume, ..Material::matte(WHITE) };
    for (name, other) in [("holed", holed), ("wax", wax)] {
        let balls = [(0.3 * Vec3::Z, 0.7), (-0.3 * Vec3::Z, 0.7)];
        volumes(&[other, glass.clone()], balls, 2).assert_is(WHITE, name);
    }
}

#[test]
fn paths_end_in_a_closed_white_room() {
    let mut scene = Scene::default();
    scene.add(reversed(Mesh::cuboid(Vec3::ZERO, WHITE)), Material::metal(WHITE, 0.0));
    Picture::of(&scene, 2).mean().assert_is(Vec3::ZERO, "mirrors");
}
