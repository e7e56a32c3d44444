//! Descends two bounding volume hierarchies together, to the pairs of triangles that may meet.
//!
//! Boxes are compared by the separating axis theorem along the axes of both. All work is in the fixed mesh's space.

use super::{Index, PosedCollider, features::Owned};
use crate::triangle_tree::Node;
use glam::{DMat3, DVec3};
use std::ops::ControlFlow;

/// A moving mesh, seen from a fixed one.
pub(super) struct Pair<'a> {
    pub moving: &'a Index,
    pub fixed: &'a Index,
    pub rotation: DMat3,
    /// The transpose of `rotation`, which takes directions into the moving mesh's space.
    pub back: DMat3,
    scale: f64,
    translation: DVec3,
    /// The absolute values of `rotation` and `back`, which give a turned box's extent.
    spread: [DMat3; 2],
}

/// A triangle in the fixed mesh's space.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
    pub owned: &'a Owned,
    /// Its place in its mesh.
    pub number: u32,
}

impl Leaf<'_> {
    /// The sides that it owns, each with its ends.
    #[inline]
    pub fn sides(&self) -> impl Iterator<Item = (super::features::Run, [DVec3; 2])> {
        (0..3).filter_map(|side| Some((self.owned.sides[side]?, [self.corners[side], self.corners[(side + 1) % 3]])))
    }
}

/// How two nodes lie along three axes: from the fixed one's middle to the moving one's, and the sum of their halves.
#[derive(Clone, Copy)]
pub(super) struct Extents {
    pub apart: DVec3,
    pub half: DVec3,
}

/// What a query wants of the descent.
pub(super) trait Visitor {
    /// Whether nodes that lie so along the axes of the fixed mesh, and of the moving one, may hold anything of interest.
    fn wants_boxes(&self, along_fixed: Extents, along_moving: Extents) -> bool;

    /// The same for a box and a triangle's plane, along its unit normal.
    fn wants_plane(&self, normal: DVec3, apart: f64, half: f64) -> bool;

    fn visit(&mut self, pair: &Pair, moving: &Leaf, fixed: &Leaf) -> ControlFlow<()>;
}

impl<'a> Pair<'a> {
    pub fn new(moving: &PosedCollider<'a>, fixed: &PosedCollider<'a>) -> Self {
        let rotation = fixed.rotation.transpose() * moving.rotation;
        Self {
            moving: moving.collider.index(),
            fixed: fixed.collider.index(),
            rotation,
            back: rotation.transpose(),
            scale: moving.scale / fixed.scale,
            translation: fixed.inward(moving.translation),
            spread: [rotation.abs(), rotation.transpose().abs()],
        }
    }

    #[inline]
    fn carried(&self, point: DVec3) -> DVec3 {
        self.rotation * point * self.scale + self.translation
    }

    #[inline]
    fn leaf(index: &'a Index, node: &Node) -> Leaf<'a> {
        let triangle = &index.tree.triangles[node.first as usize];
        let owned = &index.features.owned[triangle.index as usize];
        Leaf { corners: triangle.corners, normal: owned.normal, owned, number: triangle.index }
    }

    /// Breaks if the visitor does.
    pub fn descend(&self, visitor: &mut impl Visitor) -> ControlFlow<()> {
        let (moving_nodes, fixed_nodes) = (&self.moving.tree.nodes, &self.fixed.tree.nodes);
        let mut waiting: Vec<[u32; 2]> = Vec::with_capacity(64);
        waiting.extend((!moving_nodes.is_empty() && !fixed_nodes.is_empty()).then_some([0, 0]));
        while let Some([own, other]) = waiting.pop() {
            let (moving, fixed) = (&moving_nodes[own as usize], &fixed_nodes[other as usize]);
            let own_half = (moving.bounds.high - moving.bounds.low) * (0.5 * self.scale);
            let other_half = (fixed.bounds.high - fixed.bounds.low) * 0.5;
            let (own_centre, other_centre) = (self.carried(moving.bounds.centre()), fixed.bounds.centre());
            let apart = own_centre - other_centre;
            let along_fixed = Extents { apart, half: other_half + self.spread[0] * own_half };
            let along_moving = Extents { apart: self.back * apart, half: own_half + self.spread[1] * other_half };
            if !visitor.wants_boxes(along_fixed, along_moving) {
                continue;
            }
            // A large slanting triangle fills little of its box, so its plane is tested too.
            match (moving.count > 0, fixed.count > 0) {
                (true, true) => {
                    let leaf = Self::leaf(self.moving, moving);
                    let (corners, normal) = (leaf.corners.map(|it| self.carried(it)), self.rotation * leaf.normal);
                    visitor.visit(self, &Leaf { corners, normal, ..leaf }, &Self::leaf(self.fixed, fixed))?;
                }
                (false, true) => {
                    let Leaf { corners, normal, .. } = Self::leaf(self.fixed, fixed);
                    let half = (self.back * normal).abs().dot(own_half);
                    if visitor.wants_plane(normal, normal.dot(own_centre - corners[0]), half) {
                        waiting.extend([[moving.first, other], [moving.first + 1, other]]);
                    }
                }
                (true, false) => {
                    let leaf = Self::leaf(self.moving, moving);
                    let (corner, normal) = (self.carried(leaf.corners[0]), self.rotation * leaf.normal);
                    if visitor.wants_plane(normal, normal.dot(corner - other_centre), normal.abs().dot(other_half)) {
                        waiting.extend([[own, fixed.first], [own, fixed.first + 1]]);
                    }
                }
                _ if own_half.element_sum() > other_half.element_sum() => {
                    waiting.extend([[moving.first, other], [moving.first + 1, other]]);
                }
                _ => waiting.extend([[own, fixed.first], [own, fixed.first + 1]]),
            }
        }
        ControlFlow::Continue(())
    }
}
