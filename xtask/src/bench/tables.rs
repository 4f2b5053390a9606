//! The results as Markdown.

use steradian::Backend;

use super::cases::Case;
use super::library::Stages;
use super::process::Cost;

pub struct Row {
    pub case: Case,
    pub library: Stages,
    pub command_line: Cost,
}

const LIBRARY: &str = "Case | Triangles | Lamps | Load | Pack | Light tree | BVH | First image | Guide | Unguided Mpaths/s | Readback | PNG | EXR";

pub fn markdown(backend: Backend, rows: &[Row]) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let mut text =
        format!("\n### `{backend}` ({})\n\nThrough the library, in milliseconds:\n\n", first.library.device);
    text += &table(LIBRARY, rows.iter().map(|row| library(&row.case, &row.library)));
    if matches!(backend, Backend::Gpu | Backend::RayQuery) {
        text += "BVH includes uploading the scene and compiling its shader.\n\n";
    }
    text += "Through the command line, from its start to a PNG of one sample a pixel:\n\n";
    text += &table("Case | Size | Seconds | Processor seconds | Peak MB", rows.iter().map(command_line));
    let edited: Vec<_> = rows.iter().filter(|row| row.case.has_edits).collect();
    if let Some(first) = edited.first() {
        let kinds: Vec<_> = first.library.edits.iter().map(|(kind, _)| kind.as_str()).collect();
        text += "Edits, as the median and the worst in milliseconds:\n\n";
        text += &table(&format!("Case | {}", kinds.join(" | ")), edited.into_iter().map(edits));
    }
    text
}

pub fn table(header: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {header} |\n|---|{}\n{rows}\n", "--:|".repeat(header.matches('|').count()))
}

fn library(case: &Case, stages: &Stages) -> Vec<String> {
    let mut cells = vec![case.name.clone(), stages.triangles.to_string(), stages.lamps.to_string()];
    cells.extend(
        [stages.load, stages.pack, stages.light_tree, stages.bvh, stages.first_image, stages.guide]
            .map(milliseconds),
    );
    cells.push(format!("{:.2}", stages.paths_per_second / 1e6));
    cells.extend([stages.readback, stages.png, stages.exr].map(milliseconds));
    cells
}

fn command_line(Row { case, command_line: cost, .. }: &Row) -> Vec<String> {
    vec![
        case.name.clone(),
        format!("{} × {}", case.size[0], case.size[1]),
        format!("{:.2}", cost.seconds),
        format!("{:.2}", cost.processor_seconds),
        format!("{:.0}", cost.peak_bytes as f64 / 1e6),
    ]
}

fn edits(row: &Row) -> Vec<String> {
    let summary = |(_, times): &(String, Vec<f64>)| {
        let mut times = times.clone();
        times.sort_by(f64::total_cmp);
        let both = times.get(times.len() / 2).zip(times.last());
        both.map_or(String::new(), |(median, worst)| {
            format!("{} / {}", milliseconds(*median), milliseconds(*worst))
        })
    };
    [row.case.name.clone()].into_iter().chain(row.library.edits.iter().map(summary)).collect()
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.*}", usize::from(seconds < 0.01), seconds * 1e3)
}
