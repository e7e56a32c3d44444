//! What strew shows of a glTF material: its base colour, its base-colour texture and its cut-outs.

use glam::{Affine2, Vec4};
use serde_json::Value;

/// glTF's default. Blended materials are cut at it too, since nothing is drawn translucent.
const DEFAULT_ALPHA_CUTOFF: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct BaseColour {
    /// Linear RGBA.
    pub factor: Vec4,
    /// Indexes the appearance's textures.
    pub texture: Option<usize>,
    pub uv_set: usize,
    pub uv_transform: Affine2,
    /// Anything less opaque is a hole.
    pub cutoff: Option<f32>,
    pub is_double_sided: bool,
}

fn numbers<const N: usize>(value: &Value, usual: [f32; N]) -> [f32; N] {
    std::array::from_fn(|index| value[index].as_f64().map_or(usual[index], |number| number as f32))
}

impl BaseColour {
    /// From a material as JSON text, in an appearance with so many textures.
    pub fn of(material: &str, texture_count: usize) -> Self {
        let material: Value = material.parse().unwrap_or_default();
        let surface = &material["pbrMetallicRoughness"];
        let slot = &surface["baseColorTexture"];
        let moved = &slot["extensions"]["KHR_texture_transform"];
        Self {
            factor: numbers(&surface["baseColorFactor"], [1.0; 4]).into(),
            texture: slot["index"].as_u64().map(|index| index as usize).filter(|&index| index < texture_count),
            uv_set: moved["texCoord"].as_u64().or(slot["texCoord"].as_u64()).unwrap_or(0) as usize,
            uv_transform: Affine2::from_scale_angle_translation(
                numbers(&moved["scale"], [1.0; 2]).into(),
                -moved["rotation"].as_f64().unwrap_or(0.0) as f32,
                numbers(&moved["offset"], [0.0; 2]).into(),
            ),
            cutoff: matches!(material["alphaMode"].as_str(), Some("MASK" | "BLEND"))
                .then(|| material["alphaCutoff"].as_f64().unwrap_or(DEFAULT_ALPHA_CUTOFF) as f32),
            is_double_sided: material["doubleSided"] == true,
        }
    }
}
