//! Images: textures, which keep their bit depth, high-dynamic-range maps, and EXR layers.

mod environment;
mod exr_encoder;
mod layers;
mod openexr;
mod picture;
mod primaries;
mod radiance;
pub mod texture;

pub use environment::load_environment;
pub use layers::{Channel, Layers};
pub use openexr::decode_exr;
pub use picture::load_picture;
use steradian_scene::limits;

use crate::error::{Result, check_limit, ensure};

/// Linear Rec. 709 pixels with alpha.
#[derive(Clone, Debug, PartialEq)]
pub struct LinearImage {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// RGBA, row by row from the top.
    pub pixels: Vec<[f32; 4]>,
}

/// Checks the size that a header claims, before any memory is spent on it.
fn check_size(width: u64, height: u64, file_bytes: usize) -> Result<()> {
    /// Deflate, at its best on one-bit texels, reaches 8,256.
    const MOST_TEXELS_PER_BYTE: u64 = 10_000;
    /// A flat colour can take a few bytes at any size, so ordinary sizes are believed.
    const ALWAYS_BELIEVED: u64 = 8192 * 8192;

    check_limit("texels along a side", width.max(height), limits::TEXTURE_SIDE)?;
    ensure!(width * height > 0, "the image has no texels");
    let believable = ALWAYS_BELIEVED.max(file_bytes as u64 * MOST_TEXELS_PER_BYTE);
    ensure!(width * height <= believable, "{file_bytes} bytes cannot hold {width} × {height} texels");
    Ok(())
}

/// Regroups channels into RGBA texels in place.
fn into_texels<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::cast_slice_box(channels.into_boxed_slice()).into_vec()
}
