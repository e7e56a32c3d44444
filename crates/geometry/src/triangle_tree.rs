//! Rays against triangles: a bounding volume hierarchy, built by the binned surface area heuristic (SAH).

use crate::Bounds;
use glam::DVec3;

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// In lengths of the ray's direction.
    pub distance: f64,
    /// The triangle's position in the list that the tree was built from.
    pub triangle: usize,
    /// The share of each of its corners in the point that was hit.
    pub weights: [f64; 3],
}

/// A bounding volume hierarchy over triangles. Rays meet both sides, and none slips through a shared edge.
#[derive(Clone, Debug, Default)]
pub struct TriangleTree {
    pub(crate) nodes: Vec<Node>,
    /// In the order of the leaves.
    pub(crate) triangles: Vec<Triangle>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [DVec3; 3],
    /// Its position in the list that the tree was built from.
    pub index: u32,
}

/// A leaf holds `count` triangles from `first`. A branch has no count, and its two children start at `first`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub bounds: Bounds,
    pub first: u32,
    pub count: u32,
}

fn half_area(bounds: Bounds) -> f64 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Testing this many triangles costs about as much as descending another level.
const LEAF_SIZE: u32 = 4;
/// The places tried for each split. More make building slower, and the tree hardly better.
const BINS: usize = 12;
/// Below this depth nodes are halved by count, so no tree is more than 32 levels deeper.
const FREE_DEPTH: usize = 30;
/// The most nodes that a ray can have waiting: one for each level, and the two children of the last.
const STACK_SIZE: usize = FREE_DEPTH + 32 + 2;
/// The slab test errs toward a hit by this share of the distance, so that rounding loses no grazing ray.
const SLAB_ROUNDING: f64 = 1e-12;

impl TriangleTree {
    /// Triangles with a corner that is not finite are never hit.
    pub fn new(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        Self::with_leaves_of(LEAF_SIZE, triangles)
    }

    pub(crate) fn with_leaves_of(leaf_size: u32, triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        let numbered = triangles.into_iter().zip(0..).map(|(corners, index)| Triangle { corners, index });
        let mut triangles: Vec<Triangle> = numbered.filter(|it| it.corners.iter().all(|c| c.is_finite())).collect();
        if triangles.is_empty() {
            return Self::default();
        }
        let leaf = |held: &[Triangle], first: u32| Node {
            bounds: Bounds::of(held.iter().flat_map(|triangle| triangle.corners)),
            first,
            count: held.len() as u32,
        };
        let mut nodes = vec![leaf(&triangles, 0)];
        let mut open = vec![(0, 0)];
        while let Some((index, depth)) = open.pop() {
            let Node { bounds, first, count } = nodes[index];
            if count > leaf_size {
                let held = &mut triangles[first as usize..][..count as usize];
                let cut = divide(held, depth < FREE_DEPTH && count > LEAF_SIZE);
                nodes[index] = Node { bounds, first: nodes.len() as u32, count: 0 };
                open.extend([(nodes.len(), depth + 1), (nodes.len() + 1, depth + 1)]);
                nodes.extend([leaf(&held[..cut], first), leaf(&held[cut..], first + cut as u32)]);
            }
        }
        Self { nodes, triangles }
    }

    /// The nearest hit from `origin` to `origin + direction * reach`. Ties go to the earlier triangle.
    pub fn first_hit(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<RayHit> {
        Some(self.cast(&Ray::new(origin, direction), reach, false)?.0)
    }

    /// Whether any triangle lies from `origin` to `origin + direction * reach`.
    pub fn is_blocked(&self, origin: DVec3, direction: DVec3, reach: f64) -> bool {
        self.cast(&Ray::new(origin, direction), reach, true).is_some()
    }

    /// The same for one of many neighbouring rays, by a shadow cache: `last` is what blocked the one before.
    pub fn is_blocked_like(&self, origin: DVec3, direction: DVec3, reach: f64, last: &mut usize) -> bool {
        let ray = Ray::new(origin, direction);
        self.triangles.get(*last).and_then(|triangle| ray.meets(triangle.corners)).is_some_and(|hit| hit.0 <= reach)
            || self.cast(&ray, reach, true).map(|(_, place)| *last = place).is_some()
    }

    /// The corners of the triangle that `is_blocked_like` has left in `last`.
    pub fn last_blocker(&self, last: usize) -> Option<[DVec3; 3]> {
        self.triangles.get(last).map(|triangle| triangle.corners)
    }

    /// With the triangle's place in `triangles`.
    fn cast(&self, ray: &Ray, mut reach: f64, any_will_do: bool) -> Option<(RayHit, usize)> {
        let mut best: Option<(RayHit, usize)> = None;
        let mut waiting = [0u32; STACK_SIZE];
        let mut count = usize::from(ray.enters(self.nodes.first()?.bounds, reach).is_some());
        while count > 0 {
            count -= 1;
            let node = &self.nodes[waiting[count] as usize];
            if node.count == 0 {
                let entry = |child: u32| (ray.enters(self.nodes[child as usize].bounds, reach), child);
                let (a, b) = (entry(node.first), entry(node.first + 1));
                for (entry, child) in if a.0 < b.0 { [b, a] } else { [a, b] } {
                    waiting[count] = child;
                    count += usize::from(entry.is_some());
                }
                continue;
            }
            for place in node.first as usize..(node.first + node.count) as usize {
                let Triangle { corners, index: triangle } = self.triangles[place];
                let Some((distance, weights)) = ray.meets(corners).filter(|hit| hit.0 <= reach) else { continue };
                if best.is_none_or(|(best, _)| distance < best.distance || (triangle as usize) < best.triangle) {
                    best = Some((RayHit { distance, triangle: triangle as usize, weights }, place));
                    reach = distance;
                }
                if any_will_do {
                    return best;
                }
            }
        }
        best
    }
}

/// Reorders the triangles into two runs, neither empty, and returns the length of the first.
fn divide(triangles: &mut [Triangle], by_area: bool) -> usize {
    let centre = |[a, b, c]: [DVec3; 3]| a + b + c;
    let centres = Bounds::of(triangles.iter().map(|triangle| centre(triangle.corners)));
    let size = centres.high - centres.low;
    let axis = size.max_position();
    if by_area && size[axis] > 0.0 {
        let scale = BINS as f64 / size[axis];
        let bin_of = |corners| (((centre(corners)[axis] - centres.low[axis]) * scale) as usize).min(BINS - 1);
        let mut bins = [(Bounds::EMPTY, 0.0); BINS];
        for &Triangle { corners, .. } in triangles.iter() {
            let bin = &mut bins[bin_of(corners)];
            *bin = (bin.0.union(Bounds::of(corners)), bin.1 + 1.0);
        }
        let (mut before, mut after, mut costs) = ((Bounds::EMPTY, 0.0), (Bounds::EMPTY, 0.0), [0.0; BINS]);
        let cost_with = |run: &mut (Bounds, f64), bin: (Bounds, f64)| {
            *run = (run.0.union(bin.0), run.1 + bin.1);
            half_area(run.0) * run.1
        };
        for border in 1..BINS {
            costs[border] += cost_with(&mut before, bins[border - 1]);
            costs[BINS - border] += cost_with(&mut after, bins[BINS - border]);
        }
        let costs = (1..BINS).map(|border| (costs[border], border));
        let border = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |best| best.1);
        let mut cut = 0;
        for index in 0..triangles.len() {
            if bin_of(triangles[index].corners) < border {
                triangles.swap(cut, index);
                cut += 1;
            }
        }
        if cut > 0 && cut < triangles.len() {
            return cut;
        }
    }
    let half = triangles.len() / 2;
    triangles.select_nth_unstable_by(half, |a, b| centre(a.corners)[axis].total_cmp(&centre(b.corners)[axis]));
    half
}

/// A ray, with the shear that makes it a coordinate axis (Woop, Benthin and Wald's watertight test).
struct Ray {
    origin: DVec3,
    inverse: DVec3,
    /// The axis that it runs most nearly along.
    along: usize,
    shear: DVec3,
}

impl Ray {
    #[inline]
    fn new(origin: DVec3, direction: DVec3) -> Self {
        let along = direction.abs().max_position();
        let shear = DVec3::new(direction[(along + 1) % 3], direction[(along + 2) % 3], 1.0) / direction[along];
        Self { origin, inverse: direction.recip(), along, shear }
    }

    /// Where it enters a box, by the slab test.
    #[inline]
    fn enters(&self, bounds: Bounds, reach: f64) -> Option<f64> {
        let (at_low, at_high) = ((bounds.low - self.origin) * self.inverse, (bounds.high - self.origin) * self.inverse);
        let (mut enter, mut leave) = (0.0, reach);
        for axis in 0..3 {
            let (near, far) =
                if self.inverse[axis] < 0.0 { (at_high[axis], at_low[axis]) } else { (at_low[axis], at_high[axis]) };
            // A ray that runs within a side gives NaN, which these comparisons pass over.
            enter = if near > enter { near } else { enter };
            leave = if far < leave { far } else { leave };
        }
        (enter <= leave * (1.0 + SLAB_ROUNDING)).then_some(enter)
    }

    /// `ALONG` is a constant so that the axes are swapped in registers, and not through memory.
    #[inline(always)]
    fn sheared<const ALONG: usize>(&self, corner: DVec3) -> DVec3 {
        let offset = (corner - self.origin).to_array();
        let (x, y, z) = (offset[(ALONG + 1) % 3], offset[(ALONG + 2) % 3], offset[ALONG]);
        DVec3::new(x - self.shear.x * z, y - self.shear.y * z, self.shear.z * z)
    }

    #[inline(always)]
    fn meets(&self, [a, b, c]: [DVec3; 3]) -> Option<(f64, [f64; 3])> {
        let (a, b, c) = match self.along {
            0 => (self.sheared::<0>(a), self.sheared::<0>(b), self.sheared::<0>(c)),
            1 => (self.sheared::<1>(a), self.sheared::<1>(b), self.sheared::<1>(c)),
            _ => (self.sheared::<2>(a), self.sheared::<2>(b), self.sheared::<2>(c)),
        };
        let area = |from: DVec3, to: DVec3| from.x * to.y - from.y * to.x;
        let areas = [area(b, c), area(c, a), area(a, b)];
        let whole = areas[0] + areas[1] + areas[2];
        let [u, v, w] = areas;
        if (whole == 0.0) | (((u < 0.0) | (v < 0.0) | (w < 0.0)) & ((u > 0.0) | (v > 0.0) | (w > 0.0))) {
            return None;
        }
        let distance = (areas[0] * a.z + areas[1] * b.z + areas[2] * c.z) / whole;
        (distance >= 0.0).then(|| (distance, areas.map(|area| area / whole)))
    }
}
