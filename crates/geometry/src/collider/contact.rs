//! Where two meshes touch, or soon could.
//!
//! A contact is a local minimum of their distance (Merlhiot): two features, each of which is its mesh's foremost part
//! toward the other. That leaves out the many near pairs that could never touch first, such as the seams of a flat floor.

use super::{
    PosedCollider,
    features::Features,
    pair::{Leaf, Pair, Space, Visitor, abs},
    triangle::{self, Part},
};
use glam::{DMat3, DVec3};
use std::ops::ControlFlow;

/// Features nearer than this, in the fixed mesh's units, have no direction between them, and count as crossing.
const NO_DISTANCE: f64 = 1e-10;
/// The gradient allowed for rounding when only the very nearest features matter.
const ROUNDING: f64 = 1e-6;

/// A place where one mesh could push another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// On the mesh that is pushed.
    pub point: DVec3,
    /// The direction of the push.
    pub normal: DVec3,
    pub gap: f64,
    /// Whether it is a corner on a face, or an edge across an edge. A corner on an edge or a corner would slip off.
    pub is_firm: bool,
    /// Of the mesh that pushes.
    pub triangle: u32,
}

/// How near two features must be, and the gradient by which each may fail to face the other.
#[derive(Clone, Copy)]
struct Limits {
    margin: f64,
    tolerance: f64,
}

struct Search<F> {
    limits: Limits,
    found: F,
}

/// One of two triangles, with what is needed to ask which way its features face.
struct Side<'a> {
    leaf: &'a Leaf<'a>,
    features: &'a Features,
    /// Takes directions into its mesh's space.
    back: DMat3,
}

impl Limits {
    /// The corners of `own` against the whole of `other`. `heights` are theirs over its plane.
    #[inline]
    fn corners(
        &self,
        own: &Side,
        heights: [f64; 3],
        other: &Side,
        mut report: impl FnMut([DVec3; 2], DVec3, f64, Part) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for ((&corner, run), height) in own.leaf.corners.iter().zip(own.leaf.owned.corners).zip(heights) {
            let Some(run) = run.filter(|_| height.abs() <= self.margin) else { continue };
            let (nearest, part) = triangle::nearest(other.leaf.corners, corner);
            let squared = nearest.distance_squared(corner);
            let other_run = match part {
                _ if squared > self.margin * self.margin => continue,
                Part::Face => None,
                Part::Side(side) => other.leaf.owned.sides[side],
                Part::Corner(corner) => other.leaf.owned.corners[corner],
            };
            if part != Part::Face && other_run.is_none() {
                continue;
            }
            let gap = squared.sqrt();
            if gap < NO_DISTANCE {
                return ControlFlow::Break(());
            }
            let away = (corner - nearest) / gap;
            if own.features.is_foremost(run, own.back * -away, self.tolerance)
                && other_run.is_none_or(|run| other.features.is_foremost(run, other.back * away, self.tolerance))
            {
                report([corner, nearest], away, gap, part)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<F: FnMut(Contact) -> ControlFlow<()>> Visitor for Search<F> {
    #[inline]
    fn wants_boxes(&self, _: Space, apart: DVec3, half: DVec3) -> bool {
        // This is twice the gap where there is one, and takes no branch.
        let gap = abs(apart) - half;
        (gap + abs(gap)).length_squared() <= 4.0 * self.limits.margin * self.limits.margin
    }

    #[inline]
    fn wants_plane(&self, _: DVec3, apart: f64, half: f64) -> bool {
        apart.abs() - half <= self.limits.margin
    }

    #[inline]
    fn visit(&mut self, pair: &Pair, moving: &Leaf, fixed: &Leaf) -> ControlFlow<()> {
        let (moving_heights, fixed_heights, margin) =
            (moving.heights_over(fixed), fixed.heights_over(moving), self.limits.margin);
        let is_beyond =
            |heights: [f64; 3], by: f64| heights.iter().all(|&h| h > by) || heights.iter().all(|&h| h < -by);
        if is_beyond(moving_heights, margin) || is_beyond(fixed_heights, margin) {
            return ControlFlow::Continue(());
        }
        if !is_beyond(moving_heights, 0.0)
            && !is_beyond(fixed_heights, 0.0)
            && (triangle::pierces(moving.corners, moving_heights, fixed.corners)
                || triangle::pierces(fixed.corners, fixed_heights, moving.corners))
        {
            return ControlFlow::Break(());
        }
        let own = Side { leaf: moving, features: &pair.moving.features, back: pair.back };
        let other = Side { leaf: fixed, features: &pair.fixed.features, back: DMat3::IDENTITY };
        let (limits, triangle) = (self.limits, fixed.number);
        limits.corners(&own, moving_heights, &other, |[point, _], normal, gap, part| {
            (self.found)(Contact { point, normal, gap, is_firm: part == Part::Face, triangle })
        })?;
        limits.corners(&other, fixed_heights, &own, |[_, point], away, gap, part| match part {
            // The first search found it.
            Part::Corner(_) => ControlFlow::Continue(()),
            _ => (self.found)(Contact { point, normal: -away, gap, is_firm: part == Part::Face, triangle }),
        })?;
        let other_sides = fixed.sides_near(fixed_heights, margin);
        for &(own_run, own_ends) in moving.sides_near(moving_heights, margin).iter().flatten() {
            for &(other_run, other_ends) in other_sides.iter().flatten() {
                let Some([point, nearest]) = triangle::nearest_between_ends(own_ends, other_ends) else { continue };
                let squared = point.distance_squared(nearest);
                if squared > margin * margin || squared < NO_DISTANCE * NO_DISTANCE {
                    continue;
                }
                let gap = squared.sqrt();
                let normal = (point - nearest) / gap;
                if other.features.is_foremost(other_run, normal, limits.tolerance)
                    && own.features.is_foremost(own_run, pair.back * -normal, limits.tolerance)
                {
                    (self.found)(Contact { point, normal, gap, is_firm: true, triangle })?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl PosedCollider<'_> {
    /// Reports each place within `margin` where `fixed` could push this mesh, or could after a turn of about
    /// `tolerance` radians. Returns false, having reported only some, if their triangles cross.
    pub fn contacts(&self, fixed: &Self, margin: f64, tolerance: f64, mut report: impl FnMut(Contact)) -> bool {
        let found = |it: Contact| {
            let (point, normal) = (fixed.outward(it.point), fixed.rotation * it.normal);
            report(Contact { point, normal, gap: it.gap * fixed.scale, ..it });
            ControlFlow::Continue(())
        };
        Pair::new(self, fixed)
            .descend(&mut Search { limits: Limits { margin: margin / fixed.scale, tolerance }, found })
            .is_continue()
    }

    /// Whether their triangles cross, or come within `distance` of each other.
    pub fn meets(&self, other: &Self, distance: f64) -> bool {
        let (limits, found) =
            (Limits { margin: distance / other.scale, tolerance: ROUNDING }, |_| ControlFlow::Break(()));
        Pair::new(self, other).descend(&mut Search { limits, found }).is_break()
    }
}
