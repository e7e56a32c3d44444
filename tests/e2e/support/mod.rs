//! The harness: a scratch project, the binary run in it, and measurements that owe nothing to strew's own code.

pub mod dressed;
pub mod gltf;
pub mod interface;
pub mod json_text;
pub mod physics;
pub mod preview;
mod project;
pub mod recorded;
mod rows;
mod run;
pub mod scenes;
pub mod shapes;
pub mod triangles;
pub mod waking;
mod watch;

pub use project::{Project, one_layer};
pub use rows::{Row, by_id, groups, median, nearest_neighbours, share, where_layer};
pub use run::Run;
pub use watch::Watch;

pub use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
pub use strew_fixtures::{Mesh, Node};

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_between(value: f64, low: f64, high: f64) {
    assert!((low..=high).contains(&value), "{value} is not between {low} and {high}");
}
