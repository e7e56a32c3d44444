//! The shapes that regions are drawn with, as signed distance functions.

use crate::{Rect, heading, polygon};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// A region in plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A disc, or a ring when the inner radius is above zero.
    Circle {
        center: DVec2,
        radius: [f64; 2],
    },
    /// `angle` is in degrees about +Y, so it turns +X toward -Z.
    Box {
        center: DVec2,
        size: DVec2,
        angle: f64,
    },
    Polygon {
        points: Vec<DVec2>,
    },
    Path {
        points: Vec<DVec2>,
        width: f64,
    },
}

impl Shape {
    /// Distance from `point` to the rim: positive inside, negative outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        match self {
            Self::Circle { center, radius: [inner, outer] } => {
                let radius = point.distance(*center);
                if *inner > 0.0 { (outer - radius).min(radius - inner) } else { outer - radius }
            }
            Self::Box { center, size, angle } => {
                let beyond = heading(angle.to_radians()).rotate(point - *center).abs() - *size / 2.0;
                -(beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0))
            }
            Self::Polygon { points } => polygon::depth(points, point),
            Self::Path { points, width } => {
                let nearest = points.windows(2).map(|ends| polygon::nearest_on_segment(point, ends[0], ends[1]));
                width / 2.0 - nearest.map(|near| near.distance_squared(point)).fold(f64::MAX, f64::min).sqrt()
            }
        }
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Circle { center, radius } => Rect::around(*center, radius[1]),
            Self::Box { center, size, angle } => {
                let corners = Rect { min: -*size / 2.0, max: *size / 2.0 }.corners();
                Rect::of(corners.map(|corner| *center + heading(-angle.to_radians()).rotate(corner)))
            }
            Self::Polygon { points } => Rect::of(points.iter().copied()),
            Self::Path { points, width } => Rect::of(points.iter().copied()).grown(width / 2.0),
        }
    }
}
