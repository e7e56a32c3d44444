//! Meshes, materials and textures arrive whole, and once.

use crate::glb::Glb;
use crate::samples::{GLB_FORMATS, gltf, kind, row_of_items, tree, triangle};
use glam::DVec3;
use serde_json::{Value, json};
use strew_export::Kind;
use strew_model::{Appearance, Texture, VisiblePart};

fn texture(mime_type: &str, bytes: &[u8]) -> Texture {
    let sampler = Some(r#"{"wrapS": 33071}"#.into());
    Texture { name: "atlas".into(), mime_type: mime_type.into(), bytes: bytes.into(), sampler }
}

fn painted(material: Value, textures: Vec<Texture>) -> Appearance {
    let part = VisiblePart { material: Some(0), uv_sets: vec![vec![[0.5, 0.25]; 3]], ..triangle(0.0) };
    Appearance { parts: vec![part], materials: vec![material.to_string()], textures, has_collider: false }
}

fn base_colour(index: usize) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}})
}

/// A file with one prop of each kind.
fn one_of_each(kinds: &[Kind]) -> Glb {
    let count = kinds.len() as u32;
    Glb::read(&gltf(kinds, &row_of_items(count, count, DVec3::ZERO, 1.0)).unwrap())
}

fn alone(appearance: &Appearance) -> Glb {
    one_of_each(&[kind("litter", "can.glb", Some(appearance))])
}

/// The bytes of the image that `slot` leads to, by way of `source` in its texture.
fn image<'a>(glb: &'a Glb, slot: &Value, source: &str) -> &'a [u8] {
    let source = glb.entry("textures", &slot["index"]).pointer(source).unwrap();
    glb.view(&glb.entry("images", source)["bufferView"])
}

#[test]
fn what_assets_have_in_common_is_stored_once() {
    let can = painted(base_colour(0), vec![texture("image/png", b"kit")]);
    let can_again = can.clone();
    let cup = painted(base_colour(1), vec![texture("image/png", b"unused"), texture("image/png", b"kit")]);
    let jar = painted(base_colour(0), vec![texture("image/jpeg", b"label")]);
    let glb = one_of_each(&[
        kind("litter", "can.glb", Some(&can)),
        kind("shelf", "can.glb", Some(&can_again)),
        kind("shelf", "cup.glb", Some(&cup)),
        kind("shelf", "jar.glb", Some(&jar)),
    ]);
    let counts = ["meshes", "materials", "textures", "images", "samplers"].map(|list| glb.list(list).len());
    assert_eq!(counts, [3, 2, 2, 2, 1]);
    for (mesh, bytes) in glb.list("meshes").iter().zip([&b"kit"[..], b"kit", b"label"]) {
        let material = glb.entry("materials", &mesh["primitives"][0]["material"]);
        assert_eq!(image(&glb, &material["pbrMetallicRoughness"]["baseColorTexture"], "/source"), bytes);
    }
}

#[test]
fn extensions_are_declared_and_their_textures_follow() {
    let extras = json!({"myTexture": {"index": 1}, "extensions": {"NOT_one": {}}});
    let material = json!({
        "emissiveTexture": {"index": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}},
        "extensions": {"KHR_materials_clearcoat": {"clearcoatTexture": {"index": 0}}},
        "extras": extras,
    });
    let glb = alone(&painted(material, vec![texture("image/ktx2", b"coat"), texture("image/webp", b"glow")]));
    let sorted = |list| {
        let mut names: Vec<_> = glb.list(list).iter().map(|name| name.as_str().unwrap()).collect();
        names.sort_unstable();
        names
    };
    let used = ["EXT_texture_webp", "KHR_materials_clearcoat", "KHR_texture_basisu", "KHR_texture_transform"];
    assert_eq!(sorted("extensionsUsed"), used);
    assert_eq!(sorted("extensionsRequired"), ["EXT_texture_webp", "KHR_texture_basisu"]);
    let material = &glb.list("materials")[0];
    let coat = &material["extensions"]["KHR_materials_clearcoat"]["clearcoatTexture"];
    assert_eq!(image(&glb, coat, "/extensions/KHR_texture_basisu/source"), b"coat");
    assert_eq!(image(&glb, &material["emissiveTexture"], "/extensions/EXT_texture_webp/source"), b"glow");
    assert_eq!(material["extras"], extras);
}

#[test]
fn vertex_attributes_and_bounds_are_kept() {
    let part = VisiblePart {
        normals: vec![[0.0, 1.0, 0.0]; 3],
        tangents: vec![[1.0, 0.0, 0.0, -1.0]; 3],
        uv_sets: vec![vec![[0.1, 0.2]; 3], vec![[0.3, 0.4]; 3]],
        colours: vec![[0.2, 0.4, 0.6, 1.0]; 3],
        ..triangle(0.0)
    };
    let glb = alone(&Appearance { parts: vec![VisiblePart::default(), part.clone()], ..Appearance::default() });
    let attributes = &glb.list("meshes")[0]["primitives"][0]["attributes"];
    assert_eq!(glb.vectors(&attributes["NORMAL"]), part.normals);
    assert_eq!(glb.vectors(&attributes["TANGENT"]), part.tangents);
    assert_eq!(glb.vectors(&attributes["TEXCOORD_0"]), part.uv_sets[0]);
    assert_eq!(glb.vectors(&attributes["TEXCOORD_1"]), part.uv_sets[1]);
    assert_eq!(glb.vectors(&attributes["COLOR_0"]), part.colours);
    let positions = glb.entry("accessors", &attributes["POSITION"]);
    assert_eq!([&positions["min"], &positions["max"]], [&json!([0.0, 0.0, -0.3f32]), &json!([0.9f32, 0.5, 0.2f32])]);
}

#[test]
fn an_untidy_material_still_gives_a_valid_file() {
    let material = json!({"occlusionTexture": {"index": 0, "texCoord": 1}, "normalTexture": {"index": 5}});
    let glb = alone(&painted(material, vec![texture("image/png", b"shade")]));
    assert_eq!(glb.list("materials"), [json!({"occlusionTexture": {"index": 0, "texCoord": 1}})]);
    assert_eq!(glb.vectors(&glb.list("meshes")[0]["primitives"][0]["attributes"]["TEXCOORD_1"]), [[0.0; 2]; 3]);
}

#[test]
fn indices_widen_before_they_reach_the_restart_value() {
    for (last, component) in [(65_534, 5123), (65_535, 5125)] {
        let (positions, triangles) = (vec![[0.0; 3]; last as usize + 1], vec![[0, 1, last]]);
        let glb = alone(&Appearance { parts: vec![VisiblePart { positions, triangles, ..triangle(0.0) }], ..tree() });
        let indices = &glb.list("meshes")[0]["primitives"][0]["indices"];
        assert_eq!(glb.entry("accessors", indices)["componentType"], component);
        assert_eq!(glb.indices(indices), [0, 1, last as usize]);
    }
}

#[test]
fn an_asset_that_cannot_be_drawn_is_named() {
    let (empty, garbled) = (Appearance::default(), painted(json!([1]), Vec::new()));
    for export in GLB_FORMATS {
        for appearance in [None, Some(&empty), Some(&garbled)] {
            let kinds = [kind("litter", "props/can.glb", appearance)];
            let error = export(&kinds, &row_of_items(1, 1, DVec3::ZERO, 1.0)).unwrap_err();
            assert!(error.message.starts_with("props/can.glb ") && error.help.is_some(), "{error}");
        }
    }
}

#[test]
fn a_file_past_the_formats_limit_is_refused_with_the_mend() {
    // Zeroed pages take no memory until they are touched, and the refusal must come before that.
    let huge = Texture { bytes: vec![0; u32::MAX as usize], ..texture("image/png", b"") };
    let appearance = painted(base_colour(0), vec![huge]);
    for export in GLB_FORMATS {
        let result = export(&[kind("litter", "can.glb", Some(&appearance))], &row_of_items(1, 1, DVec3::ZERO, 1.0));
        let error = result.map(|bytes| bytes.len()).unwrap_err();
        assert!(error.message.contains("4 GiB") && error.help.unwrap().contains("output.split_size"));
    }
}
