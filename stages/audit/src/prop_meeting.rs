//! How deep one prop is in another.

use crate::{
    body::Body,
    contact::{Obstacle, Pair, PosedMesh, Triangles, is_hidden_in},
    solid::Solid,
};
use glam::DVec3;
use std::cell::Cell;

/// Two copies of an asset whose vertices are all this near, in metres, are on one spot. Thin ones cross by very little,
/// yet one hides the other.
const ONE_SPOT: f64 = 1e-4;

/// Two props whose triangles cross, or of which one is inside the other.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// The length of `parted`.
    pub depth: f64,
    /// A move of the first that parts them.
    pub parted: DVec3,
    pub is_hidden: bool,
}

impl Crossing {
    /// Of their real triangles. The depth is precise up to `precise_to`.
    pub fn of(own: &Body, other: &Body, precise_to: f64) -> Option<Self> {
        let is_copy = std::ptr::eq(own.shape, other.shape) && own.transform.abs_diff_eq(other.transform, ONE_SPOT);
        let (own, other) = (own.mesh(), other.mesh());
        if is_copy { Some(Self::of_boxes(own, other, true)) } else { Self::of_meshes(own, other, precise_to) }
    }

    /// Of the room that they take, which for a planted prop is the column over its soles.
    pub fn of_rooms(own: &Body, other: &Body, precise_to: f64) -> Option<Self> {
        let columns = [own, other].map(|body| body.is_planted().then(|| Triangles::new(Solid::mesh_of(body.solids()))));
        let [own, other] = [(own, &columns[0]), (other, &columns[1])]
            .map(|(body, column)| column.as_ref().map_or_else(|| body.mesh(), PosedMesh::in_place));
        Self::of_meshes(own, other, precise_to)
    }

    fn of_meshes(own: PosedMesh, other: PosedMesh, precise_to: f64) -> Option<Self> {
        let is_hidden = |moved: DVec3| is_hidden_in(own, moved, other) || is_hidden_in(other, -moved, own);
        let pair = Pair::new(own, Obstacle::Prop(other));
        let directions = pair.directions_out(DVec3::ZERO);
        if directions.is_empty() {
            return is_hidden(DVec3::ZERO).then(|| Self::of_boxes(own, other, true));
        }
        let of_boxes = Self::of_boxes(own, other, false);
        // The shortest way out of a surface may lead into the solid behind it.
        let is_all_but_hidden = Cell::new(false);
        let is_free = |moved: DVec3| {
            let ends_hidden = is_hidden(moved);
            is_all_but_hidden.update(|was| was || (ends_hidden && moved.length() <= precise_to));
            !ends_hidden
        };
        let parting = pair.shortest_way_out(DVec3::ZERO, &directions, [precise_to, of_boxes.depth], is_free);
        let (depth, parted) = parting.map_or((of_boxes.depth, of_boxes.parted), |way| (way.distance, way.clear_move()));
        Some(Self { depth, parted, is_hidden: is_all_but_hidden.get() })
    }

    /// The shortest move along an axis that parts their boxes, which always parts them too.
    fn of_boxes(own: PosedMesh, other: PosedMesh, is_hidden: bool) -> Self {
        /// In metres. Leaves the two clearly apart.
        const CLEARANCE: f64 = 1e-6;
        let (forward, back) = (other.bounds.high - own.bounds.low, own.bounds.high - other.bounds.low);
        let (moves, sign) = if forward.min_element() <= back.min_element() { (forward, 1.0) } else { (back, -1.0) };
        let depth = moves.min_element();
        Self { depth, parted: DVec3::AXES[moves.min_position()] * sign * (depth + CLEARANCE), is_hidden }
    }
}
