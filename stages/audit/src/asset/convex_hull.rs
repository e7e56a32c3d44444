//! The audit's own convex hull: the incremental algorithm with conflict lists, in exact integer arithmetic.
//!
//! Points are rounded to a fine grid, where the side of a plane that one lies on is never in doubt. So flat, straight
//! and repeated points need no special case, and every platform builds the same faces.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, Plane};

/// The grid has this many steps along the longest side. A product of three differences then fits in 128 bits.
const STEPS: f64 = (1u64 << 36) as f64;
/// The first tetrahedron, in steps from the mean of the points. Unless they are flat, the hull swallows it.
const SEED: [[i64; 3]; 4] = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ConvexHull {
    #[serde(with = "strew_geometry::packed")]
    pub vertices: Vec<DVec3>,
    /// Anticlockwise seen from outside.
    #[serde(with = "strew_geometry::packed")]
    pub faces: Vec<[u32; 3]>,
    /// The outward plane of each face.
    pub planes: Vec<Plane>,
}

struct Face {
    corners: [usize; 3],
    /// The face across the side that starts at each corner.
    neighbours: [usize; 3],
    normal: [i128; 3],
    /// The points over it that no other face has claimed.
    conflicts: Vec<usize>,
    is_removed: bool,
}

struct Builder {
    points: Vec<[i64; 3]>,
    faces: Vec<Face>,
}

impl ConvexHull {
    pub fn of(points: &[DVec3]) -> Self {
        let mean = points.iter().sum::<DVec3>() / points.len().max(1) as f64;
        let step = Bounds::of(points.iter().copied()).size().max_element().max(f64::EPSILON) / STEPS;
        let on_grid = points.iter().map(|&point| ((point - mean) / step).to_array().map(|along| along as i64));
        let mut builder = Builder { points: SEED.into_iter().chain(on_grid).collect(), faces: Vec::new() };
        builder.build();
        let faces = || builder.faces.iter().filter(|face| !face.is_removed);
        let mut used: Vec<usize> = faces().flat_map(|face| face.corners).collect();
        used.sort_unstable();
        used.dedup();
        let position = |point: usize| point.checked_sub(SEED.len()).map_or(mean, |given| points[given]);
        let plane = |face: &Face| {
            let normal = DVec3::from_array(face.normal.map(|along| along as f64)).normalize_or(DVec3::Y);
            Plane { normal, offset: normal.dot(position(face.corners[0])) }
        };
        Self {
            vertices: used.iter().map(|&point| position(point)).collect(),
            faces: faces()
                .map(|face| face.corners.map(|point| used.partition_point(|&at| at < point) as u32))
                .collect(),
            planes: faces().map(plane).collect(),
        }
    }

    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.faces.iter().map(|face| face.map(|corner| self.vertices[corner as usize]))
    }

    /// Where the line from `point` along `direction` enters and leaves the hull, in multiples of `direction`.
    pub fn span_on_line(&self, point: DVec3, direction: DVec3) -> Option<[f64; 2]> {
        let (mut enter, mut leave) = (f64::MIN, f64::MAX);
        for plane in &self.planes {
            let (height, rate) = (plane.distance(point), plane.normal.dot(direction));
            if rate < 0.0 {
                enter = enter.max(-height / rate);
            } else if rate > 0.0 {
                leave = leave.min(-height / rate);
            } else if height > 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some([enter, leave])
    }
}

impl Builder {
    fn build(&mut self) {
        self.add_face([0, 1, 2], [2, 3, 1]);
        self.add_face([0, 2, 3], [0, 3, 2]);
        self.add_face([0, 3, 1], [1, 3, 0]);
        self.add_face([1, 3, 2], [2, 1, 0]);
        self.share_out(SEED.len()..self.points.len(), 0);
        let mut next = 0;
        while let Some(face) = self.faces.get(next) {
            // The farthest point is surely a corner, so adding it first wastes least.
            if let Some(&point) =
                face.conflicts.iter().max_by_key(|&&point| (self.height(face, point), self.points[point]))
            {
                self.add_point(point, next);
            }
            next += 1;
        }
    }

    fn difference(&self, from: usize, to: usize) -> [i128; 3] {
        [0, 1, 2].map(|axis| i128::from(self.points[to][axis] - self.points[from][axis]))
    }

    /// Positive when the point is outside the face.
    fn height(&self, face: &Face, point: usize) -> i128 {
        let [x, y, z] = self.difference(face.corners[0], point);
        face.normal[0] * x + face.normal[1] * y + face.normal[2] * z
    }

    fn add_face(&mut self, corners @ [a, b, c]: [usize; 3], neighbours: [usize; 3]) {
        let (u, v) = (self.difference(a, b), self.difference(a, c));
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        self.faces.push(Face { corners, neighbours, normal, conflicts: Vec::new(), is_removed: false });
    }

    /// Gives each point to a face, from `first` on, that it is outside. The others are inside the hull.
    fn share_out(&mut self, points: impl IntoIterator<Item = usize>, first: usize) {
        for point in points {
            if let Some(face) = (first..self.faces.len()).find(|&face| self.height(&self.faces[face], point) > 0) {
                self.faces[face].conflicts.push(point);
            }
        }
    }

    /// Replaces the faces that see `point`, of which `seen` is one, with a fan from it to their horizon.
    fn add_point(&mut self, point: usize, seen: usize) {
        let (mut open, mut orphans, mut horizon) = (vec![seen], Vec::new(), Vec::new());
        self.faces[seen].is_removed = true;
        while let Some(face) = open.pop() {
            orphans.extend(std::mem::take(&mut self.faces[face].conflicts));
            let Face { corners, neighbours, .. } = self.faces[face];
            for (side, beyond) in neighbours.into_iter().enumerate() {
                if self.height(&self.faces[beyond], point) <= 0 {
                    horizon.push((corners[side], corners[(side + 1) % 3], beyond));
                } else if !std::mem::replace(&mut self.faces[beyond].is_removed, true) {
                    open.push(beyond);
                }
            }
        }
        horizon.sort_unstable();
        let first = self.faces.len();
        let starting_at = |corner: usize| first + horizon.partition_point(|side| side.0 < corner);
        for (new, &(from, to, beyond)) in (first..).zip(&horizon) {
            self.add_face([from, to, point], [beyond, starting_at(to), new]);
            let beyond = &mut self.faces[beyond];
            (0..3).filter(|&side| beyond.corners[side] == to).for_each(|side| beyond.neighbours[side] = new);
        }
        for (new, &(_, to, _)) in (first..).zip(&horizon) {
            self.faces[starting_at(to)].neighbours[2] = new;
        }
        self.share_out(orphans, first);
    }
}
