//! Draco and meshopt compression.

use crate::support::{Gltf, HALVES, SQUARE, read_appearance, read_scene, triangles_by_node};
use meshoptimizer_rs::{Workspace, codec};
use serde_json::json;

/// 25 x 25 vertices at (column, (column + row) % 3, row), with UVs of (column, row) / 24. Google's encoder packed them
/// at speed 3, as its command line does.
const RIDGES: &[u8] = include_bytes!("ridges.drc");

fn draco(stream: &[u8], triangles: usize) -> Gltf {
    let mut gltf = Gltf::new();
    let view = gltf.view(stream);
    gltf.json["accessors"] = json!([
        {"componentType": 5126, "count": 625, "type": "VEC3"},
        {"componentType": 5126, "count": 625, "type": "VEC2"},
        {"componentType": 5123, "count": 3 * triangles, "type": "SCALAR"},
    ]);
    let attributes = json!({"POSITION": 0, "TEXCOORD_0": 1});
    let extensions = json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": attributes}});
    gltf.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": 2, "extensions": extensions}]}]);
    gltf.json["nodes"] = json!([{"mesh": 0}]);
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf
}

#[test]
fn draco_gives_geometry_and_appearance() {
    let gltf = draco(RIDGES, 1152);
    let mesh = &gltf.scene().meshes[0][0].mesh;
    assert_eq!((mesh.vertices.len(), mesh.triangles.len()), (625, 1152));
    assert!(mesh.vertices.iter().all(|at| (at.y - (at.x + at.z).round() % 3.0).abs() < 0.01));
    assert!(mesh.corners().all(|[a, b, c]| (b - a).cross(c - a).y > 0.9));
    let part = &read_appearance(&gltf.glb()).unwrap().0.parts[0];
    assert_eq!(part.uv_sets[0].len(), 625);
    for ([x, _, z], [u, v]) in part.positions.iter().zip(&part.uv_sets[0]) {
        assert!((x / 24.0 - u).abs() < 1e-3 && (z / 24.0 - v).abs() < 1e-3);
    }
}

#[test]
fn draco_that_is_cut_short_or_larger_than_it_claims_is_refused() {
    let cut = (1..RIDGES.len() - 8).step_by(37).map(|length| draco(&RIDGES[..length], 1152));
    for gltf in cut.chain([draco(RIDGES, 10)]) {
        assert!(read_scene(&gltf.glb()).unwrap_err().message.contains("Draco"));
    }
}

fn meshopt_square() -> Gltf {
    let work = &mut Workspace::default();
    let filtered = codec::encode_filter_exp(4, 12, 16, SQUARE.as_flattened(), codec::ExpMode::Separate, work).unwrap();
    let vertices = codec::encode_vertex_buffer(&filtered, 4, 12, codec::VertexEncoding::DEFAULT, work).unwrap();
    let indices = codec::encode_index_buffer(&HALVES, codec::IndexEncoding::DEFAULT, work).unwrap();
    let mut gltf = Gltf::square(json!([{"mesh": 0}]));
    let streams = [(&vertices, 4, 12, "ATTRIBUTES", "EXPONENTIAL"), (&indices, 6, 4, "TRIANGLES", "NONE")];
    gltf.binary.clear();
    for (view, (stream, count, stride, mode, filter)) in streams.into_iter().enumerate() {
        let packed = gltf.view(stream);
        let mut extension = json!({"count": count, "byteStride": stride, "mode": mode, "filter": filter});
        extension.as_object_mut().unwrap().extend(gltf.json["bufferViews"][packed].as_object().unwrap().clone());
        gltf.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {"KHR_meshopt_compression": extension}});
    }
    gltf
}

#[test]
fn meshopt_gives_what_was_packed() {
    assert_eq!(
        triangles_by_node(&meshopt_square().scene()),
        triangles_by_node(&Gltf::square(json!([{"mesh": 0}])).scene())
    );
}

#[test]
fn meshopt_that_claims_too_much_is_refused() {
    for (key, value) in [("count", 1 << 28), ("byteStride", 7), ("byteLength", 3), ("byteOffset", 1 << 20)] {
        let mut gltf = meshopt_square();
        gltf.json["bufferViews"][0]["extensions"]["KHR_meshopt_compression"][key] = json!(value);
        assert!(read_scene(&gltf.glb()).unwrap_err().message.contains("meshopt"), "{key}");
    }
}
