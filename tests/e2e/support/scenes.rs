//! Levels, props and pipelines that many tests share.

use super::{Project, one_layer};
use strew_fixtures::{Mesh, Node};

/// `Ground`, reaching `half` metres each way from the origin, at `height(x, z)`.
pub fn ground(half: f64, cell: f64, height: impl Fn(f64, f64) -> f64) -> Node {
    Node::of("Ground", Mesh::ground([-half; 2], [half; 2], cell, height))
}

pub fn flat(half: f64) -> Node {
    ground(half, half * 2.0, |_, _| 0.0)
}

/// The height of a plane through the origin that rises along +X.
pub fn incline(degrees: f64) -> impl Fn(f64, f64) -> f64 + Copy {
    let rise = libm::tan(degrees.to_radians());
    move |x, _| x * rise
}

/// Swells of up to about 9 degrees.
pub fn rolling(x: f64, z: f64) -> f64 {
    0.4 * libm::sin(x / 3.0) * libm::cos(z / 4.0) + 0.02 * x
}

/// A closed box with the middle of its base at `base`.
pub fn block(name: &str, size: [f64; 3], base: [f64; 3]) -> Node {
    Node::of(name, Mesh::cuboid(size).moved(base))
}

/// A 10 cm square tile, 4 cm thick, whose pivot is under its centre.
pub fn pebble() -> Node {
    block("pebble", [0.1, 0.04, 0.1], [0.0; 3])
}

/// A stake 4 cm across and 40 cm tall.
pub fn stake() -> Node {
    Node::of("stake", Mesh::cylinder(0.02, 0.4, 4))
}

/// Stakes on `Ground` under these further lines, after the tables in `top`.
pub fn stakes_under(top: &str, layer: &[&str]) -> String {
    format!("{top}\n{}", one_layer(&["rest = 'planted'"], &[&["on = 'Ground'"], layer].concat()))
}

pub fn yard_level() -> Vec<Node> {
    vec![ground(20.0, 2.0, rolling), block("Shed", [4.0, 4.0, 3.0], [6.0, -1.0, -5.0])]
}

/// A count and a density, one after the other.
pub const YARD: &str = "
[family.rock]
assets = ['props/rocks/*.glb']
rest = 'fallen'
scale = [0.5, 1.0]

[family.litter]
assets = ['props/litter/*.glb']
rest = 'fallen'

[[layer]]
name = 'rocks'
family = 'rock'
on = ['Ground']
count = 60
spacing = 1.5

[[layer]]
name = 'litter'
family = 'litter'
on = ['Ground']
density = 0.1
spacing = 0.6
";

/// Rocks and litter on rolling ground round a shed, ready to build.
pub fn yard() -> Project {
    let project = Project::with(&yard_level(), &[]).demo_props(&["rocks", "litter"]);
    project.pipeline(YARD);
    project
}
