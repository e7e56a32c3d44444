//! Hollow, leggy and long props, whose hulls are nothing like them, and floors that are not one plane.

use glam::DVec3;
use strew_fixtures::{Mesh, Node};

fn bar(size: [f64; 3], base: [f64; 3]) -> Mesh {
    Mesh::cuboid(size).moved(base)
}

fn legs(half: f64, height: f64) -> Mesh {
    let corners = [[half, half], [half, -half], [-half, half], [-half, -half]];
    corners.into_iter().map(|[x, z]| bar([0.04, height, 0.04], [x, 0.0, z])).collect()
}

/// 90 cm square, with its top 75 cm up, on four loose legs 4 cm square.
pub fn table() -> Node {
    Node::of("table", legs(0.4, 0.72).and(bar([0.9, 0.03, 0.9], [0.0, 0.72, 0.0])))
}

/// 90 cm tall, with its back toward -Z.
pub fn chair() -> Node {
    let (seat, back) = (bar([0.42, 0.03, 0.42], [0.0, 0.42, 0.0]), bar([0.42, 0.45, 0.03], [0.0, 0.45, -0.195]));
    Node::of("chair", legs(0.19, 0.42).and(seat).and(back))
}

/// 30 cm tall and 32 cm across, with walls and a bottom 1 cm thick.
pub fn bucket() -> Node {
    Node::of("bucket", Mesh::lathe(&[[0.12, 0.0], [0.16, 0.3], [0.15, 0.3], [0.11, 0.01]], 12))
}

/// 10 cm tall and 36 cm across, with a flat bottom 1 cm thick.
pub fn bowl() -> Node {
    Node::of("bowl", Mesh::lathe(&[[0.1, 0.0], [0.18, 0.1], [0.17, 0.1], [0.095, 0.01]], 12))
}

/// A ring 60 cm across and 16 cm thick, round a hole of 36 cm.
pub fn tyre() -> Node {
    let section = [[0.18, 0.0], [0.3, 0.0], [0.3, 0.16], [0.18, 0.16], [0.18, 0.0]];
    let ring = |[radius, y]: [f64; 2]| {
        let point = |side: u32| glam::DQuat::from_rotation_y(f64::from(side % 12 * 30).to_radians()) * DVec3::X;
        (0..=12).map(|side| point(side) * radius + DVec3::Y * y).collect()
    };
    Node::of("tyre", Mesh::loft(&section.map(ring)))
}

/// An open box of this outer size, with sides and a bottom 2 cm thick.
pub fn open_box([x, y, z]: [f64; 3]) -> Mesh {
    let sides = [-1.0, 1.0].into_iter().flat_map(|side: f64| {
        [bar([0.02, y, z], [side * (x / 2.0 - 0.01), 0.0, 0.0]), bar([x, y, 0.02], [0.0, 0.0, side * (z / 2.0 - 0.01)])]
    });
    bar([x, 0.02, z], [0.0; 3]).and(sides.collect())
}

/// 2 m long and 40 cm wide, standing on its feet.
pub fn ladder() -> Node {
    let rails = [-0.18, 0.18].into_iter().map(|x| bar([0.04, 2.0, 0.06], [x, 0.0, 0.0]));
    let rungs = (1..7).map(|rung| bar([0.36, 0.03, 0.03], [0.0, f64::from(rung) * 0.28, 0.0]));
    Node::of("ladder", rails.chain(rungs).collect())
}

pub fn brick() -> Node {
    Node::of("brick", Mesh::cuboid([0.2, 0.06, 0.1]))
}

/// So many blocks along X and Z, 10 cm thick and `gap` apart, that fill 6 m by 6 m. Their tops are at zero.
pub fn paving(counts: [u32; 2], gap: f64) -> Mesh {
    let [x, z] = counts.map(|count| (6.0 + gap) / f64::from(count));
    let block = |number: u32| {
        let middle = |index: u32, pitch: f64| f64::from(index) * pitch + (pitch - gap) / 2.0 - 3.0;
        bar([x - gap, 0.1, z - gap], [middle(number % counts[0], x), -0.1, middle(number / counts[0], z)])
    };
    (0..counts[0] * counts[1]).map(block).collect()
}
