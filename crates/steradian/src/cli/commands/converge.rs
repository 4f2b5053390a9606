//! `steradian converge`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use steradian::formats::check_writable;
use steradian_audit::{Plan, Study, make_folder};

use crate::job::ensure_distinct;
use crate::options::DeviceOptions;
use crate::shot::{Shot, ShotOptions};
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  steradian converge room.glb
  steradian converge room.glb --size 320x180 --spp 1024 --batch-spp 4096 --emitter-strategy bsdf --out off";

/// Measure how fast a scene's error falls as samples are added
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("size", |size| size.default_value("192x108").help("Width and height in pixels")))]
#[command(mut_arg("sampler", |sampler| sampler.hide(true)))]
#[command(mut_arg("guiding", |guiding| guiding.hide(true)))]
pub struct Converge {
    /// The folder for the tables, the plot and the pictures [default: SCENE-convergence]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Follow the error up to this many samples a pixel, a power of two
    #[arg(long, value_name = "N", default_value_t = Plan::default().samples)]
    spp: u32,
    /// Samples a pixel in each of the reference's eight batches
    #[arg(long, value_name = "N", default_value_t = Plan::default().batch_samples)]
    batch_spp: u32,
    #[command(flatten)]
    shot: ShotOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Converge {
    pub fn run(self) -> Result<ExitCode> {
        let plan = Plan { samples: self.spp, batch_samples: self.batch_spp };
        plan.check()?;
        let (device, Shot { scene, settings, source, inputs, .. }) = (self.device.open()?, self.shot.load()?);
        let out = self.out.unwrap_or_else(|| format!("{}-convergence", self.shot.name()).into());
        // Every file of a study has a name that starts like this.
        let names = inputs.iter().filter_map(|input| input.file_name()?.to_str());
        let at_risk: Vec<_> =
            names.filter(|name| name.starts_with("convergence")).map(|name| out.join(name)).collect();
        ensure_distinct(&at_risk, &inputs, "an input")?;
        make_folder(&out)?;
        check_writable(out.join("convergence.csv"))?;

        let bar = terminal::progress_bar(plan.total());
        let study = Study::run(&device, &scene, settings, plan, |samples| bar.inc(samples.into()));
        bar.finish_and_clear();
        let study = study.context(source)?;
        study.figures()?.iter().try_for_each(|figure| figure.save(&out))?;
        terminal::print(&study)?;
        terminal::note(format_args!("The tables, the plot and the pictures are in {}", out.display()));
        Ok(ExitCode::SUCCESS)
    }
}
