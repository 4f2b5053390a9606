//! From flags to a scene that is ready to render: loaded, framed and lit.

use std::path::PathBuf;

use anyhow::Result;
use steradian::formats::{Loaded, SceneFile};
use steradian::{Camera, Environment, Scene, Settings};

use crate::job::ensure_distinct;
use crate::options::{CameraOptions, LightingOptions, SceneOptions, SettingsOptions};
use crate::terminal;

/// Every flag that decides what an image holds.
#[derive(Clone, clap::Args)]
pub struct ShotOptions {
    #[command(flatten)]
    pub scene: SceneOptions,
    #[command(flatten)]
    pub settings: SettingsOptions,
    #[command(flatten)]
    pub camera: CameraOptions,
    #[command(flatten)]
    pub lighting: LightingOptions,
}

/// What a renderer is made from.
pub struct Shot {
    pub scene: Scene,
    pub settings: Settings,
    /// Where the scene came from, for messages.
    pub source: String,
    /// Every file that it is made from, which no output may replace.
    pub inputs: Vec<PathBuf>,
    /// Whether its environment is the studio, which turns with the camera.
    #[cfg_attr(not(feature = "view"), expect(dead_code))]
    pub is_in_studio: bool,
}

/// An open scene file, which gives a shot for any moment.
pub struct Sequence<'a> {
    options: &'a ShotOptions,
    file: Option<SceneFile>,
    environment: Option<Environment>,
    /// An automatic camera stays where the first shot put it.
    automatic_camera: Option<Camera>,
    has_begun: bool,
}

impl ShotOptions {
    /// The scene's name, for naming outputs.
    pub fn name(&self) -> String {
        self.scene.name()
    }

    /// The one shot that the flags describe.
    pub fn load(&self) -> Result<Shot> {
        let mut sequence = self.open()?;
        let environment = sequence.environment.take();
        sequence.stage(self.scene.time, environment)
    }

    pub fn open(&self) -> Result<Sequence<'_>> {
        let (file, environment) = (self.scene.open()?, self.lighting.environment()?);
        Ok(Sequence { options: self, file, environment, automatic_camera: None, has_begun: false })
    }
}

impl Sequence<'_> {
    pub fn shot_at(&mut self, time: Option<f32>) -> Result<Shot> {
        self.stage(time, self.environment.clone())
    }

    fn stage(&mut self, time: Option<f32>, environment: Option<Environment>) -> Result<Shot> {
        let (options, source) = (self.options, self.options.scene.source());
        let Loaded { mut scene, has_camera, aspect_ratio, warnings } =
            options.scene.build(self.file.as_ref(), time)?;
        if !std::mem::replace(&mut self.has_begun, true) {
            warnings.iter().for_each(|warning| terminal::note(format_args!("warning: {source}: {warning}")));
        }
        let mut inputs = self.file.as_ref().map_or(Vec::new(), SceneFile::references);
        inputs.extend(options.scene.file.iter().chain(options.lighting.map()).cloned());
        // The settings file alone may be updated in place.
        ensure_distinct(&options.settings.save_settings, &inputs, "an input")?;
        inputs.extend(options.settings.settings.clone());
        let settings = options.settings.resolve(aspect_ratio)?;
        if !has_camera {
            let aspect = settings.width as f32 / settings.height as f32;
            scene.camera = *self.automatic_camera.get_or_insert_with(|| options.camera.frame(&scene, aspect));
        }
        scene.camera = options.camera.adjust(&scene);
        let is_in_studio = options.lighting.light(&mut scene, environment, has_camera);
        Ok(Shot { scene, settings, source, inputs, is_in_studio })
    }
}
