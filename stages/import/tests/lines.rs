//! Lines drawn in a level.

use crate::support::{Gltf, SQUARE};
use glam::DVec3;
use serde_json::json;
use strew_import::level_lines;
use strew_model::settings::LevelFile;

/// The lines through the square's corners, as the corners' numbers.
fn drawn(mode: u32, indices: &[u32]) -> Vec<Vec<usize>> {
    let mut gltf = Gltf::new();
    gltf.mesh(&SQUARE, indices);
    gltf.primitive()["mode"] = json!(mode);
    gltf.json["nodes"] = json!([{"name": "Fence", "mesh": 0, "translation": [5, 0, 0]}]);
    let file = LevelFile { position: DVec3::Z * 3.0, ..LevelFile::default() };
    let number = |at: &DVec3| SQUARE.iter().position(|corner| *corner == [at.x as f32 - 5.0, 0.0, at.z as f32 - 3.0]);
    let lines = level_lines(&[(&gltf.scene(), &file)]);
    lines.iter().map(|line| line.points.iter().map(|at| number(at).unwrap()).collect()).collect()
}

#[test]
fn strips_and_loops_run_as_drawn() {
    assert_eq!(drawn(3, &[2, 1, 0]), [[2, 1, 0]]);
    assert_eq!(drawn(2, &[1, 2, 3]), [[1, 2, 3, 1]]);
}

#[test]
fn loose_edges_join_up_in_any_order_and_part_at_a_fork() {
    assert_eq!(drawn(1, &[1, 0, 3, 2, 1, 2]), [[3, 2, 1, 0]]);
    assert_eq!(drawn(1, &[1, 2, 3, 0, 0, 1, 2, 3]), [[1, 2, 3, 0, 1]]);
    assert_eq!(drawn(1, &[0, 1, 1, 2, 1, 3]), [[0, 1], [1, 3], [1, 2]]);
}
