//! What the renderer needs of a back end.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec4, UVec2};
use rayon::ThreadPool;
use steradian_scene::{Change, FlatScene};
use steradian_shaders::{Bindings, Guide, Pass, Settings, Tally, Trail, scalar, sobol};

use crate::Error;

/// Memory for each pixel of a film, in bytes.
pub const FILM_PIXEL_BYTES: u64 = size_of::<DVec4>() as u64;

/// One scene on a back end, with some films. A film holds each pixel's sum in `f64`, row by row.
pub trait Session: std::any::Any + Send {
    /// Starts on this many empty films.
    fn clear(&mut self, size: UVec2, films: usize) -> Result<(), Error>;

    /// Adds passes to the films that they are listed with. No two may reach the same pixel of one film.
    fn add_samples(&mut self, passes: &[(usize, Pass)]) -> Result<Tally, Error>;

    /// Sets what guided passes follow.
    fn set_guide(&mut self, guide: &Arc<Guide>) -> Result<(), Error>;

    /// Traces a pass over all pixels for its paths' trails, pixel by pixel and then by sample. It touches no film.
    fn record(&mut self, pass: &Pass, trails: &mut [Trail]) -> Result<(), Error>;

    fn sums(&self, film: usize) -> Result<Cow<'_, [DVec4]>, Error>;

    /// Puts back what [`Self::sums`] gave, on any back end.
    fn restore(&mut self, film: usize, sums: &[DVec4]) -> Result<(), Error>;

    /// Lets go of the scene until [`Self::update`], so that it can be edited without being copied.
    fn release_scene(&mut self) {}

    /// Follows an edit, keeping the films, or gives `false` if only a new session can.
    fn update(&mut self, scene: Arc<FlatScene>, change: &Change) -> Result<bool, Error>;

    /// The first `pairs` pairs of a sample's random numbers, as this back end computes them.
    fn random_bits(
        &self,
        settings: Settings,
        pixel: UVec2,
        sample: u32,
        pairs: u32,
    ) -> Result<Vec<UVec2>, Error>;
}

pub struct CpuSession {
    pub renderer: steradian_cpu::Renderer,
    pub threads: Arc<ThreadPool>,
    /// An empty film is all zeros. It keeps its memory, so that starting again takes no time whatever the size.
    pub films: Vec<Vec<DVec4>>,
    pub pixels: usize,
}

impl Session for CpuSession {
    fn clear(&mut self, size: UVec2, films: usize) -> Result<(), Error> {
        self.pixels = size.element_product() as usize;
        self.films.resize_with(films, Vec::new);
        for film in &mut self.films {
            film.clear();
            film.shrink_to(self.pixels);
        }
        Ok(())
    }

    fn add_samples(&mut self, passes: &[(usize, Pass)]) -> Result<Tally, Error> {
        passes.iter().for_each(|&(film, _)| self.films[film].resize(self.pixels, DVec4::ZERO));
        Ok(self.threads.install(|| self.renderer.add_samples(&mut self.films, passes)))
    }

    fn set_guide(&mut self, guide: &Arc<Guide>) -> Result<(), Error> {
        self.renderer.guide = guide.clone();
        Ok(())
    }

    fn record(&mut self, pass: &Pass, trails: &mut [Trail]) -> Result<(), Error> {
        self.threads.install(|| self.renderer.record(pass, trails));
        Ok(())
    }

    fn sums(&self, film: usize) -> Result<Cow<'_, [DVec4]>, Error> {
        let sums = &self.films[film];
        Ok(if sums.is_empty() { bytemuck::zeroed_vec(self.pixels).into() } else { sums.into() })
    }

    fn restore(&mut self, film: usize, sums: &[DVec4]) -> Result<(), Error> {
        sums.clone_into(&mut self.films[film]);
        Ok(())
    }

    fn release_scene(&mut self) {
        self.renderer.release_scene();
    }

    fn update(&mut self, scene: Arc<FlatScene>, change: &Change) -> Result<bool, Error> {
        self.renderer.update(scene, change);
        Ok(true)
    }

    fn random_bits(
        &self,
        settings: Settings,
        pixel: UVec2,
        sample: u32,
        pairs: u32,
    ) -> Result<Vec<UVec2>, Error> {
        let bindings = Bindings { settings, sobol: &sobol::TABLE, ..Bindings::default() };
        let stream = scalar::open_stream(&bindings, pixel, sample);
        Ok((0..pairs).map(|pair| scalar::random_bits(&bindings, stream, pair)).collect())
    }
}
