//! Steradian's CPU back ends: threads and ray traversal around the translated WGSL.
//!
//! [`Form::Simd`] is the fast one and [`Form::Reference`] the obvious one. They give the same bits, whatever the
//! number of threads and however the samples are divided between calls.

mod film;
mod reference;
mod simd;

use std::sync::Arc;

use fearless_simd::Level;
use film::{Jobs, Task};
use glam::DVec4;
use steradian_scene::{Change, FlatScene};
use steradian_shaders::{Bindings, Guide, Pass, Tally, Trail};

/// Which translation of the WGSL runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As many paths in lock step as the processor's vectors hold.
    Simd,
    /// The same, on vectors no wider than AVX2's.
    Avx2,
    /// One path at a time.
    Reference,
}

impl Form {
    /// The instruction set that it uses on this processor.
    pub fn instruction_set(self) -> &'static str {
        self.choose().0
    }

    fn choose(self) -> (&'static str, Box<Build>) {
        #[allow(unused_variables, reason = "some processors have no SIMD form")]
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        match (self, level.as_avx512(), level.as_avx2()) {
            (Self::Simd, Some(simd), _) => return ("AVX-512", simd::builder(simd)),
            (Self::Simd | Self::Avx2, _, Some(simd)) => return ("AVX2", simd::builder(simd)),
            _ => {}
        }
        #[cfg(target_arch = "aarch64")]
        if let (Self::Simd | Self::Avx2, Some(simd)) = (self, level.as_neon()) {
            return ("NEON", simd::builder(simd));
        }
        ("scalar", Box::new(|scene| Box::new(reference::Reference::new(scene))))
    }
}

type Build = dyn Fn(&FlatScene) -> Box<dyn Tracer>;

/// A scene's trees, and a way to trace paths through them.
trait Tracer: Send + Sync {
    /// Does jobs until there are none left. Every thread calls this at once.
    fn work(&self, scene: &FlatScene, jobs: &Jobs) -> Tally;

    /// Brings the trees up to date with an edit.
    fn update(&mut self, scene: &FlatScene, change: &Change);
}

/// Renders one scene on the threads of the current rayon pool.
pub struct Renderer {
    scene: Arc<FlatScene>,
    tracer: Box<dyn Tracer>,
    /// What guided passes follow.
    pub guide: Arc<Guide>,
}

impl Renderer {
    /// Builds the scene's trees.
    pub fn new(scene: Arc<FlatScene>, form: Form) -> Self {
        Self { tracer: form.choose().1(&scene), scene, guide: Arc::default() }
    }

    /// Lets go of the scene until [`Self::update`], so that it can be edited without being copied.
    pub fn release_scene(&mut self) {
        self.scene = Arc::default();
    }

    /// Takes the scene back after an edit that did not change everything.
    pub fn update(&mut self, scene: Arc<FlatScene>, change: &Change) {
        self.tracer.update(&scene, change);
        self.scene = scene;
    }

    /// Adds passes' samples to the films that they are listed with. A film is each pixel's sum, row by row.
    ///
    /// No two passes may reach the same pixel of one film.
    pub fn add_samples(&self, films: &mut [Vec<DVec4>], passes: &[(usize, Pass)]) -> Tally {
        let mut sums = |film: usize, pass: &Pass| match pass.pixels {
            Some(pixels) => pixels.iter().map(|&pixel| films[film][pixel as usize]).collect(),
            None => std::mem::take(&mut films[film]),
        };
        let mut tasks: Vec<_> =
            passes.iter().map(|(film, pass)| self.task(pass, sums(*film, pass), &mut [])).collect();
        let tally = self.trace(&mut tasks);
        for (&(film, _), Task { pass, sums, .. }) in passes.iter().zip(tasks) {
            match pass.pixels {
                Some(pixels) => {
                    pixels.iter().zip(sums).for_each(|(&pixel, sum)| films[film][pixel as usize] = sum)
                }
                None => films[film] = sums,
            }
        }
        tally
    }

    /// Traces a pass of a few samples for its paths' trails, pixel by pixel and then by sample.
    pub fn record(&self, pass: &Pass, trails: &mut [Trail]) {
        self.trace(&mut [self.task(pass, vec![DVec4::ZERO; trails.len() / pass.samples.len()], trails)]);
    }

    fn task<'a>(&'a self, pass: &'a Pass, sums: Vec<DVec4>, trails: &'a mut [Trail]) -> Task<'a> {
        let bindings = Bindings {
            settings: pass.settings,
            camera: pass.camera,
            guide_nodes: &self.guide.nodes,
            guide_cells: &self.guide.cells,
            ..self.scene.bindings()
        };
        Task { pass, bindings, sums, trails }
    }

    fn trace(&self, tasks: &mut [Task]) -> Tally {
        let jobs = Jobs::new(tasks);
        rayon::broadcast(|_| self.tracer.work(&self.scene, &jobs)).into_iter().sum()
    }
}
