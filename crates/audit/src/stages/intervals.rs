//! An image's stated errors are its real ones, and stopping on them adds no bias.

use glam::Vec3;
use steradian_fixtures::MIRROR_GLASS;
use steradian_render::{Aov, Budget, Errors, Frame, Look, Renderer, Settings};
use steradian_scene::{AlphaMode, Material, Scene};
use steradian_stats::{Moments, Noisy, Region, critical_value, luminance};

use super::emitters::scenes::lamp_box;
use super::references::load;
use crate::error::Result;
use crate::estimate::Estimate;
use crate::lab::{Lab, ROUNDING};
use crate::scenery::{floor, view_at};
use crate::{Arm, Check, FALSE_ALARM};

pub const ARMS: &[Arm] = &[
    Arm {
        name: "error-bars",
        claim: "Stated errors match the spread between seeds, and 95% intervals cover the truth about that often.",
        run: error_bars,
    },
    Arm {
        name: "error-bars-under-caustics",
        claim: "Where rare paths carry much light, errors are still right on average, though intervals cover less.",
        run: under_caustics,
    },
    Arm {
        name: "error-bars-when-adaptive",
        claim: "The errors of an image that was sampled to an error are as true as any other's.",
        run: when_adaptive,
    },
    Arm { name: "adaptive", claim: "Sampling to an error reaches it, and adds no bias.", run: adaptive },
    Arm {
        name: "adaptive-on-rare-light",
        claim: "Nor does it darken pixels that have met their light only a few times.",
        run: adaptive_on_rare_light,
    },
];

const SAMPLES: u32 = 256;
/// For a pixel of an adaptive render.
const MOST_SAMPLES: u32 = 4096;

/// How the images of a study get their samples.
#[derive(Clone, Copy, PartialEq)]
enum Sampling {
    Uniform,
    /// Until the error is that of the uniform image.
    Adaptive,
}

fn error_bars(lab: &mut Lab) -> Result {
    lamp_box_study(lab, "lamp-box", Sampling::Uniform)
}

fn when_adaptive(lab: &mut Lab) -> Result {
    lamp_box_study(lab, "lamp-box_adaptive", Sampling::Adaptive)
}

fn lamp_box_study(lab: &mut Lab, name: &str, sampling: Sampling) -> Result {
    let coverage = study(lab, name, &lamp_box(), 3, sampling)?;
    let room = lab.by_budget(0.0, coverage.margin(FALSE_ALARM));
    lab.check(Check::at_least("coverage of 95% intervals, not too low", coverage.value, 0.92 - room));
    lab.check(Check::at_most("coverage of 95% intervals, not too high", coverage.value, 0.97 + room));
    Ok(())
}

fn under_caustics(lab: &mut Lab) -> Result {
    let coverage =
        study(lab, MIRROR_GLASS.name, &load(&MIRROR_GLASS)?, MIRROR_GLASS.bounces, Sampling::Uniform)?;
    lab.measure("coverage of 95% intervals", coverage.value);
    Ok(())
}

/// Checks the size of the errors over the lit pixels, and gives the share of their intervals that hold the truth.
fn study(lab: &mut Lab, name: &str, scene: &Scene, bounces: u32, sampling: Sampling) -> Result<Noisy> {
    let (size, seeds, long) = lab.by_budget(([96, 72], 16, 8192), ([16, 12], 20, 6144));
    let settings = Settings { bounces: Some(bounces), ..lab.default_settings(size) };
    let truth = lab.render(scene, settings, long)?;
    let lit = Region::whole(size[0], size[1]).filter(|i| (0.004..6.0).contains(&luminance(truth.pixels[i])));

    let renders = draw(lab, scene, settings, seeds, sampling)?;
    lab.examine(&renders[0].0, &truth);
    illustrate(lab, name, &renders[0])?;
    lab.set_population(lit.count());

    let values: Vec<_> = lit.pixels().flat_map(|pixel| [0, 1, 2].map(|color| (pixel, color))).collect();
    let t = critical_value(0.05, renders[0].1.degrees_of_freedom.into());
    let (mut stated, mut seen, mut misses) = (0.0, 0.0, [0.0; 2]);
    for &(pixel, color) in &values {
        let draws =
            renders.iter().map(|(frame, errors)| [frame.pixels[pixel][color], errors.pixels[pixel][color]]);
        let (draws, truth) = (draws.map(|draw| draw.map(f64::from)), f64::from(truth.pixels[pixel][color]));
        let said = draws.clone().map(|[_, error]| error * error).collect::<Moments>().mean();
        let spread = draws.clone().map(|[value, _]| value).collect::<Moments>().variance();
        // Every pixel gets the same say, so that the few noisiest do not decide alone.
        let both = (said + spread).max(f64::MIN_POSITIVE);
        (stated, seen) = (stated + said / both, seen + spread / both);
        for [value, _] in draws.filter(|[value, error]| (value - truth).abs() > t * error + ROUNDING * truth)
        {
            misses[usize::from(value > truth)] += 1.0 / (values.len() * seeds) as f64;
        }
    }
    // A pixel's three colours mostly err together.
    let draws = (lit.count() * seeds) as f64;
    let ratio = f64::sqrt(stated / seen);
    lab.measure("stated error over the spread between seeds", ratio);
    let room = lab.by_budget(0.0, critical_value(FALSE_ALARM, f64::INFINITY) / (2.0 * draws).sqrt());
    lab.check(Check::at_most(
        "stated error against the spread between seeds",
        (ratio - 1.0).abs(),
        0.1 + room,
    ));
    lab.measure("intervals below the truth", misses[0]);
    lab.measure("intervals above the truth", misses[1]);
    let coverage = 1.0 - misses[0] - misses[1];
    Ok(Noisy::new(coverage, 0.95 * 0.05 / draws, f64::INFINITY))
}

fn draw(
    lab: &mut Lab,
    scene: &Scene,
    settings: Settings,
    seeds: usize,
    sampling: Sampling,
) -> Result<Vec<(Frame, Errors)>> {
    let settings = settings.with_aovs(&[Aov::Error]);
    let (mut renderer, mut renders) = (lab.renderer(scene, settings)?, Vec::new());
    let mut target = None;
    if sampling == Sampling::Adaptive {
        renderer.add_samples(SAMPLES)?;
        target = Some(relative_error(&renderer)?);
    }
    for _ in 0..seeds {
        renderer.set_settings(Settings { seed: lab.fresh_seed(), adaptive: target.is_some(), ..settings })?;
        match target {
            Some(target) => _ = renderer.refine(target, MOST_SAMPLES, &Budget::default())?,
            None => renderer.add_samples(SAMPLES)?,
        }
        renders.push((lab.frame(&renderer)?, renderer.errors()?));
    }
    Ok(renders)
}

fn relative_error(renderer: &Renderer) -> Result<f32> {
    Ok(renderer.errors()?.relative(&renderer.frame()?))
}

fn illustrate(lab: &mut Lab, name: &str, (frame, errors): &(Frame, Errors)) -> Result {
    let pixels = errors.pixels.iter().map(|&error| Vec3::from(error).extend(1.0).into()).collect();
    let exposure = frame.automatic_exposure();
    lab.figure(format!("intervals_{name}.png"), frame, Look { exposure, ..Look::default() })?;
    let look = Look { exposure: 10.0 * exposure, ..Look::default() };
    lab.figure(format!("intervals_{name}_error_x10.png"), &Frame { pixels, ..*frame }, look)
}

/// Loose targets mean few samples, where stopping by a pixel's own would darken it most.
fn adaptive(lab: &mut Lab) -> Result {
    let (size, long) = lab.by_budget(([96, 72], 4096), ([32, 24], 1024));
    let rooms = [
        ("lamp-box", lamp_box(), 3, 0.04),
        (MIRROR_GLASS.name, load(&MIRROR_GLASS)?, MIRROR_GLASS.bounces, 0.25),
    ];
    for (name, scene, bounces, target) in rooms {
        let settings = Settings { bounces: Some(bounces), ..lab.default_settings(size) };
        let (truth, found) =
            (lab.estimate(&scene, settings, long)?, refine(lab, name, &scene, settings, target)?);
        let parts = truth.whole().tiles();
        lab.expect_parts(&format!("{name} against uniform sampling"), [&found, &truth], &parts, ROUNDING);
    }
    Ok(())
}

/// Each sample of a nearly transparent lamp is 0 or 1, so a pixel's mean and its error rise and fall together.
fn adaptive_on_rare_light(lab: &mut Lab) -> Result {
    const OPACITY: f32 = 1.0 / 32.0;
    let lamp = Material { alpha: OPACITY, alpha_mode: AlphaMode::Blend, ..Material::lamp(Vec3::ONE) };
    let size = lab.by_budget([192, 144], [96, 72]);
    let settings = Settings { bounces: Some(0), guiding: false, ..lab.default_settings(size) };
    let found = refine(lab, "faint lamp", &floor(lamp, view_at(0.0)), settings, 0.6)?;
    lab.expect_grey("against its opacity", &found, OPACITY.into(), ROUNDING);
    Ok(())
}

/// The mean of many renders to an error, which each must reach.
fn refine(lab: &mut Lab, name: &str, scene: &Scene, settings: Settings, target: f32) -> Result<Estimate> {
    let settings = Settings { adaptive: true, ..settings }.with_aovs(&[]);
    let mut renderer = lab.renderer(scene, settings)?;
    let (mut frames, mut worst_error, mut samples) = (Vec::new(), 0.0, Moments::default());
    for _ in 0..lab.by_budget(48, 12) {
        renderer.set_settings(Settings { seed: lab.fresh_seed(), ..settings })?;
        _ = renderer.refine(target, MOST_SAMPLES, &Budget::default())?;
        let ledger = renderer.films().ledger;
        worst_error = relative_error(&renderer)?.max(worst_error);
        samples.add(ledger.paths() as f64 / ledger.pixels() as f64);
        frames.push(lab.frame(&renderer)?);
    }
    lab.measure(format!("{name}, mean samples"), samples.mean());
    lab.check(Check::at_most(format!("{name}, worst relative error"), worst_error.into(), target.into()));
    Ok(Estimate::from_parts(frames))
}
