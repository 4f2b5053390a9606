//! Each pixel is what the reference gives.

use glam::{DAffine3, DVec3, Vec3, dvec3, vec3};
use steradian_render::{Aov, Background, Device, Renderer, Settings};
use steradian_scene::{Camera, InstanceId, Mesh, Projection};

use crate::support::*;

#[test]
fn every_kind_of_surface_instance_and_light_agrees() {
    // Rounding grows at each bounce, so a path that rattles on for longer can end dozens of vertices apart.
    let settings = Settings { bounces: Some(32), clamp: Some(2.0), ..sized(64, 48) };
    let mut expected = showroom(&reference(), settings);
    let frame = draw(&mut expected, 2);
    for device in devices() {
        let mut found = showroom(device, settings);
        assert_agrees(&draw(&mut found, 2), &frame);
        let (statistics, known) = (found.statistics(), expected.statistics());
        assert!((statistics.vertices_per_path / known.vertices_per_path - 1.0).abs() < 2e-3);
        assert!((statistics.clamped_luminance / known.clamped_luminance - 1.0).abs() < 1e-2);
        for aov in [Aov::Normal, Aov::Position, Aov::Object] {
            let pairs = found.aov(aov).unwrap().into_iter().zip(expected.aov(aov).unwrap());
            let differing = pairs.filter(|(a, b)| !a.abs_diff_eq(*b, 1e-3)).count();
            assert!(differing <= 3, "{differing} pixels of {aov} differ on {}", device.backend());
        }
    }
}

#[test]
fn a_scene_of_nothing_but_instances_agrees() {
    let frame = |device: &Device| {
        let mut renderer = showroom(device, sized(64, 48));
        for instance in 0..9 {
            renderer
                .set_transform(InstanceId(instance), DAffine3::from_scale(dvec3(-1.0, 1.1, 0.9)))
                .unwrap();
        }
        draw(&mut renderer, 2)
    };
    let expected = frame(&reference());
    devices().iter().for_each(|device| assert_agrees(&frame(device), &expected));
}

#[test]
fn random_numbers_have_the_same_bits() {
    let stream =
        |device| Renderer::new(device, ball_on_floor(4), sized(9, 9)).unwrap().random_stream([3, 7], 77, 100);
    let reference = reference();
    for device in devices() {
        assert_eq!(stream(device).unwrap(), stream(&reference).unwrap());
    }
}

#[test]
fn a_scene_without_triangles_shows_its_sky() {
    for device in devices() {
        assert_eq!(render(device, &plain([]), sized(5, 3), 3).pixels, [[1.0; 4]; 15]);
    }
}

/// Rays along an axis, through the very corners and edges of triangles and so along the faces of their boxes.
#[test]
fn no_ray_slips_between_triangles_at_any_scale() {
    const SIDE: i32 = 12;
    for (device, scale) in
        devices().iter().flat_map(|device| [1e-6, 1.0, 0.37, 1e7].map(|scale| (device, scale)))
    {
        let cells = (-SIDE..SIDE).flat_map(|y| (-SIDE..SIDE).map(move |x| (x, y)));
        let mut wall = Mesh::default();
        for (x, y) in cells {
            let first = wall.positions.len() as u32;
            let corner = |(x, y): (i32, i32)| scale * vec3(x as f32, y as f32, 0.1 * ((x * y) % 3) as f32);
            wall.positions.extend([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(corner));
            wall.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
        let mut scene = plain([wall]);
        scene.camera = Camera::look_at(f64::from(5.0 * scale) * DVec3::Z, DVec3::ZERO, 1.0);
        scene.camera.projection = Projection::Orthographic { height: 20.5 * scale };
        let settings = Settings { jitter: 0.0, background: Background::Transparent, ..sized(41, 41) };
        let gaps = render(device, &scene, settings, 1).pixels.iter().filter(|pixel| pixel[3] != 1.0).count();
        assert_eq!(gaps, 0, "on {} at scale {scale}", device.backend());
    }
}

/// Every ray meets thousands of triangles, so that a usual dispatch is more than Mesa 22 lets loops run.
#[test]
fn long_traversals_lose_no_samples() {
    let pile =
        (0..4000).map(|i| Mesh::quad(-1e-5 * i as f32 * Vec3::Z, vec3(9.0, 0.0, 1.0), vec3(0.0, 9.0, 1.0)));
    let scene = plain(pile);
    let expected = render(&reference(), &scene, sized(48, 32), 1);
    for device in devices() {
        assert_agrees(&render(device, &scene, sized(48, 32), 1), &expected);
    }
}

#[test]
fn a_scene_and_a_film_larger_than_a_binding_are_split() {
    let Some((.., device)) = own_device(small_bindings()) else { return };
    let (scene, settings) = (ball_on_floor(54), sized(200, 170));
    assert!(
        48 * scene.meshes[1].0.triangles.len() as u64 > SMALL_BINDING && 32 * 200 * 170 > 2 * SMALL_BINDING
    );
    assert_agrees(&render(&device, &scene, settings, 3), &render(&reference(), &scene, settings, 3));
}
