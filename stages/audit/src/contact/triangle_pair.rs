//! Two triangles: when they cross as one slides, and where their corners, edges and faces come near.

use glam::DVec3;
use parry3d_f64::query::details::closest_points_line_line_parameters_eps;
use strew_geometry::polygon::sides;

/// Triangles nearer than this many metres cross. It is above the rounding of a position 10,000 km out.
pub(super) const CROSSING: f64 = 1e-8;
/// Two directions are parallel if the square of the sine between them is less than this.
const PARALLEL: f64 = 1e-12;
/// A nearest point may be this share of an edge past its end, so that none slips between two triangles.
const PAST_END: f64 = 1e-9;
/// The sine of the angle by which a triangle may dip through the plane of a contact that has a face's normal, or that of
/// two edges. It lets the next facet of a rounded prop bear weight, as it would after the slightest roll.
const DIP: f64 = 0.35;
/// The same for a corner beside an edge, whose normal is only the line between them, and is easily false.
const DIP_BESIDE_EDGE: f64 = 0.05;

fn edges([a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    [b - a, c - b, a - c]
}

fn unit_cross(a: DVec3, b: DVec3) -> Option<DVec3> {
    let cross = a.cross(b);
    let squared = cross.length_squared();
    (squared > PARALLEL * a.length_squared() * b.length_squared()).then(|| cross / squared.sqrt())
}

fn normal([a, b, c]: [DVec3; 3]) -> Option<DVec3> {
    unit_cross(b - a, c - a)
}

#[inline]
fn span([a, b, c]: [DVec3; 3], axis: DVec3) -> [f64; 2] {
    let (a, b, c) = (a.dot(axis), b.dot(axis), c.dot(axis));
    // `f64::min` also looks for NaN, which takes longer than all the rest.
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    [if c < low { c } else { low }, if c > high { c } else { high }]
}

/// Whether their shadows on `axis`, which may be of any length, are more than `distance` apart.
#[inline]
pub(super) fn are_parted(own: [DVec3; 3], other: [DVec3; 3], axis: DVec3, distance: f64) -> bool {
    let from = |[a, b, c]: [DVec3; 3]| span([a - own[0], b - own[0], c - own[0]], axis);
    let ([low, high], [other_low, other_high]) = (from(own), from(other));
    let gap = (other_low - high).max(low - other_high);
    gap > 0.0 && gap * gap > (distance + CROSSING) * (distance + CROSSING) * axis.length_squared()
}

/// From the middle of one to that of the other, three times over.
#[inline]
pub(super) fn between([a, b, c]: [DVec3; 3], [d, e, f]: [DVec3; 3]) -> DVec3 {
    (d - a) + (e - b) + (f - c)
}

/// The distances along `direction` between which `own` crosses `other`, if any is in `range`.
///
/// By the separating axis theorem, they cross just while their shadows overlap on every axis.
pub(super) fn crossing(own: [DVec3; 3], other: [DVec3; 3], direction: DVec3, range: [f64; 2]) -> Option<[f64; 2]> {
    let from_own = |[a, b, c]: [DVec3; 3]| [a - own[0], b - own[0], c - own[0]];
    let (own, other) = (from_own(own), from_own(other));
    let (mut enter, mut leave) = (f64::MIN, f64::MAX);
    let mut narrow = |axis: Option<DVec3>| {
        let Some(axis) = axis else { return Some(()) };
        let (a, b, rate) = (span(own, axis), span(other, axis), direction.dot(axis));
        let (low, high) = (b[0] - a[1] - CROSSING, b[1] - a[0] + CROSSING);
        if rate * rate < PARALLEL {
            return (low <= 0.0 && high >= 0.0).then_some(());
        }
        let (first, last) = if rate > 0.0 { (low / rate, high / rate) } else { (high / rate, low / rate) };
        (enter, leave) = (enter.max(first), leave.min(last));
        (enter.max(range[0]) <= leave.min(range[1])).then_some(())
    };
    let other_normal = normal(other);
    narrow(other_normal)?;
    let own_normal = normal(own);
    narrow(own_normal)?;
    let (own_edges, other_edges) = (edges(own), edges(other));
    for a in own_edges {
        other_edges.iter().try_for_each(|&b| narrow(unit_cross(a, b)))?;
    }
    // Triangles in one plane are parted by an axis in it. Those with no area cross nothing that their neighbours do not.
    let (plane, other_plane) = own_normal.zip(other_normal)?;
    if unit_cross(plane, other_plane).is_none() {
        own_edges.into_iter().chain(other_edges).try_for_each(|edge| narrow(unit_cross(plane, edge)))?;
    }
    Some([enter, leave])
}

/// The nearest points of a corner, edge or face of each triangle.
#[derive(Clone, Copy)]
pub(super) struct Nearness {
    pub own: DVec3,
    pub other: DVec3,
    /// From `other` toward `own`.
    pub normal: DVec3,
    pub gap: f64,
    /// Whether both triangles fall away from these points. If one does not, they meet first somewhere else.
    pub is_summit: bool,
}

/// Visits the features of two triangles, which do not cross, that are within `margin` of each other, or would be after
/// `own` moved by `sweep`. Every triangle that shares a feature gives the same points for it, to the bit.
pub(super) fn visit_nearness(
    own: [DVec3; 3],
    other: [DVec3; 3],
    sweep: DVec3,
    margin: f64,
    mut visit: impl FnMut(Nearness),
) {
    let reach = margin + sweep.length();
    let Some((other_normal, own_heights)) = heights_within(own, other, reach) else { return };
    let Some((own_normal, other_heights)) = heights_within(other, own, reach) else { return };
    let mut offer = |on_own: DVec3, on_other: DVec3, axis: DVec3, dip: f64| {
        let along = axis.dot(on_own - on_other);
        let (normal, gap) = (axis * along.signum(), along.abs());
        if gap > CROSSING / 2.0 && gap <= margin + (-sweep.dot(normal)).max(0.0) {
            let is_summit = falls_away(own, on_own, normal, dip) && falls_away(other, on_other, -normal, dip);
            visit(Nearness { own: on_own, other: on_other, normal, gap, is_summit });
        }
    };
    for (corner, height) in own.into_iter().zip(own_heights).filter(|(_, height)| height.abs() <= reach) {
        visit_corner(corner, other, other_normal, height, reach, |at, axis, dip| offer(corner, at, axis, dip));
    }
    for (corner, height) in other.into_iter().zip(other_heights).filter(|(_, height)| height.abs() <= reach) {
        visit_corner(corner, own, own_normal, height, reach, |at, axis, dip| offer(at, corner, axis, dip));
    }
    for (a, b) in edges_within(own, own_heights, reach) {
        for (c, d) in edges_within(other, other_heights, reach) {
            if let Some(axis) = unit_cross(b - a, d - c).filter(|axis| axis.dot(a - c).abs() <= reach) {
                let (s, t, _) = closest_points_line_line_parameters_eps(a, b - a, c, d - c, 0.0);
                if is_on_edge(s) && is_on_edge(t) {
                    offer(a + (b - a) * s, c + (d - c) * t, axis, DIP);
                }
            }
        }
    }
}

/// The normal of `face` and the heights of `corners` over it, unless all are beyond `reach` on one side.
fn heights_within(corners: [DVec3; 3], face: [DVec3; 3], reach: f64) -> Option<(DVec3, [f64; 3])> {
    let normal = normal(face)?;
    let heights @ [a, b, c] = corners.map(|corner| normal.dot(corner - face[0]));
    (a.min(b).min(c) <= reach && a.max(b).max(c) >= -reach).then_some((normal, heights))
}

/// An edge from its lesser end, so that both of its triangles round alike.
fn ordered(a: DVec3, b: DVec3) -> (DVec3, DVec3) {
    if a.to_array() < b.to_array() { (a, b) } else { (b, a) }
}

fn edges_within(corners: [DVec3; 3], heights: [f64; 3], reach: f64) -> impl Iterator<Item = (DVec3, DVec3)> {
    let is_near =
        move |&(a, b): &(usize, usize)| heights[a].min(heights[b]) <= reach && heights[a].max(heights[b]) >= -reach;
    [(0, 1), (1, 2), (2, 0)].into_iter().filter(is_near).map(move |(a, b)| ordered(corners[a], corners[b]))
}

fn is_on_edge(share: f64) -> bool {
    (-PAST_END..=1.0 + PAST_END).contains(&share)
}

/// Visits the points of a triangle's face and edges that are square to `corner`, each with its normal and its dip.
fn visit_corner(
    corner: DVec3,
    face: [DVec3; 3],
    normal: DVec3,
    height: f64,
    reach: f64,
    mut visit: impl FnMut(DVec3, DVec3, f64),
) {
    let mut is_over_face = true;
    for (a, b) in sides(&face) {
        is_over_face &= (b - a).cross(corner - a).dot(normal) >= -CROSSING * a.distance_squared(b);
        let (a, b) = ordered(a, b);
        let share = (corner - a).dot(b - a) / a.distance_squared(b);
        let at = a + (b - a) * share;
        if is_on_edge(share) && at.distance_squared(corner) <= reach * reach {
            visit(at, (corner - at).normalize_or(normal), DIP_BESIDE_EDGE);
        }
    }
    if is_over_face {
        visit(corner - normal * height, normal, DIP);
    }
}

/// Whether no corner goes from `point` against `inward` by more than the sine `dip`.
fn falls_away(corners: [DVec3; 3], point: DVec3, inward: DVec3, dip: f64) -> bool {
    corners.into_iter().all(|corner| {
        let along = (corner - point).dot(inward);
        along >= -CROSSING || along * along <= dip * dip * corner.distance_squared(point)
    })
}
