//! Spacing that is exact, parallel and local.
//!
//! In each round, a contender wins if every rival ahead of it has lost, and loses if a rival ahead of it has won.
//! Whoever is undecided after the last round loses. So an outcome depends only on contenders that are ahead and
//! within a few rivals' reach: never on tiles, and never on how many more were asked for.

use glam::DVec2;
use std::collections::BTreeMap;
use strew_geometry::{Rect, floor};
use strew_model::Tile;

const ROUNDS: u8 = 3;
/// Pairs grow with the square of a crowd. Past this many for each contender, they are not listed.
const MOST_PAIRS_EACH: usize = 32;
/// The longest chain of rivals that can decide an outcome.
pub(crate) const LINKS: f64 = (2 * ROUNDS - 1) as f64;

/// For each contender, whether it lost.
///
/// Rivals are within `reach` of each other. `rivalry(a, b)` says which of the two is ahead, if they are rivals.
pub(crate) fn hold(points: &[DVec2], reach: f64, mut rivalry: impl FnMut(usize, usize) -> Option<bool>) -> Vec<bool> {
    let Some(mut pairs) = close_pairs(points, reach) else { return hold_in_a_crowd(points, reach, rivalry) };
    pairs.retain_mut(|pair| {
        let leader = rivalry(pair[0] as usize, pair[1] as usize);
        *pair = [pair[usize::from(leader == Some(false))], pair[usize::from(leader != Some(false))]];
        leader.is_some()
    });
    let (mut has_lost, mut is_blocked) = (vec![false; points.len()], vec![false; points.len()]);
    for _ in 0..ROUNDS {
        is_blocked.fill(false);
        pairs.iter().for_each(|pair| is_blocked[pair[1] as usize] = true);
        pairs.iter().for_each(|&[ahead, behind]| has_lost[behind as usize] |= !is_blocked[ahead as usize]);
        pairs.retain(|pair| pair.iter().all(|&contender| !has_lost[contender as usize]));
    }
    has_lost.into_iter().zip(is_blocked).map(|(has_lost, is_blocked)| has_lost || is_blocked).collect()
}

/// The same rounds with no list of pairs. In a crowd the first few neighbours hold a rival that is ahead.
fn hold_in_a_crowd(points: &[DVec2], reach: f64, mut rivalry: impl FnMut(usize, usize) -> Option<bool>) -> Vec<bool> {
    let mut unbeaten = |contenders: &[usize], rivals: &[usize]| -> Vec<usize> {
        let mut cells: BTreeMap<Tile, Vec<usize>> = BTreeMap::new();
        rivals.iter().for_each(|&rival| cells.entry(Tile::of(points[rival], reach)).or_default().push(rival));
        let is_unbeaten = |&own: &usize| {
            let Tile { x, z } = Tile::of(points[own], reach);
            let around = [0, -1, 1].into_iter().flat_map(|dx| [0, -1, 1].map(|dz| Tile { x: x + dx, z: z + dz }));
            !around.filter_map(|cell| cells.get(&cell)).flatten().any(|&other| {
                other != own
                    && points[other].distance_squared(points[own]) < reach * reach
                    && rivalry(other.max(own), other.min(own)) == Some(other > own)
            })
        };
        contenders.iter().copied().filter(is_unbeaten).collect()
    };
    let mut left: Vec<usize> = (0..points.len()).collect();
    let mut winners = unbeaten(&left, &left);
    for _ in 1..ROUNDS {
        left = unbeaten(&left, &winners);
        winners = unbeaten(&left, &left);
    }
    let mut has_lost = vec![true; points.len()];
    winners.into_iter().for_each(|winner| has_lost[winner] = false);
    has_lost
}

/// Every pair of points nearer than `reach`, once; or nothing if there are too many to list.
fn close_pairs(points: &[DVec2], reach: f64) -> Option<Vec<[u32; 2]>> {
    let (bounds, count) = (Rect::of(points.iter().copied()), points.len() as f64);
    let size = bounds.size();
    let per_metre =
        1.0 / reach.max((size.element_product() / (4.0 * count)).sqrt()).max(size.max_element() / count).max(1e-6);
    // A ring of empty cells spares every test for the border.
    let columns = (size.x * per_metre) as usize + 3;
    let cell_of = |point: &DVec2| {
        let at = (*point - bounds.min) * per_metre;
        floor(at.y) as usize * columns + floor(at.x) as usize + 1
    };
    let cells: Vec<usize> = points.iter().map(cell_of).collect();
    let mut starts = vec![0u32; columns * ((size.y * per_metre) as usize + 2) + 1];
    cells.iter().for_each(|&cell| starts[cell] += 1);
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
