//! Steradian's progressive renderer: one interface over every back end.

mod accumulation;
mod adaptive;
mod aov;
mod backend;
mod budget;
mod device;
mod display;
mod error;
mod films;
mod frame;
#[cfg(feature = "gpu")]
mod gpu;
mod ledger;
mod noise;
mod renderer;
mod settings;
mod uniforms;

pub use accumulation::Accumulation;
pub use adaptive::Schedule;
pub use aov::Aov;
pub use budget::{Budget, Cancel, Outcome};
pub use device::{Backend, Device, DeviceOptions};
pub use display::{Look, ToneCurve};
pub use error::Error;
pub use films::Films;
pub use frame::Frame;
pub use ledger::Ledger;
pub use noise::Errors;
pub use renderer::{Renderer, Statistics};
pub use settings::{
    Background, Filter, Roulette, RouletteRule, Sampler, Settings, Strategy, TriangleSampling,
};
pub use steradian_gpu::{Adapter, Api, Error as GpuError, adapters};
pub use steradian_shaders::SOURCE as SHADER_SOURCE;
#[cfg(feature = "gpu")]
pub use {gpu::Live, steradian_gpu::wgpu};
