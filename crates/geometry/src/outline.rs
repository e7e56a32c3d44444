//! Walls and other structures seen from above: the distance to them, their direction, and what they enclose.

use crate::{Cluster, Facet, Instances, PlanGrid, Rect, heading, polygon};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::{cell::Cell, f64::consts::TAU, sync::OnceLock};

/// A side is taken to be nearer by this share of its length, which prefers a wall to the end face that it meets.
const LENGTH_BONUS: f64 = 1e-6;
/// A side shorter than this is an upright edge seen from above, and has no direction.
const SHORTEST_SIDE: f64 = 1e-3;
/// A steep face this tall can enclose a yard; a kerb cannot.
const LOWEST_WALL: f64 = 0.3;
/// A face within about 17 degrees of upright is steep enough, which leaves out banks and most roofs.
const MOST_WALL_NORMAL_Y: f64 = 0.3;

/// A triangle in plan, grown by `pad`. Repeating corners makes it a segment or a disc.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlinePiece {
    pub corners: [DVec2; 3],
    pub pad: f64,
    /// Its lowest and highest point.
    pub span: [f64; 2],
    /// Whether it can help to enclose a yard.
    pub is_wall: bool,
}

impl OutlinePiece {
    pub fn of(facet: &Facet) -> Self {
        let span @ [low, high] = facet.span();
        let is_wall = high - low > LOWEST_WALL && facet.normal().y.abs() < MOST_WALL_NORMAL_Y;
        Self { corners: facet.in_plan(), pad: 0.0, span, is_wall }
    }

    pub fn bounds(&self) -> Rect {
        Rect::of(self.corners).grown(self.pad)
    }

    fn crosses(&self, from: DVec2, to: DVec2) -> bool {
        let apart = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        polygon::sides(&self.corners).any(|(a, b)| apart(a, b, from, to) && apart(from, to, a, b))
    }
}

/// Structures as seen from above, for measuring distances to them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pieces: Vec<OutlinePiece>,
    /// Each triangle of these that meets `window` is a piece too.
    instances: Box<Instances>,
    window: Rect,
    /// For each instance, how many of `pieces` come before its own. The order decides ties.
    places: Vec<usize>,
    #[serde(skip)]
    grid: OnceLock<PlanGrid>,
}

impl Outline {
    /// Walls farther than this from a point do not enclose it.
    pub const ENCLOSURE_REACH: f64 = 12.0;

    pub fn new(pieces: Vec<OutlinePiece>) -> Self {
        Self { pieces, ..Self::default() }
    }

    /// `place` says how many of its pieces come before those of an instance with some surface.
    pub fn with_instances(self, instances: Instances, window: Rect, place: impl Fn(u32) -> usize) -> Self {
        let places = instances.list().iter().map(|instance| place(instance.surface)).collect();
        Self { instances: Box::new(instances), window, places, ..self }
    }

    /// At least the pieces that meet `rect` and are wanted, in order. `may_matter` spares some search of instances.
    fn pieces_near(
        &self,
        rect: Rect,
        is_wanted: impl Fn(&OutlinePiece) -> bool,
        may_matter: &dyn Fn(&Cluster) -> bool,
    ) -> Vec<OutlinePiece> {
        let mut found = Vec::new();
        self.grid().visit_in_order(
            rect,
            |index| is_wanted(&self.pieces[index]),
            |index| found.push((2 * index + 1, self.pieces[index])),
        );
        for instance in self.instances.near(rect) {
            let place = self.places[self.instances.list().partition_point(|other| other.surface < instance.surface)];
            let facets = self.instances.bake_in(instance, rect, may_matter);
            let pieces = facets.iter().filter(|facet| facet.meets(self.window)).map(OutlinePiece::of);
            found.extend(pieces.filter(&is_wanted).map(|piece| (2 * place, piece)));
        }
        found.sort_by_key(|&(place, _)| place);
        found.into_iter().map(|(_, piece)| piece).collect()
    }

    fn grid(&self) -> &PlanGrid {
        self.grid.get_or_init(|| PlanGrid::new(self.pieces.len(), Rect::EVERYWHERE, |i| self.pieces[i].bounds()))
    }

    fn piece_distance(piece: &OutlinePiece, point: DVec2) -> f64 {
        (-polygon::depth(&piece.corners, point) - piece.pad).max(0.0)
    }

    /// Distance to the nearest piece that reaches into `heights`: zero on one, and at most `limit`.
    pub fn distance(&self, point: DVec2, heights: [f64; 2], limit: f64) -> f64 {
        let (nearest, rect) = (Cell::new(limit), Rect::around(point, limit));
        let offer = |piece: &OutlinePiece| {
            if piece.span[0] <= heights[1]
                && piece.span[1] >= heights[0]
                && piece.bounds().grown(nearest.get()).contains(point)
            {
                nearest.set(nearest.get().min(Self::piece_distance(piece, point)));
            }
        };
        self.grid().visit(rect, |index| offer(&self.pieces[index]));
        if !self.instances.list().is_empty() {
            // Branch and bound.
            let may_be_nearer = |Cluster { bounds, .. }: &Cluster| {
                bounds.low.y <= heights[1]
                    && bounds.high.y >= heights[0]
                    && bounds.in_plan().distance_squared(point) < nearest.get() * nearest.get()
            };
            for instance in self.instances.near(rect) {
                self.instances.search(instance, rect, &may_be_nearer, &mut |facet| {
                    if facet.meets(self.window) {
                        offer(&OutlinePiece::of(&facet));
                    }
                });
            }
        }
        nearest.get()
    }

    /// The nearest piece that reaches into `heights`, at any distance, and the nearest point of its border.
    pub fn nearest(&self, point: DVec2, heights: [f64; 2]) -> Option<(OutlinePiece, DVec2)> {
        /// In metres. The search doubles its reach until it finds a piece, or has covered any world.
        const REACHES: [f64; 2] = [2.0, 1e10];
        let on_border = |piece: &OutlinePiece| {
            let sides = polygon::sides(&piece.corners).map(|(a, b)| polygon::nearest_on_segment(point, a, b));
            sides.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        };
        let mut reaches =
            std::iter::successors(Some(REACHES[0]), |reach| Some(reach * 2.0).filter(|it| *it < REACHES[1]));
        reaches.find_map(|reach| {
            let is_beside = |piece: &OutlinePiece| piece.span[0] <= heights[1] && piece.span[1] >= heights[0];
            let beside = self.pieces_near(Rect::around(point, reach), is_beside, &|_| true);
            let found = beside.into_iter().filter_map(|piece| Some((piece, on_border(&piece)?)));
            let distance = |(piece, at): &(OutlinePiece, DVec2)| at.distance(point) - piece.pad;
            found.min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|nearest| distance(nearest) <= reach)
        })
    }

    /// The unit vector along the side that is nearest to `point`, among those within `limit`.
    pub fn nearest_direction(&self, point: DVec2, limit: f64) -> Option<DVec2> {
        let near = self.pieces_near(Rect::around(point, limit), |_| true, &|_| true);
        let sides = near.iter().flat_map(|piece| polygon::sides(&piece.corners));
        let cost = |(a, b): (DVec2, DVec2)| {
            polygon::nearest_on_segment(point, a, b).distance(point) - LENGTH_BONUS * a.distance(b)
        };
        let (a, b) =
            sides.filter(|(a, b)| a.distance(*b) > SHORTEST_SIDE).min_by(|p, q| cost(*p).total_cmp(&cost(*q)))?;
        Some((b - a).normalize())
    }

    /// Whether walls stand on nearly every side of `point`, as inside a roofless ruin with a doorway.
    pub fn encloses(&self, point: DVec2) -> bool {
        /// Rays all round, of which a quarter may escape through doorways.
        const RAYS: usize = 16;
        const MOST_OPEN: usize = 4;
        /// The rays are turned by this share of a step, so that none runs along an axis or a diagonal to a corner.
        const PHASE: f64 = 0.37;
        let around = Rect::around(point, Self::ENCLOSURE_REACH);
        let walls = self.pieces_near(around, |piece| piece.is_wall, &|cluster| cluster.tallest > LOWEST_WALL);
        let ends =
            (0..RAYS).map(|ray| point + heading((ray as f64 + PHASE) * TAU / RAYS as f64) * Self::ENCLOSURE_REACH);
        !walls.is_empty()
            && ends.filter(|&end| !walls.iter().any(|wall| wall.crosses(point, end))).nth(MOST_OPEN).is_none()
    }
}
