//! The `enclosed` check: a prop inside a solid of the level that was modelled with no underside.
//!
//! Such a solid may be far wider than a tile. So the audit of a tile only notes the props that have the back of a face
//! over them, and this slices the whole level at their height. A prop is inside if the slice has closed loops that wind
//! around it with their fronts outward. A doorway breaks the loop, and a room's inner walls wind the other way. A
//! floor that ends at the walls was made to be seen, so what stands on it is in a room.

use crate::{Role, body::Body};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::{DisjointSets, Ground, Hit, Rect, floor, lift, plan, polygon::sides};
use strew_model::{Check, Finding, Severity, Terrain, settings};

/// Slices are this many metres apart, so that the props on one floor share a few.
const SLICE_STEP: f64 = 0.05;
/// They are off the round heights at which levels have their edges by this share of a step.
const SLICE_PHASE: f64 = 0.618;
/// A way in, if there is one, is open at this many metres over the floor.
const DOOR_HEIGHT: f64 = 1.0;
/// Ends of the slice's segments in one square of this many metres are joined.
const WELD: f64 = 1e-3;
/// Walls may stand this many metres outside the roof that they carry.
const WALL_THICKNESS: f64 = 1.0;
/// It ranks with the wrong ground, since nobody will ever see the prop.
const BADNESS: f64 = 50.0;

/// A prop that has more backs than fronts of faces over it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roofed {
    pub id: u64,
    name: String,
    /// Under the middle of its footprint, at the height of its lowest point.
    at: DVec3,
}

impl Roofed {
    /// Under open sky, anything overhead is a finding already.
    #[inline]
    pub(crate) fn of(body: &Body) -> Option<Self> {
        if body.rules().open_sky || body.is_attached() {
            return None;
        }
        let (terrain, mut backs) = (body.context.terrain, 0);
        terrain.ground.visit_column(body.centre(), |hit| {
            let is_lid = body.is(Role::Fill) && body.context.belongs_on(hit.surface);
            if hit.y > body.top && !is_lid && terrain.surfaces[hit.surface as usize].layer.is_none() {
                backs += if hit.cross.y > 0.0 { 1 } else { -1 };
            }
        });
        (backs > 0).then(|| Self { id: body.prop.id, name: body.name(), at: lift(body.centre(), body.bottom) })
    }
}

/// The finding, with its prop's `id`, for each of `roofed` that is inside a solid. `level` is the whole level.
pub fn enclosed(level: &Terrain, roofed: &[Roofed], settings: &settings::Audit) -> Vec<(u64, Finding)> {
    let severity = settings.checks.get(&Check::Enclosed).and_then(|check| check.severity).unwrap_or(Severity::Error);
    if severity == Severity::Off || roofed.is_empty() {
        return Vec::new();
    }
    let mut extents = vec![Rect::EMPTY; level.surfaces.len()];
    for (surface, bounds) in level.ground.boxes() {
        extents[surface as usize] = extents[surface as usize].union(bounds.in_plan());
    }
    level.ground.height_fields().iter().for_each(|field| extents[field.surface as usize] = field.bounds());
    let (mut slices, mut hits) = (BTreeMap::new(), Vec::new());
    let finding = |&Roofed { id, ref name, at }: &Roofed| {
        level.ground.column(plan(at), &mut hits);
        let mut is_inside = |roof: &Hit, y: f64| {
            let number = floor(y / SLICE_STEP) + 1;
            let (extent, y) = (extents[roof.surface as usize], (number as f64 + SLICE_PHASE) * SLICE_STEP);
            let slice = || closed_loops(slice(&level.ground, extent.grown(WALL_THICKNESS), y));
            winding(slices.entry((roof.surface, number)).or_insert_with(slice), plan(at)) > 0
        };
        let floor =
            hits.iter().find(|hit| hit.y <= at.y + 2.0 * SLICE_STEP).map(|floor| extents[floor.surface as usize]);
        let has_own_floor = |roof: &Hit| {
            let walls = extents[roof.surface as usize].grown(WALL_THICKNESS);
            floor.is_some_and(|floor| walls.union(floor) == walls)
        };
        let mut roofs =
            hits.iter().rev().filter(|hit| hit.y > at.y + 2.0 * SLICE_STEP && hit.cross.y > 0.0 && !has_own_floor(hit));
        let roof = roofs
            .find(|roof| is_inside(roof, at.y) && is_inside(roof, (at.y + DOOR_HEIGHT).min(at.y.midpoint(roof.y))))?;
        let solid = level.surfaces[roof.surface as usize].name();
        let (message, mend) =
            (format!("is inside {solid}, which has no way in"), format!("move it out of {solid}, or ignore that node"));
        let (value, limit) = (roof.y - at.y, 0.0);
        Some((
            id,
            Finding {
                id: name.clone(),
                check: Check::Enclosed,
                severity,
                at,
                value,
                limit,
                badness: BADNESS,
                message,
                mend,
            },
        ))
    };
    roofed.iter().filter_map(finding).collect()
}

/// Where the triangles over `rect` pass through a height, each from the edge that goes down to the one that goes up.
fn slice(ground: &Ground, rect: Rect, y: f64) -> Vec<[DVec2; 2]> {
    let mut segments = Vec::new();
    ground.visit_loose_facets(rect, |facet| {
        let through = |low: DVec3, high: DVec3| {
            (low.y < y && high.y >= y).then(|| plan(low.lerp(high, (y - low.y) / (high.y - low.y))))
        };
        let down = sides(&facet.corners).find_map(|(a, b)| through(b, a));
        let up = sides(&facet.corners).find_map(|(a, b)| through(a, b));
        segments.extend(down.zip(up).map(<[DVec2; 2]>::from));
    });
    segments
}

/// The segments of each connected set in which as many leave every point as arrive.
fn closed_loops(segments: Vec<[DVec2; 2]>) -> Vec<[DVec2; 2]> {
    let (mut sets, mut points) = (DisjointSets::new(segments.len()), BTreeMap::new());
    let square = |point: DVec2| (point / WELD + SLICE_PHASE).to_array().map(floor);
    for (segment, ends) in segments.iter().enumerate() {
        for (&end, count) in ends.iter().zip([1, -1]) {
            let (first, balance) = points.entry(square(end)).or_insert((segment, 0));
            *balance += count;
            sets.join(*first, segment);
        }
    }
    let is_closed =
        |set: &Vec<usize>| set.iter().flat_map(|&segment| segments[segment]).all(|end| points[&square(end)].1 == 0);
    sets.groups().into_iter().filter(is_closed).flatten().map(|segment| segments[segment]).collect()
}

/// How many more backs than fronts a ray from `point` along X meets.
fn winding(loops: &[[DVec2; 2]], point: DVec2) -> i32 {
    let crossing = |&[a, b]: &[DVec2; 2]| {
        let is_met = (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
        i32::from(is_met) * if b.y < a.y { 1 } else { -1 }
    };
    loops.iter().map(crossing).sum()
}
