//! The `exposed` check: dense samples of the meshes to hide, and a ray from each toward every viewer.

use crate::checks::{centimetres, length_badness};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use strew_geometry::{Bounds, Facet, Ground, Patch, Rect, TriangleTree, floor, plan, polygon};
use strew_model::{
    Check, Finding, Mesh, Severity, Terrain, picked,
    settings::{self, Hide, View},
};

/// Metres between samples: finer than a gap that anyone would notice.
const STEP: f64 = 0.01;
/// Triangles are cut into fragments no larger than this, so that the buried ones can be passed over whole.
const FRAGMENT_SIZE: f64 = 0.32;
/// Fragments larger than this are cut without asking whether they are buried.
const LARGEST_BURIED: f64 = 8.0;
/// Samples that show in neighbouring cubes of this size are one finding.
const CELL: f64 = 0.05;
/// How far a point must stand out of the ground to count.
const LEAST_HEIGHT: f64 = 0.001;
/// Once this many cells show, the verdict is long settled, and further fragments that show are only marked.
const MOST_CELLS: usize = 200_000;
/// So many fragments are sampled side by side.
const FRAGMENTS_AT_ONCE: usize = 256;
/// A fragment's box is grown by this much, so that an upright one has an area to be buried under.
const FRAGMENT_MARGIN: f64 = 0.001;
/// So many triangles of the ground over a fragment are cached. Finer ground is searched for each point.
const MOST_CACHED: usize = 8;
/// Areas that differ by fewer square metres than this are equal.
const AREA_ROUNDING: f64 = 1e-7;

/// What still shows of the meshes that `layer` must hide, inside the terrain's window. `terrain` includes them.
pub fn exposure(
    terrain: &Terrain,
    hide: &Hide,
    layer: &str,
    cover: &[(&Mesh, DAffine3)],
    settings: &settings::Audit,
) -> Vec<Finding> {
    let setting = settings.checks.get(&Check::Exposed).copied().unwrap_or_default();
    let severity = setting.severity.unwrap_or(Severity::Error);
    if severity == Severity::Off {
        return Vec::new();
    }
    let (ground, hidden) = (&terrain.ground, picked(&hide.meshes, &terrain.surfaces));
    let is_from_above = hide.views.iter().all(|&view| view == View::Above);
    let placed = cover.iter().map(|(mesh, place)| mesh.corners().map(|t| t.map(|point| place.transform_point3(point))));
    let mut blockers: Vec<[DVec3; 3]> = placed.flatten().collect();
    let mut targets = Vec::new();
    ground.visit_facets(ground.window(), |facet| {
        if hidden[facet.surface as usize] {
            targets.push(facet);
        } else if !is_from_above {
            blockers.push(facet.corners);
        }
    });
    let limit = setting.threshold.unwrap_or(LEAST_HEIGHT);
    let blockers = TriangleTree::new(blockers);
    let mut exposure = ExposureSearch {
        ground: ground.of_surfaces(|surface| !hidden[surface as usize]),
        views: &hide.views,
        is_from_above,
        blockers,
        limit,
        fragments: Vec::new(),
        cells: Cells::new(),
    };
    for facet in targets {
        exposure.search(facet.corners.to_vec(), facet.surface);
    }
    exposure.sample_fragments();
    let finding = |cluster: Vec<VisiblePoint>| {
        let across = Bounds::of(cluster.iter().map(|visible| visible.at)).diagonal().max(STEP);
        let worst = cluster.into_iter().max_by(|a, b| a.height.total_cmp(&b.height))?;
        let name = terrain.surfaces[worst.surface as usize].name();
        Some(Finding {
            id: name.into(),
            check: Check::Exposed,
            severity,
            at: worst.at,
            value: worst.height,
            limit,
            badness: length_badness(across),
            message: format!("shows over {}, up to {} proud", centimetres(across), centimetres(worst.height)),
            mend: format!("give layer `{layer}` larger props, or lower {name} there"),
        })
    };
    clusters(exposure.cells).into_iter().filter_map(finding).collect()
}

#[derive(Clone, Copy)]
struct VisiblePoint {
    at: DVec3,
    /// Its height over the ground; zero where there is none.
    height: f64,
    surface: u32,
}

/// The highest visible point in each cube.
type Cells = BTreeMap<[i64; 3], VisiblePoint>;

struct ExposureSearch<'a> {
    /// The level without the meshes to hide.
    ground: Ground,
    views: &'a [View],
    is_from_above: bool,
    /// The cover, and for slanting views the rest of the level too.
    blockers: TriangleTree,
    limit: f64,
    /// Those that are still to be sampled, each with its surface.
    fragments: Vec<(Vec<DVec3>, u32)>,
    cells: Cells,
}

impl ExposureSearch<'_> {
    /// Halves a fragment until it is buried or small enough to sample.
    fn search(&mut self, fragment: Vec<DVec3>, surface: u32) {
        let bounds @ Bounds { low, high } = Bounds::of(fragment.iter().copied());
        let (rect, size) = (bounds.in_plan(), high - low);
        if fragment.len() < 3 || !size.is_finite() || !rect.overlaps(self.ground.window()) {
            return;
        }
        if size.max_element() <= LARGEST_BURIED && self.is_buried(rect.grown(FRAGMENT_MARGIN), high.y) {
            return;
        }
        if size.max_element() <= FRAGMENT_SIZE {
            self.fragments.push((fragment, surface));
            if self.fragments.len() == FRAGMENTS_AT_ONCE {
                self.sample_fragments();
            }
            return;
        }
        let axis = size.max_position();
        for sign in [-1.0, 1.0] {
            let mut half = fragment.clone();
            polygon::clip(&mut half, |point| sign * (point[axis] - (low[axis] + high[axis]) / 2.0));
            self.search(half, surface);
        }
    }

    /// Whether one surface lies over all of `rect`, higher than `top`.
    fn is_buried(&self, rect: Rect, top: f64) -> bool {
        let mut is_middle_buried = false;
        self.ground.visit_column(rect.centre(), |hit| is_middle_buried |= hit.y >= top - self.limit);
        if !is_middle_buried {
            return false;
        }
        let (mut areas, mut has_floor) = (BTreeMap::<u32, f64>::new(), false);
        let mut part = Vec::new();
        self.ground.visit_facets(rect, |facet| {
            part.clear();
            part.extend(facet.corners);
            polygon::clip_to_plan(&mut part, &rect.corners());
            if part.iter().any(|corner| corner.y < top - self.limit) {
                has_floor = true;
            } else if facet.cross().y > 0.0 {
                *areas.entry(facet.surface).or_default() += polygon::plan_area(&part);
            }
        });
        // Exactly once over: more could be two storeys with a hole in both.
        let is_spanned = areas.values().any(|area| (area - rect.size().element_product()).abs() < AREA_ROUNDING);
        is_spanned && (self.is_from_above || !has_floor)
    }

    fn sample_fragments(&mut self) {
        let (fragments, most) =
            (std::mem::take(&mut self.fragments), if self.cells.len() > MOST_CELLS { 1 } else { usize::MAX });
        let sample = |(fragment, surface): &(Vec<DVec3>, u32)| self.sample(fragment, *surface, most);
        for points in fragments.par_iter().map(sample).collect::<Vec<_>>() {
            for visible in points {
                let known = self.cells.entry((visible.at / CELL).to_array().map(floor)).or_insert(visible);
                if visible.height > known.height {
                    *known = visible;
                }
                if self.cells.len() > MOST_CELLS {
                    break;
                }
            }
        }
    }

    /// The first `most` points that show, of the fragment's rim and of rows across it.
    fn sample(&self, fragment: &[DVec3], surface: u32, most: usize) -> Vec<VisiblePoint> {
        let rim = polygon::sides(fragment);
        let rows = fragment[1..].windows(2).flat_map(|ends| {
            let (apex, a, b) = (fragment[0], ends[0], ends[1]);
            let count = steps(apex.distance(a).max(apex.distance(b)));
            (1..count).map(move |row| [a, b].map(|end| apex.lerp(end, f64::from(row) / f64::from(count))).into())
        });
        let rect = Rect::of(fragment.iter().copied().map(plan)).grown(FRAGMENT_MARGIN);
        let (ground, mut shadows) = (Patch::new(&self.ground, rect), ShadowCache::default());
        self.ground.visit_facets(rect, |facet| shadows.add_ground(facet));
        let mut visible = Vec::new();
        for (a, b) in rim.chain(rows) {
            let count = steps(a.distance(b));
            for at in (0..=count).map(|step| a.lerp(b, f64::from(step) / f64::from(count))) {
                match self.is_from_above.then(|| shadows.triangle_over(at, &self.blockers)).flatten() {
                    // What is under a triangle is convex, so it holds the rest of the row too.
                    Some(triangle) if is_over(triangle, b) => break,
                    Some(_) => continue,
                    None => {}
                }
                let height = self.showing(&ground, at, &mut shadows.last_blocker);
                visible.extend(height.map(|height| VisiblePoint { at, height, surface }));
                if visible.len() >= most {
                    return visible;
                }
            }
        }
        visible
    }

    /// How high a point is over the ground, if any viewer sees it.
    fn showing(&self, ground: &Patch, point: DVec3, last_blocker: &mut usize) -> Option<f64> {
        if !self.ground.window().contains(plan(point)) {
            return None;
        }
        let (mut below, mut has_overhead) = (None::<f64>, false);
        ground.visit_column(plan(point), |hit| match hit.y <= point.y {
            true => below = Some(below.map_or(hit.y, |y| y.max(hit.y))),
            false => has_overhead = true,
        });
        if below.map_or(has_overhead, |y| point.y - y < self.limit) {
            return None;
        }
        let sees = |&view: &View| {
            let (direction, distance) = view.from(point);
            !((view == View::Above && has_overhead)
                || self.blockers.is_blocked_like(point, direction, distance, last_blocker))
        };
        self.views.iter().any(sees).then(|| below.map_or(0.0, |y| point.y - y))
    }
}

/// The triangles that are likeliest to be over the next point of a fragment.
#[derive(Default)]
struct ShadowCache {
    last: Option<Facet>,
    last_blocker: usize,
    ground: Vec<Facet>,
}

impl ShadowCache {
    fn add_ground(&mut self, facet: Facet) {
        self.ground.extend((self.ground.len() < MOST_CACHED).then_some(facet));
    }

    /// None only says that it knows of none.
    #[inline]
    fn triangle_over(&mut self, point: DVec3, blockers: &TriangleTree) -> Option<&Facet> {
        if !self.last.as_ref().is_some_and(|last| is_over(last, point)) {
            let blocker = blockers.last_blocker(self.last_blocker).map(|corners| Facet { corners, surface: 0 });
            self.last = blocker.iter().chain(&self.ground).find(|it| is_over(it, point)).copied();
        }
        self.last.as_ref()
    }
}

#[inline]
fn is_over(triangle: &Facet, point: DVec3) -> bool {
    triangle.height_at(plan(point)).is_some_and(|y| y > point.y)
}

fn steps(length: f64) -> u32 {
    (length / STEP) as u32 + 1
}

/// The connected components of the cells, by flood fill over the 26 neighbours of each.
fn clusters(mut cells: Cells) -> Vec<Vec<VisiblePoint>> {
    let mut found = Vec::new();
    while let Some((first, visible)) = cells.pop_first() {
        let (mut open, mut cluster) = (vec![first], vec![visible]);
        while let Some([x, y, z]) = open.pop() {
            for next in
                (0..27).map(|neighbour| [x + neighbour % 3 - 1, y + neighbour / 3 % 3 - 1, z + neighbour / 9 - 1])
            {
                if let Some(visible) = cells.remove(&next) {
                    open.push(next);
                    cluster.push(visible);
                }
            }
        }
        found.push(cluster);
    }
    found
}
