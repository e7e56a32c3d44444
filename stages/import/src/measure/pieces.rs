//! Finds the separate pieces of a prop that were modelled on the ground, and the soles that they stand on.
//!
//! Pieces are connected components, by union-find: vertices join along triangles, and then components join where their
//! boxes nearly meet. A sole is the convex hull, in plan, of a piece's lowest vertices.

use glam::{DVec2, DVec3};
use strew_geometry::{Bounds, DisjointSets, PlanGrid, Rect, plan, polygon};
use strew_model::{Mesh, Piece};

/// Parts whose boxes come within twice this share of the prop's size are one piece, as a cap and its stem are.
const JOINING_SLACK: f64 = 0.02;
/// A piece that starts in this lowest share of the height was modelled on the ground. Higher ones hang from others.
const GROUNDED_SHARE: f64 = 0.2;
/// A sole is this share of the prop's height thick, since modelled bases are seldom quite flat.
const SOLE_SHARE: f64 = 0.01;
/// In metres, so that a tall tree's sole does not take in the flare of its trunk.
const THICKEST_SOLE: f64 = 0.02;
/// Widens a sole, so that rounding cannot split a ring of vertices that lies exactly at its top.
const SOLE_ALLOWANCE: f64 = 1.001;
/// Inside the outline of a sole with more vertices, only those at the foot of a side are kept. Nobody sees under the rest.
const DENSE_SOLE: usize = 256;
/// The ground may dip under an edge of a sole that is longer than this share of the prop.
const LONG_EDGE: f64 = 0.125;
/// In metres. Heights that differ by less are rounding noise.
const SAME_HEIGHT: f64 = 1e-6;
/// A prop that stands on a point still takes some room: a foot that reaches this share of its width.
const POINT_FOOT_SHARE: f64 = 0.02;
/// In metres. The width taken for a prop that has none, so that its foot has an area.
const LEAST_WIDTH: f64 = 1e-3;

pub(super) struct Footing {
    pub pieces: Vec<Piece>,
    /// The outline around all of the soles.
    pub foot: Vec<DVec3>,
    /// The width of the widest sole, across its narrowest way.
    pub size: f64,
}

/// The vertices of each piece.
fn separate_pieces(mesh: &Mesh, slack: f64) -> Vec<Vec<usize>> {
    let mut sets = DisjointSets::new(mesh.vertices.len());
    for triangle in &mesh.triangles {
        triangle[1..].iter().for_each(|&corner| sets.join(triangle[0] as usize, corner as usize));
    }
    let parts = sets.groups();
    let box_of = |part: &Vec<usize>| {
        let Bounds { low, high } = Bounds::of(part.iter().map(|&vertex| mesh.vertices[vertex]));
        [low - slack, high + slack]
    };
    let boxes: Vec<[DVec3; 2]> = parts.iter().map(box_of).collect();
    let rect = |part: usize| Rect::of(boxes[part].map(plan));
    let grid = PlanGrid::new(parts.len(), Rect::EVERYWHERE, rect);
    for (part, [low, high]) in boxes.iter().enumerate() {
        grid.visit(rect(part), |other| {
            if other < part && low.cmple(boxes[other][1]).all() && boxes[other][0].cmple(*high).all() {
                sets.join(parts[part][0], parts[other][0]);
            }
        });
    }
    sets.groups()
}

/// The points that make the outline of `points` from above; of several over one corner, the highest.
fn outline(points: &[DVec3]) -> Vec<DVec3> {
    let highest = |corner: DVec2| points.iter().filter(|&&p| plan(p) == corner).max_by(|a, b| a.y.total_cmp(&b.y));
    polygon::convex_hull(points.iter().copied().map(plan)).into_iter().filter_map(highest).copied().collect()
}

/// For each vertex that is no higher than `top`, the triangles that share it.
fn triangles_at(mesh: &Mesh, top: f64) -> Vec<Vec<[u32; 3]>> {
    let mut triangles = vec![Vec::new(); mesh.vertices.len()];
    for triangle in &mesh.triangles {
        let low = triangle.iter().map(|&corner| corner as usize).filter(|&corner| mesh.vertices[corner].y <= top);
        low.for_each(|corner| triangles[corner].push(*triangle));
    }
    triangles
}

/// The quarter points of the edge at the foot of a `side`, if that starts at `from` and is longer than `least`.
fn along_foot(mesh: &Mesh, from: usize, side: &[u32; 3], top: f64, least: f64) -> impl Iterator<Item = DVec3> {
    let start = mesh.vertices[from];
    let ends = side.iter().filter(move |&&end| end as usize > from).map(|&end| mesh.vertices[end as usize]);
    let long = ends.filter(move |end| end.y <= top && end.distance(start) > least);
    long.flat_map(move |end| [0.25, 0.5, 0.75].map(|share| start.lerp(end, share)))
}

pub(super) fn find(mesh: &Mesh, low: DVec3, high: DVec3) -> Footing {
    let size = high - low;
    let thickness = (SOLE_SHARE * size.y).min(THICKEST_SOLE) * SOLE_ALLOWANCE;
    let mut footing = Footing { pieces: Vec::new(), foot: Vec::new(), size: 0.0 };
    let highest_bottom = low.y + GROUNDED_SHARE * size.y;
    let (triangles_at, long_edge) = (triangles_at(mesh, highest_bottom + thickness), LONG_EDGE * size.max_element());
    for piece in separate_pieces(mesh, JOINING_SLACK * size.max_element()) {
        let bottom = piece.iter().map(|&vertex| mesh.vertices[vertex].y).fold(f64::MAX, f64::min);
        if bottom > highest_bottom {
            continue;
        }
        let lowest = Vec::from_iter(piece.into_iter().filter(|&vertex| mesh.vertices[vertex].y <= bottom + thickness));
        let mut sole = outline(&Vec::from_iter(lowest.iter().map(|&vertex| mesh.vertices[vertex])));
        let corners: Vec<DVec2> = sole.iter().copied().map(plan).collect();
        footing.size = footing.size.max(polygon::width(&corners, polygon::narrowest(&corners)));
        // On a plane, a vertex inside the outline matters only if it is higher than some of the outline.
        let rim_height = sole.iter().map(|point| point.y).fold(f64::MAX, f64::min);
        let (higher, mut inner): (Vec<usize>, Vec<usize>) = lowest
            .iter()
            .filter(|&&vertex| !corners.contains(&plan(mesh.vertices[vertex])))
            .partition(|&&vertex| mesh.vertices[vertex].y > rim_height + SAME_HEIGHT);
        sole.extend(higher.into_iter().map(|vertex| mesh.vertices[vertex]));
        let top = bottom + thickness;
        let is_side = |triangle: &&[u32; 3]| triangle.iter().any(|&corner| mesh.vertices[corner as usize].y > top);
        let sides_at = |vertex: usize| triangles_at[vertex].iter().filter(is_side);
        inner.retain(|&vertex| lowest.len() <= DENSE_SOLE || sides_at(vertex).next().is_some());
        let mut inner = Vec::from_iter(inner.into_iter().map(|vertex| mesh.vertices[vertex]));
        for &vertex in &lowest {
            inner.extend(sides_at(vertex).flat_map(|side| along_foot(mesh, vertex, side, top, long_edge)));
        }
        footing.foot.extend(&sole);
        footing.pieces.push(Piece { sole, inner });
    }
    footing.foot = outline(&footing.foot);
    if footing.foot.len() < 3 {
        let reach = POINT_FOOT_SHARE * size.x.max(size.z).max(LEAST_WIDTH);
        let around = |&point: &DVec3| [DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z].map(|way| point + way * reach);
        footing.foot = outline(&footing.foot.iter().flat_map(around).collect::<Vec<_>>());
        footing.size = footing.size.max(2.0 * reach);
    }
    footing
}
