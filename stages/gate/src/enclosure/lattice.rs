//! A lattice of points fixed in the world, and the level moves between them that no triangle blocks.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use strew_geometry::{Facet, Ground, Hit, Rect, plan, polygon};

/// Metres between lattice points. Some move passes through any doorway that is wider than this.
pub(super) const PITCH: f64 = 0.5;
/// Keeps the points off the round numbers where modellers put walls, and off their diagonals.
const OFFSET: DVec2 = DVec2::new(0.137, 0.291);
/// Moves are made this many metres over the floor, or half way to a lower ceiling. That clears a sill or a stair.
pub(super) const LOW_MOVE: f64 = 0.6;
/// Where there is room they are also made at this height, which clears a counter or a fence.
pub(super) const HIGH_MOVE: f64 = 1.5;
/// Each triangle is taken to be this many metres wider at both ends, so that a crack between two walls is no way in.
const SEAL: f64 = 0.02;

/// A lattice point's column and row.
pub(super) type Cell = [i64; 2];

pub(super) fn point_of(cell: Cell) -> DVec2 {
    DVec2::from(cell.map(|index| index as f64)) * PITCH + OFFSET
}

/// The lattice points within `rings` rows and columns of `at`.
pub(super) fn cells_around(at: DVec2, rings: i64) -> impl Iterator<Item = Cell> {
    let [column, row] = ((at - OFFSET) / PITCH).floor().to_array().map(|index| index as i64);
    (1 - rings..=rings).flat_map(move |x| (1 - rings..=rings).map(move |z| [column + x, row + z]))
}

pub(super) fn neighbours([column, row]: Cell) -> [Cell; 8] {
    [[1, 1], [1, -1], [-1, 1], [-1, -1], [0, 1], [0, -1], [-1, 0], [1, 0]].map(|[x, z]| [column + x, row + z])
}

/// A surface under a lattice point. They sort by column first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Foothold {
    pub(super) cell: Cell,
    /// Its height, in steps of `HEIGHT_STEP`.
    level: i64,
}

/// In metres. Rounding to it makes most flush surfaces one foothold.
const HEIGHT_STEP: f64 = 1e-5;

impl Foothold {
    pub(super) fn new(cell: Cell, y: f64) -> Self {
        Self { cell, level: (y / HEIGHT_STEP).round() as i64 }
    }

    pub(super) fn at(self) -> DVec2 {
        point_of(self.cell)
    }

    pub(super) fn y(self) -> f64 {
        self.level as f64 * HEIGHT_STEP
    }
}

/// The surfaces at lattice points. A search asks for each point many times, so the latest are kept.
pub(super) struct Columns<'a> {
    ground: &'a Ground,
    /// A direct-mapped cache, which the lattice wraps round.
    slots: Vec<Option<(Cell, Rc<[Hit]>)>>,
}

impl<'a> Columns<'a> {
    /// Points along each side of the cache: 64 m, in a few megabytes.
    const SIDE: i64 = 128;

    pub fn new(ground: &'a Ground) -> Self {
        Self { ground, slots: vec![None; (Self::SIDE * Self::SIDE) as usize] }
    }

    /// From the top down.
    pub fn at(&mut self, cell: Cell) -> Rc<[Hit]> {
        let [column, row] = cell.map(|index| index.rem_euclid(Self::SIDE));
        let slot = &mut self.slots[(column * Self::SIDE + row) as usize];
        slot.take_if(|(held, _)| *held != cell);
        let (_, hits) = slot.get_or_insert_with(|| {
            let mut hits = Vec::new();
            self.ground.column(point_of(cell), &mut hits);
            (cell, hits.into())
        });
        hits.clone()
    }

    /// The highest surface that is no higher than `y`.
    pub fn below(&mut self, cell: Cell, y: f64) -> Option<Hit> {
        self.at(cell).iter().find(|hit| hit.y <= y).copied()
    }
}

/// The triangles round one point, cut at one height.
pub(super) struct Section {
    from: DVec2,
    pub y: f64,
    segments: Vec<[DVec2; 2]>,
}

impl Section {
    /// For moves of up to `reach` along each axis.
    pub fn new(ground: &Ground, from: DVec2, y: f64, reach: f64) -> Self {
        Self::within(ground, from, y, Rect::around(from, reach + SEAL))
    }

    /// Whether the one move from `from` to `to` is clear. That needs far fewer triangles.
    pub fn is_clear_between(ground: &Ground, [from, to]: [DVec2; 2], y: f64) -> bool {
        Self::within(ground, from, y, Rect::of([from, to]).grown(SEAL)).is_clear(to)
    }

    fn within(ground: &Ground, from: DVec2, y: f64, window: Rect) -> Self {
        let mut segments = Vec::new();
        ground.visit_facets_between(window, [y, y], |facet| segments.extend(cut_at(&facet, y)));
        Self { from, y, segments }
    }

    pub fn is_clear(&self, to: DVec2) -> bool {
        let straddles =
            |a: DVec2, b: DVec2, c: DVec2, d: DVec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0;
        !self.segments.iter().any(|&[a, b]| straddles(a, b, self.from, to) && straddles(self.from, to, a, b))
    }
}

/// Where the triangle passes through the height `y`, lengthened by `SEAL`.
fn cut_at(facet: &Facet, y: f64) -> Option<[DVec2; 2]> {
    let crossing = |(a, b): (DVec3, DVec3)| ((a.y > y) != (b.y > y)).then(|| plan(a.lerp(b, (y - a.y) / (b.y - a.y))));
    let mut ends = polygon::sides(&facet.corners).filter_map(crossing);
    let (a, b) = (ends.next()?, ends.next()?);
    let extra = (b - a).try_normalize()? * SEAL;
    Some([a - extra, b + extra])
}

/// The height of the low move from a floor at `y`.
pub(super) fn low_move(y: f64, ceiling: &Hit) -> f64 {
    y + LOW_MOVE.min((ceiling.y - y) / 2.0)
}
