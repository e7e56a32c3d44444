//! A bounding volume hierarchy (BVH) over anything with a box: a model's triangles, or a scene's instances.
//!
//! It is built from the top down by the binned surface area heuristic (SAH), along the axis on which the centres
//! spread most, and walked with a stack, the nearer child first.
//!
//! Unlike the geometry crate's tree it is single precision, since a picture needs millions of rays and no exactness.

use glam::Vec3;

/// Rounding must not make a ray miss a box that it grazes.
const SLAB_TOLERANCE: f32 = 1.000_001;
/// A ray this near parallel to a slab gets a large finite inverse, since zero times infinity is no number.
const PARALLEL_BELOW: f32 = 1e-20;
const PARALLEL_INVERSE: f32 = 1e20;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec3::MAX, high: Vec3::MIN };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { low: point, high: point }))
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn half_area(self) -> f32 {
        let size = (self.high - self.low).max(Vec3::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    pub fn corners(self) -> [Vec3; 8] {
        let ends = [self.low, self.high];
        std::array::from_fn(|corner| Vec3::new(ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z))
    }

    /// Where a ray enters, or infinity, by the slab test.
    #[inline(always)]
    fn entry(&self, origin: Vec3, inverse: Vec3, reach: f32) -> f32 {
        let (least, most) = (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
        let (a, b) = ((self.low - origin) * inverse, (self.high - origin) * inverse);
        let enter = most(most(least(a.x, b.x), least(a.y, b.y)), most(least(a.z, b.z), 0.0));
        let leave = least(least(most(a.x, b.x), most(a.y, b.y)), least(most(a.z, b.z), reach));
        if enter <= leave * SLAB_TOLERANCE { enter } else { f32::INFINITY }
    }
}

/// A leaf holds `count` items from `first`. A branch has no count, and its two children start at `first`.
#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    first: u32,
    count: u32,
}

struct Item {
    bounds: Bounds,
    index: u32,
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Bounds,
    count: u32,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, count: 0 };

    fn union(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), count: self.count + other.count }
    }

    /// In proportion to the number of tests that a random ray would make in it.
    fn cost(self) -> f32 {
        self.bounds.half_area() * self.count as f32
    }
}

pub(crate) struct Bvh {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

/// A split is sought only between bins. More of them cost build time, for little better a tree.
const BINS: usize = 12;
/// Below this depth nodes are halved by count, so no tree is more than 32 levels deeper.
const SAH_DEPTH: usize = 32;
const MOST_DEPTH: usize = SAH_DEPTH + u32::BITS as usize;

impl Bvh {
    /// Boxes that are empty or not finite are never visited.
    pub fn new(boxes: impl Iterator<Item = Bounds>, leaf_size: u32) -> Self {
        let is_real =
            |Item { bounds, .. }: &Item| bounds.low.cmple(bounds.high).all() && bounds.half_area().is_finite();
        let mut items: Vec<Item> =
            boxes.zip(0..).map(|(bounds, index)| Item { bounds, index }).filter(is_real).collect();
        let leaf = |run: &[Item], first: u32| Node {
            bounds: run.iter().fold(Bounds::EMPTY, |all, item| all.union(item.bounds)),
            first,
            count: run.len() as u32,
        };
        let (mut nodes, mut open) = (vec![leaf(&items, 0)], vec![(0, 0)]);
        while let Some((index, depth)) = open.pop() {
            let Node { bounds, first, count } = nodes[index];
            if count > leaf_size {
                let run = &mut items[first as usize..][..count as usize];
                let cut = split(run, depth < SAH_DEPTH);
                nodes[index] = Node { bounds, first: nodes.len() as u32, count: 0 };
                open.extend([(nodes.len(), depth + 1), (nodes.len() + 1, depth + 1)]);
                nodes.extend([leaf(&run[..cut], first), leaf(&run[cut..], first + cut as u32)]);
            }
        }
        Self { nodes, items: items.into_iter().map(|item| item.index).collect() }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        (!self.items.is_empty()).then(|| self.nodes[0].bounds)
    }

    /// Visits the items along a ray, roughly nearest first. `visit` is given the reach and returns what is left of it;
    /// nothing left ends the walk.
    #[inline]
    pub fn walk(&self, origin: Vec3, direction: Vec3, mut reach: f32, mut visit: impl FnMut(usize, f32) -> f32) {
        if self.items.is_empty() {
            return;
        }
        let invert = |part: f32| if part.abs() < PARALLEL_BELOW { PARALLEL_INVERSE } else { 1.0 / part };
        let inverse = Vec3::new(invert(direction.x), invert(direction.y), invert(direction.z));
        let (mut waiting, mut count, mut node) = ([0u32; MOST_DEPTH], 0, &self.nodes[0]);
        loop {
            if node.count == 0 {
                let (a, b) = (node.first, node.first + 1);
                let to_a = self.nodes[a as usize].bounds.entry(origin, inverse, reach);
                let to_b = self.nodes[b as usize].bounds.entry(origin, inverse, reach);
                let (near, to_near, far, to_far) = if to_a <= to_b { (a, to_a, b, to_b) } else { (b, to_b, a, to_a) };
                if to_near < f32::INFINITY {
                    waiting[count] = far;
                    count += usize::from(to_far < f32::INFINITY);
                    node = &self.nodes[near as usize];
                    continue;
                }
            } else {
                for &item in &self.items[node.first as usize..][..node.count as usize] {
                    reach = visit(item as usize, reach);
                    if reach <= 0.0 {
                        return;
                    }
                }
            }
            if count == 0 {
                return;
            }
            count -= 1;
            node = &self.nodes[waiting[count] as usize];
        }
    }
}

/// Reorders the boxes into two runs, neither empty, and returns the length of the first.
///
/// It splits at the median if not `uses_sah`, or if the heuristic would leave a run empty.
fn split(run: &mut [Item], uses_sah: bool) -> usize {
    let centre = |item: &Item| item.bounds.low + item.bounds.high;
    let centres = Bounds::of(run.iter().map(centre));
    let size = centres.high - centres.low;
    let axis = size.max_position();
    let scale = BINS as f32 / size[axis];
    if uses_sah && scale.is_finite() {
        let bin_of = |item: &Item| (((centre(item)[axis] - centres.low[axis]) * scale) as usize).min(BINS - 1);
        let mut bins = [Bin::EMPTY; BINS];
        for item in run.iter() {
            let bin = &mut bins[bin_of(item)];
            *bin = bin.union(Bin { bounds: item.bounds, count: 1 });
        }
        let (mut costs, mut before, mut after) = ([0.0; BINS], Bin::EMPTY, Bin::EMPTY);
        for step in 1..BINS {
            before = before.union(bins[step - 1]);
            after = after.union(bins[BINS - step]);
            costs[step] += before.cost();
            costs[BINS - step] += after.cost();
        }
        let border = (1..BINS).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(1);
        let mut cut = 0;
        for index in 0..run.len() {
            if bin_of(&run[index]) < border {
                run.swap(cut, index);
                cut += 1;
            }
        }
        if cut > 0 && cut < run.len() {
            return cut;
        }
    }
    let half = run.len() / 2;
    run.select_nth_unstable_by(half, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    half
}
