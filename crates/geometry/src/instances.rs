//! Meshes that a level uses many times, each kept once with a transform for each use.
//!
//! A search descends the mesh's own tree, and moves only the triangles that it reaches into the world. Those are the
//! same to the bit as if the whole instance had been baked.

use crate::{Bounds, Facet, Hull, PlanGrid, Rect, TriangleTree, packed};
use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

/// Boxes are grown by this share of their size and this many metres, so that rounding loses no triangle.
const ROUNDING: f64 = 1e-5;
/// The box of a mesh with more corners than this is that of its convex hull, which is good to seven digits.
const FEW_CORNERS: usize = 1024;

#[derive(Debug, Serialize, Deserialize)]
pub struct SharedMesh {
    #[serde(with = "packed")]
    vertices: Vec<DVec3>,
    #[serde(with = "packed")]
    triangles: Vec<[u32; 3]>,
    #[serde(skip)]
    tree: OnceLock<Tree>,
    #[serde(skip)]
    hull: OnceLock<Vec<DVec3>>,
}

#[derive(Debug)]
struct Tree {
    triangles: TriangleTree,
    /// For each node, the longest side of any triangle under it.
    longest_sides: Vec<f64>,
}

impl SharedMesh {
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { vertices, triangles, tree: OnceLock::new(), hull: OnceLock::new() }
    }

    /// In its own space.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> + Clone {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.vertices[corner as usize]))
    }

    /// The box around its triangles under `transform`. It is empty if none has any area.
    pub fn bounds_under(&self, transform: DAffine3) -> Bounds {
        let hull = self.hull.get_or_init(|| {
            let mut corners =
                Vec::from_iter(self.corners().filter(|&[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO).flatten());
            corners.sort_unstable_by_key(|corner| corner.to_array().map(f64::to_bits));
            corners.dedup();
            if corners.len() <= FEW_CORNERS { corners } else { Hull::of(&corners).vertices }
        });
        Bounds::of(hull.iter().map(|&corner| transform.transform_point3(corner)))
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let triangles = TriangleTree::new(self.corners());
            let longest = |[a, b, c]: [DVec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
            let mut longest_sides = vec![0.0_f64; triangles.nodes.len()];
            // Children come after their parent.
            for (number, node) in triangles.nodes.iter().enumerate().rev() {
                let (first, count) = (node.first as usize, node.count as usize);
                longest_sides[number] = match count {
                    0 => longest_sides[first].max(longest_sides[first + 1]),
                    _ => triangles.triangles[first..][..count].iter().map(|it| longest(it.corners)).fold(0.0, f64::max),
                };
            }
            Tree { triangles, longest_sides }
        })
    }
}

/// One use of a mesh. It is the whole of its surface.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Instance {
    pub mesh: u32,
    pub surface: u32,
    pub transform: DAffine3,
    pub bounds: Bounds,
}

impl Instance {
    fn reach(&self) -> Rect {
        self.bounds.in_plan().grown(ROUNDING * (1.0 + self.bounds.size().max_element()))
    }
}

/// Some neighbouring triangles of an instance, which a search may pass over.
#[derive(Clone, Copy)]
pub struct Cluster {
    pub bounds: Bounds,
    /// No triangle's corners differ in height by more.
    pub tallest: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Instances {
    /// In the order of their first uses.
    meshes: Vec<Arc<SharedMesh>>,
    /// In the order of their surfaces.
    list: Vec<Instance>,
    #[serde(skip)]
    grid: OnceLock<PlanGrid>,
}

impl Instances {
    /// Keeps only the meshes that are used.
    pub fn new(meshes: &[Arc<SharedMesh>], mut list: Vec<Instance>) -> Self {
        list.sort_by_key(|instance| instance.surface);
        let (mut numbers, mut used) = (BTreeMap::new(), Vec::new());
        for instance in &mut list {
            instance.mesh = *numbers.entry(instance.mesh).or_insert_with(|| {
                used.push(meshes[instance.mesh as usize].clone());
                used.len() as u32 - 1
            });
        }
        Self { meshes: used, list, grid: OnceLock::new() }
    }

    /// Other instances of the same meshes.
    pub fn with(&self, list: impl IntoIterator<Item = Instance>) -> Self {
        Self::new(&self.meshes, list.into_iter().collect())
    }

    /// Those whose surfaces are wanted.
    pub fn of_surfaces(&self, is_wanted: impl Fn(u32) -> bool) -> Self {
        self.with(self.list.iter().copied().filter(|instance| is_wanted(instance.surface)))
    }

    pub fn renumbered(&self, number: impl Fn(u32) -> u32) -> Self {
        self.with(self.list.iter().map(|instance| Instance { surface: number(instance.surface), ..*instance }))
    }

    #[inline]
    pub fn list(&self) -> &[Instance] {
        &self.list
    }

    pub fn mesh_of(&self, instance: &Instance) -> &SharedMesh {
        &self.meshes[instance.mesh as usize]
    }

    /// Those whose boxes meet `rect`, in order.
    pub fn near(&self, rect: Rect) -> impl Iterator<Item = &Instance> {
        let grid = || PlanGrid::new(self.list.len(), Rect::EVERYWHERE, |index| self.list[index].reach());
        let mut found = Vec::new();
        let is_near = |index: usize| self.list[index].reach().overlaps(rect);
        self.grid.get_or_init(grid).visit_in_order(rect, is_near, |index| found.push(index));
        found.into_iter().map(|index| &self.list[index])
    }

    /// All the triangles of one, sorted.
    pub fn bake(&self, instance: &Instance) -> Vec<Facet> {
        let (transform, surface) = (instance.transform, instance.surface);
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let baked =
            |corners: [DVec3; 3]| Facet::baked(corners.map(|it| transform.transform_point3(it)), is_mirrored, surface);
        sorted(self.mesh_of(instance).corners().filter_map(baked).collect())
    }

    /// The triangles of one whose boxes meet `rect`, less some in clusters that are not wanted. They are sorted.
    pub fn bake_in(&self, instance: &Instance, rect: Rect, is_wanted: &dyn Fn(&Cluster) -> bool) -> Vec<Facet> {
        let (mut facets, is_wanted) =
            (Vec::new(), |cluster: &Cluster| cluster.bounds.in_plan().overlaps(rect) && is_wanted(cluster));
        self.search(instance, rect, &is_wanted, &mut |facet| {
            facets.extend(facet.bounds().overlaps(rect).then_some(facet))
        });
        sorted(facets)
    }

    /// Visits the triangles of the clusters that are still wanted when they are reached, the nearest to `rect` first.
    pub fn search(
        &self,
        instance: &Instance,
        rect: Rect,
        is_wanted: &dyn Fn(&Cluster) -> bool,
        visit: &mut dyn FnMut(Facet),
    ) {
        let (tree, matrix) = (self.mesh_of(instance).tree(), instance.transform.matrix3);
        let search = Search {
            tree,
            instance,
            spread: matrix.abs() * (0.5 + ROUNDING),
            rise: matrix.row(1).length() * (1.0 + ROUNDING),
            is_mirrored: matrix.determinant() < 0.0,
            toward: rect.centre(),
            is_wanted,
        };
        if !tree.triangles.nodes.is_empty() {
            search.descend(0, &search.cluster(0), visit);
        }
    }
}

fn sorted(mut facets: Vec<Facet>) -> Vec<Facet> {
    facets.sort_unstable_by(Facet::order);
    facets.dedup();
    facets
}

struct Search<'a> {
    tree: &'a Tree,
    instance: &'a Instance,
    /// Takes the size of a box of the mesh to half that of a box around it in the world.
    spread: DMat3,
    /// The most height that a unit of the mesh can span.
    rise: f64,
    is_mirrored: bool,
    toward: glam::DVec2,
    is_wanted: &'a dyn Fn(&Cluster) -> bool,
}

impl Search<'_> {
    fn cluster(&self, node: usize) -> Cluster {
        let own = self.tree.triangles.nodes[node].bounds;
        let (centre, half) =
            (self.instance.transform.transform_point3(own.centre()), self.spread * own.size() + ROUNDING);
        Cluster {
            bounds: Bounds { low: centre - half, high: centre + half },
            tallest: self.tree.longest_sides[node] * self.rise + ROUNDING,
        }
    }

    fn descend(&self, node: usize, cluster: &Cluster, visit: &mut dyn FnMut(Facet)) {
        if !(self.is_wanted)(cluster) {
            return;
        }
        let (node, &Instance { transform, surface, .. }) = (&self.tree.triangles.nodes[node], self.instance);
        let first = node.first as usize;
        if node.count > 0 {
            let triangles = self.tree.triangles.triangles[first..][..node.count as usize].iter();
            let in_world = triangles.map(|triangle| triangle.corners.map(|corner| transform.transform_point3(corner)));
            return in_world.filter_map(|corners| Facet::baked(corners, self.is_mirrored, surface)).for_each(visit);
        }
        let (one, other) = ((first, self.cluster(first)), (first + 1, self.cluster(first + 1)));
        let distance = |child: &(usize, Cluster)| child.1.bounds.in_plan().centre().distance_squared(self.toward);
        for (child, cluster) in if distance(&one) <= distance(&other) { [&one, &other] } else { [&other, &one] } {
            self.descend(*child, cluster, visit);
        }
    }
}
