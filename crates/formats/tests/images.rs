//! PNG files as heightmaps and as masks.

use crate::support::{png, source};
use glam::{DVec2, DVec3};
use png::{BitDepth, ColorType};
use strew_formats::read_mask;
use strew_geometry::HeightField;
use strew_model::settings::{Cells, Channel, Heightmap};
use strew_model::{Diagnostic, Source};

fn read_heightmap(image: &Source) -> Result<HeightField, Diagnostic> {
    let (cells, origin) = (Cells::Size(DVec2::new(2.0, 4.0)), DVec3::new(10.0, 0.0, 20.0));
    let settings = Heightmap { cells, height_range: Some([-10.0, 90.0]), origin, ..Heightmap::default() };
    strew_formats::read_heightmap(&[image], None, &settings)
}

#[test]
fn heights_span_the_range_with_columns_along_x() {
    let levels = [0, 51, 102, 153, 204, 255];
    let repeated = |times: usize| levels.iter().flat_map(|&level| vec![level; times]).collect::<Vec<u8>>();
    for image in [
        png([3, 2], ColorType::Grayscale, BitDepth::Eight, &levels),
        png([3, 2], ColorType::Grayscale, BitDepth::Sixteen, &repeated(2)),
        png([3, 2], ColorType::Rgba, BitDepth::Sixteen, &repeated(8)),
    ] {
        let field = read_heightmap(&image).unwrap();
        assert_eq!((field.base, &field.heights[..]), (-10.0, &[0.0, 20.0, 40.0, 60.0, 80.0, 100.0][..]));
        assert_eq!(field.sample(DVec2::new(13.0, 21.0)).unwrap().0, 35.0);
    }
}

#[test]
fn what_is_not_a_heightmap_is_refused() {
    let whole = png([64, 64], ColorType::Grayscale, BitDepth::Eight, &[9; 4096]).bytes;
    let claiming = |side: u32| {
        let mut bytes = Vec::new();
        png::Encoder::new(&mut bytes, side, side).write_header().unwrap().write_chunk(png::chunk::IDAT, &[0]).unwrap();
        source("a.png", &bytes)
    };
    for (image, words) in [
        (png([1, 2], ColorType::Grayscale, BitDepth::Eight, &[0, 0]), "1 x 2"),
        (png([2, 2], ColorType::Indexed, BitDepth::Eight, &[0, 0, 1, 0]), "column 0, row 1 is coloured"),
        (source("a.png", &whole[..whole.len() - 24]), "truncated"),
        (claiming(16_000), "truncated"),
        (claiming(2_000_000), "limit"),
        (source("a.png", b"\xff\xd8\xff\xe0"), "JPEG"),
        (source("a.exr", b"\x76\x2f\x31\x01"), "EXR"),
        (source("a.R16", &[0; 6]), "not a square"),
    ] {
        let error = read_heightmap(&image).unwrap_err();
        assert!(error.message.starts_with(&image.name) && error.message.contains(words), "{error}");
    }
}

#[test]
fn masks_come_from_any_png() {
    let rgba = png([1, 1], ColorType::Rgba, BitDepth::Sixteen, &[1, 2, 3, 4, 5, 6, 7, 8]);
    let indexed = png([2, 1], ColorType::Indexed, BitDepth::One, &[0b0100_0000]);
    let one_bit = png([2, 1], ColorType::Grayscale, BitDepth::One, &[0b1000_0000]);
    let grey_alpha = png([1, 1], ColorType::GrayscaleAlpha, BitDepth::Eight, &[1, 2]);
    let rgb = png([2, 1], ColorType::Rgb, BitDepth::Eight, &[255, 255, 255, 0, 255, 0]);
    for (image, channel, values) in [
        (&rgba, Channel::Red, &[0x0102][..]),
        (&rgba, Channel::Green, &[0x0304]),
        (&rgba, Channel::Alpha, &[0x0708]),
        (&indexed, Channel::Blue, &[0, 13107]),
        (&one_bit, Channel::Grey, &[65535, 0]),
        (&grey_alpha, Channel::Green, &[257]),
        (&grey_alpha, Channel::Alpha, &[514]),
        (&rgb, Channel::Grey, &[65535, 46870]),
    ] {
        assert_eq!(read_mask(image, channel).unwrap().values, values, "{channel:?}");
    }
    assert!(read_mask(&rgb, Channel::Alpha).unwrap_err().message.contains("no alpha"));
}
