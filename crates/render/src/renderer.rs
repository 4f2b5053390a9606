//! The progressive renderer.

mod edit;
mod guiding;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use glam::uvec2;
use guiding::Guiding;
use steradian_scene::{Camera, Census, EmitterTable, FlatScene, Scene};
use steradian_shaders::{Pass, Tally};

use crate::backend::{FILM_PIXEL_BYTES, Session};
use crate::budget::Meter;
use crate::films::{Source, Spread};
use crate::ledger::{Bank, Content};
use crate::{Accumulation, Budget, Device, Error, Errors, Films, Frame, Ledger, Outcome, Settings, uniforms};

/// Means over all the samples so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    /// The surfaces that a sample met, on all its paths if guiding split it.
    pub vertices_per_path: f64,
    /// The luminance that [`Settings::clamp`] took from a pixel.
    pub clamped_luminance: f64,
}

/// An image of one scene that gets cleaner as samples are added.
///
/// On one back end, the same settings and number of samples give the same bits, however the samples were divided
/// between calls and threads.
pub struct Renderer {
    pub(crate) device: Device,
    pub(crate) scene: Arc<FlatScene>,
    pub(crate) census: Census,
    pub(crate) session: Box<dyn Session>,
    pub(crate) camera: Camera,
    pub(crate) ledger: Ledger,
    pub(crate) last_error: Option<f32>,
    guiding: Guiding,
    /// As last measured.
    paths_per_second: f64,
}

impl Renderer {
    /// Checks and prepares a scene. Passing it by value saves a copy of it.
    pub fn new<'a>(
        device: &Device,
        scene: impl Into<Cow<'a, Scene>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        let scene = scene.into();
        let (camera, census) = (scene.camera, Census::of(&scene)?);
        check_job(device, &census, &settings)?;
        let (scene, session) = device.threads.install(|| {
            let scene = Arc::new(FlatScene::new(scene)?);
            Ok::<_, Error>((scene.clone(), device.start(scene)?))
        })?;
        let (device, ledger) = (device.clone(), Ledger::new(settings, 0));
        let mut renderer = Self {
            device,
            scene,
            census,
            session,
            camera,
            ledger,
            last_error: None,
            guiding: Guiding::Unlearnt,
            paths_per_second: 0.0,
        };
        renderer.reset()?;
        Ok(renderer)
    }

    /// About the most memory that a render takes beyond the scene itself, in bytes.
    pub fn memory_needed(census: &Census, settings: &Settings) -> u64 {
        let films: u64 = Bank::all(settings).map(|bank| u64::from(bank.replicates)).sum();
        let spread_bytes = if settings.replicates > 1 { size_of::<Spread>() } else { 0 };
        let schedule_bytes = if settings.adaptive { 2 * size_of::<u32>() } else { 0 };
        let other_bytes = size_of::<[f32; 4]>() + spread_bytes + schedule_bytes;
        let pixel_bytes = (films + 1) * FILM_PIXEL_BYTES + other_bytes as u64;
        let (pixel_bytes, learning) =
            if settings.guiding { (pixel_bytes + 5, steradian_guide::MOST_BYTES) } else { (pixel_bytes, 0) };
        census.bytes.saturating_add(learning).saturating_add(
            pixel_bytes.saturating_mul(u64::from(settings.width) * u64::from(settings.height)),
        )
    }

    /// Adds exactly `count` samples to every pixel.
    pub fn add_samples(&mut self, count: u32) -> Result<(), Error> {
        self.add_samples_within(count, &Budget::default()).map(drop)
    }

    /// Adds `count` samples to every pixel, or as many as the budget allows.
    pub fn add_samples_within(&mut self, count: u32, budget: &Budget) -> Result<Outcome, Error> {
        let next = self.ledger.samples.end;
        let Some(end) = next.checked_add(count) else {
            return Err(Error::Settings(format!("a pixel can have at most {} samples", u32::MAX)));
        };
        if self.ledger.settings.adaptive {
            return Err(Error::Settings("an adaptive render gets its samples from refine".into()));
        }
        self.add_batches(next..end, None, &mut Meter::start(budget), |ledger, end| ledger.samples.end = end)
    }

    /// Adds samples to every film of some pixels. After each batch, `record` enters the index that has been reached.
    pub(crate) fn add_batches(
        &mut self,
        mut samples: Range<u32>,
        pixels: Option<&[u32]>,
        meter: &mut Meter,
        record: impl Fn(&mut Ledger, u32),
    ) -> Result<Outcome, Error> {
        let (camera, settings) = (self.camera, self.ledger.settings);
        let pixel_count = pixels.map_or(self.ledger.pixels(), <[u32]>::len) as u64;
        while !samples.is_empty() {
            let count = match meter.next_batch(samples.len() as u32, pixel_count, self.paths_per_second) {
                Ok(count) => count,
                Err(outcome) => return Ok(outcome),
            };
            let batch = self.prepare_batch(samples.start..samples.start + count)?;
            let start = Instant::now();
            for bank in Bank::all(&settings) {
                let tally = self.trace(bank, &camera, &settings, batch.clone(), pixels)?;
                if bank.content == Content::Light {
                    self.ledger.vertices += tally.vertices;
                    self.ledger.clamped += tally.clamped;
                }
            }
            samples.start += count;
            record(&mut self.ledger, samples.start);
            self.paths_per_second =
                (pixel_count * batch.len() as u64) as f64 / start.elapsed().as_secs_f64().max(1e-6);
        }
        Ok(Outcome::Finished)
    }

    /// Gives each film of a bank its share of some of the image's samples. All paths are traced through here.
    pub(crate) fn trace(
        &mut self,
        bank: Bank,
        camera: &Camera,
        settings: &Settings,
        samples: Range<u32>,
        pixels: Option<&[u32]>,
    ) -> Result<Tally, Error> {
        let mut pass = Pass { pixels, ..self.pass(camera, settings, 0..0)? };
        match bank.content {
            Content::Light => {}
            Content::Direct => pass.settings.bounces = pass.settings.bounces.min(1),
            Content::Probe(probe) => pass.settings.probe = probe,
        }
        let share = |replicate| {
            pass.settings.seed = Bank::seed(replicate, settings.seed);
            (bank.film(replicate), Pass { samples: bank.points(replicate, &samples), ..pass })
        };
        let mut passes: Vec<_> = (0..bank.replicates).map(share).collect();
        if matches!(bank.content, Content::Probe(_)) {
            return self.session.add_samples(&passes);
        }
        passes.retain(|(_, pass)| !pass.samples.is_empty());
        self.add_by_lesson(&passes, pixels)
    }

    pub(crate) fn pass(
        &self,
        camera: &Camera,
        settings: &Settings,
        samples: Range<u32>,
    ) -> Result<Pass<'static>, Error> {
        Ok(Pass {
            settings: uniforms::pack(settings, camera, &self.scene),
            camera: self.scene.camera(camera, settings.width as f32 / settings.height as f32)?,
            samples,
            pixels: None,
        })
    }

    /// The mean of the samples so far.
    pub fn frame(&self) -> Result<Frame, Error> {
        self.films().frame()
    }

    /// The standard errors of [`Self::frame`]. They need [`Settings::replicates`].
    pub fn errors(&self) -> Result<Errors, Error> {
        self.films().errors()
    }

    /// The sums so far, and the record of their samples.
    pub fn films(&self) -> Films<'_> {
        Films { ledger: &self.ledger, source: Source::Session(&*self.session, &self.device.threads) }
    }

    /// Takes up a render of the same scene and view where it was left, with its settings.
    pub fn resume(&mut self, accumulation: &Accumulation) -> Result<(), Error> {
        let films = accumulation.films();
        self.set_settings(films.ledger.settings)?;
        films.sums().enumerate().try_for_each(|(film, sums)| self.session.restore(film, &sums?))?;
        self.ledger = films.ledger.clone();
        Ok(())
    }

    /// Forgets the samples so far. The same ones will be drawn again.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.reset_to(0)
    }

    /// Forgets the samples so far, and goes on from the one with this index.
    pub fn reset_to(&mut self, first_sample: u32) -> Result<(), Error> {
        self.restart(self.camera, self.ledger.settings, first_sample)
    }

    /// Starts again with other settings, keeping the prepared scene.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        self.paths_per_second = 0.0;
        self.restart(self.camera, settings, 0)
    }

    /// Starts again from another view, keeping the prepared scene.
    pub fn set_camera(&mut self, camera: Camera) -> Result<(), Error> {
        self.restart(camera, self.ledger.settings, 0)
    }

    fn restart(&mut self, camera: Camera, settings: Settings, first_sample: u32) -> Result<(), Error> {
        check_job(&self.device, &self.census, &settings)?;
        if settings.adaptive && first_sample > 0 {
            return Err(Error::Settings("an adaptive render starts at the first sample".into()));
        }
        self.pass(&camera, &settings, 0..0)?;
        self.camera = camera;
        self.forget(settings, first_sample)
    }

    /// Drops the samples, and all that was learnt.
    fn forget(&mut self, settings: Settings, first_sample: u32) -> Result<(), Error> {
        (self.ledger, self.last_error, self.guiding) =
            (Ledger::new(settings, first_sample), None, Guiding::Unlearnt);
        self.session.clear(uvec2(settings.width, settings.height), self.ledger.film_count())
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.ledger.settings
    }

    /// How many samples each pixel has; in an adaptive render, the fewest that any has.
    pub fn sample_count(&self) -> u32 {
        self.ledger.samples.len() as u32
    }

    /// How many emissive triangles light samples choose from.
    pub fn emitter_count(&self) -> usize {
        self.emitters().count()
    }

    /// Those triangles.
    pub fn emitters(&self) -> &EmitterTable {
        self.scene.emitters()
    }

    /// Means over all the samples so far.
    pub fn statistics(&self) -> Statistics {
        let paths = self.ledger.paths().max(1) as f64;
        Statistics {
            vertices_per_path: self.ledger.vertices as f64 / paths,
            clamped_luminance: self.ledger.clamped / paths,
        }
    }

    /// The first `pairs` pairs of random integers of one sample of one pixel, as this back end computes them.
    pub fn random_stream(&self, [x, y]: [u32; 2], sample: u32, pairs: u16) -> Result<Vec<[u32; 2]>, Error> {
        let settings = uniforms::pack(&self.ledger.settings, &self.camera, &self.scene);
        Ok(self
            .session
            .random_bits(settings, uvec2(x, y), sample, pairs.into())?
            .into_iter()
            .map(Into::into)
            .collect())
    }
}

fn check_job(device: &Device, census: &Census, settings: &Settings) -> Result<(), Error> {
    uniforms::check(settings)?;
    let (needed, budget) = (Renderer::memory_needed(census, settings), device.memory_budget);
    if needed > budget { Err(Error::MemoryBudget { needed, budget }) } else { Ok(()) }
}
