//! The sampling loop of a job.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::checkpoint::state_layers;
use super::fingerprint::{Fingerprint, differences};
use super::{Checkpoint, Job, Rendering, Shard};
use crate::{Aov, Budget, Device, Error, Outcome, Renderer, Scene, Settings, formats};

/// The longest wait for news of progress.
const SLICE: Duration = Duration::from_millis(500);

/// Why a job's sampling ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// [`Job::samples`] was reached.
    Samples,
    /// [`Job::error`] was reached.
    Error,
    /// [`Job::time`] had passed.
    Time,
    /// [`Job::cancel`] was signalled.
    Cancelled,
}

/// A job under way.
pub struct Run {
    job: Job,
    renderer: Renderer,
    /// The indices of the samples to draw.
    share: Range<u32>,
    shard: Option<Shard>,
    scene: Fingerprint,
    backends: BTreeSet<String>,
    /// The paths in the checkpoint's file.
    saved_paths: u64,
}

impl Run {
    /// Checks the job, prepares the scene, and takes up the checkpoint if there is one.
    pub fn start<'a>(
        job: Job,
        device: &Device,
        scene: impl Into<Cow<'a, Scene>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        let (scene, settings) =
            (scene.into(), Settings { adaptive: job.error.is_some(), ..settings }.with_aovs(&job.aovs));
        let shard = job.shard.map(|[index, count]| Shard { index, count, samples: job.samples });
        let share = shard.map_or(Ok(0..job.samples), Shard::share)?;
        if shard.is_some() && (job.error.is_some() || job.time.is_some()) {
            return Err(Error::Invalid(
                "a shard has a fixed share of samples, and no error or time to stop at".into(),
            ));
        } else if job.samples < 2 && (job.aovs.contains(&Aov::Error) || settings.adaptive) {
            return Err(Error::Invalid("a pixel's error needs at least 2 samples".into()));
        }
        let is_saved = shard.is_some() || job.checkpoint.is_some();
        let fingerprint = if is_saved { Fingerprint::of(&scene) } else { Fingerprint::default() };
        let saved =
            job.checkpoint.as_deref().map(|path| read_saved(path, (&fingerprint, &settings), shard, &share));
        let saved = saved.transpose()?.flatten();

        let mut renderer = Renderer::new(device, scene, settings)?;
        let mut backends = BTreeSet::from([device.backend().to_string()]);
        if let Some(saved) = saved {
            renderer.resume(&saved.accumulation)?;
            backends.extend(saved.backends);
        } else if share.start > 0 {
            renderer.reset_to(share.start)?;
        }
        if shard.is_some() {
            renderer.plan_for(job.samples)?;
        }
        let saved_paths = renderer.films().ledger.paths();
        Ok(Self { job, renderer, share, shard, scene: fingerprint, backends, saved_paths })
    }

    /// Samples until one of the job's limits, and saves the checkpoint. Calls `progress` about twice a second.
    pub fn sample(&mut self, mut progress: impl FnMut(&Renderer)) -> Result<Ending, Error> {
        let (start, mut last_save) = (Instant::now(), Instant::now());
        let time_left =
            |job: &Job| job.time.map_or(Duration::MAX, |time| time.saturating_sub(start.elapsed()));
        let save_every = self.job.checkpoint.as_ref().map_or(Duration::MAX, |_| self.job.checkpoint_every);
        let ending = loop {
            let slice = SLICE.min(time_left(&self.job)).min(save_every.saturating_sub(last_save.elapsed()));
            let ending = self.sample_for(slice.max(Duration::from_millis(1)))?;
            progress(&self.renderer);
            let has_image = self.renderer.sample_count() >= self.renderer.settings().replicates;
            if let Some(ending) =
                ending.or((has_image && time_left(&self.job).is_zero()).then_some(Ending::Time))
            {
                break ending;
            } else if last_save.elapsed() >= save_every {
                self.save()?;
                last_save = Instant::now();
            }
        };
        self.save()?;
        Ok(ending)
    }

    fn sample_for(&mut self, time: Duration) -> Result<Option<Ending>, Error> {
        let budget = Budget { time: Some(time), cancel: self.job.cancel.clone(), paths: None };
        let outcome = match self.job.error {
            Some(error) => self.renderer.refine(error, self.job.samples, &budget)?,
            None => self
                .renderer
                .add_samples_within(self.samples_wanted() - self.renderer.sample_count(), &budget)?,
        };
        Ok(match outcome {
            Outcome::Finished if self.job.error.is_some() => Some(Ending::Error),
            Outcome::Finished | Outcome::OutOfWork => Some(Ending::Samples),
            Outcome::Cancelled => Some(Ending::Cancelled),
            Outcome::OutOfTime => None,
        })
    }

    fn save(&mut self) -> Result<(), Error> {
        let films = self.renderer.films();
        if let Some(path) = &self.job.checkpoint
            && films.ledger.paths() > self.saved_paths
        {
            let rendering = Rendering::of(films, &[Aov::Error], self.backends.clone(), self.shard)?;
            rendering.beside(state_layers(films, &self.scene)?).write(path)?;
            self.saved_paths = films.ledger.paths();
        }
        Ok(())
    }

    /// The image so far, with the job's layers. That of a shard carries its sums.
    pub fn rendering(&mut self) -> Result<Rendering, Error> {
        let films = self.renderer.films();
        let mut rendering = Rendering::of(films, &self.job.aovs, self.backends.clone(), self.shard)?;
        if self.shard.is_some() {
            rendering.extra = state_layers(films, &self.scene)?;
        }
        for &aov in self.job.aovs.iter().filter(|aov| aov.is_of_surface()) {
            rendering.aovs.insert(aov, self.renderer.aov(aov)?);
        }
        Ok(rendering)
    }

    /// The samples for each pixel that this run is to end with, at most.
    pub fn samples_wanted(&self) -> u32 {
        self.share.len() as u32
    }

    /// The renderer, to see how far it has come.
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// Ends the run and keeps its renderer, as a denoiser needs.
    pub fn into_renderer(self) -> Renderer {
        self.renderer
    }
}

/// The checkpoint at a path, if there is one. It must be of this very render, and the path must be writable.
fn read_saved(
    path: &Path,
    render: (&Fingerprint, &Settings),
    shard: Option<Shard>,
    share: &Range<u32>,
) -> Result<Option<Checkpoint>, Error> {
    formats::check_writable(path)?;
    if !path.exists() {
        return Ok(None);
    }
    let saved = Checkpoint::read(path)?;
    let ledger = saved.accumulation.films().ledger;
    let part = |shard: Option<Shard>| shard.map_or("a whole render".into(), |shard| shard.to_string());
    let reason = if let Some(differences) = differences((&saved.scene, &ledger.settings), render) {
        format!("this checkpoint is of another render, with {differences}")
    } else if saved.shard != shard || ledger.samples.start != share.start {
        format!("this checkpoint is of {}, not {}", part(saved.shard), part(shard))
    } else if ledger.samples.end > share.end {
        format!(
            "this checkpoint has {} samples, more than the {} asked for",
            ledger.samples.len(),
            share.len()
        )
    } else {
        return Ok(Some(saved));
    };
    Err(Error::refused(path, reason))
}
