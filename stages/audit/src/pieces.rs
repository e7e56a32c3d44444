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

/// There is always at least one, and no sole is empty.
pub(crate) fn ground_pieces(mesh: &Mesh) -> Vec<Piece> {
    if mesh.vertices.is_empty() {
        return vec![Piece { sole: vec![DVec3::ZERO], corners: Vec::new() }];
    }
    let Bounds { low, high } = Bounds::of(mesh.vertices.iter().copied());
    let size = high - low;
    let tolerance = (0.001 * size.max_element()).min(0.0002);
    let pieces = separate_pieces(mesh, JOINED * size.max_element());
    let piece = |vertices: &Vec<DVec3>| {
        let lowest = Bounds::of(vertices.iter().copied()).low.y;
        (lowest <= low.y + GROUNDED * size.y).then(|| {
            let sole_top = lowest + (0.01 * size.y).min(0.02);
            let sole: Vec<DVec3> = vertices.iter().copied().filter(|vertex| vertex.y <= sole_top).collect();
            Piece {
                sole: if sole.len() > DENSE_SOLE { Hull::of(&sole).simplified(tolerance).vertices } else { sole },
                corners: if pieces.len() > 1 { Hull::of(vertices).vertices } else { Vec::new() },
            }
        })
    };
    pieces.iter().filter_map(piece).collect()
}

fn separate_pieces(mesh: &Mesh, slack: f64) -> Vec<Vec<DVec3>> {
    let mut sets = DisjointSets::new(mesh.vertices.len());
    for triangle in &mesh.triangles {
        sets.join(triangle[0] as usize, triangle[1] as usize);
        sets.join(triangle[0] as usize, triangle[2] as usize);
    }
    let mut boxes: Vec<(DVec3, DVec3, usize)> = Vec::new();
    for (root, vertices) in gather(&mut sets, &mesh.vertices) {
        let Bounds { low, high } = Bounds::of(vertices);
        boxes.push((low - slack, high + slack, root));
    }
    boxes.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    for (index, &(low, high, root)) in boxes.iter().enumerate() {
        for other in boxes[index + 1..].iter().take_while(|other| other.0.x <= high.x) {
            if other.0.cmple(high).all() && low.cmple(other.1).all() {
                sets.join(root, other.2);
            }
        }
    }
    gather(&mut sets, &mesh.vertices).into_iter().map(|(_, vertices)| vertices).collect()
}

/// Each set's first index, and its vertices.
fn gather(sets: &mut DisjointSets, vertices: &[DVec3]) -> Vec<(usize, Vec<DVec3>)> {
    sets.groups().into_iter().map(|set| (set[0], set.iter().map(|&index| vertices[index]).collect())).collect()
}
