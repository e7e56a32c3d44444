//! The tints and attributes of props. They are kept out of `Prop`, so a build without them pays nothing.

use serde::{Deserialize, Serialize};

/// The values of one tile's finished props, in their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PropValues {
    /// sRGB as `0xRRGGBB`. Empty if the layer has no `tint`.
    pub tints: Vec<u32>,
    /// A list for each of the layer's attributes.
    pub attributes: Vec<Vec<f32>>,
}

impl PropValues {
    /// The values of only these props.
    pub fn of_rows(&self, rows: &[usize]) -> Self {
        Self {
            tints: rows.iter().filter_map(|&row| self.tints.get(row).copied()).collect(),
            attributes: self.attributes.iter().map(|all| rows.iter().map(|&row| all[row]).collect()).collect(),
        }
    }
}

/// The red, green and blue bytes of `0xRRGGBB`.
pub fn colour_bytes(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

/// The linear red, green and blue of sRGB `0xRRGGBB`, by the inverse of the sRGB transfer function.
pub fn linear_colour(colour: u32) -> [f32; 3] {
    static LINEAR: std::sync::LazyLock<[f32; 256]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            dark if dark <= 0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4),
        })
    });
    colour_bytes(colour).map(|byte| LINEAR[usize::from(byte)])
}

/// The colour at `share` of the way along evenly spaced sRGB `colours`, with each channel times `lightness`.
pub fn colour_along(colours: &[u32], share: f64, lightness: f64) -> u32 {
    let place = share.clamp(0.0, 1.0) * (colours.len() - 1) as f64;
    let [from, to] = [place as usize, (place as usize + 1).min(colours.len() - 1)].map(|at| colour_bytes(colours[at]));
    let [red, green, blue] = std::array::from_fn(|channel| {
        let [from, to] = [from[channel], to[channel]].map(f64::from);
        ((from + (to - from) * place.fract()) * lightness + 0.5) as u8
    });
    u32::from_be_bytes([0, red, green, blue])
}
