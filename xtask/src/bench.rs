//! `cargo xtask bench`: what each stage of a render costs, through the library and through the command line.
//!
//! Each measurement runs in a process of its own. A child inherits its parent's peak memory, so this one stays small.

mod cases;
mod glb;
mod library;
mod peers;
mod process;
mod scenes;
mod tables;
mod to_error;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use steradian::Backend;

use tables::Row;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask bench triangles lamps-1m --backend cpu,gpu
  cargo xtask bench room.glb --env sky.exr
  cargo xtask bench --error room.glb
  cargo xtask bench --peers lamp-box -- --seconds 1")]
pub struct Arguments {
    /// Cases, their families or scene files; with --peers, scenes of the manifest [default: all]
    cases: Vec<String>,
    /// The back ends to measure
    #[arg(long = "backend", value_name = "NAMES", value_delimiter = ',', default_value = "cpu")]
    backends: Vec<Backend>,
    /// An environment map for the scene files
    #[arg(long, value_name = "FILE")]
    env: Option<PathBuf>,
    /// Time `--error` against uniform sampling, on scene files [default: the fixtures]
    #[arg(long, conflicts_with = "peers")]
    error: bool,
    /// Race Mitsuba and Cycles, which are installed under target/ the first time
    #[arg(long)]
    peers: bool,
    /// The scenes to race [default: the fixtures]
    #[arg(long, value_name = "FILE", requires = "peers")]
    manifest: Option<PathBuf>,
    /// Race with this Python, which has the peers already
    #[arg(long, value_name = "PROGRAM", requires = "peers")]
    python: Option<PathBuf>,
    /// More options for the race; `--peers -- --help` lists them
    #[arg(last = true, requires = "peers")]
    race: Vec<String>,
    /// Be the process that measures the library on this job
    #[arg(long, hide = true)]
    worker: Option<String>,
}

/// Whether everything ran, and the race found our images right.
pub fn run(arguments: &Arguments) -> Result<bool> {
    if let Some(job) = &arguments.worker {
        println!("{}", serde_json::to_string(&library::measure(&serde_json::from_str(job)?)?)?);
        return Ok(true);
    }
    if arguments.peers {
        return peers::race(arguments, &build_command_line()?);
    } else if arguments.error {
        return to_error::race(arguments, &build_command_line()?).map(|()| true);
    }
    let cases = cases::choose(&arguments.cases, arguments.env.as_deref())?;
    let (program, folder) = (build_command_line()?, tempfile::tempdir()?);
    let mut is_complete = true;
    for &backend in &arguments.backends {
        let mut rows = Vec::new();
        for case in cases.iter().filter(|case| case.applies_to(backend)) {
            eprintln!("{} on {backend}", case.name);
            match measure(&cases::Job::new(case, backend, folder.path()), &program) {
                Ok(row) => rows.push(row),
                Err(error) => {
                    eprintln!("error: {error:#}");
                    is_complete = false;
                }
            }
        }
        print!("{}", tables::markdown(backend, &rows));
    }
    Ok(is_complete)
}

fn measure(job: &cases::Job, program: &Path) -> Result<Row> {
    let mut worker = Command::new(std::env::current_exe()?);
    let report = process::output(worker.args(["bench", "--worker", &serde_json::to_string(job)?]))?;
    let (library, command_line) =
        (serde_json::from_slice(&report)?, process::cost(&mut job.command(program))?);
    Ok(Row { case: job.case.clone(), library, command_line })
}

/// Gives the program's path, which is beside this one's.
fn build_command_line() -> Result<PathBuf> {
    let mut cargo = Command::new(std::env::var_os("CARGO").context("run this as `cargo xtask bench`")?);
    ensure!(cargo.args(["build", "--release", "--bin", "steradian"]).status()?.success(), "the build failed");
    Ok(std::env::current_exe()?.with_file_name(format!("steradian{}", std::env::consts::EXE_SUFFIX)))
}
