//! The surfaces that `against` names, as horizontal rays see them.

use crate::body::Body;
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;
use strew_geometry::{Collider, Facet, Rect, TriangleTree, heading, lift, plan};
use strew_model::Terrain;

/// Enough to find a wall from a metre away, or a post as wide as a hand.
const RAYS: u32 = 48;
/// A face whose normal rises more than this (30 degrees) is no wall.
const MOST_NORMAL_Y: f64 = 0.5;
/// Two rays meet one face if their distances from its plane differ by less than this.
const SAME_FACE: f64 = 1e-3;

/// In the world, so that no result depends on the tile.
pub(super) struct Walls {
    facets: Vec<Facet>,
    tree: TriangleTree,
}

/// A point of a wall, and the level direction out of it.
#[derive(Clone, Copy)]
pub(super) struct WallPoint {
    pub at: DVec3,
    pub outward: DVec2,
}

impl Walls {
    pub fn new(terrain: &Terrain, is_wall: &[bool]) -> Self {
        Self::of(terrain.ground.facets_of(|surface| is_wall[surface as usize]).collect())
    }

    fn of(facets: Vec<Facet>) -> Self {
        Self { tree: TriangleTree::new(facets.iter().map(|facet| facet.corners)), facets }
    }

    /// Those that reach into `rect`, for many rays that stay inside it.
    pub fn within(&self, rect: Rect) -> Self {
        Self::of(self.facets.iter().filter(|facet| facet.bounds().overlaps(rect)).copied().collect())
    }

    /// How far it is from `from` to a wall along `direction`.
    pub fn distance(&self, from: DVec3, direction: DVec2, reach: f64) -> Option<f64> {
        Some(self.tree.first_hit(from, lift(direction, 0.0), reach)?.distance)
    }

    /// How far a body, which is measured from `origin`, could slide along `direction` before it touched a wall.
    pub fn way_to(&self, body: &Body, origin: DVec3, direction: DVec2, reach: f64) -> Option<f64> {
        let near = Rect { min: body.bounds.min + plan(origin), max: body.bounds.max + plan(origin) }.grown(reach);
        let facets = self.facets.iter().filter(|facet| facet.bounds().overlaps(near));
        let walls = Collider::welded(&Vec::from_iter(facets.map(|facet| facet.corners.map(|corner| corner - origin))));
        body.bounded().shape.sweep(&walls.in_place(), lift(direction, 0.0), reach)
    }

    /// The nearest wall within `reach`, at any of some heights over `spot`.
    ///
    /// Its direction is taken from two points of it `width` apart, where it is so wide, so that planks and ribs do not turn it.
    pub fn nearest(&self, spot: DVec3, heights: &[f64], reach: f64, width: f64) -> Option<WallPoint> {
        let mut nearest: Option<(f64, DVec3, WallPoint)> = None;
        for (&height, ray) in heights.iter().flat_map(|height| (0..RAYS).map(move |ray| (height, ray))) {
            let (from, direction) = (spot + DVec3::Y * height, heading(TAU * f64::from(ray) / f64::from(RAYS)));
            let Some(hit) = self.tree.first_hit(from, lift(direction, 0.0), nearest.map_or(reach, |it| it.0)) else {
                continue;
            };
            let normal = self.facets[hit.triangle].normal();
            if normal.y.abs() <= MOST_NORMAL_Y && nearest.is_none_or(|it| hit.distance < it.0) {
                let outward = plan(normal).normalize() * -plan(normal).dot(direction).signum();
                nearest =
                    Some((hit.distance, from, WallPoint { at: from + lift(direction, 0.0) * hit.distance, outward }));
            }
        }
        let (_, from, WallPoint { at, outward }) = nearest?;
        // Straight toward the face, since the nearest ray may have met it at a slant.
        let distance = plan(from - at).dot(outward);
        let is_square_on =
            self.distance(from, -outward, distance + SAME_FACE).is_some_and(|it| it > distance - SAME_FACE);
        let at = if is_square_on { from - lift(outward, 0.0) * distance } else { at };
        let side = |sign: f64| {
            self.distance(from + lift(outward.perp() * sign * width / 2.0, 0.0), -outward, distance + width / 2.0)
        };
        let skew = side(-1.0).zip(side(1.0)).map_or(0.0, |(left, right)| (right - left) / width);
        Some(WallPoint { at, outward: (outward + outward.perp() * skew).normalize() })
    }
}
