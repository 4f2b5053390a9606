//! One image: when to stop, and the files that it ends in.

mod outputs;
mod progress;
mod signals;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use outputs::Outputs;
pub use outputs::{OutputOptions, ensure_distinct, write_json};
use progress::Progress;
use serde_json::json;
use signals::SIGNALS;
use steradian::job::{Ending, Job, Record, Run};
use steradian::{Aov, Denoiser, Device, Error};

use crate::options::numbered;
use crate::options::values::{self, Parsed};
use crate::shot::{Shot, ShotOptions};
use crate::terminal;

/// Ends a search for an error that cannot be reached.
const MOST_ADAPTIVE_SAMPLES: u32 = 1 << 16;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct JobOptions {
    /// Samples for each pixel; with --error or --time, the most that any gets [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    spp: Option<u32>,
    /// Sample where the noise is, until 95% of the noisy pixels have at most this relative standard error, such as 1%
    #[arg(long, value_name = "SHARE", value_parser = error_target)]
    error: Option<f32>,
    /// Sample for this long, such as 30s, 5m or 2h
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    time: Option<Duration>,
    /// Layers to add to each EXR, separated by commas
    #[arg(long = "aov", value_name = "LAYERS", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Aov::ALL.map(Aov::name)).try_map(|name| name.parse::<Aov>()))]
    aovs: Vec<Aov>,
    /// Keep the samples so far in this EXR, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between saves of the checkpoint
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::duration, requires = "checkpoint")]
    checkpoint_every: Duration,
    /// Render only share I of N, counting from 0, to an EXR for `steradian merge`
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with_all = ["error", "time"])]
    shard: Option<[u32; 2]>,
    /// Remove noise with Open Image Denoise, which must be installed. Biased; an EXR keeps the noisy image as a layer
    #[arg(long, conflicts_with = "shard")]
    denoise: bool,
    #[command(flatten)]
    outputs: OutputOptions,
}

fn error_target(text: &str) -> Parsed<f32> {
    let share = values::share(text).ok().filter(|share| *share > 0.0);
    share.ok_or("expected a share above 0 and below 100%, such as 1% or 0.01".into())
}

fn shard(text: &str) -> Parsed<[u32; 2]> {
    let shard =
        text.split_once('/').and_then(|(index, count)| Some([index.parse().ok()?, count.parse().ok()?]));
    shard
        .filter(|[index, count]| index < count)
        .ok_or("expected I/N with I from 0 to N - 1, such as 0/4".into())
}

/// A render whose outputs are known to be writable.
pub struct Plan<'a> {
    job: Job,
    denoiser: Option<Denoiser>,
    outputs: Outputs<'a>,
}

impl JobOptions {
    /// Checks the outputs, before any time is spent. `frame` numbers them in an animation.
    pub fn plan(&self, shot: &ShotOptions, frame: Option<u32>) -> Result<Plan<'_>> {
        let outputs = self.outputs.check(&shot.name(), frame)?;
        ensure!(
            outputs.has_exr() || self.aovs.is_empty(),
            "only an EXR holds layers: add -o FILE.exr to --aov"
        );
        ensure!(
            outputs.has_exr() || self.shard.is_none(),
            "a shard must be an EXR: add -o FILE.exr to --shard"
        );
        let checkpoint = self.checkpoint.as_ref().map(|path| numbered(path, frame));
        ensure_distinct(outputs.paths(), checkpoint.as_slice(), "the checkpoint")?;
        ensure_distinct(
            outputs.paths().chain(&checkpoint),
            shot.settings.save_settings.as_slice(),
            "the saved settings",
        )?;
        let limit = self.time.map(|_| u32::MAX).or(self.error.map(|_| MOST_ADAPTIVE_SAMPLES));
        let job = Job {
            samples: self.spp.or(limit).unwrap_or(Job::default().samples),
            error: self.error,
            time: self.time,
            aovs: self.aovs.iter().copied().chain(self.error.map(|_| Aov::Error)).collect(),
            shard: self.shard,
            checkpoint,
            checkpoint_every: self.checkpoint_every,
            ..Job::default()
        };
        Ok(Plan { job, denoiser: self.denoise.then(Denoiser::load).transpose()?, outputs })
    }
}

impl Plan<'_> {
    pub fn run(self, device: &Device, shot: Shot) -> Result<ExitCode> {
        ensure_distinct(self.outputs.paths().chain(&self.job.checkpoint), &shot.inputs, "an input")?;
        let start = Instant::now();
        let job = Job { cancel: SIGNALS.cancel(), ..self.job };
        let mut run = match Run::start(job.clone(), device, shot.scene, shot.settings) {
            Err(Error::Render(error)) => return Err(error).context(shot.source),
            started => started?,
        };
        job.checkpoint.as_deref().into_iter().for_each(warn_of_misleading_name);
        let (preparing, resumed) = (start.elapsed().as_secs_f64(), run.renderer().films().ledger.clone());
        if resumed.paths() > 0 {
            terminal::note(format_args!(
                "Resuming from {} samples a pixel",
                resumed.paths() / resumed.pixels() as u64
            ));
        }

        let mut progress = Progress::start(&job, &run);
        let ending = SIGNALS.catch_during(|| run.sample(|renderer| progress.show(renderer)))??;
        drop(progress);
        let sampling = start.elapsed().as_secs_f64() - preparing;
        if run.renderer().sample_count() == 0 {
            terminal::note("Interrupted before the first sample; nothing was written");
            return Ok(SIGNALS.status());
        }
        let (mut rendering, mut renderer) = (run.rendering()?, run.into_renderer());
        announce(
            &rendering.record,
            ending,
            &job,
            &format!("{sampling:.1} s on {} ({device})", device.backend()),
        );
        // If the denoiser fails, the noisy image is still worth saving.
        let denoised = self.denoiser.map_or(Ok(()), |denoiser| rendering.denoise(&denoiser, &mut renderer));
        self.outputs.save(&rendering)?;
        denoised?;

        let paths = renderer.films().ledger.paths() - resumed.paths();
        let total = start.elapsed().as_secs_f64();
        let details = json!({
            "scene": shot.source,
            "device": device.to_string(),
            "ended_by": ending,
            "paths": paths,
            "clamped_luminance": renderer.statistics().clamped_luminance,
            "seconds": { "preparing": preparing, "sampling": sampling, "writing": total - preparing - sampling },
        });
        self.outputs.report(&rendering.record, details)?;
        Ok(SIGNALS.status())
    }
}

/// A checkpoint may have any name, but whoever gives it that of another format expects that format.
fn warn_of_misleading_name(checkpoint: &Path) {
    const OTHER_FORMATS: [&str; 8] = ["png", "jpg", "jpeg", "webp", "tif", "tiff", "hdr", "json"];
    if OTHER_FORMATS.iter().any(|extension| values::has_extension(checkpoint, extension)) {
        terminal::note(format_args!(
            "warning: {}: a checkpoint is an EXR file, whatever its name; -o writes pictures",
            checkpoint.display()
        ));
    }
}

fn announce(record: &Record, ending: Ending, job: &Job, effort: &str) {
    let verb = if ending == Ending::Cancelled { "Interrupted at" } else { "Rendered" };
    let plural = if record.mean_samples < 1.5 { "" } else { "s" };
    let average = if record.settings.adaptive { " on average" } else { "" };
    terminal::note(format_args!(
        "{verb} {:.0} sample{plural} a pixel{average} in {effort}",
        record.mean_samples
    ));
    if let Some(error) = record.relative_error {
        terminal::note(format_args!(
            "Relative error {:.2}% or less in 95% of the noisy pixels",
            100.0 * error
        ));
        if job.error.is_some_and(|target| error > target) && ending != Ending::Cancelled {
            let limit =
                if ending == Ending::Time { "--time".into() } else { format!("--spp {}", job.samples) };
            terminal::note(format_args!("warning: {limit} ended the render before it reached --error"));
        }
    }
}
