//! Baking a model into one mesh with its materials and textures.

use crate::support::{Gltf, SQUARE, assert_near, png, read_appearance};
use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use strew_model::Severity;

#[test]
fn a_mirrored_and_stretched_node_still_faces_outward() {
    let mut gltf = Gltf::new();
    gltf.mesh(&[[0.0; 3], [0.0, 0.0, 1.0], [1.0, 1.0, 1.0]], &[0, 1, 2]);
    gltf.json["nodes"] = json!([{"mesh": 0, "scale": [-2, 1, 1]}]);
    gltf.primitive()["attributes"]["NORMAL"] = gltf.floats(&[[-0.7, 0.7, 0.0], [-0.7, 0.7, 0.0], [0.0; 3]]).into();
    gltf.primitive()["attributes"]["TANGENT"] = gltf.floats(&[[0.7, 0.7, 0.0, 1.0]; 3]).into();
    let part = &read_appearance(&gltf.glb()).unwrap().0.parts[0];
    let outward = DVec3::new(1.0, 2.0, 0.0).normalize().to_array();
    let [a, b, c] = part.triangles[0].map(|corner| Vec3::from(part.positions[corner as usize]).as_dvec3());
    assert_near((b - a).cross(c - a).normalize(), outward);
    part.normals.iter().for_each(|&normal| assert_near(Vec3::from(normal).as_dvec3(), outward));
    assert_near(Vec3::from_slice(&part.tangents[0]).as_dvec3(), [-outward[1], outward[0], 0.0]);
    assert_eq!(part.tangents[0][3], -1.0);
}

#[test]
fn parts_of_one_material_join_and_empty_ones_go() {
    let nodes =
        json!([{"mesh": 0}, {"mesh": 0, "translation": [0, 2, 0]}, {"mesh": 0, "scale": [0, 0, 0]}, {"mesh": 1}]);
    let mut gltf = Gltf::square(nodes);
    gltf.mesh(&SQUARE, &[0, 1, 1]);
    gltf.json["materials"] = json!([{"name": "Unseen"}]);
    gltf.json["meshes"][1]["primitives"][0]["material"] = json!(0);
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.floats(&[[2.0, 0.5, f32::NAN]; 4]).into();
    let (appearance, _) = read_appearance(&gltf.glb()).unwrap();
    assert_eq!((appearance.parts.len(), appearance.materials.len()), (1, 0));
    assert_eq!(appearance.parts[0].triangles, [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]);
    assert_eq!(appearance.parts[0].positions[6], [1.0, 2.0, 1.0]);
    assert_eq!(appearance.parts[0].colours, [[1.0, 0.5, 0.0, 1.0]; 8]);
}

#[test]
fn textures_are_renumbered_and_those_that_cannot_be_had_are_left_out() {
    let image = png([1, 1], png::ColorType::Grayscale, png::BitDepth::Eight, &[7]).bytes;
    let mut gltf = Gltf::square(json!([{"mesh": 0}]));
    gltf.json["images"] =
        json!([{"uri": "gone.png"}, {"uri": "notes.png"}, {"bufferView": gltf.view(&image), "mimeType": "image/jpeg"}]);
    gltf.json["samplers"] = json!([{"wrapS": 33071}]);
    gltf.json["textures"] = json!([{"source": 0}, {"source": 1}, {"source": 2, "sampler": 0},
        {"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 2}}}]);
    gltf.json["materials"] = json!([{"name": "Unused"}, {"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 2}},
        "extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 3, "texCoord": 1}}}}]);
    gltf.primitive()["material"] = json!(1);
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats(&[[0.25, 3.0]; 4]).into();
    let mut source = gltf.glb();
    source.companions.insert("notes.png".into(), b"a shopping list".into());

    let (appearance, warnings) = read_appearance(&source).unwrap();
    let expected = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 0, "texCoord": 1}}}});
    assert_eq!(serde_json::from_str::<Value>(&appearance.materials[0]).unwrap(), expected);
    assert_eq!(appearance.parts[0].material, Some(0));
    assert_eq!(appearance.parts[0].uv_sets, [[[0.25, 3.0]; 4], [[0.0; 2]; 4]]);
    let [texture] = &appearance.textures[..] else { panic!("{:?}", appearance.textures) };
    assert_eq!((&texture.bytes, &texture.mime_type[..]), (&image, "image/png"));
    assert_eq!(texture.sampler.as_deref(), Some(r#"{"wrapS":33071}"#));
    assert_eq!(warnings.iter().map(|warning| warning.severity).collect::<Vec<_>>(), [Severity::Warning; 2]);
    for name in ["gone.png", "notes.png"] {
        assert!(
            warnings.iter().any(|warning| warning.message.starts_with("model.glb") && warning.message.contains(name))
        );
    }
}
