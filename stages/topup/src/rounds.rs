//! Matérn-style thinning by rounds: spacing that is exact, parallel and local.
//!
//! Two points conflict if only one of them can stay. In each round, a point is kept if every conflicting point ahead of
//! it has been dropped, and is dropped if one ahead of it has been kept. What is undecided after the last round is
//! dropped. One round is Matérn's type II process, and endless rounds would be dart throwing in order of rank.
//!
//! So an outcome depends only on points that are ahead and within a short chain of conflicts: never on tiles, and never
//! on how many more were asked for.

use glam::DVec2;
use std::collections::BTreeMap;
use strew_geometry::{Rect, floor};
use strew_model::Tile;

/// Each further round fills a few more gaps, but widens the border that a tile must read of its neighbours.
const ROUNDS: u8 = 3;
/// Pairs grow with the square of the density. Past this many for each point, they are not listed.
const MOST_PAIRS_EACH: usize = 32;
/// The longest chain of conflicts that can decide an outcome.
pub(crate) const LONGEST_CHAIN: f64 = (2 * ROUNDS - 1) as f64;
/// Cells widen among sparse points, so that the grid takes memory in proportion to them.
const MOST_CELLS_EACH: f64 = 4.0;
/// In metres, so that it can be divided by.
const LEAST_CELL_SIZE: f64 = 1e-6;

/// For each point, whether it is dropped.
///
/// Only points within `reach` of each other can conflict. `conflict` is given first the one that `is_ahead`.
pub(crate) fn dropped_points(
    points: &[DVec2],
    reach: f64,
    is_ahead: impl Fn(usize, usize) -> bool,
    conflict: impl Fn(usize, usize) -> bool,
) -> Vec<bool> {
    let Some(mut pairs) = close_pairs(points, reach) else {
        return dropped_points_without_pairs(points, reach, is_ahead, conflict);
    };
    pairs.retain_mut(|pair| {
        let is_first_ahead = is_ahead(pair[0] as usize, pair[1] as usize);
        *pair = [pair[usize::from(!is_first_ahead)], pair[usize::from(is_first_ahead)]];
        conflict(pair[0] as usize, pair[1] as usize)
    });
    let (mut is_dropped, mut is_blocked) = (vec![false; points.len()], vec![false; points.len()]);
    for _ in 0..ROUNDS {
        is_blocked.fill(false);
        pairs.iter().for_each(|pair| is_blocked[pair[1] as usize] = true);
        pairs.iter().for_each(|&[ahead, behind]| is_dropped[behind as usize] |= !is_blocked[ahead as usize]);
        pairs.retain(|pair| pair.iter().all(|&point| !is_dropped[point as usize]));
    }
    is_dropped.into_iter().zip(is_blocked).map(|(is_dropped, is_blocked)| is_dropped || is_blocked).collect()
}

/// The same rounds with no list of pairs. Among dense points, one of the first few neighbours is ahead and conflicts.
fn dropped_points_without_pairs(
    points: &[DVec2],
    reach: f64,
    is_ahead: impl Fn(usize, usize) -> bool,
    conflict: impl Fn(usize, usize) -> bool,
) -> Vec<bool> {
    // Points go by their places in this order, so that those ahead of one are at the start of each cell.
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_unstable_by(|&a, &b| is_ahead(b, a).cmp(&is_ahead(a, b)));
    let unblocked = |tested: &[usize], others: &[usize]| -> Vec<usize> {
        let mut cells: BTreeMap<Tile, Vec<(usize, DVec2)>> = BTreeMap::new();
        for (place, point) in others.iter().map(|&place| (place, points[order[place]])) {
            cells.entry(Tile::of(point, reach)).or_default().push((place, point));
        }
        let is_unblocked = |&own: &usize| {
            let point = points[order[own]];
            let blocks = |&(other, at): &(usize, DVec2)| {
                at.distance_squared(point) < reach * reach && conflict(order[other], order[own])
            };
            let Tile { x, z } = Tile::of(point, reach);
            let around = [0, -1, 1].into_iter().flat_map(|dx| [0, -1, 1].map(|dz| Tile { x: x + dx, z: z + dz }));
            !around.filter_map(|cell| cells.get(&cell)).any(|cell| cell.iter().take_while(|it| it.0 < own).any(blocks))
        };
        tested.iter().copied().filter(is_unblocked).collect()
    };
    let mut left: Vec<usize> = (0..points.len()).collect();
    let mut kept = unblocked(&left, &left);
    for _ in 1..ROUNDS {
        left = unblocked(&left, &kept);
        kept = unblocked(&left, &left);
    }
    let mut is_dropped = vec![true; points.len()];
    kept.into_iter().for_each(|place| is_dropped[order[place]] = false);
    is_dropped
}

/// Every pair of points nearer than `reach`, once; or nothing if there are too many to list.
///
/// A counting sort puts the points in a uniform grid, and each is tested against half of its neighbouring cells.
fn close_pairs(points: &[DVec2], reach: f64) -> Option<Vec<[u32; 2]>> {
    let (bounds, count) = (Rect::of(points.iter().copied()), points.len() as f64);
    let size = bounds.size();
    let cell_size = reach
        .max((size.element_product() / (MOST_CELLS_EACH * count)).sqrt())
        .max(size.max_element() / count)
        .max(LEAST_CELL_SIZE);
    let per_metre = 1.0 / cell_size;
    // A ring of empty cells spares every test for the border.
    let columns = (size.x * per_metre) as usize + 3;
    let cell_of = |point: &DVec2| {
        let at = (*point - bounds.min) * per_metre;
        floor(at.y) as usize * columns + floor(at.x) as usize + 1
    };
    let cells: Vec<usize> = points.iter().map(cell_of).collect();
    let mut starts = vec![0u32; columns * ((size.y * per_metre) as usize + 2) + 1];
    cells.iter().for_each(|&cell| starts[cell] += 1);
    // A point has about three times as many within reach as are in its cell, and each pair is listed once.
    let in_one_cell: usize = starts.iter().map(|&count| count as usize * count as usize).sum();
    if cell_size <= reach && 3 * in_one_cell / 2 > MOST_PAIRS_EACH * points.len() {
        return None;
    }
    (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
    let mut sorted = vec![(DVec2::ZERO, 0u32); points.len()];
    for (index, &cell) in cells.iter().enumerate() {
        starts[cell] -= 1;
        sorted[starts[cell] as usize] = (points[index], index as u32);
    }
    let (mut pairs, mut found) = (Vec::new(), 0);
    for (place, &(point, index)) in sorted.iter().enumerate() {
        if found > MOST_PAIRS_EACH * points.len() {
            return None;
        }
        let cell = cells[index as usize];
        let beside = &sorted[place + 1..starts[cell + 2] as usize];
        let below = &sorted[starts[cell + columns - 1] as usize..starts[cell + columns + 2] as usize];
        if pairs.len() < found + beside.len() + below.len() {
            pairs.resize(2 * (found + beside.len() + below.len()), [0; 2]);
        }
        // Every pair is written and only the close ones are kept, which is quicker than a branch.
        for run in [beside, below] {
            for &(other, other_index) in run {
                pairs[found] = [index, other_index];
                found += usize::from(other.distance_squared(point) < reach * reach);
            }
        }
    }
    pairs.truncate(found);
    Some(pairs)
}
