//! Decides which of a level's meshes stay instances, and measures those without baking them.

use crate::plan_area::is_vertical;
use glam::{DAffine3, DMat3, DVec3};
use std::{cell::Cell, collections::BTreeMap, sync::Arc};
use strew_geometry::{Instance, Instances, Rect, SharedMesh};
use strew_model::{Primitive, Scene};

/// Baked triangles are quicker to query, so a level is baked whole if its repeats add no more than this many.
const MOST_REPEATED_TRIANGLES: usize = 500_000;
/// For the same reason, an instance with no more than this many is baked into each tile that it is on.
const MOST_BAKED_INTO_A_TILE: usize = 256;

/// The meshes that a large level uses more than once.
pub(crate) struct SharedMeshes {
    /// For each file, whether each of its meshes is.
    is_shared: Vec<Vec<bool>>,
    /// By file, mesh and primitive.
    numbers: BTreeMap<(usize, u32, usize), u32>,
    pub meshes: Vec<Arc<SharedMesh>>,
}

impl SharedMeshes {
    pub fn among<'a>(scenes: impl Iterator<Item = &'a Scene>) -> Self {
        let (mut uses, mut repeated) = (Vec::new(), 0);
        for scene in scenes {
            let mut counts = vec![0_usize; scene.meshes.len()];
            scene.nodes.iter().for_each(|node| counts[node.mesh as usize] += 1);
            for (primitives, count) in scene.meshes.iter().zip(&counts) {
                repeated +=
                    count.saturating_sub(1) * primitives.iter().map(|it| it.mesh.triangles.len()).sum::<usize>();
            }
            uses.push(counts);
        }
        let is_large = repeated > MOST_REPEATED_TRIANGLES;
        let is_shared = uses.iter().map(|counts| counts.iter().map(|&count| is_large && count > 1).collect()).collect();
        Self { is_shared, numbers: BTreeMap::new(), meshes: Vec::new() }
    }

    /// Whether a use of a mesh stays an instance. One that is squashed flat loses triangles, so it is baked.
    pub fn holds(&self, file: usize, mesh: u32, transform: DAffine3) -> bool {
        self.is_shared[file][mesh as usize] && transform.matrix3.determinant() != 0.0
    }

    /// The instance of one of a mesh's `primitives`. A surface has only one, so the first of each material takes them all.
    pub fn instance(
        &mut self,
        key: (usize, u32, usize),
        primitives: &[Primitive],
        transform: DAffine3,
        surface: u32,
    ) -> Option<Instance> {
        let is_alike = |other: &&Primitive| other.material == primitives[key.2].material;
        if primitives[..key.2].iter().any(|other| is_alike(&other)) {
            return None;
        }
        let mesh = *self.numbers.entry(key).or_insert_with(|| {
            let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
            for Primitive { mesh, .. } in primitives.iter().filter(is_alike) {
                triangles
                    .extend(mesh.triangles.iter().map(|corners| corners.map(|corner| corner + vertices.len() as u32)));
                vertices.extend(&mesh.vertices);
            }
            self.meshes.push(Arc::new(SharedMesh::new(vertices, triangles)));
            self.meshes.len() as u32 - 1
        });
        let bounds = self.meshes[mesh as usize].bounds_under(transform);
        (!bounds.is_empty()).then_some(Instance { mesh, surface, transform, bounds })
    }
}

/// Whether an instance has too many triangles to bake into the ground of `window`, and any of them is there.
pub(crate) fn stays_an_instance(all: &Instances, instance: &Instance, window: Rect) -> bool {
    let is_there = Cell::new(false);
    if all.mesh_of(instance).corners().len() > MOST_BAKED_INTO_A_TILE {
        let may_be_there =
            |cluster: &strew_geometry::Cluster| !is_there.get() && cluster.bounds.in_plan().overlaps(window);
        all.search(instance, window, &may_be_there, &mut |facet| is_there.update(|was| was || facet.meets(window)));
    }
    is_there.get()
}

/// The areas of instances. Those that differ only in place, heading and size are measured once.
#[derive(Default)]
pub(crate) struct InstanceAreas(BTreeMap<(u32, [i64; 12]), (u64, [f64; 2])>);

impl InstanceAreas {
    /// Its triangles, their area, and the area in plan of those that look up. They are good to five digits.
    pub fn of(&mut self, instance: &Instance, mesh: &SharedMesh) -> (u64, [f64; 2]) {
        /// Rounding to so many steps hides the noise of a rotation that was stored in single precision.
        const STEPS: f64 = (1 << 18) as f64;
        // The cofactor matrix takes a triangle's cross product into the world.
        let matrix @ DMat3 { x_axis: x, y_axis: y, z_axis: z } = instance.transform.matrix3;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum();
        let size =
            [cofactors.x_axis, cofactors.y_axis, cofactors.z_axis].map(DVec3::length).into_iter().fold(0.0, f64::max);
        let unit = cofactors / size;
        let (metric, up) = ((unit.transpose() * unit).to_cols_array(), unit.row(1).to_array());
        let key: [i64; 12] =
            std::array::from_fn(|at| (metric.get(at).unwrap_or_else(|| &up[at - 9]) * STEPS).round() as i64);
        let (triangles, areas) = *self.0.entry((instance.mesh, key)).or_insert_with(|| {
            let rounded = key.map(|steps| steps as f64 / STEPS);
            let (metric, up) = (DMat3::from_cols_slice(&rounded), DVec3::from_slice(&rounded[9..]));
            let crosses = mesh.corners().map(|[a, b, c]| (b - a).cross(c - a)).filter(|&cross| cross != DVec3::ZERO);
            crosses.fold((0, [0.0; 2]), |(count, [area, ground]), cross| {
                let (length, rise) = (cross.dot(metric * cross).max(0.0).sqrt(), up.dot(cross));
                let is_ground = rise > 0.0 && !is_vertical(DVec3::new(length, rise, 0.0));
                (count + 1, [area + length / 2.0, if is_ground { ground + rise / 2.0 } else { ground }])
            })
        });
        (triangles, areas.map(|area| area * size))
    }
}
