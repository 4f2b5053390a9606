//! EXR files as they are stored: any number of named channels, and text attributes.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use exr::prelude::{
    AttributeValue, FlatSamples, LayerAttributes, MetaData, ReadChannels, ReadLayers, Text, Vec2,
};

use super::{check_size, openexr};
use crate::error::{Context, Error, Result, contain_panic, ensure, invalid};
use crate::{input, output};

/// One number for each pixel, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    /// Stored as `FLOAT`; `HALF` is read as this too.
    Floats(Vec<f32>),
    /// Stored as `UINT`.
    Integers(Vec<u32>),
}

/// The first part of an EXR file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    /// Width and height.
    pub size: [u32; 2],
    /// By their full names, such as `R` or `normal.X`.
    pub channels: BTreeMap<String, Channel>,
    /// The text attributes. Standard ones, such as `software`, are written but not read.
    pub metadata: BTreeMap<String, String>,
}

impl Layers {
    /// Reads a file, with no conversion of colours.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        input::read(path.as_ref()).and_then(|bytes| Self::decode(&bytes)).in_file(path)
    }

    /// Reads a file's size and metadata, and none of its channels.
    pub fn read_header(path: impl AsRef<Path>) -> Result<Self, Error> {
        let read = |path: &Path| {
            ensure!(path.metadata()?.is_file(), "this is not a regular file");
            let headers = MetaData::read_from_file(path, false).map_err(invalid)?.headers;
            let header = headers.first().ok_or_else(|| invalid("the file holds no image"))?;
            Ok(Self::without_channels(header.layer_size, &header.own_attributes))
        };
        contain_panic(|| read(path.as_ref())).in_file(path)
    }

    /// Writes a lossless file atomically.
    pub fn write(self, path: impl AsRef<Path>) -> Result<(), Error> {
        output::write_atomically(&path, &self.encode().in_file(&path)?)
    }

    /// Adds a channel for each name, from the pixels' first components. The image itself is the layer `""`.
    pub fn insert_floats<const N: usize>(
        &mut self,
        layer: &str,
        names: &[&str],
        pixels: &[impl Into<[f32; N]> + Copy],
    ) {
        for (component, name) in names.iter().enumerate().take(N) {
            let name = if layer.is_empty() { name.to_string() } else { format!("{layer}.{name}") };
            self.channels
                .insert(name, Channel::Floats(pixels.iter().map(|&pixel| pixel.into()[component]).collect()));
        }
    }

    /// A channel of floats, if there is one of this name.
    pub fn floats(&self, name: &str) -> Option<&[f32]> {
        if let Channel::Floats(values) = self.channels.get(name)? { Some(values) } else { None }
    }

    /// A channel of integers, if there is one of this name.
    pub fn integers(&self, name: &str) -> Option<&[u32]> {
        if let Channel::Integers(values) = self.channels.get(name)? { Some(values) } else { None }
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.starts_with(openexr::SIGNATURE), "this is not an EXR file");
        contain_panic(|| {
            for header in MetaData::read_from_buffered(bytes, false).map_err(invalid)?.headers {
                let (size, channels) = (header.layer_size, header.channels.list.len() as u64);
                check_size(size.x() as u64, size.y() as u64, bytes.len())?;
                check_channels(size.area() as u64 * channels, bytes.len())?;
            }
            let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
            let image = reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes));
            let layer = image.map_err(invalid)?.layer_data;
            let channels = layer.channel_data.list.into_iter().map(|channel| {
                let values = match channel.sample_data {
                    FlatSamples::F16(values) => Channel::Floats(values.into_iter().map(f32::from).collect()),
                    FlatSamples::F32(values) => Channel::Floats(values),
                    FlatSamples::U32(values) => Channel::Integers(values),
                };
                (text(&channel.name), values)
            });
            Ok(Self { channels: channels.collect(), ..Self::without_channels(layer.size, &layer.attributes) })
        })
    }

    fn without_channels(size: Vec2<usize>, attributes: &LayerAttributes) -> Self {
        let metadata = attributes.other.iter().filter_map(|(name, value)| match value {
            AttributeValue::Text(value) => Some((text(name), text(value))),
            _ => None,
        });
        Self {
            size: [size.x() as u32, size.y() as u32],
            channels: BTreeMap::new(),
            metadata: metadata.collect(),
        }
    }
}

fn text(text: &Text) -> String {
    String::from_utf8_lossy(text.as_slice()).into_owned()
}

/// Many channels can claim far more memory than the image's size suggests.
fn check_channels(values: u64, file_bytes: usize) -> Result<()> {
    const ALWAYS_BELIEVED: u64 = 4 * 8192 * 8192;
    /// Deflate's best ratio is 1,032, and a value takes two bytes or more.
    const MOST_VALUES_PER_BYTE: u64 = 516;
    let believable = ALWAYS_BELIEVED.max(file_bytes as u64 * MOST_VALUES_PER_BYTE);
    ensure!(values <= believable, "{file_bytes} bytes cannot hold {values} values");
    Ok(())
}
