//! A texture, decoded and ready to be sampled.

use glam::{Vec2, Vec3, Vec4};
use serde_json::Value;
use std::io::Cursor;
use strew_model::{Texture, linear_colour};
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

/// A texture is box-filtered until neither side is longer, which bounds memory and softens its aliasing.
const LONGEST_SIDE: usize = 1024;
/// A file may claim any size, so one that would need more memory is left unread.
const MOST_DECODED_BYTES: usize = 1 << 29;
/// glTF's codes for how a texture wraps.
const CLAMP: u64 = 33071;
const MIRROR: u64 = 33648;

/// The linear colour of sRGB `0xRRGGBB`.
pub(crate) fn linear(srgb: u32) -> Vec3 {
    linear_colour(srgb).into()
}

/// Rows of pixels with no padding, a byte to each sample.
struct Decoded {
    size: [usize; 2],
    samples: usize,
    bytes: Vec<u8>,
}

fn buffer(length: Option<usize>) -> Option<Vec<u8>> {
    Some(vec![0; length.filter(|&length| length <= MOST_DECODED_BYTES)?])
}

fn png(file: &[u8]) -> Option<Decoded> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = buffer(reader.output_buffer_size())?;
    let frame = reader.next_frame(&mut bytes).ok()?;
    Some(Decoded { size: [frame.width as usize, frame.height as usize], samples: frame.color_type.samples(), bytes })
}

fn jpeg(file: &[u8]) -> Option<Decoded> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().ok()?;
    let mut bytes = buffer(decoder.output_buffer_size())?;
    decoder.decode_into(&mut bytes).ok()?;
    Some(Decoded { size: decoder.dimensions()?.into(), samples: decoder.output_colorspace()?.num_components(), bytes })
}

fn webp(file: &[u8]) -> Option<Decoded> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file)).ok()?;
    let mut bytes = buffer(decoder.output_buffer_size())?;
    decoder.read_image(&mut bytes).ok()?;
    let (width, height) = decoder.dimensions();
    Some(Decoded { size: [width as usize, height as usize], samples: 3 + usize::from(decoder.has_alpha()), bytes })
}

impl Decoded {
    fn texel(&self, x: usize, y: usize) -> [u8; 4] {
        match self.bytes[(y * self.size[0] + x) * self.samples..][..self.samples] {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            ref grey => [grey[0], grey[0], grey[0], 255],
        }
    }
}

pub(crate) struct Bitmap {
    size: [usize; 2],
    pixels: Vec<[u8; 4]>,
    wraps: [Option<u64>; 2],
}

impl Bitmap {
    /// `None` for anything but a readable PNG, JPEG or WebP.
    pub fn decode(texture: &Texture) -> Option<Self> {
        let whole = match texture.mime_type.as_str() {
            "image/jpeg" => jpeg(&texture.bytes),
            "image/webp" => webp(&texture.bytes),
            _ => png(&texture.bytes),
        };
        let whole = whole.filter(|whole| !whole.size.contains(&0))?;
        let steps = whole.size.map(|side| side.div_ceil(LONGEST_SIDE));
        let size = [whole.size[0] / steps[0], whole.size[1] / steps[1]];
        let mean = |index: usize| {
            let (left, top, mut sum) = (index % size[0] * steps[0], index / size[0] * steps[1], [0; 4]);
            for within in 0..steps[0] * steps[1] {
                let texel = whole.texel(left + within % steps[0], top + within / steps[0]);
                sum.iter_mut().zip(texel).for_each(|(sum, value)| *sum += usize::from(value));
            }
            sum.map(|sum| (sum / (steps[0] * steps[1])) as u8)
        };
        let sampler: Value = texture.sampler.as_deref().and_then(|text| text.parse().ok()).unwrap_or_default();
        let wraps = ["wrapS", "wrapT"].map(|key| sampler[key].as_u64());
        Some(Self { size, pixels: (0..size[0] * size[1]).map(mean).collect(), wraps })
    }

    /// The nearest texel, in linear RGBA.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let share = match self.wraps[axis] {
                Some(CLAMP) => uv[axis],
                Some(MIRROR) => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                _ => uv[axis].rem_euclid(1.0),
            };
            ((share * self.size[axis] as f32) as usize).min(self.size[axis] - 1)
        });
        let [red, green, blue, alpha] = self.pixels[y * self.size[0] + x].map(usize::from);
        linear((red << 16 | green << 8 | blue) as u32).extend(alpha as f32 / 255.0)
    }
}
