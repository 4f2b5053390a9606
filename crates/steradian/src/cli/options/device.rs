//! Where to render.

use std::num::NonZeroUsize;

use anyhow::Result;
use steradian::{Api, Backend, Device};

use super::values::{self, Parsed, one_of};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceOptions {
    /// Where to render; auto takes a hardware GPU, else the CPU
    #[arg(long, default_value = "auto", value_parser = one_of(Backend::ALL.map(|backend| (backend.name(), backend))))]
    pub backend: Backend,
    /// Use the GPU whose name contains this; `steradian devices` lists them
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Reach the GPU through this API
    #[arg(long, value_parser = one_of(Api::ALL.map(|api| (api.name(), api))))]
    api: Option<Api>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
    /// Refuse a render that would need more memory than this, such as 2GB
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory_budget: Option<u64>,
    /// Keep the CPU from using AVX-512
    #[arg(long)]
    avoid_avx512: bool,
}

fn thread_count(text: &str) -> Parsed<NonZeroUsize> {
    text.parse().map_err(|_| "expected a whole number, 1 or more".into())
}

impl DeviceOptions {
    /// Call it once, before any file is read: reading and writing use the process's threads, which it limits too.
    pub fn open(&self) -> Result<Device> {
        let device = Device::open(self.resolve())?;
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
        }
        Ok(device)
    }

    pub fn resolve(&self) -> steradian::DeviceOptions {
        steradian::DeviceOptions {
            backend: self.backend,
            adapter: self.adapter.clone(),
            api: self.api,
            threads: self.threads,
            avoid_avx512: self.avoid_avx512,
            memory_budget: self.memory_budget,
            ..Default::default()
        }
    }
}
