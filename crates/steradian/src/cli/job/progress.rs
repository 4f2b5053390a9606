//! How far a job has come toward the nearest of its limits.

use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use steradian::Renderer;
use steradian::job::{Job, Run};

const STEPS: f64 = 10_000.0;

/// A bar that shows only on a terminal, and clears itself when dropped.
pub struct Progress<'a> {
    job: &'a Job,
    bar: ProgressBar,
    start: Instant,
    /// The samples for each pixel at the start, and at the end.
    samples: [f64; 2],
    /// The latest error, and the samples for each pixel when it was first seen.
    measured: Option<(f32, f64)>,
}

impl<'a> Progress<'a> {
    pub fn start(job: &'a Job, run: &Run) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {msg}, {eta} left").expect("the template is valid");
        let bar = ProgressBar::new(STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        Self {
            job,
            bar,
            start: Instant::now(),
            samples: [mean_samples(run.renderer()), run.samples_wanted().into()],
            measured: None,
        }
    }

    pub fn show(&mut self, renderer: &Renderer) {
        let (samples, [first, last]) = (mean_samples(renderer), self.samples);
        let of_time = self.job.time.map_or(0.0, |time| self.start.elapsed().div_duration_f64(time));
        if renderer.last_error() != self.measured.map(|(error, _)| error) {
            self.measured = renderer.last_error().map(|error| (error, samples));
        }
        // Error falls as the root of the work done.
        let errors = self.job.error.zip(self.measured);
        let of_error =
            errors.map_or(0.0, |(target, (error, then))| f64::from(target / error).powi(2) * samples / then);
        self.bar.set_message(match self.measured {
            Some((error, _)) => format!("{samples:.0} samples, error {:.2}%", 100.0 * error),
            None => format!("{samples:.0} samples"),
        });
        self.bar
            .set_position((STEPS * ((samples - first) / (last - first)).max(of_time).max(of_error)) as u64);
    }
}

fn mean_samples(renderer: &Renderer) -> f64 {
    let ledger = renderer.films().ledger;
    ledger.paths() as f64 / ledger.pixels() as f64
}
