//! The separate pieces of an asset that were modelled on the ground.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, DisjointSets, Hull};
use strew_model::Mesh;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Piece {
    /// Its lowest vertices.
    pub sole: Vec<DVec3>,
    /// The vertices of its own hull; empty when it is the whole asset.
    pub corners: Vec<DVec3>,
}

/// Parts nearer to each other than this share of the asset's longest side are one piece.
const JOINED: f64 = 0.02;
/// A piece that starts within this share of the asset's height was modelled on the ground.
const GROUNDED: f64 = 0.2;
/// A sole with more vertices than this keeps only its outermost.
const DENSE_SOLE: usize = 128;
/// Doing so may move its outline by this share of the asset's longest side, and by at most this many metres.
const SOLE_ERROR_SHARE: f64 = 0.001;
const LARGEST_SOLE_ERROR: f64 = 0.0002;
/// No modelled base is quite flat, so a sole is this share of the asset's height thick, and at most this many metres.
const SOLE_SHARE: f64 = 0.01;
const THICKEST_SOLE: f64 = 0.02;

/// Some connected triangles: their box, grown by the slack, and one of their vertices.
struct Component {
    low: DVec3,
    high: DVec3,
    vertex: usize,
}

/// There is always at least one, and no sole is empty.
pub(crate) fn ground_pieces(mesh: &Mesh) -> Vec<Piece> {
    if mesh.vertices.is_empty() {
        return vec![Piece { sole: vec![DVec3::ZERO], corners: Vec::new() }];
    }
    let Bounds { low, high } = Bounds::of(mesh.vertices.iter().copied());
    let size = high - low;
    let tolerance = (SOLE_ERROR_SHARE * size.max_element()).min(LARGEST_SOLE_ERROR);
    let pieces = separate_pieces(mesh, JOINED * size.max_element());
    let piece = |vertices: &Vec<DVec3>| {
        let lowest = Bounds::of(vertices.iter().copied()).low.y;
        (lowest <= low.y + GROUNDED * size.y).then(|| {
            let sole_top = lowest + (SOLE_SHARE * size.y).min(THICKEST_SOLE);
            let sole: Vec<DVec3> = vertices.iter().copied().filter(|vertex| vertex.y <= sole_top).collect();
            Piece {
                sole: if sole.len() > DENSE_SOLE { Hull::of(&sole).simplified(tolerance).vertices } else { sole },
                corners: if pieces.len() > 1 { Hull::of(vertices).vertices } else { Vec::new() },
            }
        })
    };
    pieces.iter().filter_map(piece).collect()
}

/// Connected components by union-find, then joined where their boxes meet, which sweep and prune finds.
fn separate_pieces(mesh: &Mesh, slack: f64) -> Vec<Vec<DVec3>> {
    let mut sets = DisjointSets::new(mesh.vertices.len());
    for triangle in &mesh.triangles {
        sets.join(triangle[0] as usize, triangle[1] as usize);
        sets.join(triangle[0] as usize, triangle[2] as usize);
    }
    let mut components = Vec::new();
    for (vertex, vertices) in gather(&mut sets, &mesh.vertices) {
        let Bounds { low, high } = Bounds::of(vertices);
        components.push(Component { low: low - slack, high: high + slack, vertex });
    }
    components.sort_by(|a, b| a.low.x.total_cmp(&b.low.x));
    for (index, own) in components.iter().enumerate() {
        for other in components[index + 1..].iter().take_while(|other| other.low.x <= own.high.x) {
            if other.low.cmple(own.high).all() && own.low.cmple(other.high).all() {
                sets.join(own.vertex, other.vertex);
            }
        }
    }
    gather(&mut sets, &mesh.vertices).into_iter().map(|(_, vertices)| vertices).collect()
}

/// Each set's first index, and its vertices.
fn gather(sets: &mut DisjointSets, vertices: &[DVec3]) -> Vec<(usize, Vec<DVec3>)> {
    sets.groups().into_iter().map(|set| (set[0], set.iter().map(|&index| vertices[index]).collect())).collect()
}
