//! The colour of a surface at each of its points.

use crate::{
    BaseColour,
    bitmap::{Bitmap, linear},
};
use glam::{Affine2, Vec2, Vec3, Vec4};
use std::sync::Arc;
use strew_model::Appearance;

/// A white factor only means "as the texture is", so without the texture a mid-tone is nearer the truth.
const MISSING_TEXTURE_TONE: f32 = 0.4;

#[derive(Clone)]
pub(crate) struct Material {
    colour: Vec4,
    texture: Option<(Arc<Bitmap>, Affine2)>,
    pub uv_set: usize,
    /// Anything less opaque is a hole.
    pub cutoff: Option<f32>,
    pub is_one_sided: bool,
}

impl Material {
    /// Of one sRGB colour.
    pub fn plain(srgb: u32) -> Self {
        Self { colour: linear(srgb).extend(1.0), texture: None, uv_set: 0, cutoff: None, is_one_sided: false }
    }

    /// One for each of the appearance's materials.
    pub fn all(appearance: &Appearance) -> Vec<Self> {
        let mut bitmaps: Vec<Option<Option<Arc<Bitmap>>>> = vec![None; appearance.textures.len()];
        let material = |text: &String| {
            let base = BaseColour::of(text, bitmaps.len());
            let bitmap = base.texture.and_then(|index| {
                bitmaps[index].get_or_insert_with(|| Bitmap::decode(&appearance.textures[index]).map(Arc::new)).clone()
            });
            let tone = if base.texture.is_some() && bitmap.is_none() { MISSING_TEXTURE_TONE } else { 1.0 };
            Self {
                colour: base.factor * Vec3::splat(tone).extend(1.0),
                texture: bitmap.map(|bitmap| (bitmap, base.uv_transform)),
                uv_set: base.uv_set,
                cutoff: base.cutoff,
                is_one_sided: !base.is_double_sided,
            }
        };
        appearance.materials.iter().map(material).collect()
    }

    #[inline]
    pub fn at(&self, uv: Option<Vec2>) -> Vec4 {
        match (&self.texture, uv) {
            (Some((bitmap, transform)), Some(uv)) => self.colour * bitmap.at(transform.transform_point2(uv)),
            _ => self.colour,
        }
    }
}
