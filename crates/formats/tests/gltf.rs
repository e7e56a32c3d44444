//! The many ways of writing the same geometry.

use crate::support::{Gltf, SQUARE, read_scene, source, triangles_by_node};
use serde_json::json;
use strew_formats::{Companions, referenced_paths, resolve_source};

fn square() -> Gltf {
    Gltf::square(json!([{"name": "Floor", "mesh": 0}]))
}

#[track_caller]
fn assert_is_the_square(gltf: &Gltf) {
    assert_eq!(triangles_by_node(&gltf.scene()), triangles_by_node(&square().scene()));
}

#[test]
fn every_container_gives_the_same_scene() {
    let gltf = square();
    let text = gltf.embedded().bytes;
    let utf16: Vec<u8> = str::from_utf8(&text).unwrap().encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut external = gltf.text(r".\sub\caf%C3%A9%20floor.bin");
    external.companions.insert("sub/café floor.bin".into(), gltf.binary.clone());
    let sources = [
        gltf.embedded(),
        external,
        source("MODEL.GLB", &gltf.glb().bytes),
        source("MODEL.GLTF", &[b"\xef\xbb\xbf", &text[..], b"\r\n"].concat()),
        source("model.gltf", &[b"\xff\xfe", &utf16[..]].concat()),
    ];
    assert_eq!(gltf.scene().meshes[0][0].mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
    for source in sources {
        assert_eq!(read_scene(&source).unwrap(), gltf.scene(), "{}", source.name);
    }
}

#[test]
fn references_are_decoded_relative_paths() {
    let mut gltf = square();
    let uris =
        [r"..\maps\a%20b.png", "../maps/a b.png", "data:image/png;base64,AA", "/a.png", r"C:\a.png", "file:///a"];
    gltf.json["images"] = uris.iter().map(|uri| json!({"uri": uri})).collect();
    let model = gltf.text("./100%.bin");
    let found = |wanted| {
        let source = resolve_source(&model.name, model.bytes.clone(), wanted, |_| Some(Vec::new())).unwrap();
        source.companions.into_keys().collect::<Vec<_>>()
    };
    assert_eq!(found(Companions::None), [""; 0]);
    assert_eq!(found(Companions::Geometry), ["100%.bin"]);
    assert_eq!(found(Companions::All), ["../maps/a b.png", "100%.bin"]);
    assert_eq!(referenced_paths(&gltf.glb()).unwrap(), ["../maps/a b.png"]);
    assert_eq!(referenced_paths(&source("model.gltf", b"{\"buffers\": [")), Ok(Vec::new()));
}

#[test]
fn quantized_and_interleaved_positions_are_read() {
    let ones: [(u32, bool, &[u8]); 6] = [
        (5120, true, &[127]),
        (5121, true, &[255]),
        (5122, true, &[255, 127]),
        (5123, true, &[255, 255]),
        (5122, false, &[1, 0]),
        (5126, false, &1f32.to_le_bytes()),
    ];
    for (component, normalized, one) in ones {
        let mut data = vec![0xaa; 80];
        for (at, value) in SQUARE.as_flattened().iter().enumerate() {
            let slot = &mut data[at / 3 * 20 + 4 + at % 3 * one.len()..][..one.len()];
            if *value == 1.0 { slot.copy_from_slice(one) } else { slot.fill(0) }
        }
        let mut gltf = square();
        let view = gltf.view(&data);
        gltf.json["bufferViews"][view]["byteStride"] = json!(20.0);
        gltf.json["accessors"][0] = json!({"bufferView": view, "byteOffset": 4, "componentType": component,
            "normalized": normalized, "count": 4, "type": "VEC3"});
        assert_is_the_square(&gltf);
    }
}

#[test]
fn sparse_values_replace_data_or_zeros() {
    for has_data in [false, true] {
        let mut gltf = Gltf::new();
        gltf.mesh(&[[0.0; 3], [9.0; 3], [9.0; 3], [9.0; 3]], &[0, 1, 2, 0, 2, 3]);
        gltf.json["nodes"] = square().json["nodes"].take();
        let (values, indices) = (gltf.floats(&SQUARE[1..]), gltf.view(&[1, 2, 3]));
        gltf.json["accessors"][0]["sparse"] = json!({"count": 3,
            "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
        if !has_data {
            gltf.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
        }
        assert_is_the_square(&gltf);
    }
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_skipped() {
    for (mode, order) in [(5, [1, 2, 0, 3]), (6, [0, 1, 2, 3])] {
        let mut gltf = square();
        let positions = gltf.floats(&order.map(|corner| SQUARE[corner]));
        let primitive = |mode: u32| json!({"attributes": {"POSITION": positions}, "mode": mode});
        gltf.json["meshes"][0]["primitives"] = json!([primitive(0), primitive(mode), primitive(3)]);
        assert_is_the_square(&gltf);
    }
}

#[test]
fn a_primitive_takes_only_its_own_vertices_from_a_shared_accessor() {
    let mut gltf = Gltf::new();
    gltf.mesh(&[&[[f32::NAN; 3]; 100][..], &SQUARE].concat(), &[100, 101, 102, 100, 102, 103]);
    gltf.json["nodes"] = square().json["nodes"].take();
    assert_eq!(gltf.scene(), square().scene());
}

#[test]
fn a_root_with_an_unused_parent_loads_without_it() {
    let nodes = json!([{"name": "tmpParent", "children": [1], "scale": [9, 9, 9]}, {"name": "Floor", "mesh": 0}]);
    let mut gltf = Gltf::square(nodes);
    gltf.json["scenes"] = json!([{}, {"nodes": [1]}]);
    gltf.json["scene"] = json!(1);
    assert_is_the_square(&gltf);
}

#[test]
fn a_child_that_is_also_listed_as_a_root_comes_once() {
    let mut gltf = Gltf::square(json!([{"mesh": 0}, {"name": "Town", "children": [0]}]));
    gltf.json["scenes"] = json!([{"nodes": [0, 1]}]);
    assert_eq!(gltf.scene().nodes.iter().map(|node| &node.lineage).collect::<Vec<_>>(), [&[1, 0]]);
}

#[test]
fn unnamed_nodes_take_their_mesh_name() {
    let mut gltf = Gltf::square(json!([{"children": [1]}, {"name": "", "mesh": 0}]));
    gltf.json["meshes"][0]["name"] = json!("Slab");
    assert_eq!(gltf.scene().nodes[0].path, ["unnamed", "Slab"]);
}

#[test]
fn earlier_props_are_skipped_without_being_decoded() {
    let mut gltf = square();
    let broken = gltf.mesh(&[[f32::NAN; 3]; 3], &[0, 1, 7]);
    for name in ["strew_props", "strew_props.001"] {
        let prop = gltf.push("nodes", json!({"mesh": broken}));
        gltf.push("nodes", json!({"name": name, "children": [prop]}));
    }
    assert_eq!(gltf.scene(), square().scene());
    gltf.push("nodes", json!({"name": "strew_props_shed", "mesh": 0}));
    assert_eq!(gltf.scene().nodes.len(), 2);
}

#[test]
fn extensions_that_geometry_can_do_without_never_block() {
    let mut gltf = square();
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu", "ACME_sparkle", "KHR_materials_variants"]);
    gltf.primitive()["extensions"] = json!({"KHR_materials_variants": {}, "KHR_draco_mesh_compression": {}});
    assert_is_the_square(&gltf);
}
