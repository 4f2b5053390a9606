//! Opening a scene file of any format, and building scenes from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use steradian_scene::Scene;

use crate::error::{Context, Error, Result, invalid, one_line};
use crate::gltf::Gltf;
use crate::obj::Obj;
use crate::{Contents, Selection, input, ply, stl};

/// What a file may do while it loads.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Follows a glTF buffer's path out of the model's folder.
    /// Any file can be read as a buffer, so a stranger's model could show a private one in the picture.
    pub allow_outside_buffers: bool,
}

/// A scene built from a file.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// The scene, with a dark environment.
    pub scene: Scene,
    /// Whether the scene's camera came from the file. If not, it is the default one, and may see nothing.
    pub has_camera: bool,
    /// The width over the height of the picture that the file's camera was set up for, if it says.
    pub aspect_ratio: Option<f32>,
    /// What was ignored or approximated, one line each.
    pub warnings: Vec<String>,
}

/// Warnings as they are found, each kept once.
pub(crate) type Warnings = BTreeSet<String>;

/// An open glTF, GLB, OBJ, PLY or STL file. It holds the file's data, so drop it once the scene is built.
pub struct SceneFile {
    path: PathBuf,
    contents: Contents,
    format: Format,
}

enum Format {
    Gltf(Box<Gltf>),
    Obj(Box<Obj>),
    Ply(Vec<u8>),
    Stl(Vec<u8>),
}

impl SceneFile {
    /// Opens a file, whose extension tells its format.
    pub fn open(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        Format::read(path, options).and_then(|format| Self::new(path, format)).in_file(path)
    }

    /// Opens a GLB in memory, which can refer to no other file.
    pub fn from_glb(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let path = Path::new("GLB in memory");
        let gltf = Gltf::open(bytes.into(), None, &LoadOptions::default());
        gltf.and_then(|gltf| Self::new(path, Format::Gltf(gltf.into()))).in_file(path)
    }

    fn new(path: &Path, format: Format) -> Result<Self> {
        let contents = if let Format::Gltf(gltf) = &format { gltf.contents()? } else { Contents::default() };
        Ok(Self { path: path.into(), contents, format })
    }

    /// The scenes, cameras, variants and animations to choose from.
    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// The other files that it names: buffers, material libraries and textures, whether or not a scene uses them.
    pub fn references(&self) -> Vec<PathBuf> {
        match &self.format {
            Format::Gltf(gltf) => gltf.references(),
            Format::Obj(obj) => obj.references(),
            Format::Ply(_) | Format::Stl(_) => Vec::new(),
        }
    }

    /// Builds a scene, decoding only what it shows.
    ///
    /// From the second call on, textures and rigid meshes are kept, so that further frames only copy them.
    pub fn scene(&self, selection: &Selection) -> Result<Loaded, Error> {
        self.build(selection).in_file(&self.path)
    }

    fn build(&self, selection: &Selection) -> Result<Loaded> {
        let picks = selection.resolve(&self.contents)?;
        let without_camera = |scene| Loaded { scene, ..Loaded::default() };
        let mut warnings = Warnings::new();
        let loaded = match &self.format {
            Format::Gltf(gltf) => gltf.scene(&picks, &mut warnings)?,
            Format::Obj(obj) => without_camera(obj.scene(&mut warnings)?),
            Format::Ply(bytes) => without_camera(ply::read(bytes, &mut warnings)?),
            Format::Stl(bytes) => without_camera(stl::read(bytes)?),
        };
        Ok(Loaded { warnings: warnings.iter().map(|warning| one_line(warning)).collect(), ..loaded })
    }
}

impl Format {
    fn read(path: &Path, options: &LoadOptions) -> Result<Self> {
        let bytes = input::read(path)?;
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gltf" | "glb") => {
                Ok(Self::Gltf(Gltf::open(bytes, Some(input::folder_of(path)), options)?.into()))
            }
            Some("obj") => Ok(Self::Obj(Obj::open(&bytes, &input::folder_of(path))?.into())),
            Some("ply") => Ok(Self::Ply(bytes)),
            Some("stl") => Ok(Self::Stl(bytes)),
            _ => Err(invalid("a scene's name must end in .glb, .gltf, .obj, .ply or .stl")),
        }
    }
}

/// Reads a file's default scene, at rest, from its first camera.
pub fn load_scene(path: impl AsRef<Path>) -> Result<Loaded, Error> {
    SceneFile::open(path, &LoadOptions::default())?.scene(&Selection::default())
}
