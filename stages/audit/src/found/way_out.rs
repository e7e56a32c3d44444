//! How far several props must slide together to be out of a wall.

use super::{
    FoundScene,
    meeting::{Link, Meeting, Other, Touch},
};
use crate::tolerance::VISIBLE;
use glam::DVec3;
use strew_geometry::Facet;

/// The cosine of 25 degrees. Ways out, and the normals of faces, are alike if they are nearer than this.
const SAME_WAY: f64 = 0.9;

impl FoundScene<'_> {
    /// The moves to try for props that go together, of which one must move by `by`.
    ///
    /// The last is long enough for the deepest of them. One before it also clears a skirting or a rim in front of the wall.
    pub fn ways_out(&self, props: &[usize], by: DVec3) -> Vec<DVec3> {
        let direction = by.normalize();
        let is_outside = |other: &Other| !matches!(other, Other::Prop(other) if props.contains(other));
        // The shorter way out for a thin part may be through the wall.
        let is_same_wall = |link: &&Link| matches!(link.touch, Touch::Cuts { way_out, .. } if way_out.normalize().dot(direction).abs() > SAME_WAY);
        let depths = props.iter().flat_map(|&index| {
            let walls =
                self.seatings[index].links.iter().filter(is_same_wall).map(|link| link.other).filter(is_outside);
            let most = self.sizes[index].bounds.diagonal();
            walls.filter_map(move |wall| self.depth_in(index, wall, DVec3::ZERO, direction, most))
        });
        let depth = depths.fold(by.length(), f64::max);
        // A part that is right through the wall does not touch it yet.
        let further = props.iter().flat_map(|&index| {
            let around = self.linked(index).filter(is_outside).chain([Other::Level]);
            around.filter_map(move |other| self.depth_in(index, other, direction * depth, direction, depth))
        });
        let further = further.reduce(f64::max).map(|more| depth + more);
        further.into_iter().chain([depth]).map(|depth| direction * depth).collect()
    }

    /// How far a prop must go on from `start` to be clear of the sides that face its way, if that is under `most`.
    fn depth_in(&self, index: usize, other: Other, start: DVec3, direction: DVec3, most: f64) -> Option<f64> {
        let meeting = Meeting { scene: self, own: self.mesh(index), other };
        let sinking = self.sinking(index).min(self.sizes[index].visible_gap().max(self.sizes[index].visible_sinking()));
        let is_side = |facet: &Facet| meeting.is_wall(facet, sinking) && facet.normal().dot(direction).abs() > SAME_WAY;
        let way = meeting.with(is_side, |pair| pair.way_out(start, direction, VISIBLE, most))?;
        Some(way.clear_move().length()).filter(|&depth| depth < most)
    }
}
