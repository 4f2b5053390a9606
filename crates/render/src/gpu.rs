//! The GPU back ends as a [`Session`].

mod live;

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec4, UVec2};
pub use live::Live;
use steradian_gpu::{Choice, Gpu, Renderer, Traversal, wgpu};
use steradian_scene::{Change, FlatScene};
use steradian_shaders::{Guide, Pass, Settings, Tally, Trail};

use crate::backend::Session;
use crate::device::Processor;
use crate::{Backend, Device, DeviceOptions, Error};

impl Device {
    /// Renders on a wgpu device that the program already has, with [`Live`] or without.
    ///
    /// wgpu's default limits will do for scenes of about 250 MB. It uses ray queries if the device was opened with them.
    pub fn from_wgpu(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        let has_ray_queries = device.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY);
        let traversal = if has_ray_queries { Traversal::RayQuery } else { Traversal::Compute };
        let gpu = Gpu::adopt(device.clone(), queue.clone(), traversal)?;
        Self::on(Processor::Gpu(gpu), &DeviceOptions::default())
    }
}

pub fn open(options: &DeviceOptions) -> Result<Processor, Error> {
    let traversal = match options.backend {
        Backend::Gpu => Some(Traversal::Compute),
        Backend::RayQuery => Some(Traversal::RayQuery),
        _ => None,
    };
    let gpu = Gpu::open(Choice { name: options.adapter.as_deref(), api: options.api, traversal })?;
    Ok(Processor::Gpu(gpu.with_transport(options.shader_source.as_deref())))
}

impl Session for Renderer {
    fn clear(&mut self, size: UVec2, films: usize) -> Result<(), Error> {
        Ok(self.clear(size, films)?)
    }

    fn add_samples(&mut self, passes: &[(usize, Pass)]) -> Result<Tally, Error> {
        passes.iter().map(|(film, pass)| Ok(self.add_samples(*film, pass)?)).sum()
    }

    fn set_guide(&mut self, guide: &Arc<Guide>) -> Result<(), Error> {
        Ok(self.set_guide(guide)?)
    }

    fn record(&mut self, pass: &Pass, trails: &mut [Trail]) -> Result<(), Error> {
        trails.copy_from_slice(&self.record(pass)?);
        Ok(())
    }

    fn sums(&self, film: usize) -> Result<Cow<'_, [DVec4]>, Error> {
        Ok(self.sums(film)?.into())
    }

    fn restore(&mut self, film: usize, sums: &[DVec4]) -> Result<(), Error> {
        Ok(self.restore(film, sums)?)
    }

    fn update(&mut self, scene: Arc<FlatScene>, change: &Change) -> Result<bool, Error> {
        Ok(self.update(&scene, change)?)
    }

    fn random_bits(
        &self,
        settings: Settings,
        pixel: UVec2,
        sample: u32,
        pairs: u32,
    ) -> Result<Vec<UVec2>, Error> {
        Ok(self.random_bits(settings, pixel, sample, pairs)?)
    }
}
