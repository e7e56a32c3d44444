//! A box in single precision, which is far quicker to test than its triangle.

use crate::Rect;
use glam::Vec2;

/// Rounding keeps the order of numbers, so two boxes that meet still meet once both are rounded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SmallBox {
    pub min: Vec2,
    pub max: Vec2,
    span: [f32; 2],
}

impl SmallBox {
    #[inline]
    pub fn new(rect: Rect, [low, high]: [f64; 2]) -> Self {
        Self { min: rect.min.as_vec2(), max: rect.max.as_vec2(), span: [low as f32, high as f32] }
    }

    #[inline]
    pub fn meets_in_plan(&self, min: Vec2, max: Vec2) -> bool {
        (self.min.x <= max.x) & (self.min.y <= max.y) & (min.x <= self.max.x) & (min.y <= self.max.y)
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.meets_in_plan(other.min, other.max) & (self.span[0] <= other.span[1]) & (other.span[0] <= self.span[1])
    }
}
