//! Whole renders: when to stop, what to record, and how to survive being stopped or split between machines.
//!
//! ```no_run
//! use steradian::job::Job;
//! use steradian::{Aov, Backend, Device, Scene, Settings};
//!
//! # let scene = Scene::default();
//! let job = Job { samples: 4096, aovs: vec![Aov::Error], checkpoint: Some("saved.exr".into()), ..Job::default() };
//! job.render(&Device::open(Backend::Auto)?, &scene, Settings::default())?.save_exr("image.exr")?;
//! # Ok::<(), steradian::Error>(())
//! ```

mod checkpoint;
mod fingerprint;
mod migration;
mod record;
mod rendering;
mod run;
mod shard;

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

pub use checkpoint::Checkpoint;
pub use record::Record;
pub(crate) use record::attribute;
pub use rendering::Rendering;
pub(crate) use rendering::read_aov;
pub use run::{Ending, Run};
pub use shard::{Shard, merge};

use crate::{Aov, Cancel, Device, Error, Scene, Settings};

/// What is wanted of a render, besides what its [`Settings`] say. It ends at the first limit that it reaches.
#[derive(Clone, Debug)]
pub struct Job {
    /// Samples for each pixel; with [`Self::error`] or [`Self::time`], the most that any may get.
    pub samples: u32,
    /// Spends samples where the noise is, until [`Errors::relative`](crate::Errors::relative) is at most this.
    pub error: Option<f32>,
    /// How long to sample. Each replicate gets one sample, however short this is.
    pub time: Option<Duration>,
    /// Stops the render from another thread.
    pub cancel: Cancel,
    /// Layers besides the image.
    pub aovs: Vec<Aov>,
    /// Renders only share `index` of `count`, given as `[index, count]`, for [`merge`] to join.
    pub shard: Option<[u32; 2]>,
    /// Where the samples so far are kept. If the file exists, the render goes on from it.
    pub checkpoint: Option<PathBuf>,
    /// The time from the end of one save to the start of the next.
    pub checkpoint_every: Duration,
}

impl Default for Job {
    fn default() -> Self {
        Self {
            samples: 64,
            error: None,
            time: None,
            cancel: Cancel::default(),
            aovs: Vec::new(),
            shard: None,
            checkpoint: None,
            checkpoint_every: Duration::from_secs(60),
        }
    }
}

impl Job {
    /// Does the whole job. To follow its progress, or to learn why it ended, use a [`Run`].
    pub fn render<'a>(
        &self,
        device: &Device,
        scene: impl Into<Cow<'a, Scene>>,
        settings: Settings,
    ) -> Result<Rendering, Error> {
        let mut run = Run::start(self.clone(), device, scene, settings)?;
        run.sample(|_| {})?;
        run.rendering()
    }
}
