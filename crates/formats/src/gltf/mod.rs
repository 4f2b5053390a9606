//! glTF 2.0. Opening a file parses its JSON and reads its buffers; meshes and images wait for a scene to need them.

mod accessor;
mod animation;
mod assemble;
mod buffers;
mod cache;
mod camera;
mod container;
mod draco;
mod hierarchy;
mod instancing;
mod light;
mod material;
mod meshopt;
mod primitive;
mod schema;
mod skin;
mod texture;
mod topology;
mod uri;

use std::path::PathBuf;

use buffers::Views;
use cache::Cache;
use container::Container;
use hierarchy::Hierarchy;
use schema::{Document, Preamble, Uint};
use serde::de::DeserializeOwned;
use steradian_scene::{Image, Mesh};
use uri::Origin;

use crate::error::{Cause, Context, Result, invalid};
use crate::{Animation, Contents, LoadOptions, text};

const SUPPORTED_EXTENSIONS: [&str; 24] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

pub struct Gltf {
    document: Document,
    origin: Origin,
    views: Views,
    hierarchy: Hierarchy,
    /// The nodes that carry a camera, in the order of [`Contents::cameras`].
    camera_nodes: Vec<usize>,
    /// By the images of the document that a scene uses.
    images: Cache<Vec<Uint>, Vec<Image>>,
    rigid_meshes: Cache<primitive::Key, Mesh>,
}

impl Gltf {
    /// Opens `.gltf` or `.glb` bytes, whose relative URIs start at `folder`.
    pub fn open(bytes: Vec<u8>, folder: Option<PathBuf>, options: &LoadOptions) -> Result<Self> {
        let Container { json, binary } = Container::parse(&bytes)?;
        let document = parse_document(&text::decode(&bytes[json]))?;
        let origin = Origin { folder, allow_outside_buffers: options.allow_outside_buffers };
        Ok(Self {
            hierarchy: Hierarchy::new(&document.nodes)?,
            camera_nodes: camera::nodes(&document),
            views: Views::load(&document, binary.map(|range| (bytes, range)), &origin)?,
            images: Cache::default(),
            rigid_meshes: Cache::default(),
            origin,
            document,
        })
    }

    /// The files of all buffers and images.
    pub fn references(&self) -> Vec<PathBuf> {
        let buffers = self.document.buffers.iter().map(|buffer| &buffer.uri);
        let uris = buffers.chain(self.document.images.iter().map(|image| &image.uri)).flatten();
        // Embedded data can be most of a file, and is not worth unescaping.
        let links = uris.filter(|uri| !uri.starts_with("data:"));
        links.filter_map(|uri| self.origin.locate(uri, true).ok()).collect()
    }

    pub fn contents(&self) -> Result<Contents> {
        let Document { scenes, animations, extensions, .. } = &self.document;
        let animation = |(index, animation): (usize, &schema::scene::Animation)| {
            let duration = self.duration(animation).within(|| format!("animation {index}"))?;
            Ok(Animation { name: animation.name.clone().unwrap_or_default(), duration })
        };
        Ok(Contents {
            scenes: scenes.iter().map(|scene| scene.name.clone().unwrap_or_default()).collect(),
            cameras: self.camera_nodes.iter().map(|&node| camera::name(&self.document, node)).collect(),
            variants: extensions.materials.variants.iter().map(|variant| variant.name.clone()).collect(),
            animations: animations.iter().enumerate().map(animation).collect::<Result<_>>()?,
        })
    }
}

fn parse_document(json: &str) -> Result<Document> {
    let Preamble { asset, extensions_required } = parse_json(json)?;
    if asset.version.split('.').next() != Some("2") {
        return Err(Cause::Unsupported(format!("glTF version {}", asset.version)));
    }
    if let Some(name) = unsupported(&extensions_required).next() {
        return Err(Cause::Unsupported(format!("the required extension {name}")));
    }
    parse_json(json)
}

fn parse_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        invalid(if error.is_eof() {
            "the JSON is cut short".into()
        } else {
            format!("not valid glTF: {error}")
        })
    })
}

fn unsupported(extensions: &[String]) -> impl Iterator<Item = &String> {
    extensions.iter().filter(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str()))
}
