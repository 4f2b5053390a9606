//! Writing pictures. A file appears whole or not at all, so a failure leaves an older one as it was.

use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::Layers;
use crate::error::{Context, Error, Result, ensure, invalid};

/// The kinds of picture that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    /// Eight-bit sRGB.
    Png,
    /// Linear floats.
    Exr,
}

impl OutputFormat {
    /// The one that a file's extension asks for.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        match path.as_ref().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("exr") => Ok(Self::Exr),
            _ => Err(invalid("an output's name must end in .png or .exr")).in_file(path),
        }
    }
}

/// Fails if a file could not be written here, as is better learnt before a render than after. Changes nothing.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), Error> {
    begin(path.as_ref()).and_then(|file| Ok(file.discard()?)).in_file(path)
}

/// Creates or replaces a file in one step.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    let write = |mut file: AtomicWriteFile| {
        file.write_all(bytes)?;
        Ok(file.commit()?)
    };
    begin(path.as_ref()).and_then(write).in_file(path)
}

fn begin(path: &Path) -> Result<AtomicWriteFile> {
    // Renaming over a device such as /dev/null would replace the device.
    ensure!(path.is_file() || !path.exists(), "this is not a regular file");
    Ok(AtomicWriteFile::open(path)?)
}

/// Writes what [`encode_png`] makes, atomically.
pub fn write_png(
    path: impl AsRef<Path>,
    size: [u32; 2],
    pixels: &[[u8; 4]],
    metadata: &[(&str, &str)],
) -> Result<(), Error> {
    write_atomically(&path, &png_bytes(size, pixels, metadata).in_file(&path)?)
}

/// Writes what [`encode_exr`] makes, atomically.
pub fn write_exr(
    path: impl AsRef<Path>,
    size: [u32; 2],
    pixels: &[[f32; 4]],
    metadata: &[(&str, &str)],
) -> Result<(), Error> {
    write_atomically(&path, &exr_bytes(size, pixels, metadata).in_file(&path)?)
}

/// A PNG of sRGB pixels with straight alpha, row by row from the top. Each name and value becomes a text chunk.
pub fn encode_png(size: [u32; 2], pixels: &[[u8; 4]], metadata: &[(&str, &str)]) -> Result<Vec<u8>, Error> {
    png_bytes(size, pixels, metadata).in_file("PNG in memory")
}

/// A lossless EXR of f32 R, G, B and A, row by row from the top. Each name and value becomes a text attribute.
pub fn encode_exr(size: [u32; 2], pixels: &[[f32; 4]], metadata: &[(&str, &str)]) -> Result<Vec<u8>, Error> {
    exr_bytes(size, pixels, metadata).in_file("EXR in memory")
}

pub fn check_size([width, height]: [u32; 2], pixels: usize) -> Result<()> {
    let fits = pixels > 0 && pixels as u64 == u64::from(width) * u64::from(height);
    ensure!(fits, "{pixels} pixels do not make a {width} × {height} image");
    Ok(())
}

fn png_bytes(size: [u32; 2], pixels: &[[u8; 4]], metadata: &[(&str, &str)]) -> Result<Vec<u8>> {
    check_size(size, pixels.len())?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgba);
    // The default level takes several times as long to save a twentieth of the bytes.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    for &(name, value) in metadata {
        encoder.add_itxt_chunk(name.into(), value.into()).map_err(invalid)?;
    }
    let mut writer = encoder.write_header().map_err(invalid)?;
    writer.write_image_data(pixels.as_flattened()).and_then(|()| writer.finish()).map_err(invalid)?;
    Ok(bytes)
}

fn exr_bytes(size: [u32; 2], pixels: &[[f32; 4]], metadata: &[(&str, &str)]) -> Result<Vec<u8>> {
    let metadata = metadata.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let mut layers = Layers { size, metadata, ..Layers::default() };
    layers.insert_floats("", &["R", "G", "B", "A"], pixels);
    layers.encode()
}
