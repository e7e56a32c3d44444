//! The roles of nodes, and files that hold several props.

use crate::support::{Gltf, assert_near};
use glam::Vec3;
use serde_json::{Value, json};
use strew_import::{kit_prop, kit_props, prop_mesh, read_appearance};
use strew_model::{settings::Axes, split_asset};

fn named(names: &[&str]) -> Gltf {
    Gltf::square(names.iter().map(|name| json!({"name": name, "mesh": 0})).collect::<Value>())
}

fn kept(gltf: &Gltf) -> Vec<String> {
    gltf.scene().nodes.iter().map(|node| node.path.join("/")).collect()
}

#[test]
fn collision_is_neither_measured_nor_drawn_but_is_remembered() {
    for (name, is_visible, has_collider) in [
        ("UCX_Rock_01", false, true),
        ("UBX_Rock", false, true),
        ("USP_Rock", false, true),
        ("UCP_Rock", false, true),
        ("Rock-colonly", false, true),
        ("Rock-ConvColOnly.001", false, true),
        ("Guide-noimp", false, false),
        ("Floor-navmesh", false, false),
        ("Block-occonly.002", false, false),
        ("Wall-occ", true, false),
        ("Wall-col", true, true),
        ("Wall-convcol", true, true),
        ("Protocol", true, false),
    ] {
        let (gltf, count) = (named(&["Rock", name]), 1 + usize::from(is_visible));
        let appearance = read_appearance(&gltf.glb(), None).unwrap().0;
        let found = (kept(&gltf).len(), appearance.parts[0].triangles.len() / 2, appearance.has_collider);
        assert_eq!(found, (count, count, has_collider), "{name}");
    }
}

#[test]
fn a_hidden_node_is_left_out_with_all_under_it_but_still_collides() {
    let shown = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}});
    let gltf = Gltf::square(json!([
        {"name": "Rock", "mesh": 0, "extensions": shown(true)},
        {"name": "Blockout", "mesh": 0, "extensions": shown(false), "children": [2]},
        {"name": "Step", "mesh": 0, "extensions": shown(true)},
        {"name": "UCX_Rock", "mesh": 0, "extensions": shown(false)},
    ]));
    assert_eq!(kept(&gltf), ["Rock"]);
    assert!(read_appearance(&gltf.glb(), None).unwrap().0.has_collider);
}

#[test]
fn only_the_best_level_of_detail_stays() {
    let names = ["Oak_LOD1", "Oak_LOD0", "Elm", "Elm_lod1", "Fir_LOD2", "Fir_LOD3", "Ash_LOD1", "Oak_LOD1.001"];
    assert_eq!(kept(&named(&names)), ["Oak_LOD0", "Elm", "Fir_LOD2", "Ash_LOD1", "Oak_LOD1.001"]);
    let parted = ["Tree", "Tree LOD1", "Bush.LOD0", "Bush.LOD1", "Fir-lod0", "Fir-lod2", "Yew", "Yew - LOD1", "Clod1"];
    assert_eq!(kept(&named(&parted)), ["Tree", "Bush.LOD0", "Fir-lod0", "Yew", "Clod1"]);
    let nested = Gltf::square(json!([
        {"name": "Oak", "mesh": 0, "children": [1]},
        {"name": "Oak_LOD1", "mesh": 0},
        {"name": "Far", "children": [3]},
        {"name": "Oak_LOD1", "mesh": 0},
        {"name": "Near", "mesh": 0, "extensions": {"MSFT_lod": {"ids": [5]}}},
        {"name": "Coarse", "mesh": 0},
    ]));
    assert_eq!(kept(&nested), ["Oak", "Far/Oak_LOD1", "Near"]);
}

#[test]
fn a_prop_from_a_kit_stands_at_its_own_origin() {
    let kit = Gltf::square(json!([
        {"name": "Shelf", "scale": [2, 2, 2], "translation": [0, 7, 0], "children": [1, 3, 4]},
        {"name": "Rock_1", "mesh": 0, "translation": [10, 0, 0], "children": [2]},
        {"name": "Rock_1_moss", "mesh": 0, "translation": [0, 1, 0]},
        {"name": "Rock_10", "mesh": 0},
        {"name": "UCX_Rock_10_00", "mesh": 0},
    ]));
    let scene = kit.scene();
    assert_eq!(kit_props(&scene, "*rock_*"), ["Rock_1", "Rock_10"]);
    let mesh = prop_mesh(&kit_prop(&scene, "kit.glb", "Rock_1").unwrap(), Axes::default(), "").unwrap();
    assert_near(mesh.vertices[0], [0.0; 3]);
    assert_near(mesh.vertices[7], [2.0; 3]);
    let look = |name| read_appearance(&kit.glb(), Some(name)).unwrap().0;
    let corners = look("Rock_1").parts[0].positions.iter().map(|&at| Vec3::from(at)).reduce(Vec3::max);
    assert_eq!(
        (corners, look("Rock_1").has_collider, look("Rock_10").has_collider),
        (Some(Vec3::splat(2.0)), false, true)
    );
    let twins = kit_prop(&named(&["Rock", "Rock"]).scene(), "kit.glb", "Rock").unwrap_err();
    assert_eq!(twins.message, "kit.glb: 2 nodes are named `Rock`");
}

#[test]
fn a_hash_picks_a_node_only_after_a_model() {
    assert_eq!(split_asset("set #2/kit.GLB#Rock #1"), ("set #2/kit.GLB", Some("Rock #1")));
    assert_eq!(split_asset("props/rock#2.glb"), ("props/rock#2.glb", None));
}
