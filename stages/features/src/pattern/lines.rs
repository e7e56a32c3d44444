//! Joins the segments of a rim into lines.

use glam::DVec3;
use std::collections::BTreeMap;
use strew_geometry::plan;

/// Joins segments end to end, as long as the cosine of each turn is over `least_cosine`.
pub(crate) fn joined(segments: &[[DVec3; 2]], least_cosine: f64) -> Vec<Vec<DVec3>> {
    /// Separate meshes meet only to within rounding, so ends are matched by the centimetre cell that they are in.
    const CELLS_PER_METRE: f64 = 100.0;
    /// Keeps the borders of the cells off the round numbers where modellers put vertices.
    const CELL_OFFSET: f64 = 0.37;
    let key = |point: DVec3| (point * CELLS_PER_METRE + CELL_OFFSET).floor().to_array().map(|value| value as i64);
    let direction = |index: usize| plan(segments[index][1] - segments[index][0]).normalize();
    let mut starting: BTreeMap<[i64; 3], Vec<usize>> = BTreeMap::new();
    segments.iter().enumerate().for_each(|(index, ends)| starting.entry(key(ends[0])).or_default().push(index));
    let successor = |index: usize| {
        let carries_on = |other: &&usize| **other != index && direction(**other).dot(direction(index)) > least_cosine;
        starting.get(&key(segments[index][1]))?.iter().find(carries_on).copied()
    };
    let next: Vec<Option<usize>> = (0..segments.len()).map(successor).collect();
    let mut has_predecessor = vec![false; segments.len()];
    next.iter().flatten().for_each(|&index| has_predecessor[index] = true);
    let (mut is_used, mut lines) = (vec![false; segments.len()], Vec::new());
    // Open lines first, from their starts; what is left is loops.
    for first in (0..segments.len()).filter(|&index| !has_predecessor[index]).chain(0..segments.len()) {
        let chain = std::iter::successors(Some(first), |&index| next[index]);
        let ends =
            chain.take_while(|&index| !std::mem::replace(&mut is_used[index], true)).map(|index| segments[index][1]);
        let line: Vec<DVec3> = [segments[first][0]].into_iter().chain(ends).collect();
        lines.extend(Some(line).filter(|line| line.len() > 1));
    }
    lines
}
