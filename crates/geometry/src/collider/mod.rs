//! Triangle meshes that meet each other by their real triangles.
//!
//! Every query is of distances between triangles, never of inside and outside. So a mesh may be open, double-sided or
//! made of loose parts, and its winding does not matter.

mod contact;
mod features;
mod pair;
mod rough;
mod sweep;
mod triangle;

pub use contact::Contact;

use crate::{Bounds, TriangleTree, hemisphere};
use features::Features;
use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// So many rays, about 30 degrees apart, decide whether a point is enclosed.
const ENCLOSURE_RAYS: usize = 24;

/// A welded mesh. Its tree and its adjacency are worked out when a query first needs them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Collider {
    #[serde(with = "crate::packed")]
    vertices: Vec<DVec3>,
    #[serde(with = "crate::packed")]
    triangles: Vec<[u32; 3]>,
    #[serde(skip)]
    index: OnceLock<Index>,
    #[serde(skip)]
    rough: OnceLock<Option<Box<Collider>>>,
    #[serde(skip)]
    stretched: Stretches,
}

/// A linked list that only grows, so that a shared mesh can lend out its stretched copies.
#[derive(Clone, Debug, Default)]
struct Stretches(OnceLock<Box<(f64, Collider, Stretches)>>);

#[derive(Clone, Debug)]
struct Index {
    /// With one triangle in each leaf.
    tree: TriangleTree,
    /// One for each of its nodes.
    boxes: Vec<pair::NodeBox>,
    features: Features,
}

impl PartialEq for Collider {
    fn eq(&self, other: &Self) -> bool {
        self.vertices == other.vertices && self.triangles == other.triangles
    }
}

impl Collider {
    /// No two of `vertices` may be equal.
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles, ..Self::default() }
    }

    /// Joins equal corners. The triangles keep their order.
    pub fn welded(triangles: &[[DVec3; 3]]) -> Self {
        // Adding zero turns -0.0 into 0.0.
        let key = |place: usize| (triangles.as_flattened()[place] + 0.0).to_array().map(f64::to_bits);
        // Sorting one number for each corner is far quicker than sorting the corners. Only those with one X are then compared.
        let places = (3 * triangles.len()).next_power_of_two() as u64 - 1;
        let mut order = Vec::from_iter((0..3 * triangles.len()).map(|place| key(place)[0] & !places | place as u64));
        order.sort_unstable();
        let key = |entry: &u64| key((entry & places) as usize);
        order.chunk_by_mut(|a, b| (a ^ b) & !places == 0).for_each(|tied| tied.sort_unstable_by_key(key));
        let (mut vertices, mut numbers) = (Vec::new(), vec![[0; 3]; triangles.len()]);
        for same in order.chunk_by(|a, b| key(a) == key(b)) {
            same.iter().for_each(|entry| numbers.as_flattened_mut()[(entry & places) as usize] = vertices.len() as u32);
            vertices.push(triangles.as_flattened()[(same[0] & places) as usize]);
        }
        Self::new(vertices, numbers)
    }

    #[inline]
    fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|corner| self.vertices[corner as usize])
    }

    #[inline]
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let tree =
                TriangleTree::with_leaves_of(1, (0..self.triangles.len()).map(|triangle| self.corners(triangle)));
            let boxes = tree.nodes.iter().map(Into::into).collect();
            Index { tree, boxes, features: Features::of(&self.vertices, &self.triangles) }
        })
    }

    /// The mesh so many times as long along X.
    #[inline]
    pub fn stretched(&self, stretch: f64) -> &Self {
        if stretch == 1.0 {
            return self;
        }
        let copy = || {
            let vertices = self.vertices.iter().map(|&vertex| vertex.with_x(vertex.x * stretch)).collect();
            Box::new((stretch, Self::new(vertices, self.triangles.clone()), Stretches::default()))
        };
        let mut list = &self.stretched;
        loop {
            match &**list.0.get_or_init(copy) {
                (found, collider, _) if *found == stretch => return collider,
                (.., rest) => list = rest,
            }
        }
    }

    /// How far a ray goes before it meets the mesh.
    pub fn ray_distance(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        Some(self.index().tree.first_hit(origin, direction, f64::MAX)?.distance)
    }

    /// The mesh scaled, then turned, then moved.
    pub fn posed(&self, scale: f64, rotation: DQuat, translation: DVec3) -> PosedCollider<'_> {
        PosedCollider { collider: self, scale, rotation: DMat3::from_quat(rotation), translation }
    }

    /// The mesh where it is.
    pub fn in_place(&self) -> PosedCollider<'_> {
        self.posed(1.0, DQuat::IDENTITY, DVec3::ZERO)
    }
}

/// A [`Collider`] under a transform. All points, directions and distances are those outside it.
#[derive(Clone, Copy, Debug)]
pub struct PosedCollider<'a> {
    collider: &'a Collider,
    scale: f64,
    rotation: DMat3,
    translation: DVec3,
}

impl PosedCollider<'_> {
    /// The same with far fewer triangles. Its surface is out by about 1/250 of its length.
    pub fn rough(self) -> Self {
        let rough = self.collider.rough.get_or_init(|| rough::of(self.collider).map(Box::new));
        Self { collider: rough.as_deref().unwrap_or(self.collider), ..self }
    }

    #[inline]
    fn inward(&self, point: DVec3) -> DVec3 {
        self.rotation.transpose() * (point - self.translation) / self.scale
    }

    #[inline]
    fn outward(&self, point: DVec3) -> DVec3 {
        self.rotation * point * self.scale + self.translation
    }

    /// Whether any triangle is within `distance` of `point`.
    pub fn is_near(&self, point: DVec3, distance: f64) -> bool {
        let (point, distance, tree) = (self.inward(point), distance / self.scale, &self.collider.index().tree);
        let mut waiting: Vec<usize> = (0..tree.nodes.len().min(1)).collect();
        while let Some(node) = waiting.pop().map(|node| &tree.nodes[node]) {
            let (Bounds { low, high }, first) = (node.bounds, node.first as usize);
            if point.clamp(low, high).distance(point) > distance {
                continue;
            }
            if node.count == 0 {
                waiting.extend([first, first + 1]);
            } else if triangle::nearest(tree.triangles[first].corners, point).0.distance(point) <= distance {
                return true;
            }
        }
        false
    }

    /// Whether the two come within `distance` of each other, or one is shut inside the other.
    pub fn clashes(&self, other: &Self, distance: f64) -> bool {
        self.meets(other, distance) || self.encloses(other) || other.encloses(self)
    }

    /// Whether `other`, which does not cross it, is hidden by it from every side and from above.
    fn encloses(&self, other: &PosedCollider) -> bool {
        other.collider.vertices.first().is_some_and(|&vertex| {
            let (origin, tree) = (self.inward(other.outward(vertex)), &self.collider.index().tree);
            hemisphere(ENCLOSURE_RAYS).all(|way| tree.is_blocked(origin, self.rotation.transpose() * way, f64::MAX))
        })
    }
}
