//! After an edit of a heightmap a watch skips the tiles whose ground is as it was. That must never show in a result.

use crate::support::{scenes::*, *};
use serde_json::Value;
use std::fs;
use strew_fixtures::image;

const SAMPLES: u32 = 97;

/// Rules that carry a change of height in each way: by a field, a count, an outline, a platform and a mask.
const PIPELINE: &str = "
tile_size = 8
[[level.heightmap]]
name = 'Ground'
file = 'hills.png'
height_range = [0, 4]
origin = [0, 0]
no_data = 0
[family]
slab = { assets = 'props/slab.glb', rest = 'placed' }
stake = { assets = 'props/stake.glb', rest = 'planted' }
pebble = { assets = 'props/pebble.glb', rest = 'fallen' }
[field.damp]
wetness = { reach = 12 }
[[layer]]
name = 'slabs'
family = 'slab'
on = 'Ground'
count = 150
spacing = 3
max_slope = 8
[[layer]]
name = 'on-slabs'
family = 'pebble'
on = 'layer:slabs'
count_each = 1
[[layer]]
name = 'stakes'
family = 'stake'
on = 'Ground'
density = 0.3
spacing = 0.8
where = 'damp'
away = { from = 'layer:slabs', distance = 1 }
[[layer]]
name = 'pebbles'
family = 'pebble'
on = 'Ground'
density = 0.1
altitude = [0, 1.5]
";

fn hills(rest_of_pipeline: &str) -> Project {
    let mut project = Project::new();
    for prop in [block("slab", [0.8, 0.1, 0.8], [0.0; 3]), stake(), pebble()] {
        project.prop(&format!("props/{}.glb", prop.name), &prop);
    }
    project.pipeline(&format!("{PIPELINE}{rest_of_pipeline}"));
    save_heights(&project, SAMPLES, &[]);
    project
}

fn save(project: &Project, name: &str, bytes: impl AsRef<[u8]>) {
    project.write("draft", bytes);
    fs::rename(project.path("draft"), project.path(name)).unwrap();
}

/// Each bump is an X, a Z and a height as a share of the range. One of -1 is a hole.
fn save_heights(project: &Project, samples: u32, bumps: &[[f64; 3]]) {
    let height = |column: u32, row: u32| {
        let at = DVec2::new(column.into(), row.into());
        let rise = |&[x, z, by]: &[f64; 3]| by * (1.0 - at.distance(DVec2::new(x, z)) / 4.0).max(0.0);
        (0.25 + 0.001 * at.x + bumps.iter().map(rise).sum::<f64>()).max(0.0)
    };
    save(project, "hills.png", image::heightmap(samples, samples, height));
}

#[track_caller]
fn assert_same_as_a_cold_build(project: &Project, watched: &Value) {
    let cold = project.build(&["--cache", "cold/cache", "--out", "cold/out"]).json();
    assert!(project.read("out/placements.csv") == project.read("cold/out/placements.csv"));
    for key in ["ok", "layers", "findings", "diagnostics"] {
        assert_eq!(watched[key], cold[key], "{key}");
    }
    fs::remove_dir_all(project.path("cold")).unwrap();
}

fn watched(project: &Project) -> Watch {
    let watch = Watch::start(project, &[]);
    assert_eq!(watch.next()["ok"], true);
    watch
}

#[test]
fn each_bump_hole_and_hand_edit_gives_what_a_cold_build_gives() {
    let project = hills("");
    let (watch, first) = (watched(&project), project.csv());
    // In a tile, on a corner of four, at the edge, a hole, and the same hole filled. Then enough to forget the first build.
    let mut bumps =
        vec![[20.0, 20.0, 0.3], [48.0, 48.0, 0.5], [96.0, 30.0, 0.2], [60.0, 12.0, -1.0], [60.0, 12.0, 1.0]];
    bumps.extend((0..5).map(|number| [10.0 + 17.0 * f64::from(number), 75.0, -0.1]));
    for count in 1..=bumps.len() {
        let before = project.csv();
        save_heights(&project, SAMPLES, &bumps[..count]);
        assert_same_as_a_cold_build(&project, &watch.next());
        assert!(project.csv() != before);
    }
    let slab = where_layer(&project.rows(), "slabs")[0].id.clone();
    for edits in [format!("{slab} = {{ at = [33, 60] }}"), String::new()] {
        save(&project, "pipeline.edits.toml", edits);
        assert_same_as_a_cold_build(&project, &watch.next());
    }
    save_heights(&project, SAMPLES, &[]);
    watch.next();
    assert!(project.csv() == first);
}

#[test]
fn a_damaged_save_a_new_size_and_an_emptied_cache_lose_no_change() {
    let project = hills("");
    let watch = watched(&project);
    save(&project, "hills.png", "not a picture");
    watch.until(|build| build["ok"] == false);
    for (samples, x) in [(SAMPLES, 30.0), (SAMPLES - 20, 30.0), (SAMPLES, 50.0)] {
        save_heights(&project, samples, &[[x, 40.0, 0.4]]);
        assert_same_as_a_cold_build(&project, &watch.until(|build| build["ok"] == true));
    }
    fs::remove_dir_all(project.path(".strew")).unwrap();
    save_heights(&project, SAMPLES, &[[70.0, 40.0, 0.4]]);
    assert_same_as_a_cold_build(&project, &watch.next());
}

#[test]
fn a_heightmap_that_is_also_a_mask_is_followed_as_both() {
    let project = hills("mask = { file = 'hills.png', origin = [-40, -40], size = 140 }");
    let watch = watched(&project);
    save_heights(&project, SAMPLES, &[[40.0, 40.0, 0.7], [44.0, 44.0, 0.7]]);
    assert_same_as_a_cold_build(&project, &watch.next());
}
