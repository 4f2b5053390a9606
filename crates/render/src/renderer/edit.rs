//! Edits of a renderer's scene, which start the image again without preparing the scene again.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DAffine3, DVec4, UVec2, Vec3};
use steradian_scene::{Change, Edit, FlatScene, InstanceId, Light, Material, MaterialId};
use steradian_shaders::{Guide, Pass, Settings, Tally, Trail};

use super::{Renderer, check_job};
use crate::Error;
use crate::backend::Session;

/// Each of these gives the image of a scene built afresh with the new value. A value that is invalid, or past the memory
/// budget, changes nothing, and the samples so far are kept. Any other error comes after the edit has been made and the
/// samples dropped: a GPU may have no room for the new scene, or the camera may now be out of its reach.
impl Renderer {
    /// Starts again with another material in one's place. This is also how a lamp is dimmed, tinted or switched on.
    pub fn set_material(&mut self, id: MaterialId, material: Material) -> Result<(), Error> {
        self.edit(Edit::Material(id, Box::new(material)))
    }

    /// Starts again with an instance somewhere else. A scale of zero hides it.
    ///
    /// Meshes are at first merged into one tree, which rays cross fastest. So the first move of a mesh builds a tree
    /// for it alone, and later moves cost next to nothing. To pay that ahead of time, "move" it to where it is.
    /// Squashing a mesh flat, or carrying most of the scene far away, builds all the trees again.
    pub fn set_transform(&mut self, id: InstanceId, transform: DAffine3) -> Result<(), Error> {
        self.edit(Edit::Transform(id, transform))
    }

    /// Starts again with these in place of all the scene's point, spot and directional lights.
    pub fn set_lights(&mut self, lights: impl Into<Vec<Light>>) -> Result<(), Error> {
        self.edit(Edit::Lights(lights.into()))
    }

    /// Starts again with another intensity and rotation of the environment, keeping its map.
    pub fn set_environment(&mut self, intensity: Vec3, rotation: f32) -> Result<(), Error> {
        self.edit(Edit::Environment(intensity, rotation))
    }

    fn edit(&mut self, edit: Edit) -> Result<(), Error> {
        let Self { device, scene, census, session, ledger, .. } = self;
        device.threads.install(|| {
            session.release_scene();
            let accept = |new| check_job(device, &new, &ledger.settings).map(|()| *census = new);
            let edited = Arc::make_mut(scene).edit(edit, accept);
            let change = edited.as_ref().map_or(Change::default(), Change::clone);
            let kept = !change.everything && session.update(scene.clone(), &change).unwrap_or(false);
            edited?;
            if !kept {
                let started = device.start(scene.clone());
                *session = started.unwrap_or_else(|error| Box::new(Unprepared(error.to_string())));
            }
            Ok::<_, Error>(())
        })?;
        self.forget(self.ledger.settings, 0)?;
        self.pass(&self.camera, &self.ledger.settings, 0..0).map(drop)
    }
}

/// Stands in for a session that could not be started, so that the old scene is never passed off as the new one.
struct Unprepared(String);

impl Unprepared {
    fn fail<T>(&self) -> Result<T, Error> {
        Err(Error::Unprepared(self.0.clone()))
    }
}

impl Session for Unprepared {
    fn clear(&mut self, _: UVec2, _: usize) -> Result<(), Error> {
        self.fail()
    }

    fn add_samples(&mut self, _: &[(usize, Pass)]) -> Result<Tally, Error> {
        self.fail()
    }

    fn set_guide(&mut self, _: &Arc<Guide>) -> Result<(), Error> {
        self.fail()
    }

    fn record(&mut self, _: &Pass, _: &mut [Trail]) -> Result<(), Error> {
        self.fail()
    }

    fn sums(&self, _: usize) -> Result<Cow<'_, [DVec4]>, Error> {
        self.fail()
    }

    fn restore(&mut self, _: usize, _: &[DVec4]) -> Result<(), Error> {
        self.fail()
    }

    fn update(&mut self, _: Arc<FlatScene>, _: &Change) -> Result<bool, Error> {
        Ok(false)
    }

    fn random_bits(&self, _: Settings, _: UVec2, _: u32, _: u32) -> Result<Vec<UVec2>, Error> {
        self.fail()
    }
}
