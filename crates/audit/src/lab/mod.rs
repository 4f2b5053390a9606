//! What an arm works with: a device, seeds, and a record of what it found.

mod compare;
mod render;

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Instant;

pub use compare::{ROUNDING, relative_differences};
pub use render::one_sample;
use steradian_formats::encode_png;
use steradian_render::{Device, DeviceOptions, Frame, Look, Settings};

use crate::error::{Error, Result};
use crate::{ArmReport, Budget, Check, Figure, Measurement, Study};

/// One experiment.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    /// Unique among all stages.
    pub name: &'static str,
    /// What it shows, in a sentence.
    pub claim: &'static str,
    pub(crate) run: fn(&mut Lab) -> Result,
}

/// A back end under audit.
pub struct Bench {
    pub(crate) device: Device,
    pub(crate) options: DeviceOptions,
    pub(crate) budget: Budget,
    pub(crate) seed: u32,
    /// Whether to render the figures that no check needs.
    pub(crate) illustrated: bool,
    pub(crate) study: OnceCell<Rc<Study>>,
}

impl Bench {
    /// Opens a back end for the quick budget.
    pub fn open(options: DeviceOptions, seed: u32) -> std::result::Result<Self, Error> {
        let device = Device::open(options.clone())?;
        Ok(Self { device, options, budget: Budget::Quick, seed, illustrated: false, study: OnceCell::new() })
    }

    /// Runs one arm. If a render fails, so does the arm.
    pub fn run(&self, arm: &Arm) -> ArmReport {
        let start = Instant::now();
        let report = ArmReport { name: arm.name, claim: arm.claim, ..ArmReport::default() };
        let mut lab = Lab { bench: self, report, unsound_values: 0, evidence: None };
        let outcome = (arm.run)(&mut lab).and_then(|()| lab.conclude());
        let error = outcome.err().map(|error| error.to_string());
        let passed = error.is_none() && !lab.has_failed();
        ArmReport { passed, error, seconds: start.elapsed().as_secs_f64(), ..lab.report }
    }
}

/// One arm at work.
pub struct Lab<'a> {
    pub bench: &'a Bench,
    report: ArmReport,
    /// Values in any image so far that were negative or not finite.
    unsound_values: usize,
    /// The images behind the first failed check, or else the latest.
    evidence: Option<[Frame; 2]>,
}

impl Lab<'_> {
    /// The one of two values that suits the budget.
    pub fn by_budget<T>(&self, full: T, quick: T) -> T {
        if self.bench.budget == Budget::Full { full } else { quick }
    }

    /// A seed that this arm has not used: one more than its last.
    pub fn fresh_seed(&mut self) -> u32 {
        // Not the golden ratio, which spaces the seeds of one render's replicates.
        let seed = self.bench.seed.wrapping_mul(0x85eb_ca6b).wrapping_add(self.report.seeds.len() as u32);
        self.report.seeds.push(seed);
        seed
    }

    /// What users get by default, with a fresh seed.
    pub fn default_settings(&mut self, [width, height]: [u32; 2]) -> Settings {
        Settings { width, height, seed: self.fresh_seed(), ..Settings::default() }
    }

    /// The plain estimator, through pixel centres, with a fresh seed.
    pub fn settings(&mut self, size: [u32; 2]) -> Settings {
        Settings { jitter: 0.0, ..plain(self.default_settings(size)) }
    }

    pub fn check(&mut self, check: Check) {
        self.report.checks.push(check);
    }

    /// Records a number that has no limit.
    pub fn measure(&mut self, name: impl Into<String>, value: f64) {
        self.report.measurements.push(Measurement { name: name.into(), value });
    }

    /// Names the images that the next checks are about, to be saved if one fails.
    pub fn examine(&mut self, found: &Frame, expected: &Frame) {
        if !self.has_failed() || self.evidence.is_none() {
            self.evidence = Some([found.clone(), expected.clone()]);
        }
    }

    pub fn figure(&mut self, name: impl Into<String>, frame: &Frame, look: Look) -> Result {
        self.attach(Figure::png(name, frame, look)?);
        Ok(())
    }

    pub fn attach(&mut self, figure: Figure) {
        self.report.figures.push(figure);
    }

    fn has_failed(&self) -> bool {
        self.report.checks.iter().any(|check| !check.passed)
    }

    fn conclude(&mut self) -> Result {
        self.report
            .checks
            .insert(0, Check::count("values that are negative or not finite", self.unsound_values, 0));
        if let Some([found, expected]) = self.evidence.take().filter(|_| self.has_failed()) {
            let apart = |(a, b): (&[f32; 4], &[f32; 4])| {
                [0, 1, 2, 3].map(|c| if c < 3 { (a[c] - b[c]).abs() } else { 1.0 })
            };
            let pixels = found.pixels.iter().zip(&expected.pixels).map(apart).collect();
            let difference = Frame { pixels, backdrop: None, ..found };
            let [a, b, c] = self.report.failure_images();
            for (name, frame, metered) in
                [(a, &found, &expected), (b, &expected, &expected), (c, &difference, &difference)]
            {
                self.figure(name, frame, Look { exposure: metered.automatic_exposure(), ..Look::default() })?;
            }
        }
        Ok(())
    }
}

/// The same settings with nothing learnt during the render, so that a sample depends on its index alone.
pub fn plain(settings: Settings) -> Settings {
    Settings { guiding: false, ..settings }
}

impl Figure {
    pub(crate) fn png(name: impl Into<String>, frame: &Frame, look: Look) -> Result<Self> {
        let bytes = encode_png([frame.width, frame.height], &frame.to_srgb(look), &[])?;
        Ok(Self { name: name.into(), bytes })
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use steradian_render::Backend;

    use super::*;
    use crate::estimate::Estimate;

    fn outcome(run: fn(&mut Lab) -> Result) -> ArmReport {
        Bench::open(Backend::Cpu.into(), 0).unwrap().run(&Arm { name: "trial", claim: "", run })
    }

    fn grey(level: f64) -> Frame {
        Estimate::exact([2, 2], |_, _| DVec3::splat(level)).frame
    }

    #[test]
    fn a_failure_leaves_its_own_images_and_later_checks_still_run() {
        let report = outcome(|lab| {
            lab.expect_identical("first", &grey(0.25), &grey(0.5));
            lab.expect_identical("second", &grey(0.75), &grey(0.75));
            Ok(())
        });
        assert!(report.to_string().starts_with("FAIL") && report.to_string().contains("first"));
        assert_eq!(report.checks.len(), 3);
        assert_eq!(
            Vec::from_iter(report.figures.iter().map(|figure| figure.name.clone())),
            report.failure_images()
        );
        assert_eq!(report.figures[0].bytes, Figure::png("", &grey(0.25), Look::default()).unwrap().bytes);
    }

    #[test]
    fn an_unsound_image_or_an_error_fails_the_arm() {
        let report = outcome(|lab| {
            [-1.0, f64::NAN, f64::INFINITY].into_iter().for_each(|level| lab.inspect(&grey(level), 1));
            Ok(())
        });
        assert!(!report.passed && report.checks[0].value == 36.0);
        assert!(!outcome(|_| Err(Error::Study("broken"))).passed);
    }
}
