//! Following URIs: embedded data and relative paths, and nothing else.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::error::{Cause, Result, invalid};
use crate::input::{self, RelativePath};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Where a model's other files are.
pub struct Origin {
    /// None for a model in memory.
    pub folder: Option<PathBuf>,
    pub allow_outside_buffers: bool,
}

impl Origin {
    pub fn read_buffer(&self, uri: &str) -> Result<Vec<u8>> {
        self.read(uri, self.allow_outside_buffers)
    }

    /// Images may lie outside the folder: `../textures` is ordinary, and only an image decodes as one.
    pub fn read_image(&self, uri: &str) -> Result<Vec<u8>> {
        self.read(uri, true)
    }

    fn read(&self, uri: &str, may_climb_out: bool) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) =
                data.split_once(";base64,").ok_or_else(|| invalid("the data URI is not base64"))?;
            return BASE64
                .decode(encoded)
                .map_err(|error| invalid(format!("the base64 is damaged: {error}")));
        }
        input::read(&self.locate(uri, may_climb_out)?)
    }

    /// The file that a URI names.
    pub fn locate(&self, uri: &str, may_climb_out: bool) -> Result<PathBuf> {
        let path =
            percent_decode_str(uri).decode_utf8().map_err(|_| invalid("the URI's escapes are not UTF-8"))?;
        let path = RelativePath::new(&path)?;
        if path.climbs_out() && !may_climb_out {
            return Err(Cause::OutsideFolder);
        }
        let folder =
            self.folder.as_ref().ok_or_else(|| invalid("a model in memory cannot refer to files"))?;
        Ok(path.starting_at(folder))
    }
}

/// What messages call a buffer or an image: its file if it has one, else its index.
pub fn label(kind: &str, index: usize, uri: Option<&str>) -> String {
    match uri {
        Some(uri) if !uri.starts_with("data:") => format!("{kind} \"{uri:.200}\""),
        _ => format!("{kind} {index}"),
    }
}
