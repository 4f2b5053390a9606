//! What surrounds the scene.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{OsStringValueParser, TypedValueParser};
use glam::Vec3;
use steradian::{Environment, Scene, formats, stage};

use super::values::{self, Parsed};
use crate::terminal;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Light")]
pub struct LightingOptions {
    /// An .hdr or .exr map, a radiance R,G,B, or `studio` [default: studio, if the scene has no light of its own]
    #[arg(long, value_name = "FILE|R,G,B", value_parser = OsStringValueParser::new().try_map(surroundings))]
    env: Option<Surroundings>,
    /// Turn the environment, counter-clockwise when seen from above
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = values::number)]
    env_rotation: f32,
    /// Multiply the environment's light
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = values::not_negative)]
    env_intensity: f32,
    /// Stand the scene on a matte floor that catches its shadows
    #[arg(long)]
    ground: bool,
    /// That floor's albedo
    #[arg(long, value_name = "R,G,B", default_value = "0.35,0.35,0.35", value_parser = values::color, requires = "ground")]
    ground_color: Vec3,
}

#[derive(Clone)]
enum Surroundings {
    Studio,
    Constant(Vec3),
    Map(PathBuf),
}

fn surroundings(value: std::ffi::OsString) -> Parsed<Surroundings> {
    let is_numbers = |text: &str| text.split(',').all(|part| part.trim().parse::<f32>().is_ok());
    match value.to_str() {
        Some("studio") => Ok(Surroundings::Studio),
        Some(text) if is_numbers(text) => values::color(text).map(Surroundings::Constant),
        Some(text) if text.starts_with("--") => Err("expected a file or a colour, not another flag".into()),
        _ => Ok(Surroundings::Map(value.into())),
    }
}

impl LightingOptions {
    /// The environment's file, if it has one.
    pub fn map(&self) -> Option<&PathBuf> {
        if let Some(Surroundings::Map(path)) = &self.env { Some(path) } else { None }
    }

    /// The environment that was asked for, unless it depends on the scene.
    pub fn environment(&self) -> Result<Option<Environment>> {
        Ok(match &self.env {
            None | Some(Surroundings::Studio) => None,
            Some(Surroundings::Constant(radiance)) => Some(Environment::constant(*radiance)),
            Some(Surroundings::Map(path)) => Some(Environment::from_map(formats::load_environment(path)?)),
        })
    }

    /// Surrounds a scene whose camera is in place; `environment` is what [`Self::environment`] gave.
    /// Says whether that is with the studio.
    pub fn light(&self, scene: &mut Scene, environment: Option<Environment>, has_camera: bool) -> bool {
        let is_in_studio =
            environment.is_none() && (self.env.is_some() || stage::needs_light(scene, has_camera));
        if let Some(environment) = environment {
            scene.environment = environment;
        } else if is_in_studio {
            scene.environment = stage::studio(&scene.camera);
        } else if !has_camera {
            terminal::note("The model is lit by its own lights alone; --env studio adds more");
        }
        scene.environment.rotation += self.env_rotation.to_radians();
        scene.environment.intensity *= self.env_intensity;
        if self.ground {
            stage::add_ground(scene, self.ground_color);
        }
        is_in_studio
    }
}
