//! Nearest points and crossings of single triangles and segments.

use glam::DVec3;

/// A point this share of a triangle's area outside it is over it, so that none slips between two that share an edge.
const SHARED_EDGE: f64 = 1e-9;
/// Segments whose angle has a squared sine below this are parallel. Their ends then say how near they are.
const PARALLEL: f64 = 1e-10;

/// The part of a triangle that a point is on. A side runs from the corner of its number to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Face,
    Side(usize),
    Corner(usize),
}

/// Whether `point` is inside the prism of a triangle, along its normal.
#[inline]
pub(super) fn is_over([a, b, c]: [DVec3; 3], point: DVec3) -> bool {
    let cross = (b - a).cross(c - a);
    let least = -SHARED_EDGE * cross.length_squared();
    least < 0.0
        && [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(cross) >= least)
}

/// The point of a triangle that is nearest to `point`.
#[inline]
pub(super) fn nearest(corners @ [a, b, c]: [DVec3; 3], point: DVec3) -> (DVec3, Part) {
    if is_over(corners, point) {
        return (point - (point - a).project_onto((b - a).cross(c - a)), Part::Face);
    }
    let on_side = |side: usize| {
        let (from, next) = (corners[side], (side + 1) % 3);
        let along = corners[next] - from;
        match ((point - from).dot(along), along.length_squared()) {
            (reached, _) if reached <= 0.0 => (from, Part::Corner(side)),
            (reached, whole) if reached >= whole => (corners[next], Part::Corner(next)),
            (reached, whole) => (from + along * (reached / whole), Part::Side(side)),
        }
    };
    let nearer = |a: (DVec3, Part), b: (DVec3, Part)| {
        if b.0.distance_squared(point) < a.0.distance_squared(point) { b } else { a }
    };
    nearer(nearer(on_side(0), on_side(1)), on_side(2))
}

/// The nearest points of two segments, if both are strictly between their ends.
#[inline]
pub(super) fn nearest_between_ends([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> Option<[DVec3; 2]> {
    let (first, second, apart) = (b - a, d - c, a - c);
    let (first_squared, second_squared, both) = (first.length_squared(), second.length_squared(), first.dot(second));
    let whole = first_squared * second_squared - both * both;
    let (along_first, along_second) = (first.dot(apart), second.dot(apart));
    let s = both * along_second - second_squared * along_first;
    let t = first_squared * along_second - both * along_first;
    let is_inside = whole > PARALLEL * first_squared * second_squared && s > 0.0 && s < whole && t > 0.0 && t < whole;
    is_inside.then(|| [a + first * (s / whole), c + second * (t / whole)])
}

/// Whether a side of `piercing` passes through `pierced`. `heights` are those of its corners over that triangle's plane.
#[inline]
pub(super) fn pierces(piercing: [DVec3; 3], heights: [f64; 3], pierced: [DVec3; 3]) -> bool {
    [(0, 1), (1, 2), (2, 0)].iter().any(|&(from, to)| {
        (heights[from] < 0.0) != (heights[to] < 0.0)
            && is_over(pierced, piercing[from].lerp(piercing[to], heights[from] / (heights[from] - heights[to])))
    })
}
