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
    /// Of its corners, over another's plane.
    #[inline(always)]
    pub fn heights_over(&self, other: &Leaf) -> [f64; 3] {
        let ([a, b, c], origin) = (self.corners, other.corners[0]);
        [(a - origin).dot(other.normal), (b - origin).dot(other.normal), (c - origin).dot(other.normal)]
    }

    /// The sides that it owns, each with its ends.
    #[inline]
    pub fn sides(&self) -> impl Iterator<Item = (super::features::Run, [DVec3; 2])> {
        (0..3).filter_map(|side| self.side(side))
    }

    /// Those of them that come within `margin` of a plane, over which its corners have these `heights`.
    #[inline]
    pub fn sides_near(&self, heights: [f64; 3], margin: f64) -> [Option<(super::features::Run, [DVec3; 2])>; 3] {
        let is_beyond = |a: f64, b: f64| (a > margin) & (b > margin) | (a < -margin) & (b < -margin);
        let near = |side: usize| if is_beyond(heights[side], heights[(side + 1) % 3]) { None } else { self.side(side) };
        [near(0), near(1), near(2)]
    }

    #[inline]
    fn side(&self, side: usize) -> Option<(super::features::Run, [DVec3; 2])> {
        Some((self.owned.sides[side]?, [self.corners[side], self.corners[(side + 1) % 3]]))
    }
}

/// A node of a tree, in the form that the descent wants it.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeBox {
    centre: DVec3,
    half: DVec3,
    /// Its triangle, or else the first of its two children.
    first: u32,
    is_leaf: bool,
}

impl From<&Node> for NodeBox {
    fn from(&Node { bounds, first, count }: &Node) -> Self {
        Self { centre: bounds.centre(), half: bounds.size() / 2.0, first, is_leaf: count > 0 }
    }
}

/// A node of the moving mesh, with its centre in the fixed mesh's space.
struct MovingNode<'a> {
    node: &'a NodeBox,
    centre: DVec3,
    /// Along its own axes, and along the fixed mesh's.
    half: DVec3,
    turned_half: DVec3,
}

/// The mesh whose axes two boxes are compared along.
#[derive(Clone, Copy)]
pub(super) enum Space {
    Fixed,
    Moving,
}

/// What a query wants of the descent.
pub(super) trait Visitor {
    /// Whether two boxes may hold anything of interest. `apart` runs from the fixed one's middle to the moving one's, and
    /// `half` is the sum of their halves.
    fn wants_boxes(&self, space: Space, apart: DVec3, half: DVec3) -> bool;

    /// The same for a box and a triangle's plane, along its unit normal.
    fn wants_plane(&self, normal: DVec3, apart: f64, half: f64) -> bool;

    /// Whether to take the second of two nodes first. `apart` runs from the first's middle to the second's.
    #[inline]
    fn prefers_second(&self, _of: Space, _apart: DVec3) -> bool {
        false
    }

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
    fn leaf(index: &'a Index, node: &NodeBox) -> Leaf<'a> {
        let triangle = &index.tree.triangles[node.first as usize];
        let owned = &index.features.owned[triangle.index as usize];
        Leaf { corners: triangle.corners, normal: owned.normal, owned, number: triangle.index }
    }

    /// Breaks if the visitor does.
    pub fn descend(&self, visitor: &mut impl Visitor) -> ControlFlow<()> {
        match (self.moving.boxes.is_empty(), self.fixed.boxes.is_empty()) {
            (false, false) => {
                self.descend_from(&self.moving_node(&self.moving.boxes[0]), &self.fixed.boxes[0], visitor)
            }
            _ => ControlFlow::Continue(()),
        }
    }

    #[inline(always)]
    fn children(index: &'a Index, node: &NodeBox, of: Space, visitor: &impl Visitor) -> [&'a NodeBox; 2] {
        let (first, second) = (&index.boxes[node.first as usize], &index.boxes[node.first as usize + 1]);
        if visitor.prefers_second(of, second.centre - first.centre) { [second, first] } else { [first, second] }
    }

    #[inline(always)]
    fn moving_node(&self, node: &'a NodeBox) -> MovingNode<'a> {
        let half = node.half * self.scale;
        MovingNode { node, centre: self.carried(node.centre), half, turned_half: self.spread[0] * half }
    }

    /// Most pairs of boxes end here, without a call.
    #[inline(always)]
    fn descend_from(&self, moving: &MovingNode, fixed: &NodeBox, visitor: &mut impl Visitor) -> ControlFlow<()> {
        let apart = moving.centre - fixed.centre;
        if !visitor.wants_boxes(Space::Fixed, apart, fixed.half + moving.turned_half)
            || !visitor.wants_boxes(Space::Moving, self.back * apart, moving.half + self.spread[1] * fixed.half)
        {
            return ControlFlow::Continue(());
        }
        self.divide(moving, fixed, visitor)
    }

    fn divide(&self, moving: &MovingNode, fixed: &NodeBox, visitor: &mut impl Visitor) -> ControlFlow<()> {
        if moving.node.is_leaf {
            let leaf @ Leaf { corners: [a, b, c], .. } = Self::leaf(self.moving, moving.node);
            let corners @ [a, b, c] = [self.carried(a), self.carried(b), self.carried(c)];
            let normal = self.rotation * leaf.normal;
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            let bounds = [(low + high) * 0.5, (high - low) * 0.5];
            return self.descend_fixed(&Leaf { corners, normal, ..leaf }, &bounds, fixed, visitor);
        }
        if fixed.is_leaf {
            // A large slanting triangle fills little of its box, so its plane is tested too.
            let Leaf { corners, normal, .. } = Self::leaf(self.fixed, fixed);
            if !visitor.wants_plane(
                normal,
                normal.dot(moving.centre - corners[0]),
                abs(self.back * normal).dot(moving.half),
            ) {
                return ControlFlow::Continue(());
            }
        }
        if fixed.is_leaf || moving.half.element_sum() > fixed.half.element_sum() {
            let [first, second] = Self::children(self.moving, moving.node, Space::Moving, visitor);
            self.descend_from(&self.moving_node(first), fixed, visitor)?;
            self.descend_from(&self.moving_node(second), fixed, visitor)
        } else {
            let [first, second] = Self::children(self.fixed, fixed, Space::Fixed, visitor);
            self.descend_from(moving, first, visitor)?;
            self.descend_from(moving, second, visitor)
        }
    }

    /// The rest of the descent for one moving triangle. `bounds` are the centre and the half of its box.
    #[inline(always)]
    fn descend_fixed(
        &self,
        moving: &Leaf,
        bounds: &[DVec3; 2],
        fixed: &NodeBox,
        visitor: &mut impl Visitor,
    ) -> ControlFlow<()> {
        let Leaf { corners, normal, .. } = *moving;
        if !visitor.wants_boxes(Space::Fixed, bounds[0] - fixed.centre, bounds[1] + fixed.half)
            || !visitor.wants_plane(normal, normal.dot(corners[0] - fixed.centre), abs(normal).dot(fixed.half))
        {
            return ControlFlow::Continue(());
        }
        self.divide_fixed(moving, bounds, fixed, visitor)
    }

    fn divide_fixed(
        &self,
        moving: &Leaf,
        bounds: &[DVec3; 2],
        fixed: &NodeBox,
        visitor: &mut impl Visitor,
    ) -> ControlFlow<()> {
        if fixed.is_leaf {
            return visitor.visit(self, moving, &Self::leaf(self.fixed, fixed));
        }
        let [first, second] = Self::children(self.fixed, fixed, Space::Fixed, visitor);
        self.descend_fixed(moving, bounds, first, visitor)?;
        self.descend_fixed(moving, bounds, second, visitor)
    }
}

/// glam's own is a call to libm for each part, which only an optimised build removes.
#[inline]
pub(super) fn abs(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x.abs(), vector.y.abs(), vector.z.abs())
}
