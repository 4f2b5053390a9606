//! The view. Each flag changes one thing about the file's camera, or about the automatic one.

use glam::DVec3;
use steradian::{Camera, Projection, Scene, stage};

use super::values::{self, Parsed};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point)]
    look_from: Option<DVec3>,
    /// The point in the middle of the image [default with --look-from: the scene's centre]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point)]
    pub look_at: Option<DVec3>,
    /// The image's upward direction
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point)]
    up: Option<DVec3>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES", value_parser = field_of_view)]
    fov: Option<f32>,
    /// Make rays parallel, with this distance from the image's top to its bottom
    #[arg(long, value_name = "METRES", value_parser = values::positive, conflicts_with = "fov")]
    ortho: Option<f32>,
    /// The lens's radius, for depth of field
    #[arg(long, value_name = "METRES", value_parser = values::not_negative)]
    aperture: Option<f32>,
    /// The distance that is sharp [default: that of --look-at, or of the scene's centre]
    #[arg(long, value_name = "METRES", value_parser = values::positive)]
    focus: Option<f32>,
}

fn field_of_view(text: &str) -> Parsed<f32> {
    let degrees = values::positive(text).ok().filter(|degrees| *degrees < 180.0);
    degrees.map(f32::to_radians).ok_or("expected an angle between 0 and 180".into())
}

impl CameraOptions {
    /// A camera for a scene that has none.
    pub fn frame(&self, scene: &Scene, aspect: f32) -> Camera {
        stage::frame(scene, aspect, self.fov.unwrap_or(stage::FIELD_OF_VIEW))
    }

    /// The scene's camera, as the flags change it.
    pub fn adjust(&self, scene: &Scene) -> Camera {
        let target = || self.look_at.or_else(|| Some(scene.bounds()?.centre())).unwrap_or_default();
        let mut camera = scene.camera;
        if self.look_from.is_some() || self.look_at.is_some() {
            camera.position = self.look_from.unwrap_or(camera.position);
            (camera.forward, camera.up) = (target() - camera.position, DVec3::Y);
        }
        camera.up = self.up.unwrap_or(camera.up);
        if let Some(vertical_fov) = self.fov {
            camera.projection = Projection::Perspective { vertical_fov };
        }
        if let Some(height) = self.ortho {
            camera.projection = Projection::Orthographic { height };
        }
        if let Some(radius) = self.aperture {
            (camera.aperture_radius, camera.focus_distance) =
                (radius, camera.position.distance(target()) as f32);
        }
        camera.focus_distance = self.focus.unwrap_or(camera.focus_distance);
        camera
    }
}
