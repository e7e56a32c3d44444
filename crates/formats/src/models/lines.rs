//! Lines in a model file.

use glam::DVec3;
use std::collections::BTreeMap;
use strew_model::{Line, Node};

/// A mesh's lines where `node` puts them.
pub fn placed(lines: &[Vec<DVec3>], node: &Node) -> impl Iterator<Item = Line> {
    lines.iter().filter(|points| points.len() > 1).map(|points| Line {
        path: node.path.clone(),
        points: points.iter().map(|&point| node.transform.transform_point3(point)).collect(),
    })
}

/// Joins loose segments into lines, which end wherever other than two meet.
///
/// A line runs the way that most of its segments do. A loop starts where its first segment does.
pub fn chain(segments: &[[DVec3; 2]]) -> Vec<Vec<DVec3>> {
    let key = |point: DVec3| (point + 0.0).to_array().map(f64::to_bits);
    let mut is_used: Vec<bool> = segments.iter().map(|&[from, to]| key(from) == key(to)).collect();
    let mut meeting: BTreeMap<[u64; 3], Vec<(usize, usize)>> = BTreeMap::new();
    for (index, ends) in segments.iter().enumerate().filter(|(index, _)| !is_used[*index]) {
        (0..2).for_each(|end| meeting.entry(key(ends[end])).or_default().push((index, end)));
    }
    let tips = meeting.values().filter(|ends| ends.len() != 2).flatten().copied();
    let mut lines = Vec::new();
    for start in tips.chain((0..segments.len()).map(|index| (index, 0))) {
        let (mut points, mut forwards, mut next) = (vec![segments[start.0][start.1]], 0, Some(start));
        while let Some((index, end)) = next.filter(|&(index, _)| !is_used[index]) {
            is_used[index] = true;
            forwards += usize::from(end == 0);
            let reached = segments[index][1 - end];
            points.push(reached);
            let here = Some(&meeting[&key(reached)]).filter(|ends| ends.len() == 2);
            next = here.and_then(|ends| ends.iter().find(|other| other.0 != index)).copied();
        }
        if 2 * forwards < points.len() - 1 {
            points.reverse();
        }
        lines.extend(Some(points).filter(|points| points.len() > 1));
    }
    lines
}
