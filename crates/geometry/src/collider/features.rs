//! The vertices and edges of a mesh, with the directions in which the surface leaves each.
//!
//! Each is owned by just one of its triangles (Curtis, Tamstorf and Manocha's representative triangles), so a search
//! through pairs of triangles meets each pair of features once.

use glam::DVec3;

/// Two faces whose directions from an edge have a cosine this near to -1 are one plane, and the edge touches nothing first.
const FLAT: f64 = 1e-10;

/// A run of `Features::directions`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    start: u32,
    end: u32,
}

/// What one triangle answers for. The runs of features that it does not own are `None`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owned {
    /// Zero for a triangle with no area.
    pub normal: DVec3,
    /// For each corner, along each edge that leaves it.
    pub corners: [Option<Run>; 3],
    /// For the side from each corner to the next, square to it into each face that it borders.
    pub sides: [Option<Run>; 3],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Features {
    /// One for each triangle.
    pub owned: Vec<Owned>,
    /// Unit vectors.
    directions: Vec<DVec3>,
}

/// One side of a triangle, or one corner.
#[derive(Clone, Copy, Default)]
struct Use {
    vertices: [u32; 2],
    triangle: u32,
    position: u8,
}

/// Brings together the uses of each edge or vertex, and keeps their order. It is a radix sort with a vertex for a digit.
fn sort_uses(uses: &mut Vec<Use>, vertices: usize) {
    let mut sorted = vec![Use::default(); uses.len()];
    for digit in [1, 0] {
        let mut starts = vec![0_u32; vertices + 1];
        uses.iter().for_each(|it| starts[it.vertices[digit] as usize + 1] += 1);
        (0..vertices).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        for it in uses.iter() {
            let place = &mut starts[it.vertices[digit] as usize];
            sorted[*place as usize] = *it;
            *place += 1;
        }
        std::mem::swap(uses, &mut sorted);
    }
}

impl Features {
    pub fn of(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let at = |vertex: u32| vertices[vertex as usize];
        let normal = |&[a, b, c]: &[u32; 3]| (at(b) - at(a)).cross(at(c) - at(a)).normalize_or_zero();
        let owned: Vec<Owned> = triangles.iter().map(|it| Owned { normal: normal(it), ..Owned::default() }).collect();
        let (mut sides, mut corners) =
            (Vec::with_capacity(3 * triangles.len()), Vec::with_capacity(6 * triangles.len()));
        for (corner, triangle) in triangles.iter().zip(0..).filter(|it| owned[it.1 as usize].normal != DVec3::ZERO) {
            for position in 0..3 {
                let [own, next, last] = [0, 1, 2].map(|step| corner[(usize::from(position) + step) % 3]);
                sides.push(Use { vertices: [own.min(next), own.max(next)], triangle, position });
                corners.extend([next, last].map(|other| Use { vertices: [own, other], triangle, position }));
            }
        }
        sort_uses(&mut sides, vertices.len());
        sort_uses(&mut corners, vertices.len());
        corners.dedup_by_key(|corner| corner.vertices);
        let mut features = Self { owned, directions: Vec::new() };
        for uses in corners.chunk_by(|a, b| a.vertices[0] == b.vertices[0]) {
            let run = features.add(uses.iter().map(|it| at(it.vertices[1]) - at(it.vertices[0])));
            features.owned[uses[0].triangle as usize].corners[usize::from(uses[0].position)] = Some(run);
        }
        for uses in sides.chunk_by(|a, b| a.vertices == b.vertices) {
            let [from, to] = uses[0].vertices.map(at);
            let opposite = |it: &Use| at(triangles[it.triangle as usize][(usize::from(it.position) + 2) % 3]);
            let run = features.add(uses.iter().map(|it| (opposite(it) - from).reject_from(to - from)));
            let is_flat = matches!(features.directions(run), [a, b] if a.dot(*b) < FLAT - 1.0);
            features.owned[uses[0].triangle as usize].sides[usize::from(uses[0].position)] = (!is_flat).then_some(run);
        }
        features
    }

    fn add(&mut self, directions: impl Iterator<Item = DVec3>) -> Run {
        let start = self.directions.len() as u32;
        self.directions.extend(directions.map(DVec3::normalize_or_zero));
        Run { start, end: self.directions.len() as u32 }
    }

    #[inline]
    fn directions(&self, run: Run) -> &[DVec3] {
        &self.directions[run.start as usize..run.end as usize]
    }

    /// Whether a feature is the mesh's foremost part nearby toward `direction`, give or take a gradient of `tolerance`.
    #[inline]
    pub fn is_foremost(&self, run: Run, direction: DVec3, tolerance: f64) -> bool {
        self.directions(run).iter().all(|along| along.dot(direction) <= tolerance)
    }
}
