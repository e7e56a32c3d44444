//! All formats put the same vertices in the same place.

use crate::glb::Glb;
use crate::samples::{GLB_FORMATS, Row, gltf, gltf_instanced, item, kind, row_of_items, table, tree, triangle};
use glam::{DAffine3, DQuat, DVec3, Vec3};
use serde_json::json;
use strew_export::{Item, Kind, csv_rows, file_name};
use strew_model::settings::{Axes, Format, Up};
use strew_model::{Appearance, PROPS_NODE, Tile, prop_name};

fn corners(kind: &Kind, transform: DAffine3) -> Vec<DVec3> {
    let parts = kind.appearance.unwrap().parts.iter();
    let own = parts.flat_map(|part| part.triangles.as_flattened().iter().map(|index| part.positions[*index as usize]));
    own.map(|corner| transform.transform_point3(Vec3::from(corner).as_dvec3())).collect()
}

pub fn transform_in(row: &Row) -> DAffine3 {
    let number = |column: &str| row[column].parse::<f64>().unwrap();
    DAffine3::from_scale_rotation_translation(
        ["sx", "sy", "sz"].map(number).into(),
        DQuat::from_array(["qx", "qy", "qz", "qw"].map(number)),
        ["x", "y", "z"].map(number).into(),
    )
}

fn agree(a: &[DVec3], b: &[DVec3], within: f64) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.distance(*b) < within)
}

fn assert_formats_agree(kinds: &[Kind], items: &[Item]) {
    let rows = table(kinds, items);
    let [plain, instanced] = GLB_FORMATS.map(|export| Glb::read(&export(kinds, items).unwrap()).drawn());
    assert_eq!([rows.len(), plain.len(), instanced.len()], [items.len(); 3]);
    for (item, row) in items.iter().zip(&rows) {
        let kind = &kinds[item.kind as usize];
        let axes = DAffine3::from_quat(kind.axes.rotation()) * DAffine3::from_scale(DVec3::splat(kind.axes.unit));
        let in_csv = corners(kind, transform_in(row));
        assert!(agree(&in_csv, &corners(kind, item.prop.transform() * axes), 1e-5), "{row:?}");

        let node = plain.iter().find(|drawn| drawn.path.last() == Some(&row["id"])).unwrap();
        assert!(agree(&node.corners, &in_csv, 2e-4), "{row:?}");
        let instance = instanced.iter().find(|drawn| agree(&drawn.corners, &in_csv, 2e-4)).unwrap();
        assert_eq!(node.path[..2], [PROPS_NODE, kind.layer]);
        assert_eq!(instance.path[..2], [PROPS_NODE, kind.layer]);
    }
}

#[test]
fn the_parts_of_a_tree_stay_together() {
    let tree = tree();
    let kinds = [kind("wood", "fir.glb", Some(&tree)), kind("hedge", "fir.glb", Some(&tree))];
    assert_formats_agree(&kinds, &row_of_items(2, 30, DVec3::new(-20.0, 1.0, 9.0), 2.0));
}

#[test]
fn a_file_in_centimetres_on_its_side_has_the_same_vertices_everywhere() {
    let mut tree = tree();
    tree.parts.iter_mut().flat_map(|part| part.positions.as_flattened_mut()).for_each(|length| *length *= 100.0);
    let kinds = [Up::X, Up::Y, Up::Z]
        .map(|up| Kind { axes: Axes { unit: 0.01, up, ..Axes::default() }, ..kind("wood", "fir.glb", Some(&tree)) });
    assert_formats_agree(&kinds, &row_of_items(3, 30, DVec3::ZERO, 2.0));

    let row = &table(&kinds, &[item(2, 1, DVec3::ZERO)])[0];
    assert!(transform_in(row).transform_point3(DVec3::Z * 100.0).distance(DVec3::Y) < 1e-6);
}

#[test]
fn props_far_from_the_origin_and_from_each_other_keep_their_places_in_f32() {
    let tree = tree();
    let kinds = [kind("wood", "fir.glb", Some(&tree)), kind("hedge", "yew.glb", Some(&tree))];
    for (start, step) in [(DVec3::new(31_234_567.891, 90_000.3, -7_654_321.123), 1.7), (DVec3::splat(-9e3), 2345.6)] {
        assert_formats_agree(&kinds, &row_of_items(2, 40, start, step));
    }
}

#[test]
fn names_stay_text_in_json() {
    let tree = tree();
    let kinds = [Kind { layer_id: "a\"}\\é", ..kind("b\"],\n", "c\".glb", Some(&tree)) }];
    let items = [item(0, 7, DVec3::X * 1e4)];
    let [plain, instanced] = GLB_FORMATS.map(|export| Glb::read(&export(&kinds, &items).unwrap()).drawn());
    assert_eq!(plain[0].path, [PROPS_NODE, "b\"],\n", "b\"],\n_2_0_0", &prop_name("a\"}\\é", 7)]);
    assert_eq!(instanced[0].path[3], "a\"}\\é-c\"");
}

#[test]
fn unused_kinds_and_the_order_of_kinds_change_no_byte() {
    let (tree, stone) = (tree(), Appearance { parts: vec![triangle(1.0)], ..Appearance::default() });
    let (fir, flint) = (kind("wood", "fir.glb", Some(&tree)), kind("scree", "flint.glb", Some(&stone)));
    let items = row_of_items(2, 12, DVec3::ZERO, 900.0);
    let shuffled = [kind("a", "a.glb", None), flint, kind("wood", "oak.glb", Some(&stone)), fir];
    let renumbered: Vec<_> = items.iter().map(|item| Item { kind: 3 - 2 * item.kind, ..*item }).collect();
    assert_eq!(csv_rows(&[fir, flint], &items, &[]), csv_rows(&shuffled, &renumbered, &[]));
    for export in GLB_FORMATS {
        assert_eq!(export(&[fir, flint], &items).unwrap(), export(&shuffled, &renumbered).unwrap());
    }
}

#[test]
fn only_the_instanced_format_requires_its_extension() {
    let tree = tree();
    let (kinds, items) = ([kind("wood", "fir.glb", Some(&tree))], row_of_items(1, 50, DVec3::ZERO, 1.0));
    let instanced = Glb::read(&gltf_instanced(&kinds, &items).unwrap());
    assert_eq!(instanced.list("extensionsRequired"), ["EXT_mesh_gpu_instancing"]);
    assert_eq!(instanced.list("extensionsUsed"), ["EXT_mesh_gpu_instancing"]);
    assert_eq!(instanced.list("nodes").len(), 3);
    assert_eq!(Glb::read(&gltf(&kinds, &items).unwrap()).json.get("extensionsUsed"), None);
}

#[test]
fn no_props_give_a_file_with_a_root_and_no_empty_arrays() {
    for export in GLB_FORMATS {
        let glb = Glb::read(&export(&[kind("wood", "fir.glb", None)], &[]).unwrap());
        let asset = json!({"generator": "strew", "version": "2.0"});
        assert_eq!(
            glb.json,
            json!({"asset": asset, "nodes": [{"name": PROPS_NODE}], "scene": 0, "scenes": [{"nodes": [0]}]})
        );
    }
}

#[test]
fn files_are_named_by_format_and_square() {
    let names = |square| [Format::Csv, Format::Gltf, Format::GltfInstanced].map(|format| file_name(format, square));
    assert_eq!(names(None), ["placements.csv", "props.glb", "props-instanced.glb"]);
    assert_eq!(names(Some(Tile { x: -1, z: 2 })), ["placements.csv", "props_-1_2.glb", "props-instanced_-1_2.glb"]);
}
