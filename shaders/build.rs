//! Joins the WGSL for the GPU, and translates it for the CPU.

use std::path::PathBuf;
use std::{env, fs, process};

/// In the order in which they are best read.
const FILES: &[&str] = &[
    "math.wgsl",
    "settings.wgsl",
    "sampler.wgsl",
    "camera.wgsl",
    "scene/features.wgsl",
    "scene/geometry.wgsl",
    "scene/texture.wgsl",
    "scene/material.wgsl",
    "scene/ray.wgsl",
    "scene/surface.wgsl",
    "scattering/fresnel.wgsl",
    "scattering/diffuse.wgsl",
    "scattering/ggx.wgsl",
    "scattering/phong.wgsl",
    "scattering/iridescence.wgsl",
    "scattering/albedo.wgsl",
    "scattering/media.wgsl",
    "scattering/bsdf.wgsl",
    "scattering/sampling.wgsl",
    "scattering/layers.wgsl",
    "light/mis.wgsl",
    "light/triangle.wgsl",
    "light/tree.wgsl",
    "light/environment.wgsl",
    "light/lights.wgsl",
    "guide.wgsl",
    "probe.wgsl",
    "path.wgsl",
    "film.wgsl",
];

fn main() -> std::io::Result<()> {
    let mut texts = Vec::new();
    for file in FILES {
        println!("cargo::rerun-if-changed={file}");
        texts.push(fs::read_to_string(file)?);
    }
    let files: Vec<_> = FILES.iter().copied().zip(texts.iter().map(String::as_str)).collect();
    let rust = steradian_transpile::translate(&files).unwrap_or_else(|error| {
        eprintln!("{error}");
        process::exit(1)
    });
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("transport.wgsl"), texts.concat())?;
    fs::write(out.join("transport.rs"), rust)
}
