//! Layers besides the image ("arbitrary output variables").

use std::fmt;
use std::str::FromStr;

use glam::{DVec3, DVec4, Vec3};
use steradian_scene::Camera;
use steradian_shaders as wgsl;

use crate::ledger::{Bank, Content};
use crate::{Background, Error, Renderer, Settings};

/// Enough to smooth the edges of albedo and normals, which have no other noise.
const MOST_PROBE_SAMPLES: u32 = 32;
/// The depth of nothing, as in Blender.
const EMPTY_DEPTH: f64 = 1e10;

/// A layer besides the image.
///
/// Albedo and normal are averaged over the pixel, as the image is. Depth, position and ids are taken at its centre,
/// since their mean across an edge belongs to no surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aov {
    /// The image's standard error. It needs [`Settings::replicates`].
    Error,
    /// The first surface's base colour.
    Albedo,
    /// Its shading normal in the world, on the camera's side.
    Normal,
    /// Its distance along the camera's axis, or 10¹⁰ where there is none.
    Depth,
    /// Its position in the world.
    Position,
    /// One more than its index among the scene's instances, or 0 where there is none.
    Object,
    /// One more than its index among the scene's materials, or 0 where there is none.
    Material,
    /// How many samples the pixel has.
    Samples,
    /// Light that was scattered at most once. It needs [`Settings::split_direct`].
    Direct,
    /// The rest of the image. It needs [`Settings::split_direct`].
    Indirect,
}

impl Aov {
    /// Every one.
    pub const ALL: [Self; 10] = {
        use Aov::*;
        [Error, Albedo, Normal, Depth, Position, Object, Material, Samples, Direct, Indirect]
    };

    /// What the command line and an EXR call it.
    pub fn name(self) -> &'static str {
        [
            "error", "albedo", "normal", "depth", "position", "object", "material", "samples", "direct",
            "indirect",
        ][self as usize]
    }

    /// The names of its channels. With only one, each value's three components are equal.
    pub fn channels(self) -> &'static [&'static str] {
        match self {
            Self::Error | Self::Albedo | Self::Direct | Self::Indirect => &["R", "G", "B"],
            Self::Normal | Self::Position => &["X", "Y", "Z"],
            Self::Depth => &["Z"],
            Self::Object | Self::Material | Self::Samples => &["X"],
        }
    }

    /// Whether it describes the first surface, and so needs the scene but none of the image's samples.
    pub fn is_of_surface(self) -> bool {
        !matches!(self, Self::Error | Self::Samples | Self::Direct | Self::Indirect)
    }
}

impl fmt::Display for Aov {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Aov {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Error::Settings(format!("the layers are {}", Self::ALL.map(Self::name).join(", ")));
        Self::ALL.into_iter().find(|aov| aov.name() == name).ok_or_else(unknown)
    }
}

impl Settings {
    /// These settings, with whatever some layers need of them.
    #[must_use]
    pub fn with_aovs(mut self, aovs: &[Aov]) -> Self {
        if self.replicates == 1 && (self.adaptive || aovs.contains(&Aov::Error)) {
            self.replicates = Self::USUAL_REPLICATES;
        }
        self.split_direct |= aovs.contains(&Aov::Direct) || aovs.contains(&Aov::Indirect);
        self
    }
}

impl Renderer {
    /// A layer's value at each pixel, row by row from the top. Those of the first surface are traced now.
    pub fn aov(&mut self, aov: Aov) -> Result<Vec<Vec3>, Error> {
        let (scene, camera) = (self.scene.clone(), self.camera);
        let position = |hit: DVec3| hit + scene.centre();
        let depth = |hit| (position(hit) - camera.position).dot(camera.forward.normalize());
        let ids = |hit: DVec3| scene.identify(hit.z as u32, (hit.x as u32) << 16 | hit.y as u32);
        let id = |index: u32| DVec3::splat(f64::from(index) + 1.0);
        match aov {
            Aov::Albedo => self.probe_pixels(wgsl::PROBE_ALBEDO),
            Aov::Normal => self.probe_pixels(wgsl::PROBE_NORMAL),
            Aov::Depth => {
                self.probe_centres(wgsl::PROBE_POSITION, EMPTY_DEPTH, |hit| DVec3::splat(depth(hit)))
            }
            Aov::Position => self.probe_centres(wgsl::PROBE_POSITION, 0.0, position),
            Aov::Object => self.probe_centres(wgsl::PROBE_INDICES, 0.0, |hit| id(ids(hit).0)),
            Aov::Material => self.probe_centres(wgsl::PROBE_INDICES, 0.0, |hit| id(ids(hit).1)),
            Aov::Error | Aov::Samples | Aov::Direct | Aov::Indirect => self.films().aov(aov),
        }
    }

    fn probe_pixels(&mut self, probe: u32) -> Result<Vec<Vec3>, Error> {
        let count = self.ledger.samples.end.clamp(1, MOST_PROBE_SAMPLES);
        let sums = self.probe(probe, self.camera, self.ledger.settings.jitter, count)?;
        Ok(sums.iter().map(|sum| (sum.truncate() / f64::from(count)).as_vec3()).collect())
    }

    fn probe_centres(
        &mut self,
        probe: u32,
        empty: f64,
        value: impl Fn(DVec3) -> DVec3,
    ) -> Result<Vec<Vec3>, Error> {
        let hits = self.probe(probe, Camera { aperture_radius: 0.0, ..self.camera }, 0.0, 1)?;
        let value = |hit: &DVec4| if hit.w > 0.0 { value(hit.truncate()) } else { DVec3::splat(empty) };
        Ok(hits.iter().map(|hit| value(hit).as_vec3()).collect())
    }

    /// Borrows the first film, so that a render that asks for no layer keeps no memory for one.
    fn probe(&mut self, probe: u32, camera: Camera, jitter: f32, count: u32) -> Result<Vec<DVec4>, Error> {
        let settings =
            Settings { jitter, clamp: None, background: Background::Transparent, ..self.ledger.settings };
        let bank = Bank { content: Content::Probe(probe), first_film: 0, replicates: 1 };
        let image = self.session.sums(0)?.into_owned();
        self.session.restore(0, &bytemuck::zeroed_vec(image.len()))?;
        let traced = self.trace(bank, &camera, &settings, 0..count, None);
        let sums = traced.and_then(|_| Ok(self.session.sums(0)?.into_owned()));
        self.session.restore(0, &image)?;
        sums
    }
}
