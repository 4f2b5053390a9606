//! `--error` against uniform sampling, through the command line.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;
use steradian::Backend;

use super::{Arguments, process, tables};

/// Each one's size, uniform samples and seeds.
const TRIALS: [(&str, u32, u32); 2] = [("96x72", 512, 3), ("384x216", 256, 1)];
const FIXTURES: [&str; 4] = ["lamp-box", "near-field", "mirror-glass", "city"];

#[derive(Deserialize)]
struct Report {
    relative_error: f64,
    seconds: Seconds,
}

#[derive(Deserialize)]
struct Seconds {
    sampling: f64,
}

pub fn race(arguments: &Arguments, program: &Path) -> Result<()> {
    let fixture = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../fixtures/scenes/{name}.glb"));
    let mut scenes: Vec<_> = arguments.cases.iter().map(PathBuf::from).collect();
    if scenes.is_empty() {
        scenes.extend(FIXTURES.map(fixture));
    }
    let header =
        TRIALS.map(|(size, samples, _)| format!("Error of {samples} at {size} | Uniform | `--error` | Gain"));
    for &backend in &arguments.backends {
        let row = |scene: &PathBuf| row(program, scene, arguments.env.as_deref(), backend);
        let rows = scenes.iter().map(row).collect::<Result<Vec<_>>>()?;
        let table = tables::table(&format!("Scene | {}", header.join(" | ")), rows.into_iter());
        print!("\n### `{backend}`, in seconds of sampling\n\n{table}");
    }
    Ok(())
}

/// The target is what the uniform render has reached, which spares that one the search for its count.
fn row(program: &Path, scene: &Path, environment: Option<&Path>, backend: Backend) -> Result<Vec<String>> {
    eprintln!("{} on {backend}", scene.display());
    let folder = tempfile::tempdir()?;
    let (image, report) = (folder.path().join("image.exr"), folder.path().join("report.json"));
    let render = |flags: String| -> Result<Report> {
        let mut command = Command::new(program);
        command.arg("render").arg(scene).arg("-o").arg(&image).arg("--report").arg(&report);
        command.args(environment.iter().flat_map(|file| [Path::new("--env"), file]));
        process::cost(command.args(flags.split(' ')))?;
        Ok(serde_json::from_slice(&std::fs::read(&report)?)?)
    };
    let mut cells = vec![scene.file_stem().unwrap_or_default().to_string_lossy().into_owned()];
    for (size, samples, seeds) in TRIALS {
        let mut sums = [0.0; 3];
        for seed in 0..seeds {
            let shot = format!("--backend {backend} --size {size} --seed {seed} --aov error");
            let uniform = render(format!("{shot} --spp {samples}"))?;
            let percent = 100.0 * uniform.relative_error;
            let adaptive = render(format!("{shot} --error {percent}%"))?;
            let found = [percent, uniform.seconds.sampling, adaptive.seconds.sampling];
            sums.iter_mut().zip(found).for_each(|(sum, value)| *sum += value);
        }
        let [percent, uniform, adaptive] = sums.map(|sum| sum / f64::from(seeds));
        cells.push(format!("{percent:.1}%"));
        cells.extend([uniform, adaptive, uniform / adaptive].map(|value| format!("{value:.2}")));
    }
    Ok(cells)
}
