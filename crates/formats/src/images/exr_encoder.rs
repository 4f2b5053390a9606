//! Layers as the bytes of a ZIP-compressed EXR.
//!
//! The exr crate lays out the file, but the blocks are compressed here: it has one deflate level, which takes five
//! times as long as the fastest to save a twentieth of the bytes, and it starts a thread for every core.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::ops::Range;

use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::header::Header;
use exr::prelude::{
    AttributeValue, ChannelDescription, Compression, LayerAttributes, LineOrder, SampleType, Text,
};
use rayon::prelude::*;

use super::{Channel, Layers};
use crate::error::{Result, ensure, invalid};
use crate::output;

const COMPRESSION: Compression = Compression::ZIP16;
const DEFLATE_LEVEL: u8 = 1;

impl Layers {
    pub(crate) fn encode(self) -> Result<Vec<u8>> {
        ensure!(!self.channels.is_empty(), "an EXR needs at least one channel");
        self.channels.values().try_for_each(|channel| output::check_size(self.size, channel.bits().len()))?;
        let (height, block_rows) = (self.size[1] as usize, COMPRESSION.scan_lines_per_block());
        let tops = (0..height).into_par_iter().step_by(block_rows);
        let chunks: Vec<_> = tops.map(|top| self.chunk(top..height.min(top + block_rows))).collect();

        let mut file = Cursor::new(Vec::new());
        let written = exr::block::write(&mut file, vec![self.into_header()].into(), true, |_, writer| {
            chunks.into_iter().enumerate().try_for_each(|(index, chunk)| writer.write_chunk(index, chunk))
        });
        written.map_err(invalid)?;
        let mut bytes = file.into_inner();
        sort_attributes(&mut bytes);
        Ok(bytes)
    }

    /// A block holds each row's channels one after another, in the order of their names.
    fn chunk(&self, rows: Range<usize>) -> Chunk {
        let width = self.size[0] as usize;
        let mut bytes = Vec::with_capacity(rows.len() * self.channels.len() * width * size_of::<u32>());
        for row in rows.clone() {
            for channel in self.channels.values() {
                bytes.extend(
                    channel.bits()[row * width..][..width].iter().flat_map(|bits| bits.to_le_bytes()),
                );
            }
        }
        let block =
            CompressedScanLineBlock { y_coordinate: rows.start as i32, compressed_pixels_le: zip(bytes) };
        Chunk { layer_index: 0, compressed_block: CompressedBlock::ScanLine(block) }
    }

    fn into_header(self) -> Header {
        let channels = self.channels.into_iter().map(|(name, channel)| match channel {
            Channel::Floats(_) => ChannelDescription::named(utf8(&name), SampleType::F32),
            Channel::Integers(_) => ChannelDescription::named(utf8(&name), SampleType::U32),
        });
        Header::new(Text::default(), (self.size[0] as usize, self.size[1] as usize), channels.collect())
            .with_encoding(COMPRESSION, BlockDescription::ScanLines, LineOrder::Increasing)
            .with_attributes(attributes(&self.metadata))
    }
}

impl Channel {
    fn bits(&self) -> &[u32] {
        match self {
            Self::Floats(values) => bytemuck::cast_slice(values),
            Self::Integers(values) => values,
        }
    }
}

/// OpenEXR's ZIP: the even bytes and then the odd, each less the one before, deflated.
fn zip(bytes: Vec<u8>) -> Vec<u8> {
    const NO_CHANGE: u8 = 128;
    let (pairs, _) = bytes.as_chunks::<2>();
    let mut steps = Vec::with_capacity(bytes.len());
    steps.extend(pairs.iter().map(|&[even, _]| even));
    steps.extend(pairs.iter().map(|&[_, odd]| odd));
    let mut previous = NO_CHANGE;
    for byte in &mut steps {
        (*byte, previous) = (byte.wrapping_sub(previous).wrapping_add(NO_CHANGE), *byte);
    }
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&steps, DEFLATE_LEVEL);
    // Readers know a block that is stored as it is by its length.
    if deflated.len() < bytes.len() { deflated } else { bytes }
}

fn attributes(metadata: &BTreeMap<String, String>) -> LayerAttributes {
    let mut attributes = LayerAttributes::default();
    for (name, value) in metadata {
        match name.as_str() {
            // The exr crate takes standard attributes only through their own fields.
            "software" => attributes.software_name = Some(utf8(value)),
            "comments" => attributes.comments = Some(utf8(value)),
            _ => _ = attributes.other.insert(utf8(name), AttributeValue::Text(utf8(value))),
        }
    }
    attributes
}

fn utf8(text: &str) -> Text {
    Text::from_slice_unchecked(text.as_bytes())
}

/// The exr crate writes attributes in a hash table's order, which would give equal images unequal files.
fn sort_attributes(file: &mut [u8]) {
    const HEADER_START: usize = 8;
    let (mut rest, mut attributes) = (&file[HEADER_START..], Vec::new());
    // Each is a name and a type that end in zeros, a length and a value. An empty name ends the header.
    while let [[_, ..], _, value] = rest.splitn(3, |&byte| byte == 0).collect::<Vec<_>>()[..]
        && let Some((length, value)) = value.split_first_chunk()
    {
        let attribute;
        (attribute, rest) = rest.split_at(rest.len() - value.len() + u32::from_le_bytes(*length) as usize);
        attributes.push(attribute);
    }
    attributes.sort_unstable();
    let sorted = attributes.concat();
    file[HEADER_START..][..sorted.len()].copy_from_slice(&sorted);
}
