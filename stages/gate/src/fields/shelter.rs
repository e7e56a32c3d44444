//! `shelter`: how near the walls are all round a point, found with level rays.

use crate::controls::GroundPoint;
use glam::DVec2;
use std::{f64::consts::TAU, sync::LazyLock};
use strew_geometry::{Ground, Rect, heading, plan, polygon};
use strew_model::Terrain;

/// The rays are this many metres over the ground, so that a kerb shelters and a flagstone does not.
const RAY_HEIGHT: f64 = 0.08;
/// A face steeper than 60 degrees is a wall.
const MOST_WALL_NORMAL_Y: f64 = 0.5;
const RAYS: usize = 16;
/// Walls stop this share of the rays from the very corner of a room.
const CORNER_SHARE: f64 = 0.75;
/// Under a wind, only this many rays count: those within 45 degrees of upwind.
const UPWIND_RAYS: usize = RAYS / 4;

/// Each ray's turn from the middle of the upwind ones, which come first.
static TURNS: LazyLock<[DVec2; RAYS]> = LazyLock::new(|| {
    std::array::from_fn(|ray| heading((ray as f64 - (UPWIND_RAYS - 1) as f64 / 2.0) * TAU / RAYS as f64))
});

pub(super) fn walls(terrain: &Terrain, window: Rect) -> Ground {
    let mut walls = Vec::new();
    terrain
        .ground
        .visit_facets(window, |facet| walls.extend((facet.normal().y.abs() < MOST_WALL_NORMAL_Y).then_some(facet)));
    Ground::within(window, walls, Vec::new())
}

pub(super) fn value(walls: &Ground, point: &GroundPoint, reach: f64, wind: Option<DVec2>) -> f64 {
    let (count, full) = if wind.is_some() { (UPWIND_RAYS, 1.0) } else { (RAYS, CORNER_SHARE) };
    let rays = TURNS.map(|turn| turn.rotate(-wind.unwrap_or(DVec2::X)));
    let (y, mut distances) = (point.y + RAY_HEIGHT, [reach; RAYS]);
    walls.visit_loose_facets(Rect::around(point.at, reach), |wall| {
        let crossing = polygon::sides(&wall.corners).filter(|(a, b)| (a.y > y) != (b.y > y));
        let mut ends = crossing.map(|(a, b)| plan(a.lerp(b, (y - a.y) / (b.y - a.y))) - point.at);
        let Some((from, to)) = ends.next().zip(ends.next()) else { return };
        for (ray, nearest) in rays.iter().zip(&mut distances).take(count) {
            let distance = from.perp_dot(to) / ray.perp_dot(to - from);
            if ray.perp_dot(from) * ray.perp_dot(to) <= 0.0 && distance >= 0.0 {
                *nearest = nearest.min(distance);
            }
        }
    });
    let nearness: f64 = distances[..count].iter().map(|distance| 1.0 - distance / reach).sum();
    (nearness / (count as f64 * full)).min(1.0)
}
