//! Telling whether saved samples are of the same render, and saying what differs if not.

use std::collections::BTreeMap;
use std::fmt::Debug;

use bytemuck::{NoUninit, cast_slice};
use serde::{Deserialize, Serialize};

use super::record::json_fields;
use crate::{FaceMaterials, Image, Scene, Settings, Texels};

/// A checksum of each part of a scene. It follows the contents, so a file may move or be renamed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(BTreeMap<String, u32>);

impl Fingerprint {
    pub fn of(scene: &Scene) -> Self {
        let Scene { meshes, instances, materials, images, lights, environment, camera } = scene;
        let mut geometry = Checksum::default();
        for (mesh, faces) in meshes {
            geometry =
                geometry.list(&mesh.positions).list(&mesh.triangles).list(&mesh.normals).list(&mesh.tangents);
            geometry = geometry.list(&mesh.uvs[0]).list(&mesh.uvs[1]).list(&mesh.colors);
            geometry = geometry.list(&FaceMaterials::all(faces).iter().map(|id| id.0).collect::<Vec<_>>());
        }
        for instance in instances {
            geometry = geometry.list(&[instance.mesh.0]).list(&instance.transform.to_cols_array());
        }
        let sky = Checksum::default().text((environment.intensity, environment.rotation));
        let parts = [
            ("geometry", geometry),
            ("materials", Checksum::default().text(materials)),
            ("textures", images.iter().fold(Checksum::default(), Checksum::image)),
            ("lights", Checksum::default().text(lights)),
            ("environment", environment.map.iter().fold(sky, Checksum::image)),
            ("camera", Checksum::default().text(camera)),
        ];
        Self(parts.into_iter().map(|(name, checksum)| (name.into(), checksum.finish())).collect())
    }
}

/// What one render has that another has not, such as "other lights, seed 1 (not 2)"; `None` if they are the same.
pub fn differences(theirs: (&Fingerprint, &Settings), ours: (&Fingerprint, &Settings)) -> Option<String> {
    let parts = ours.0.0.iter().filter(|&(name, checksum)| theirs.0.0.get(name) != Some(checksum));
    let settings =
        json_fields(theirs.1).into_iter().zip(json_fields(ours.1)).filter(|(theirs, ours)| theirs != ours);
    let settings = settings.map(|((name, theirs), (_, ours))| format!("{name} {theirs} (not {ours})"));
    let all: Vec<_> = parts.map(|(name, _)| format!("other {name}")).chain(settings).collect();
    (!all.is_empty()).then(|| all.join(", "))
}

/// CRC-32, which guards against accidents and nothing else.
#[derive(Default)]
pub struct Checksum(crc32fast::Hasher);

impl Checksum {
    pub fn list<T: NoUninit>(mut self, items: &[T]) -> Self {
        self.0.update(&(items.len() as u64).to_le_bytes());
        self.0.update(cast_slice(items));
        self
    }

    /// Stored checkpoints hold checksums of this text, so a test pins it.
    fn text(self, value: impl Debug) -> Self {
        self.list(format!("{value:?}").as_bytes())
    }

    fn image(self, image: &Image) -> Self {
        let sized = self.list(&[image.width, image.height]);
        match &image.texels {
            Texels::Bytes(texels) => sized.list(texels),
            Texels::Shorts(texels) => sized.list(texels),
            Texels::Floats(texels) => sized.list(texels),
        }
    }

    pub fn finish(self) -> u32 {
        self.0.finalize()
    }
}

#[cfg(test)]
mod tests;
