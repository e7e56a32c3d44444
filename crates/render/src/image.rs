//! Pixels, and PNG files of them.

use crate::palette::{Quantised, quantise};
use glam::Vec3;
use std::sync::LazyLock;

/// Enough steps of linear light that even the darkest sRGB bytes each have one.
const STEPS: usize = 4096;
/// Every PNG has this comment before its pixels, so that it can be told from the user's own.
pub const PNG_MARK: &str = "Drawn by strew.";

/// The sRGB transfer function, as a table.
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let encode =
        |light: f32| if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    (0..=STEPS).map(|step| (encode(step as f32 / STEPS as f32) * 255.0 + 0.5) as u8).collect()
});

pub(crate) fn srgb(linear: Vec3) -> [u8; 3] {
    linear.to_array().map(|light| ENCODED[((light * STEPS as f32 + 0.5) as usize).min(STEPS)])
}

/// sRGB pixels, row by row from the top.
pub struct Image {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    pub fn png(&self) -> Vec<u8> {
        encode(self.size, png::ColorType::Rgb, None, self.pixels.as_flattened())
    }

    /// A PNG of 256 colours, about a third of the size.
    pub fn palette_png(&self) -> Vec<u8> {
        let Quantised { palette, indices } = quantise(&self.pixels);
        encode(self.size, png::ColorType::Indexed, Some(palette), &indices)
    }
}

pub(crate) fn encode(
    [width, height]: [u32; 2],
    kind: png::ColorType,
    palette: Option<Vec<u8>>,
    data: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(kind);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    if let Some(palette) = palette {
        encoder.set_palette(palette);
        encoder.set_filter(png::Filter::NoFilter);
    }
    let written = encoder
        .add_text_chunk("Comment".into(), PNG_MARK.into())
        .and_then(|()| encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(data).and_then(|()| writer.finish()));
    written.expect("the pixels fill the picture, and memory takes any write");
    bytes
}
