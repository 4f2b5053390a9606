//! Wavefront OBJ with its MTL libraries. The faces of each material become one mesh.

mod faces;
mod maps;
mod material;
mod mtl;
mod statements;

use std::path::{Path, PathBuf};

use faces::Model;
use maps::Maps;
use mtl::Library;
use rayon::prelude::*;
use steradian_scene::{Material, Mesh, Scene};

use crate::error::{Cause, Context, Result};
use crate::input::{self, RelativePath};
use crate::scene_file::Warnings;
use crate::{geometry, text};

/// A parsed file with its materials. Textures wait for a scene to need them.
pub struct Obj {
    model: Model,
    library: Library,
    library_paths: Vec<PathBuf>,
    warnings: Warnings,
}

impl Obj {
    /// Parses a file, and reads the libraries that it names from `folder`.
    pub fn open(bytes: &[u8], folder: &Path) -> Result<Self> {
        let mut warnings = Warnings::new();
        let model = Model::parse(&text::decode(bytes), &mut warnings)?;
        let (mut library, mut library_paths) = (Library::default(), Vec::new());
        // Spaces separate the names, but also occur within them.
        for name in model.libraries.iter().flat_map(|names| names.split_inclusive(".mtl ")).map(str::trim) {
            let path = locate(name, folder);
            match input::read(&path) {
                Err(cause @ (Cause::Io(_) | Cause::Empty)) => {
                    warnings.insert(format!("the materials in \"{name}\" are drawn plain: {cause}"));
                }
                bytes => bytes
                    .and_then(|bytes| {
                        mtl::parse(&text::decode(&bytes), &input::folder_of(&path), &mut library)
                    })
                    .within(|| format!("material library \"{name}\""))?,
            }
            library_paths.push(path);
        }
        Ok(Self { model, library, library_paths, warnings })
    }

    /// The libraries, and the textures of all their materials.
    pub fn references(&self) -> Vec<PathBuf> {
        let maps = self.library.values().flat_map(|description| description.maps.values());
        self.library_paths.iter().chain(maps.map(|map| &map.path)).cloned().collect()
    }

    pub fn scene(&self, warnings: &mut Warnings) -> Result<Scene> {
        let Self { model, library, .. } = self;
        warnings.extend(self.warnings.iter().cloned());
        let descriptions: Vec<_> = model.groups.iter().map(|group| library.get(&group.material)).collect();
        let mut maps = Maps::decode(descriptions.iter().flatten().copied())?;
        let mut materials = Vec::new();
        for (group, description) in model.groups.iter().zip(descriptions) {
            if description.is_none() && !group.material.is_empty() && !library.is_empty() {
                warnings
                    .insert(format!("material \"{}\" is not defined, and is drawn plain", group.material));
            }
            materials.push(match description {
                Some(description) => material::convert(description, &mut maps, warnings),
                None => geometry::plain_material(model.has_colors()),
            });
        }

        let build = |(group, material): (_, &Material)| {
            let mut mesh = model.mesh(group);
            geometry::clean(&mut mesh)?;
            if let Some(uv_set) = geometry::tangent_uv_set(material) {
                geometry::complete_tangents(&mut mesh, uv_set)?;
            }
            Ok(mesh)
        };
        let meshes: Vec<Mesh> = model.groups.par_iter().zip(&materials).map(build).collect::<Result<_>>()?;

        let mut scene = Scene { images: maps.into_images(), ..Scene::default() };
        for (mesh, material) in meshes.into_iter().zip(materials) {
            scene.add(mesh, material);
        }
        Ok(scene)
    }
}

/// Exporters write absolute paths from their author's disk. Such a file is looked for in `folder` instead.
fn locate(name: &str, folder: &Path) -> PathBuf {
    let name = name.trim_matches('"');
    match RelativePath::new(name) {
        Ok(path) => path.starting_at(folder),
        Err(_) => folder.join(name.rsplit(['/', '\\', ':']).next().unwrap_or_default()),
    }
}
