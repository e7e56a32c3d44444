//! Axis-aligned boxes in space.

use crate::{Rect, plan};
use glam::{DAffine3, DVec3};

/// An axis-aligned box in space.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: DVec3::MAX, high: DVec3::MIN };

    #[inline]
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { low: point, high: point }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low.x > self.high.x
    }

    #[inline]
    pub fn centre(self) -> DVec3 {
        (self.low + self.high) / 2.0
    }

    /// Zero when it is empty.
    #[inline]
    pub fn size(self) -> DVec3 {
        (self.high - self.low).max(DVec3::ZERO)
    }

    pub fn diagonal(self) -> f64 {
        self.low.distance(self.high)
    }

    #[inline]
    pub fn in_plan(self) -> Rect {
        Rect { min: plan(self.low), max: plan(self.high) }
    }

    /// The box around this one under `transform`.
    pub fn transformed(self, transform: DAffine3) -> Self {
        if self.is_empty() {
            return self;
        }
        let centre = transform.transform_point3(self.centre());
        let half = transform.matrix3.abs() * (self.high - self.low) / 2.0;
        Self { low: centre - half, high: centre + half }
    }
}
