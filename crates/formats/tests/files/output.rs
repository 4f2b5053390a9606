//! Writing PNG and EXR.

use std::fs;
use std::io::Cursor;

use exr::prelude::{AttributeValue, MetaData, Text};
use steradian_formats::{
    Channel, Layers, check_writable, decode_exr, write_atomically, write_exr, write_png,
};

use crate::support::{Folder, assert_refused};

#[test]
fn a_png_holds_the_bytes_and_the_metadata() {
    let folder = Folder::new();
    let path = folder.path("a.png");
    let pixels = [[1, 2, 3, 4], [5, 6, 7, 8]];
    write_png(&path, [1, 2], &pixels, &[("scene", "木.glb")]).unwrap();

    let mut reader = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut found = [[0; 4]; 2];
    reader.next_frame(found.as_flattened_mut()).unwrap();
    assert_eq!((reader.info().size(), found), ((1, 2), pixels));
    assert_eq!(reader.info().utf8_text[0].get_text().unwrap(), "木.glb");
}

#[test]
fn an_exr_holds_the_exact_floats_and_the_metadata() {
    let folder = Folder::new();
    let path = folder.path("a.exr");
    let pixels: Vec<_> = (0..120).map(|index| [index as f32 / 7.0, 1e30, -1e-30, 0.3]).collect();
    write_exr(&path, [3, 40], &pixels, &[("software", "Steradian"), ("samples", "64")]).unwrap();

    let image = decode_exr(&fs::read(&path).unwrap()).unwrap();
    assert_eq!((image.width, image.height, image.pixels), (3, 40, pixels));
    let attributes = MetaData::read_from_file(path, true).unwrap().headers.remove(0).own_attributes;
    assert_eq!(attributes.software_name, Some("Steradian".into()));
    assert_eq!(attributes.other[&Text::from("samples")], AttributeValue::Text("64".into()));
}

#[test]
fn layers_come_back_exactly_whether_or_not_they_compress() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(0));
    let path = folder.path("a.exr");
    for size @ [width, height] in [[1, 1], [7, 16], [5, 17], [64, 50]] {
        let noise = Channel::Integers((0..width * height).map(|_| random.u32(..)).collect());
        let ramp = Channel::Floats((0..width * height).map(|index| index as f32).collect());
        for channels in [vec![("noise", &noise)], vec![("a.R", &ramp), ("Z", &noise), ("a_b", &ramp)]] {
            let channels = channels.into_iter().map(|(name, values)| (name.into(), values.clone())).collect();
            let layers = Layers { size, channels, ..Layers::default() };
            layers.clone().write(&path).unwrap();
            assert_eq!(Layers::read(&path).unwrap(), layers);
        }
    }
    assert!(fs::metadata(&path).unwrap().len() < 64 * 50 * 3 * 4, "the last of them is compressed");
    assert_refused(Layers::default().write(&path), &["a.exr", "channel"]);
}

#[test]
fn an_older_output_survives_checks_and_failures() {
    let folder = Folder::new();
    let path = folder.write("a.png", "older");
    check_writable(&path).unwrap();
    check_writable(folder.path("new.png")).unwrap();
    assert_refused(write_png(&path, [2, 2], &[[0; 4]], &[]), &["a.png", "2 × 2"]);
    assert_refused(write_exr(&path, [0, 0], &[], &[]), &["a.png", "0 × 0"]);
    assert_eq!(fs::read(&path).unwrap(), b"older");

    write_atomically(&path, b"newer").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"newer");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1, "no other file is left behind");
}

#[test]
fn a_place_that_cannot_be_written_is_known_beforehand() {
    let folder = Folder::new();
    assert_refused(check_writable(folder.path("lost/a.png")), &["a.png", "os error"]);
    assert_refused(check_writable(folder.path("")), &["not a regular file"]);
}
