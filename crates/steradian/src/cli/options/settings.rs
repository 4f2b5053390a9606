//! A flag for each of the renderer's settings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::TypedValueParser;
use steradian::{Background, Filter, RouletteRule, Sampler, Settings, Strategy, TriangleSampling};

use super::values::{self, Parsed, one_of};
use crate::job::write_json;

const SAMPLING: &str = "Sampling (changes the noise, and not the mean)";

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Image")]
pub struct SettingsOptions {
    /// Start from the settings in this JSON file; flags take precedence
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,
    /// Write the settings that the file and these flags give to this JSON file
    #[arg(long, value_name = "FILE", value_parser = values::file_of_kind("json"))]
    pub save_settings: Option<PathBuf>,
    /// Width and height in pixels [default: 960x540, or the shape that the file's camera asks for]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<[u32; 2]>,
    /// What shows behind the scene: `environment`, `transparent` or a linear R,G,B [default: environment]
    #[arg(long, value_name = "WHAT", value_parser = background)]
    background: Option<Background>,
    /// The pixel filter [default: box]
    #[arg(long, value_parser = one_of([("box", Filter::Box), ("tent", Filter::Tent), ("gaussian", Filter::Gaussian)]))]
    filter: Option<Filter>,
    /// Scale the filter's width; 0 sends every ray through its pixel's centre [default: 1]
    #[arg(long, value_name = "SCALE", value_parser = values::not_negative)]
    jitter: Option<f32>,
    /// The most bounces on a path: 0 shows lamps only, 1 is direct light. Biased [default: no limit]
    #[arg(long, value_name = "N")]
    bounces: Option<u32>,
    /// Dim any sample that is brighter than this. Biased [default: no limit]
    #[arg(long, value_name = "LUMINANCE", value_parser = values::positive)]
    clamp: Option<f32>,

    /// Renders with different seeds are independent [default: 0]
    #[arg(long, value_name = "N", help_heading = SAMPLING)]
    seed: Option<u32>,
    /// Where random numbers come from [default: sobol]
    #[arg(long, help_heading = SAMPLING, value_parser = one_of([("sobol", Sampler::Sobol), ("independent", Sampler::Independent)]))]
    sampler: Option<Sampler>,
    /// Which samples find lamps; bsdf is emitter sampling off [default: mis]
    #[arg(long, value_name = "STRATEGY", help_heading = SAMPLING, value_parser = strategy())]
    emitter_strategy: Option<Strategy>,
    /// Which samples find the environment [default: mis]
    #[arg(long, value_name = "STRATEGY", help_heading = SAMPLING, value_parser = strategy())]
    environment_strategy: Option<Strategy>,
    /// How a point on a lamp is drawn [default: solid-angle]
    #[arg(long, value_name = "BY", help_heading = SAMPLING, value_parser = one_of([
        ("solid-angle", TriangleSampling::SolidAngle),
        ("area", TriangleSampling::Area),
    ]))]
    triangle_sampling: Option<TriangleSampling>,
    /// Bounces that every path survives before Russian roulette starts
    #[arg(long, value_name = "N", help_heading = SAMPLING)]
    roulette_depth: Option<u32>,
    /// What a path's chance of going on follows [default: throughput]
    #[arg(long, value_name = "RULE", help_heading = SAMPLING, value_parser = one_of([
        ("throughput", RouletteRule::Throughput),
        ("albedo", RouletteRule::Albedo),
    ]))]
    roulette_rule: Option<RouletteRule>,
    /// Learn where light comes from, and guide paths there if that pays [default: on]
    #[arg(long, value_name = "WHETHER", help_heading = SAMPLING, value_parser = one_of([("on", true), ("off", false)]))]
    guiding: Option<bool>,
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    one_of([("mis", Strategy::Mis), ("light", Strategy::Light), ("bsdf", Strategy::Bsdf)])
}

fn background(text: &str) -> Parsed<Background> {
    match text {
        "environment" => Ok(Background::Environment),
        "transparent" => Ok(Background::Transparent),
        _ if text.contains(',') => values::color(text).map(Background::Color),
        _ => Err("expected environment, transparent or a colour such as 1,1,1".into()),
    }
}

impl SettingsOptions {
    /// The defaults, in the shape that the file's camera asks for, as the settings file and then the flags change them.
    pub fn resolve(&self, aspect_ratio: Option<f32>) -> Result<Settings> {
        let mut settings = aspect_ratio.map_or_else(Settings::default, default_in_shape);
        if let Some(path) = &self.settings {
            settings = read_over(settings, path).with_context(|| path.display().to_string())?;
        }
        [settings.width, settings.height] = self.size.unwrap_or([settings.width, settings.height]);
        settings.bounces = self.bounces.or(settings.bounces);
        settings.clamp = self.clamp.or(settings.clamp);
        set(&mut settings.background, self.background);
        set(&mut settings.filter, self.filter);
        set(&mut settings.jitter, self.jitter);
        set(&mut settings.seed, self.seed);
        set(&mut settings.sampler, self.sampler);
        set(&mut settings.emitter_strategy, self.emitter_strategy);
        set(&mut settings.environment_strategy, self.environment_strategy);
        set(&mut settings.triangle_sampling, self.triangle_sampling);
        set(&mut settings.roulette.start_depth, self.roulette_depth);
        set(&mut settings.roulette.rule, self.roulette_rule);
        set(&mut settings.guiding, self.guiding);
        if let Some(path) = &self.save_settings {
            write_json(path, &settings)?;
        }
        Ok(settings)
    }
}

/// The settings in a file. If it gives no size, that of `defaults` stays.
fn read_over(defaults: Settings, path: &Path) -> Result<Settings> {
    let text = std::fs::read_to_string(path)?;
    let text = text.trim_start_matches('\u{feff}');
    let (settings, keys): (Settings, serde_json::Value) =
        (serde_json::from_str(text)?, serde_json::from_str(text)?);
    let has_size = keys.get("width").or(keys.get("height")).is_some();
    Ok(if has_size {
        settings
    } else {
        Settings { width: defaults.width, height: defaults.height, ..settings }
    })
}

fn set<T>(setting: &mut T, flag: Option<T>) {
    if let Some(value) = flag {
        *setting = value;
    }
}

/// The default image, with its longer side kept.
fn default_in_shape(aspect_ratio: f32) -> Settings {
    let settings = Settings::default();
    let side = |share: f32| (settings.width as f32 * share.min(1.0)).round().max(1.0) as u32;
    Settings { width: side(aspect_ratio), height: side(aspect_ratio.recip()), ..settings }
}
