//! How far a mesh can move in a straight line before it touches another.
//!
//! The first touch is of a corner on a face, or of an edge on an edge, so only those are tried.

use super::{
    PosedCollider,
    pair::{Leaf, Pair, Space, Visitor, abs},
    triangle,
};
use glam::DVec3;
use std::ops::ControlFlow;

/// A motion whose cosine with a normal is below this runs along the plane.
const GRAZING: f64 = 1e-9;

struct Sweep {
    direction: DVec3,
    /// The same along the axes of the moving mesh.
    own_direction: DVec3,
    /// The reciprocal of `direction`, along the axes of the fixed mesh and of the moving one.
    inverses: [DVec3; 2],
    /// Shrinks to the nearest touch so far.
    reach: f64,
    has_touched: bool,
    /// A touch nearer than this ends the search.
    enough: f64,
}

impl Sweep {
    #[inline]
    fn offer(&mut self, distance: f64, is_touch: impl FnOnce() -> bool) {
        if distance >= 0.0 && distance < self.reach && is_touch() {
            (self.reach, self.has_touched) = (distance, true);
        }
    }

    /// The corners of `own`, moving along `direction`, against the face of `other`.
    #[inline]
    fn corners(&mut self, own: &Leaf, other: &Leaf, direction: DVec3) {
        let rate = direction.dot(other.normal);
        for (&corner, _) in
            own.corners.iter().zip(own.owned.corners).filter(|it| it.1.is_some() && rate.abs() > GRAZING)
        {
            let distance = (other.corners[0] - corner).dot(other.normal) / rate;
            self.offer(distance, || triangle::is_over(other.corners, corner + direction * distance));
        }
    }
}

impl Visitor for Sweep {
    #[inline]
    fn wants_boxes(&self, space: Space, apart: DVec3, half: DVec3) -> bool {
        // The slab test: the distances between which the boxes overlap along each axis.
        let inverse = self.inverses[space as usize];
        let (middle, spread) = (-apart * inverse, half * abs(inverse));
        (middle - spread).max_element().max(0.0) <= (middle + spread).min_element().min(self.reach) + GRAZING
    }

    #[inline]
    fn wants_plane(&self, normal: DVec3, apart: f64, half: f64) -> bool {
        let at_end = apart + normal.dot(self.direction) * self.reach;
        apart.min(at_end) <= half && apart.max(at_end) >= -half
    }

    /// What leads the motion, and what it comes to first, since an early touch shortens the rest of the search.
    #[inline]
    fn prefers_second(&self, of: Space, apart: DVec3) -> bool {
        match of {
            Space::Fixed => apart.dot(self.direction) < 0.0,
            Space::Moving => apart.dot(self.own_direction) > 0.0,
        }
    }

    #[inline]
    fn visit(&mut self, _: &Pair, moving: &Leaf, fixed: &Leaf) -> ControlFlow<()> {
        let direction = self.direction;
        self.corners(moving, fixed, direction);
        self.corners(fixed, moving, -direction);
        for (_, [a, b]) in moving.sides() {
            for (_, ends @ [c, d]) in fixed.sides() {
                let normal = (b - a).cross(d - c);
                let distance = (c - a).dot(normal) / direction.dot(normal);
                let moved = [a, b].map(|end| end + direction * distance);
                self.offer(distance, || triangle::nearest_between_ends(moved, ends).is_some());
            }
        }
        if self.has_touched && self.reach < self.enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl PosedCollider<'_> {
    /// How far it can move along the unit vector `direction` before it touches `fixed`, if that is under `reach`.
    pub fn sweep(&self, fixed: &Self, direction: DVec3, reach: f64) -> Option<f64> {
        self.sweep_beyond(fixed, direction, 0.0, reach)
    }

    /// The same if the answer is at least `least`. Otherwise it is that of some touch nearer than `least`.
    pub fn sweep_beyond(&self, fixed: &Self, direction: DVec3, least: f64, reach: f64) -> Option<f64> {
        let (pair, direction) = (Pair::new(self, fixed), fixed.rotation.transpose() * direction);
        // No part of the direction is quite zero, so that the slab test needs no case for it.
        let inverse = |direction: DVec3| direction.map(|part| 1.0 / part.abs().max(GRAZING).copysign(part));
        let (own_direction, reach, enough) = (pair.back * direction, reach / fixed.scale, least / fixed.scale);
        let inverses = [inverse(direction), inverse(own_direction)];
        let mut sweep = Sweep { direction, own_direction, inverses, reach, has_touched: false, enough };
        let _ = pair.descend(&mut sweep);
        sweep.has_touched.then_some(sweep.reach * fixed.scale)
    }
}
