//! The endless, fixed list of candidate points that every layer draws from.
//!
//! Each point has an arrival time, in points per square metre, so those that arrive before `t` have density `t`.
//! They are drawn in the cells of a quadtree: each depth halves the cells of the one before, and adds three times as
//! many points as all shallower depths hold. Within a cell, times are stratified and positions are uniform.
//! No setting but the address moves a point, which is why ids survive changes of count, density and spacing.

use glam::DVec2;
use strew_geometry::{Facet, Rect};
use strew_model::{Address, Tile};

/// In metres. A power of two, so that halving it is exact. Changing any of these three numbers moves every prop.
const ROOT_CELL_SIZE: f64 = 65536.0;
/// How many points a cell holds on average, with those that it inherits from shallower depths.
const POINTS_IN_CELL: u32 = 64;
/// How many of those a cell below the root draws itself. The other quarter is its share of its parent's.
const NEW_POINTS_IN_CELL: u32 = 48;

pub(crate) struct Candidate {
    pub id: Address,
    pub at: DVec2,
    pub time: f64,
}

/// Visits the candidates in `window` that arrive before `until`. Cells that none of `ground` meets may be skipped.
pub(crate) fn visit(
    address: Address,
    window: Rect,
    until: f64,
    ground: Option<&[Facet]>,
    visit: &mut impl FnMut(Candidate),
) {
    let mut visitor = QuadtreeVisitor { address, window, until, visit };
    for cell in Tile::covering(window, ROOT_CELL_SIZE) {
        visitor.descend(0, cell, ROOT_CELL_SIZE, ground);
    }
}

struct QuadtreeVisitor<'a, F> {
    address: Address,
    window: Rect,
    until: f64,
    visit: &'a mut F,
}

impl<F: FnMut(Candidate)> QuadtreeVisitor<'_, F> {
    fn descend(&mut self, depth: u64, cell: Tile, size: f64, ground: Option<&[Facet]>) {
        let rect = cell.rect(size);
        // A cell owns no point of its far sides, so one that only touches the window has none in it.
        if rect.max.cmple(self.window.min).any() || rect.min.cmpge(self.window.max).any() {
            return;
        }
        let under: Option<Vec<Facet>> = ground.map(|facets| facets.iter().filter(|f| f.meets(rect)).copied().collect());
        if under.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        // Smaller cells need not look again once one triangle holds the whole cell.
        let under =
            under.filter(|facets| !facets.iter().any(|it| rect.corners().iter().all(|&at| it.height_at(at).is_some())));
        let first = if depth == 0 { 0 } else { POINTS_IN_CELL - NEW_POINTS_IN_CELL };
        let address = self.address.with(depth).cell(cell.x, cell.z);
        let (mut stream, per_point) = (address.stream(), 1.0 / (size * size));
        for index in first..POINTS_IN_CELL {
            let time = (f64::from(index) + stream.unit()) * per_point;
            if time >= self.until {
                return;
            }
            let at = rect.min + DVec2::new(stream.unit(), stream.unit()) * size;
            if self.window.contains(at) && at.cmplt(rect.max).all() {
                (self.visit)(Candidate { id: address.with(u64::from(index)), at, time });
            }
        }
        for (x, z) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            self.descend(depth + 1, Tile { x: cell.x * 2 + x, z: cell.z * 2 + z }, size / 2.0, under.as_deref());
        }
    }
}
