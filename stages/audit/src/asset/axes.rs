//! The directions in which an asset is thinnest and longest.

use super::{convex_hull::ConvexHull, hull_graph::HullGraph};
use glam::{DMat3, DVec2, DVec3};
use strew_geometry::{hemisphere, polygon};
use strew_model::Mesh;

/// Widths are measured in this many directions, about three degrees apart, and across every face.
const DIRECTIONS: usize = 2000;
/// The eye tells two lengths apart once they differ by about a twentieth, side by side. So a direction this near to the
/// thinnest is surely a short axis...
const SURELY_SHORT: f64 = 1.05;
/// ...and one within twice that, each way, may pass for one, since widths in different directions are never side by side.
const MAYBE_SHORT: f64 = SURELY_SHORT * SURELY_SHORT;
/// The cosine of a degree. A scan has hundreds of faces that differ by less, and one can speak for all.
const ALIKE: f64 = 0.999_85;

/// The directions that may pass for a short axis, the thinnest first, and how many of the first surely are.
pub(super) fn short_axes(hull: &ConvexHull, graph: &HullGraph) -> (Vec<DVec3>, usize) {
    let directions = hemisphere(DIRECTIONS).chain(hull.planes.iter().map(|plane| plane.normal));
    let mut found: Vec<(f64, DVec3)> = directions.map(|direction| (graph.width(direction), direction)).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut axes, mut sure, thinnest) = (Vec::<DVec3>::new(), 0, found[0].0);
    for &(width, direction) in found.iter().take_while(|(width, _)| *width <= MAYBE_SHORT * thinnest) {
        if !graph.is_dense() || axes.iter().all(|axis| axis.dot(direction).abs() < ALIKE) {
            axes.push(direction);
            sure += usize::from(width <= SURELY_SHORT * thinnest);
        }
    }
    (axes, sure)
}

/// What could be meant by its long axis. They are one for a plank, and differ by some degrees for a shovel.
pub(super) fn long_axes(mesh: &Mesh, hull: &ConvexHull, thinnest: DVec3, size: DVec3) -> Vec<DVec3> {
    /// The cosine of 10 degrees. An axis that it was modelled along counts if it is this near to one that was measured.
    const NEAR: f64 = 0.985;
    let mut axes = vec![of_tightest_box(hull, thinnest), of_greatest_spread(mesh)];
    let modelled = DVec3::AXES[size.max_position()];
    if axes.iter().any(|axis| axis.dot(modelled).abs() > NEAR) {
        axes.push(modelled);
    }
    axes
}

fn of_tightest_box(hull: &ConvexHull, thinnest: DVec3) -> DVec3 {
    let (u, v) = thinnest.any_orthonormal_pair();
    let outline = polygon::convex_hull(hull.vertices.iter().map(|vertex| DVec2::new(vertex.dot(u), vertex.dot(v))));
    let area = |along: &DVec2| polygon::width(&outline, *along) * polygon::width(&outline, along.perp());
    let sides = polygon::sides(&outline).filter_map(|(a, b)| (b - a).try_normalize());
    let side =
        sides.map(|along| (area(&along), along)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::X, |best| best.1);
    let along =
        if polygon::width(&outline, side) >= polygon::width(&outline, side.perp()) { side } else { side.perp() };
    u * along.x + v * along.y
}

/// The first principal axis of the surface, by squaring its covariance until one eigenvector is left.
fn of_greatest_spread(mesh: &Mesh) -> DVec3 {
    /// The power 256 leaves a millionth of an axis whose spread is 5% less.
    const SQUARINGS: usize = 8;
    let outer = |point: DVec3| DMat3::from_cols(point * point.x, point * point.y, point * point.z);
    let (mut area, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for [a, b, c] in mesh.corners() {
        let share = (b - a).cross(c - a).length();
        area += share;
        first += (a + b + c) * (share / 3.0);
        second += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (share / 12.0);
    }
    let mut spread = second - outer(first) / area.max(f64::MIN_POSITIVE);
    for _ in 0..SQUARINGS {
        spread /= spread.diagonal().element_sum().max(f64::MIN_POSITIVE);
        spread *= spread;
    }
    spread.col(spread.diagonal().max_position()).normalize_or(DVec3::Y)
}
