//! Welding a prop's scene into one mesh.

use crate::support::{Gltf, SQUARE, assert_near};
use glam::{DVec3, Vec3};
use serde_json::json;
use std::f64::consts::FRAC_1_SQRT_2 as HALF;
use strew_import::{prop_mesh, read_appearance};
use strew_model::settings::{Axes, Up};

#[test]
fn a_tiny_root_and_a_huge_turned_child_measure_as_they_look() {
    let gltf = Gltf::square(json!([{"children": [1], "scale": [0.01, 0.01, 0.01]},
        {"mesh": 0, "translation": [50, 0, 0], "scale": [100, 100, 100], "rotation": [HALF, 0, 0, HALF]}]));
    let measured = prop_mesh(&gltf.scene(), Axes::default(), "sign.glb").unwrap().vertices;
    let drawn = read_appearance(&gltf.glb(), None).unwrap().0.parts.remove(0).positions;
    for vertices in [measured, drawn.into_iter().map(|vertex| Vec3::from(vertex).as_dvec3()).collect()] {
        assert_near(vertices.iter().copied().reduce(DVec3::min).unwrap(), [0.5, -1.0, 0.0]);
        assert_near(vertices.iter().copied().reduce(DVec3::max).unwrap(), [1.5, 0.0, 0.0]);
    }
}

#[test]
fn vertices_are_welded_whatever_their_order() {
    let axes = Axes { unit: 2.0, up: Up::Z, ..Axes::default() };
    let mesh = prop_mesh(&Gltf::square(json!([{"mesh": 0}])).scene(), axes, "a.glb").unwrap();
    assert_eq!(mesh.vertices, [[0.0; 3], [0.0, 2.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0]].map(DVec3::from));
    assert_eq!(mesh.triangles, [[0, 1, 3], [0, 3, 2]]);
    let mut soup = Gltf::square(json!([{"mesh": 1}, {"mesh": 1}]));
    soup.mesh(&[3, 0, 2, 1, 2, 0].map(|corner| SQUARE[corner]), &[0, 1, 2, 3, 4, 5]);
    assert_eq!(prop_mesh(&soup.scene(), axes, "a.glb").unwrap(), mesh);
}

#[test]
fn a_prop_needs_triangles_and_a_size() {
    for (node, words) in [(json!({}), "no triangles"), (json!({"mesh": 0, "scale": [0, 0, 0]}), "no size")] {
        let error = prop_mesh(&Gltf::square(json!([node])).scene(), Axes::default(), "a.glb").unwrap_err();
        assert_eq!(error.message, format!("a.glb: the prop has {words}"));
    }
}
