//! Models that are damaged, mislabelled or too large.

use crate::support::{Gltf, HALVES, SQUARE, read_appearance, read_scene, source};
use serde_json::{Value, json};
use strew_formats::referenced_paths;
use strew_model::Source;

#[track_caller]
fn assert_refused(source: &Source, words: &str) {
    for error in [read_scene(source).unwrap_err(), read_appearance(source).unwrap_err()] {
        assert!(error.message.starts_with(&source.name) && error.message.contains(words), "{error}");
        assert!(error.help.is_some(), "{error}");
    }
}

fn square() -> Gltf {
    Gltf::square(json!([{"name": "Floor", "mesh": 0}]))
}

#[test]
fn files_of_other_kinds_are_named() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    assert_refused(&source("a.glb", pointer), "Git LFS");
    assert_refused(&source("a.glb", b""), "empty");
    assert_refused(&source("a.FBX", b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff"), "FBX");
    assert_refused(&source("a.obj", b"v 0 0 0\nv 1 0 0\nf 1 2 3\n"), "vertex that does not exist");
    assert_refused(&source("a.blend", b"BLENDER"), "not in a model format");
    assert_refused(&source("a.gltf", b"{}"), "not glTF");
    assert_refused(&source("a.gltf", b"<html>"), "line 1");
    assert_refused(&source("a.glb", b"glTF\x01\0\0\0\x0c\0\0\0"), "version 1");

    let mut model = square().text("floor.bin");
    assert_refused(&model, "`floor.bin` is missing");
    model.companions.insert("floor.bin".into(), pointer.into());
    assert_refused(&model, "`floor.bin` is a Git LFS pointer");
    model.companions.insert("floor.bin".into(), vec![0; 8]);
    assert_refused(&model, "`floor.bin` is truncated");
    assert_refused(&square().text("/floor.bin"), "not a relative path");
}

#[test]
fn damaged_compression_is_named() {
    let mut draco = square();
    draco.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": {}});
    draco.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_refused(&draco.glb(), "Draco");
    let mut meshopt = square();
    meshopt.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    meshopt.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": {}});
    assert_refused(&meshopt.glb(), "meshopt compression");
}

#[test]
fn truncation_anywhere_is_reported() {
    for whole in [square().glb(), square().embedded()] {
        for length in 4..whole.bytes.len() {
            assert_refused(&source(&whole.name, &whole.bytes[..length]), "truncated");
        }
    }
}

#[test]
fn a_changed_byte_never_panics_or_gives_a_broken_mesh() {
    let whole = square().glb();
    for (at, byte) in (0..whole.bytes.len()).flat_map(|at| [0, b'0', b'1', b'9', 0xff].map(|byte| (at, byte))) {
        let mut changed = whole.clone();
        changed.bytes[at] = byte;
        assert_eq!(referenced_paths(&changed), Ok(Vec::new()));
        let scene = read_scene(&changed);
        assert_eq!(read_appearance(&changed).is_ok(), scene.is_ok());
        for primitive in scene.iter().flat_map(|scene| &scene.meshes).flatten() {
            assert!(primitive.mesh.corners().flatten().all(|corner| corner.is_finite()));
        }
    }
}

#[test]
fn false_claims_are_refused() {
    let claims: [(&str, Value, &str); 10] = [
        ("/accessors/0/count", json!(4e9), "claims 4000000000 elements"),
        ("/accessors/0/count", json!(3), "vertex 3"),
        ("/accessors/0/count", json!(-1), "not a valid index"),
        ("/accessors/1/count", json!(9e18), "triangles"),
        ("/accessors/0", json!({"componentType": 5126, "count": 4e9, "type": "VEC3"}), "has no data"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/accessors/1/componentType", json!(5126), "unsigned"),
        ("/bufferViews/0/byteOffset", json!(1.8e19), "past the end"),
        ("/nodes/0/mesh", json!(5), "no mesh 5"),
        ("/nodes/0", json!({"name": "Far", "mesh": 0, "scale": [1e300, 1, 1]}), "`Far`"),
    ];
    for (pointer, value, words) in claims {
        let mut gltf = square();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(&gltf.glb(), words);
    }
}

#[test]
fn a_nan_vertex_is_located() {
    let mut gltf = Gltf::square(json!([{"mesh": 1}]));
    gltf.mesh(&[SQUARE[0], SQUARE[1], [1.0, f32::NAN, 1.0], SQUARE[3]], &HALVES);
    gltf.json["meshes"][1]["name"] = json!("Kerb");
    assert_refused(&gltf.glb(), "mesh `Kerb`: vertex 2 is NaN");
}

#[test]
fn graphs_that_would_never_end_are_refused() {
    let chain = |length: usize, children: fn(usize) -> Value| {
        let links = (1..=length).map(|next| json!({"children": children(next)}));
        Gltf::square(links.chain([json!({"mesh": 0})]).collect()).glb()
    };
    assert_refused(&Gltf::square(json!([{"children": [1]}, {"children": [0], "mesh": 0}])).glb(), "cycle");
    assert_refused(&chain(50_000, |next| json!([next])), "nested");
    assert_refused(&chain(200, |next| json!([next, next])), "nodes and instances");
    assert_eq!(read_scene(&chain(500, |next| json!([next]))).unwrap().nodes[0].path.len(), 501);
    assert_eq!(read_scene(&chain(3, |next| json!([next, next]))).unwrap().nodes.len(), 1);
    let two_parents = json!([{"children": [1, 2]}, {"children": [3]}, {"children": [3]}, {"mesh": 0}]);
    assert_eq!(Gltf::square(two_parents).scene().nodes.len(), 2);
}
