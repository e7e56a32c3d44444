//! Measures how much there is of each surface of a level.

use crate::instancing::InstanceAreas;
use crate::plan_area::{AreaSum, FACETS_AT_ONCE, Strip, is_vertical, strips};
use glam::DVec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, Facet, HeightField, lift, span_of};
use strew_model::{Surface, Terrain};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub surfaces: Vec<Surface>,
    /// One for each surface.
    pub extents: Vec<Extent>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub triangles: u64,
    pub area: f64,
    /// The area in plan of the faces that look up.
    pub ground_area: f64,
    pub low: DVec3,
    pub high: DVec3,
}

impl Extent {
    /// Whether it is wide and all but flat, as a sea or a lake is, waves and all, or is named as water.
    pub fn is_sheet(&self, surface: &Surface) -> bool {
        /// It may be this share of its width thick, up to so many metres.
        const MOST_THICKNESS_SHARE: f64 = 0.01;
        const MOST_THICKNESS: f64 = 2.0;
        let size = self.high - self.low;
        size.y <= (MOST_THICKNESS_SHARE * size.x.min(size.z)).min(MOST_THICKNESS) || surface.is_named_as_water()
    }
}

#[derive(Clone, Copy)]
struct Tally {
    triangles: u64,
    area: AreaSum,
    ground_area: AreaSum,
    low: DVec3,
    high: DVec3,
}

impl Tally {
    fn nothing() -> Self {
        let zero = AreaSum::default();
        Self { triangles: 0, area: zero, ground_area: zero, low: DVec3::MAX, high: DVec3::MIN }
    }

    fn of(facets: &[Facet]) -> Self {
        let mut tally = Self::nothing();
        for facet in facets.iter().map(|facet| facet.canonical()) {
            let (cross, [a, b, c]) = (facet.cross(), facet.corners);
            tally.add(Extent {
                triangles: 1,
                area: cross.length() / 2.0,
                ground_area: if is_vertical(cross) { 0.0 } else { cross.y.max(0.0) / 2.0 },
                low: a.min(b).min(c),
                high: a.max(b).max(c),
            });
        }
        tally
    }

    fn join(&mut self, other: Self) {
        self.triangles += other.triangles;
        (self.area, self.ground_area) = (self.area.plus(other.area), self.ground_area.plus(other.ground_area));
        (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
    }

    fn add(&mut self, Extent { triangles, area, ground_area, low, high }: Extent) {
        self.join(Self { triangles, area: AreaSum::of(area), ground_area: AreaSum::of(ground_area), low, high });
    }

    fn extent(self) -> Extent {
        let Self { triangles, area, ground_area, low, high } = self;
        if triangles == 0 {
            return Extent::default();
        }
        Extent { triangles, area: area.total(), ground_area: ground_area.total(), low, high }
    }
}

/// Measures every surface. The order of the triangles does not change a bit of the result.
pub fn inventory(level: &Terrain) -> Inventory {
    let mut tallies = vec![Tally::nothing(); level.surfaces.len()];
    let by_surface = |facets: &[Facet]| {
        Vec::from_iter(facets.chunk_by(|a, b| a.surface == b.surface).map(|same| (same[0].surface, Tally::of(same))))
    };
    let parts: Vec<_> = level.ground.baked_facets().par_chunks(FACETS_AT_ONCE).map(by_surface).collect();
    parts.into_iter().flatten().for_each(|(surface, part)| tallies[surface as usize].join(part));
    let (instances, mut areas) = (level.ground.instances(), InstanceAreas::default());
    for instance in instances.list() {
        let (mesh, Bounds { low, high }) = (instances.mesh_of(instance), instance.bounds);
        let (triangles, [area, ground_area]) = areas.of(instance, mesh);
        tallies[instance.surface as usize].add(Extent { triangles, area, ground_area, low, high });
    }
    for field in level.ground.height_fields() {
        let strips = Vec::from_iter(strips(field));
        let extents: Vec<_> = strips.par_iter().map(|strip| strip_extent(field, strip)).collect();
        extents.into_iter().for_each(|extent| tallies[field.surface as usize].add(extent));
    }
    Inventory { surfaces: level.surfaces.clone(), extents: tallies.into_iter().map(Tally::extent).collect() }
}

fn strip_extent(field: &HeightField, Strip { first, sides: [near, far], rect }: &Strip) -> Extent {
    let per_cell = field.cell_size.recip();
    let squared = |from: f32, to: f32, per_cell: f64| {
        let slope = f64::from(to - from) * per_cell;
        slope * slope
    };
    // Both splits repeat every second column.
    let splits_main = [0, 1].map(|step| field.splits_main(first[0] + step, first[1]));
    // Each triangle's area is its area in plan times its stretch.
    let mut stretches = 0.0;
    for (quad, (near, far)) in near.windows(2).zip(far.windows(2)).enumerate() {
        let (left, right) = (squared(near[0], far[0], per_cell.y), squared(near[1], far[1], per_cell.y));
        let (by_near, by_far) = if splits_main[quad % 2] { (right, left) } else { (left, right) };
        stretches += (1.0 + squared(near[0], near[1], per_cell.x) + by_near).sqrt()
            + (1.0 + squared(far[0], far[1], per_cell.x) + by_far).sqrt();
    }
    let ([near_low, near_high], [far_low, far_high]) = (span_of(near), span_of(far));
    let (low, high) = (near_low.min(far_low), near_high.max(far_high));
    let (triangles, half_quad) = (2 * (near.len() as u64 - 1), field.cell_size.element_product() / 2.0);
    Extent {
        triangles,
        area: stretches * half_quad,
        ground_area: triangles as f64 * half_quad,
        low: lift(rect.min, field.base + f64::from(low)),
        high: lift(rect.max, field.base + f64::from(high)),
    }
}
