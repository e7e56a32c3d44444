//! Looks up and down from points of a surface, to tell ground from water, roofs and wall tops, and rooms from the open air.

use glam::{DVec2, DVec3};
use std::sync::OnceLock;
use strew_geometry::{Facet, Hit, TriangleTree, lift, plan};
use strew_model::Terrain;

/// So many points tell a share to a few percent.
const POINTS: usize = 256;
/// The cosine of the steepest slope that a first pipeline puts props on.
const LEAST_NORMAL_Y: f64 = 0.866;
/// In metres: the heights of a room, how far its walls may be from any point of it, and where they are looked for.
const ROOM_HEIGHTS: [f64; 2] = [1.8, 8.0];
const FARTHEST_WALL: f64 = 15.0;
const WALL_HEIGHT: f64 = 1.2;
/// Walls within this many metres on every side are those of a block that is modelled inside out.
const WIDEST_BLOCK: f64 = 2.1;
/// An outline stands off its model by less than this share of its height.
const SHELL_SHARE: f64 = 0.2;
/// Ground that ends within this many metres on two sides is the top of a wall, or a ledge.
const NARROWEST: f64 = 0.6;
/// Surfaces nearer in height than this many metres are one.
const FLUSH: f64 = 1e-3;
const SIDES: [DVec2; 4] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Outdoors,
    Indoors,
    /// Under this surface, and in no room.
    Covered(u32),
    /// On a roof or the top of a wall.
    OutOfReach,
}

pub(super) struct Survey<'a> {
    level: &'a Terrain,
    walls: OnceLock<TriangleTree>,
}

impl<'a> Survey<'a> {
    pub fn of(level: &'a Terrain) -> Self {
        Self { level, walls: OnceLock::new() }
    }

    /// Points that are spread evenly over the gentle slopes of some surfaces, and the area of those in plan.
    pub fn points_on(&self, is_own: impl Fn(u32) -> bool) -> (Vec<DVec3>, f64) {
        let ground = &self.level.ground;
        if let Some(field) = ground.height_fields().iter().find(|field| is_own(field.surface)) {
            let all = (0..POINTS).map(|number| field.bounds().min + field.bounds().size() * spread(number));
            let is_gentle = |rise: DVec2| lift(-rise, 1.0).normalize().y >= LEAST_NORMAL_Y;
            let points = Vec::from_iter(
                all.filter_map(|at| field.sample(at).filter(|it| is_gentle(it.1)).map(|it| lift(at, it.0))),
            );
            let area = field.bounds().size().element_product() * points.len() as f64 / POINTS as f64;
            return (points, area);
        }
        let gentle = || ground.facets_of(&is_own).filter(|facet| facet.normal().y >= LEAST_NORMAL_Y);
        let (area, mut passed, mut points) =
            (gentle().map(|facet| facet.cross().y / 2.0).sum::<f64>(), 0.0, Vec::new());
        for facet @ Facet { corners: [a, b, c], .. } in gentle() {
            passed += facet.cross().y / 2.0;
            while (points.len() as f64 + 0.5) * area < passed * POINTS as f64 {
                let shares = spread(points.len());
                let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
                points.push(a + (b - a) * shares.x + (c - a) * shares.y);
            }
        }
        (points, area)
    }

    /// The top of a block, for a point on its underside. That faces up if the block is modelled inside out.
    pub fn on_top(&self, point: DVec3, is_own: impl Fn(u32) -> bool) -> DVec3 {
        let hits = self.column(plan(point));
        let overhead = hits.iter().rfind(|hit| hit.y > point.y + FLUSH && is_own(hit.surface));
        let top = overhead.filter(|hit| hit.cross.y < 0.0 && !self.is_indoors(point, hit.y));
        // An outline shell is inside out too, but has the real surface just within it.
        let is_shell = |top: &Hit| {
            hits.iter().any(|it| it.cross.y > 0.0 && (0.0..SHELL_SHARE * (top.y - point.y)).contains(&(top.y - it.y)))
        };
        top.filter(|top| !is_shell(top)).map_or(point, |hit| point.with_y(hit.y))
    }

    /// `scale` shrinks what counts as narrow, for a level that is a model of a place.
    pub fn setting(&self, point: DVec3, scale: f64) -> Setting {
        let hits = self.column(plan(point));
        if let Some(overhead) = hits.iter().rfind(|hit| hit.y > point.y + FLUSH) {
            return if self.is_indoors(point, overhead.y) {
                Setting::Indoors
            } else {
                Setting::Covered(overhead.surface)
            };
        }
        let floor = hits.iter().find(|hit| hit.cross.y > 0.0 && hit.y <= point.y - ROOM_HEIGHTS[0]);
        let is_roof = floor.is_some_and(|floor| self.is_indoors(point.with_y(floor.y), point.y));
        let step = NARROWEST * scale;
        let ends =
            |side: &DVec2| self.column(plan(point) + side * step).iter().all(|hit| (hit.y - point.y).abs() > step);
        // Where two walls meet, their top is narrow only along a diagonal.
        let ways = [DVec2::X, DVec2::Y, DVec2::ONE, DVec2::new(1.0, -1.0)];
        let is_narrow = ways.iter().any(|way| ends(way) && ends(&-way));
        if is_roof || is_narrow { Setting::OutOfReach } else { Setting::Outdoors }
    }

    fn column(&self, at: DVec2) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.level.ground.column(at, &mut hits);
        hits
    }

    /// One side may be open, as a room that is made to be looked into is.
    fn is_indoors(&self, floor: DVec3, ceiling: f64) -> bool {
        let upright = || self.level.ground.facets().filter(|facet| facet.normal().y.abs() < 0.1);
        let walls = || self.walls.get_or_init(|| TriangleTree::new(upright().map(|facet| facet.corners)));
        let walls_within = |most: f64| {
            SIDES
                .iter()
                .filter(|side| walls().is_blocked(floor + DVec3::Y * WALL_HEIGHT, lift(**side, 0.0), most))
                .count()
        };
        (ROOM_HEIGHTS[0]..=ROOM_HEIGHTS[1]).contains(&(ceiling - floor.y))
            && walls_within(FARTHEST_WALL) >= 3
            && walls_within(WIDEST_BLOCK) < SIDES.len()
    }
}

/// The points of Roberts' R2 sequence, which fill the unit square evenly.
fn spread(number: usize) -> DVec2 {
    (DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2) * number as f64 + 0.5).fract()
}
