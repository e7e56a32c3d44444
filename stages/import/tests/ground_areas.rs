//! The inventory, and the tiles of a layer's ground.

use crate::support::{Gltf, SQUARE, bumpy_field, bytes, rect};
use serde_json::json;
use strew_geometry::{Ground, HeightField, Rect, Split};
use strew_import::{assemble, cut, ground_tiles, inventory};
use strew_model::{Pick, Terrain, Tile};

fn everything() -> [Pick; 1] {
    [Pick::parse("*")]
}

/// The same ground as a height field and as loose triangles.
fn both_forms(split: Split) -> [Terrain; 2] {
    let field = bumpy_field(split).window(rect([-7.0, -6.0], [99.0; 2])).unwrap();
    let grid = assemble(&[], &[("Hills", &field)], &[]).terrain;
    let mut facets = Vec::new();
    grid.ground.visit_facets(Rect::EVERYWHERE, |facet| facets.push(facet));
    [Terrain { ground: Ground::new(facets, Vec::new()), surfaces: grid.surfaces.clone() }, grid]
}

#[test]
fn a_height_field_measures_as_its_triangles_do() {
    for split in [Split::Main, Split::Cross, Split::MainOnEven, Split::MainOnOdd] {
        let [loose, grid] = both_forms(split).map(|level| inventory(&level).extents[0]);
        assert_eq!((grid.triangles, grid.low, grid.high), (loose.triangles, loose.low, loose.high));
        assert_eq!((grid.ground_area, loose.ground_area), (558.0, 558.0));
        assert!((grid.area - loose.area).abs() < 1e-4, "{} {}", grid.area, loose.area);
        let window = rect([-7.3, -20.0], [11.1, 13.7]);
        let [loose, grid] = both_forms(split).map(|level| ground_tiles(&level, &everything(), window, 1.25).unwrap());
        assert_eq!((&grid.tiles, grid.bounds), (&loose.tiles, loose.bounds));
        assert!((grid.area - loose.area).abs() < 1e-9);
    }
}

#[test]
fn sums_depend_on_neither_triangle_order_nor_tile_size() {
    let [level, _] = both_forms(Split::Main);
    let mut facets = level.ground.baked_facets().to_vec();
    facets.reverse();
    facets.iter_mut().for_each(|facet| facet.corners.rotate_left(1));
    let reversed = Terrain { ground: Ground::new(facets, Vec::new()), surfaces: level.surfaces.clone() };
    assert_eq!(inventory(&level), inventory(&reversed));
    let area = |level, size| ground_tiles(level, &everything(), rect([-7.3, -1.9], [11.1, 13.7]), size).unwrap().area;
    assert_eq!(area(&level, 0.7), area(&reversed, 64.0));
}

#[test]
fn a_triangle_reaches_only_the_tiles_under_it() {
    let mut gltf =
        Gltf::square(json!([{"name": "Lawn", "mesh": 1, "scale": [29, 1, 29], "translation": [-10, 0, -10]},
        {"name": "Road", "mesh": 0, "translation": [100, 0, 0], "scale": [10, 1, 10]}]));
    gltf.mesh(&SQUARE, &[0, 1, 3]);
    let survey = |name, window| ground_tiles(&gltf.level(), &[Pick::parse(name)], window, 10.0).unwrap();
    let tiles = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (-1, 1)].map(|(x, z)| Tile { x, z });
    assert_eq!(survey("lawn", Rect::EVERYWHERE).tiles, tiles);
    assert_eq!(survey("road", Rect::EVERYWHERE).tiles, [Tile { x: 10, z: 0 }]);
    let corner = survey("lawn", rect([0.0; 2], [50.0; 2]));
    assert_eq!(corner.tiles, [Tile { x: 0, z: 0 }]);
    assert!((corner.area - 40.5).abs() < 1e-9 && (corner.bounds.max - 9.0).length() < 1e-9);
    assert_eq!(survey("nothing", Rect::EVERYWHERE), Default::default());
}

#[test]
fn undersides_count_only_when_nothing_looks_up_and_walls_never() {
    let level = Gltf::square(json!([{"name": "Top", "mesh": 0},
        {"name": "Underside", "mesh": 0, "rotation": [1, 0, 0, 0], "scale": [3, 1, 1]},
        {"name": "Wall", "mesh": 0, "translation": [50, 0, 0], "rotation": [-0.9999999, 0, 0, 1]}]))
    .level();
    let survey = |names: &[&str]| {
        let on: Vec<Pick> = names.iter().map(|name| Pick::parse(name)).collect();
        ground_tiles(&level, &on, Rect::EVERYWHERE, 8.0).map(|found| (found.area, found.tiles.len())).unwrap()
    };
    assert_eq!([survey(&["*"]), survey(&["Underside", "Wall"]), survey(&["Wall"])], [(1.0, 2), (3.0, 1), (0.0, 0)]);
    let areas: Vec<_> =
        inventory(&level).extents.iter().map(|extent| (extent.area.round(), extent.ground_area)).collect();
    assert_eq!(areas, [(1.0, 1.0), (3.0, 0.0), (1.0, 0.0)]);
}

#[test]
fn too_many_tiles_is_an_error_unless_the_window_is_small() {
    let level = Gltf::square(json!([{"mesh": 0, "scale": [1e6, 1, 1e6]}])).level();
    for size in [64.0, 0.5, 1e-30] {
        assert!(
            ground_tiles(&level, &everything(), Rect::EVERYWHERE, size).unwrap_err().message.contains("250000 tiles")
        );
    }
    assert_eq!(ground_tiles(&level, &everything(), rect([1.0; 2], [100.0; 2]), 64.0).unwrap().tiles.len(), 4);
}

#[test]
fn a_large_mesh_is_measured_and_cut_alike_in_any_order() {
    let heights = Vec::from_iter((0..201 * 151).map(|at| (at * at % 17) as f32 * 0.1)).into();
    let field = HeightField { columns: 201, rows: 151, heights, ..bumpy_field(Split::Main) };
    let grid = assemble(&[], &[("Hills", &field)], &[]).terrain;
    let mut facets = Vec::new();
    grid.ground.visit_facets(Rect::EVERYWHERE, |facet| facets.push(facet));
    // The stride shares no factor with the count, so each triangle comes once.
    let shuffled = Vec::from_iter((0..facets.len()).map(|at| facets[at * 7919 % facets.len()]));
    let window = rect([100.5, 200.5], [139.5, 259.5]);
    let cuts = [facets, shuffled].map(|facets| {
        let level = Terrain { ground: Ground::new(facets, Vec::new()), surfaces: grid.surfaces.clone() };
        let extent = inventory(&level).extents[0];
        assert_eq!((extent.triangles, extent.ground_area), (60_000, 400.0 * 450.0));
        let found = ground_tiles(&level, &everything(), Rect::EVERYWHERE, 64.0).unwrap();
        assert_eq!((found.tiles.len(), found.area), (8 * 8, 400.0 * 450.0));
        assert_eq!(found.bounds, rect([-10.0, -6.0], [390.0, 444.0]));
        let meeting = level.ground.baked_facets().iter().filter(|facet| facet.meets(window)).count();
        let part = cut(&level, window);
        assert_eq!(part.ground.baked_facets().len(), meeting);
        bytes(&part)
    });
    assert_eq!(cuts[0], cuts[1]);
}
