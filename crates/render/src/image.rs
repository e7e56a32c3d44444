//! Pixels, and PNG files of them.

use glam::Vec3;
use std::{collections::BTreeMap, sync::LazyLock};

const STEPS: usize = 4096;
/// Every PNG has this comment before its pixels, so that it can be told from the user's own.
pub const PNG_MARK: &str = "Drawn by strew.";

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
        let mut counts: BTreeMap<[u8; 3], u32> = BTreeMap::new();
        self.pixels.iter().for_each(|pixel| *counts.entry(*pixel).or_default() += 1);
        // Weighing by the root of the count leaves room for small, bright things such as flowers.
        let all = counts.iter().map(|(colour, count)| (*colour, (*count as f32).sqrt()));
        let mut groups = vec![Group::of(all.collect())];
        while groups.len() < 256 {
            let spread = |index: &usize| groups[*index].scatter.max_element();
            let widest =
                (0..groups.len()).filter(|index| spread(index) > 0.3).max_by(|a, b| spread(a).total_cmp(&spread(b)));
            let Some(widest) = widest else { break };
            let Group { colours, mean, scatter } = groups.swap_remove(widest);
            let axis = scatter.max_position();
            let (dark, light) = colours.into_iter().partition(|(colour, _)| f32::from(colour[axis]) < mean[axis]);
            groups.extend([dark, light].map(Group::of));
        }
        for (index, group) in (0..).zip(&groups) {
            counts.extend(group.colours.iter().map(|(colour, _)| (*colour, index)));
        }
        let palette = groups.iter().flat_map(|group| group.mean.to_array().map(|value| (value + 0.5) as u8)).collect();
        let indices: Vec<u8> = self.pixels.iter().map(|pixel| counts[pixel] as u8).collect();
        encode(self.size, png::ColorType::Indexed, Some(palette), &indices)
    }
}

/// Colours, with their weights, that one entry of a palette stands for.
struct Group {
    colours: Vec<([u8; 3], f32)>,
    mean: Vec3,
    scatter: Vec3,
}

impl Group {
    fn of(colours: Vec<([u8; 3], f32)>) -> Self {
        let all = || {
            colours.iter().map(|(colour, weight)| (Vec3::from(colour.map(f32::from)).as_dvec3(), f64::from(*weight)))
        };
        let mean = all().map(|(colour, weight)| colour * weight).sum::<glam::DVec3>()
            / all().map(|entry| entry.1).sum::<f64>();
        let scatter = all().map(|(colour, weight)| (colour - mean) * (colour - mean) * weight).sum::<glam::DVec3>();
        Self { colours, mean: mean.as_vec3(), scatter: scatter.as_vec3() }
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
