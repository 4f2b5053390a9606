//! From light to PNG.

use steradian::{Frame, Look, ToneCurve};

use crate::support::{Folder, middle};

/// An even grey of some radiance.
fn sky(radiance: f32) -> String {
    format!("card.gltf --camera away --env {radiance},{radiance},{radiance}")
}

#[test]
fn with_no_output_named_no_file_is_replaced() {
    let folder = Folder::new();
    assert!(folder.render("").contains("steradian.png"));
    assert_eq!(folder.png("steradian.png").len(), 32 * 24);
    folder.write("cube.png", "a texture");
    assert!(folder.render("cube.obj").contains("cube-2.png"));
    assert_eq!(folder.read("cube.png"), b"a texture");
}

#[test]
fn automatic_exposure_rescues_only_what_needs_it_and_leaves_the_exr_alone() {
    let folder = Folder::new();
    for (radiance, stops) in [(0.2, "+0.0"), (1.0, "+0.0"), (3460.0, "-12.5"), (1e-4, "+12.5")] {
        assert!(folder.render(&format!("{} -o a.png -o a.exr", sky(radiance))).contains(stops), "{radiance}");
        assert!((100..245).contains(&folder.png("a.png")[0][0]), "{radiance}");
        assert_eq!(middle(&folder.exr("a.exr")), [radiance; 3]);
    }
}

#[test]
fn a_bright_patch_does_not_darken_the_rest_more_than_it_must() {
    let too_bright = [(2.0, 4.8, 0.125), (0.4, 4.8, 0.25), (0.001, 3.2, 0.5)];
    let patch_is_right = [(0.05, 0.4, 1.0), (0.025, 0.2, 4.0), (0.001, 0.8, 2.0)];
    for (room, patch, exposure) in too_bright.into_iter().chain(patch_is_right) {
        let pixels = [room, room, room, patch].map(|level| [level, level, level, 1.0]).to_vec();
        let frame = Frame { width: 4, height: 1, pixels, backdrop: None };
        assert_eq!(frame.automatic_exposure(), exposure, "{room} and {patch}");
    }
}

#[test]
fn noise_is_not_taken_for_shadow() {
    let pixels = [0.01, 0.01, 0.01, 0.37].map(|level| [level, level, level, 1.0]).repeat(64);
    assert_eq!(Frame { width: 256, height: 1, pixels, backdrop: None }.automatic_exposure(), 1.0);
}

#[test]
fn each_curve_gives_its_published_value() {
    let folder = Folder::new();
    // Neutral gives 0.5 − 0.04, and 1 − 0.24² / (3.96 − 0.52). AgX keeps middle grey near the middle.
    let cases = [
        ("none", 0.5, 188),
        ("none", 4.0, 255),
        ("reinhard", 1.0, 188),
        ("neutral", 0.5, 181),
        ("neutral", 4.0, 253),
        ("agx", 0.18, 128),
    ];
    for (curve, radiance, level) in cases {
        let pixel = folder.picture(&format!("{} --exposure -1 --tone {curve}", sky(2.0 * radiance)))[0];
        assert_eq!(pixel, [level, level, level, 255], "{curve} of {radiance}");
    }
}

#[test]
fn every_value_gets_the_nearest_srgb_level() {
    let values = (0..=100_000).map(|step| (step as f32 / 100_000.0).powi(2));
    let pixels: Vec<_> = values.map(|value| [value, value, value, 1.0]).collect();
    let frame = Frame { width: pixels.len() as u32, height: 1, pixels, backdrop: None };
    let picture = frame.to_srgb(Look { exposure: 1.0, curve: ToneCurve::None });
    for (&[linear, ..], [level, ..]) in frame.pixels.iter().zip(picture) {
        let exact =
            if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
        assert!((255.0 * exact - f32::from(level)).abs() < 0.5001, "{linear} gave {level}");
    }
}

#[test]
fn a_background_is_exact_whatever_the_exposure() {
    let folder = Folder::new();
    assert_eq!(folder.picture("cube.obj --background 1,0.5,0 --exposure 3")[0], [255, 188, 0, 255]);
    assert_eq!(folder.picture("cube.obj --background transparent")[0][3], 0);
}
