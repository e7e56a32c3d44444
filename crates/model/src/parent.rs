//! A prop or a node that has children.

use crate::{Address, Surface};
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, Rect};

/// Its frame has X to its left, Y up and Z to its front.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parent {
    /// What its surfaces give as their home. Its children's ids follow from this.
    pub home: u64,
    /// A prop's id, or a node's name.
    pub name: String,
    /// The middle of its footprint, at the height of its lowest point.
    pub origin: DVec3,
    /// A unit vector in plan.
    pub front: DVec2,
    /// Square to its boards, which tilt as its ground does.
    pub up: DVec3,
    /// Its box in plan, toward its left and its front from `origin`.
    pub sides: Rect,
    pub height: f64,
}

/// The turn about +Y that takes +Z to a direction in plan, in radians.
#[inline]
pub fn yaw_toward(direction: DVec2) -> f64 {
    libm::atan2(direction.x, direction.y)
}

/// To the left of something that faces `front`. With Y up, that is the other way from a plane's usual perpendicular.
#[inline]
pub fn left_of(front: DVec2) -> DVec2 {
    -front.perp()
}

impl Parent {
    /// `points` hold all of it and `footprint` its footprint, both in the world.
    pub fn new(name: &str, home: u64, front: DVec2, up: DVec3, points: &[DVec3], footprint: &[DVec3]) -> Self {
        let in_frame = |point: &DVec3| {
            let at = strew_geometry::plan(*point - points[0]);
            DVec2::new(at.dot(left_of(front)), at.dot(front))
        };
        let (middle, sides) =
            (Rect::of(footprint.iter().map(in_frame)).centre(), Rect::of(points.iter().map(in_frame)));
        let Bounds { low, high } = Bounds::of(points.iter().copied());
        let centre = strew_geometry::plan(points[0]) + left_of(front) * middle.x + front * middle.y;
        Self {
            home,
            name: name.into(),
            origin: strew_geometry::lift(centre, low.y),
            front,
            up,
            sides: Rect { min: sides.min - middle, max: sides.max - middle },
            height: high.y - low.y,
        }
    }

    /// The home of the earlier prop with this id.
    pub fn home_of_prop(name: &str) -> u64 {
        Surface { path: vec![name.into()], ..Surface::default() }.home(&[]).1
    }

    /// The `group` of its children in the layer with this address.
    pub fn group(&self, layer: Address) -> u64 {
        layer.purpose(crate::Purpose::Children).with(self.home).0
    }

    /// A direction of its frame, in the world's plan.
    pub fn direction(&self, own: DVec2) -> DVec2 {
        left_of(self.front) * own.x + self.front * own.y
    }

    /// From its frame, tilted with its boards, to the world.
    pub fn rotation(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::Y, self.up) * DQuat::from_rotation_y(yaw_toward(self.front))
    }

    /// No part of it is farther from `origin` in plan.
    pub fn reach(&self) -> f64 {
        self.sides.min.abs().max(self.sides.max.abs()).length()
    }
}
