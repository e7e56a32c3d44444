//! Assembling and cutting a level, and adding platforms to it.

use crate::support::{Gltf, HALVES, SQUARE, assert_near, bumpy_field, bytes, rect};
use glam::{DAffine3, DVec2, DVec3};
use serde_json::{Value, json};
use std::f64::consts::FRAC_1_SQRT_2 as HALF;
use strew_geometry::{Rect, Split};
use strew_import::{Platform, assemble, cut, inventory, with_platforms};
use strew_model::settings::{Axes, LevelFile, Up};
use strew_model::{Pick, Surface, Terrain};

fn names(surfaces: &[Surface]) -> Vec<&str> {
    surfaces.iter().map(Surface::name).collect()
}

fn slab(name: &str, x: f64) -> Value {
    json!({"name": name, "mesh": 0, "translation": [x, 0, 0]})
}

#[test]
fn ground_under_nested_parents_is_as_if_baked() {
    let mut gltf = Gltf::new();
    gltf.mesh(&SQUARE.map(|[x, _, z]| [x, x, z]), &HALVES);
    gltf.json["nodes"] = json!([
        {"name": "Outer", "children": [1], "translation": [3_000_000.125, 5, 0], "rotation": [0, HALF, 0, HALF]},
        {"name": "Inner", "children": [2], "translation": [1, 0, 0], "rotation": [0, 1, 0, 0], "scale": [4, 1, 0.5]},
        {"name": "Ramp", "mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,2,0,1]}]);
    let level = gltf.level();
    assert_eq!(level.surfaces[0].path, ["Outer", "Inner", "Ramp"]);
    let extent = inventory(&level).extents[0];
    assert_near(extent.low, [2_999_999.625, 7.0, -1.0]);
    assert_near(extent.high, [3_000_000.125, 8.0, 3.0]);
    assert!((extent.ground_area - 2.0).abs() < 1e-6);
    let hit = level.ground.below(DVec2::new(3_000_000.0, 1.0), 99.0).unwrap();
    assert_near(hit.cross / hit.cross.y, [0.0, 1.0, -0.25]);
}

#[test]
fn a_file_is_converted_then_turned_then_moved_and_mirrors_still_look_up() {
    let mut gltf = Gltf::new();
    gltf.mesh(&[[0.0; 3], [200.0, 0.0, 0.0], [0.0, 100.0, 0.0]], &[0, 1, 2, 0, 0, 1]);
    gltf.json["nodes"] = json!([{"mesh": 0, "scale": [-1, 1, 1]}, {"name": "Hidden", "mesh": 0, "scale": [0, 0, 0]}]);
    let axes = Axes { unit: 0.01, up: Up::Z, ..Axes::default() };
    let file = LevelFile { axes, yaw: 90.0, position: DVec3::new(10.0, 3.0, 0.0), ..LevelFile::default() };
    let found = inventory(&assemble(&[(&gltf.scene(), &file)], &[], &[]).terrain);
    let [extent] = found.extents[..] else { panic!("{found:?}") };
    assert_eq!((extent.triangles, extent.ground_area), (1, 1.0));
    assert_eq!((extent.low, extent.high), (DVec3::new(9.0, 3.0, 0.0), DVec3::new(10.0, 3.0, 2.0)));
}

#[test]
fn ignore_takes_out_nodes_materials_and_heightmaps() {
    let mut gltf = Gltf::square(json!([{"name": "Proxies", "children": [1, 2]}, slab("A", 0.0), slab("A", 2.0),
        slab("Road", 4.0), {"name": "Pond", "mesh": 1}]));
    gltf.mesh(&SQUARE, &HALVES);
    gltf.json["materials"] = json!([{"name": "Water"}]);
    gltf.json["meshes"][1]["primitives"][0]["material"] = json!(0);
    let field = bumpy_field(Split::Main);
    let ignore = ["prox*", "Sky", "material:water", "Old"].map(Pick::parse);
    let found = assemble(&[(&gltf.scene(), &LevelFile::default())], &[("Old", &field), ("Tor", &field)], &ignore);
    assert_eq!(names(&found.terrain.surfaces), ["Road", "Tor"]);
    assert_eq!((found.terrain.ground.facets().count(), found.terrain.ground.height_fields()[0].surface), (2, 1));
    assert_eq!((names(&found.ignored), found.idle_ignores), (vec!["Old", "Pond", "A", "A"], vec![1]));
}

#[test]
fn a_cut_does_not_depend_on_any_order() {
    let level = |reverse: bool| {
        let mut gltf = Gltf::new();
        gltf.mesh(&SQUARE, if reverse { &[3, 0, 2, 1, 2, 0, 2, 0, 1] } else { &HALVES });
        // The same box as the square, so that only their triangles tell the two apart.
        gltf.mesh(&SQUARE, &[1, 2, 3]);
        let mut nodes =
            vec![slab("Slab", 3.0), slab("Slab", 0.0), json!({"name": "Slab", "mesh": 1}), json!({"mesh": 0})];
        let (moved, still) = (LevelFile { yaw: 33.0, ..LevelFile::default() }, LevelFile::default());
        let (hills, dales) = (bumpy_field(Split::Main), bumpy_field(Split::Cross));
        let mut heightmaps = [("Hills", &hills), ("Dales", &dales)];
        let mut files = [&moved, &still];
        if reverse {
            nodes.reverse();
            heightmaps.reverse();
            files.reverse();
        }
        gltf.json["nodes"] = nodes.into();
        let scene = gltf.scene();
        cut(&assemble(&files.map(|file| (&scene, file)), &heightmaps, &[]).terrain, rect([-5.0; 2], [5.0; 2]))
    };
    assert_eq!((level(false).surfaces.len(), level(false).ground.facets().count()), (10, 14));
    assert_eq!(bytes(&level(false)), bytes(&level(true)));
}

#[test]
fn a_cut_holds_whole_triangles_and_nothing_from_outside() {
    let window = rect([0.6, 0.1], [0.9, 0.2]);
    let level = |other: Value, far_height: f32| {
        let mut field = bumpy_field(Split::MainOnOdd);
        std::sync::Arc::make_mut(&mut field.heights)[129] = far_height;
        let scene = Gltf::square(json!([other, slab("Road", 0.0)])).scene();
        assemble(&[(&scene, &LevelFile::default())], &[("Hills", &field)], &[]).terrain
    };
    let whole = level(slab("Avenue", 9.0), 0.0);
    let part = cut(&whole, window);
    assert_eq!(bytes(&part), bytes(&cut(&level(slab("Yard", 30.0), 7.0), window)));
    assert_eq!(names(&part.surfaces), ["Hills", "Road"]);
    assert_eq!(part.ground.facets().map(|facet| facet.bounds()).collect::<Vec<_>>(), [rect([0.0; 2], [1.0; 2])]);
    let top = |terrain: &Terrain| terrain.ground.below(window.centre(), 99.0).unwrap().y;
    assert_eq!((part.ground.height_fields()[0].heights.len(), top(&part)), (4, top(&whole)));
    assert!(cut(&whole, Rect::around(DVec2::splat(500.0), 1.0)).surfaces.is_empty());
}

#[test]
fn furniture_becomes_ground_in_any_order() {
    let gltf = Gltf::square(json!([slab("m", 0.0)]));
    let (terrain, scene) = (cut(&gltf.level(), rect([0.0; 2], [4.0; 2])), gltf.scene());
    let table = |name: &str, x: f64| Platform {
        layer: "tables",
        name: name.into(),
        mesh: &scene.meshes[0][0].mesh,
        transform: DAffine3::from_translation(DVec3::new(x, 1.0, 0.0)),
    };
    let mut props = [table("z", 0.0), table("far", 50.0), table("a", 2.0)];
    let furnished = with_platforms(&terrain, &props);
    assert_eq!(names(&furnished.surfaces), ["a", "m", "z"]);
    assert_eq!(Pick::parse("layer:tables").among(&furnished.surfaces), [true, false, true]);
    let surface_below = |ceiling| furnished.ground.below(DVec2::new(0.3, 0.6), ceiling).unwrap().surface;
    assert_eq!([surface_below(2.0), surface_below(0.5)], [2, 1]);
    props.reverse();
    assert_eq!(bytes(&with_platforms(&terrain, &props)), bytes(&furnished));
}

#[test]
fn instances_apply_before_their_node() {
    let mut gltf = Gltf::square(json!([{"mesh": 0, "scale": [2, 2, 2]}]));
    let half = std::f32::consts::FRAC_1_SQRT_2;
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {
        "TRANSLATION": gltf.floats(&[[5.0, 0.0, 0.0], [0.0, 1.0, 0.0]]),
        "ROTATION": gltf.floats(&[[0.0, half, 0.0, half], [0.0, 0.0, 0.0, 1.0]]),
        "SCALE": gltf.floats(&[[3.0, 1.0, 1.0], [1.0; 3]])}}});
    let found = inventory(&gltf.level());
    assert_eq!(found.surfaces.iter().map(|surface| surface.copy).collect::<Vec<_>>(), [0, 1]);
    assert_near(found.extents[0].high, [2.0, 2.0, 2.0]);
    assert_near(found.extents[1].low, [10.0, 0.0, -6.0]);
    assert_near(found.extents[1].high, [12.0, 0.0, 0.0]);
}

#[test]
fn a_large_mesh_keeps_its_order_and_loses_only_triangles_with_no_area() {
    let mut gltf = Gltf::new();
    gltf.mesh(&SQUARE, &HALVES);
    gltf.json["nodes"] = json!([slab("Slab", 3.0)]);
    let (small, mut scene) = (gltf.level(), gltf.scene());
    let triangles = &mut scene.meshes[0][0].mesh.triangles;
    triangles.insert(1, [0, 1, 1]);
    *triangles = triangles.repeat(20_000);
    let large = assemble(&[(&scene, &LevelFile::default())], &[], &[]).terrain;
    assert!(large.ground.baked_facets() == small.ground.baked_facets().repeat(20_000));
}
