//! Arranged layers together: under `why`, `--explain` and shards, and with keys that make no sense.

use crate::support::{scenes::*, shapes::*, *};

const LAYERS: [&str; 7] = ["fence", "stock", "parlour-tables", "chairs", "fruit", "pictures", "pendants"];

fn demo() -> Project {
    let project = Project::new();
    project.run(&["init", "--demo"]).exits(0);
    project
}

fn first_id(project: &Project, layer: &str) -> String {
    project.csv().lines().find(|line| line.split(',').nth(1) == Some(layer)).unwrap().split(',').next().unwrap().into()
}

#[test]
fn why_tells_of_each_and_explain_names_the_key_that_changed() {
    let project = demo();
    project.build(&[]).clean();
    for layer in LAYERS {
        let story = project.run(&["why", &first_id(&project, layer), "--json"]).exits(0).json();
        assert_eq!(story["fate"], "placed", "{story}");
        assert_eq!(story["steps"].as_array().unwrap().last().unwrap()["clean"], true, "{story}");
    }
    let changes = [
        "fence.run.fit='scale'",
        "stock.rows.gap=0.03",
        "parlour-tables.grid.jitter=0.05",
        "plates.slots.chance=0.5",
        "chairs.facing.jitter=3",
        "pictures.height=1.7",
    ];
    for change in changes {
        let key = change.split(['.', '=']).nth(1).unwrap();
        project.run(&["build", "--explain", "--set", &format!("layer.{change}")]).exits(0).says(&format!("`{key}"));
    }
}

#[test]
fn shards_give_the_same_bytes_as_one_process() {
    let project = demo();
    let shard =
        |part: &str| project.build(&["--shard", part, "--set", "tile_size=16"]).clean().json()["complete"] == true;
    assert!((0..80).any(|_| ["1/2", "2/2"].map(shard) == [true; 2]));
    project.build(&["--set", "tile_size=16"]).clean();
    project.build(&["--cache", "other", "--out", "alone"]).clean();
    assert!(project.read("out/placements.csv") == project.read("alone/placements.csv"));
}

#[test]
fn a_key_that_makes_no_sense_where_it_stands_says_what_to_use() {
    let project = Project::with(&[flat(5.0), block("Wall", [4.0, 3.0, 0.2], [0.0; 3])], &[chair()]);
    let run = "run.along = [[0, 1], [4, 1]]";
    let cases: [(&str, &[&str], &str); 13] = [
        ("placed", &["count = 1", "height = [1, 2]"], "use `altitude`"),
        ("attached", &["count = 1", "against = 'Wall'"], "name the wall in `on`"),
        ("attached", &["count = 9", "patches.count = 2"], "use `near` or `noise`"),
        ("attached", &["fill = 1"], "use `count_each`"),
        ("fallen", &["rows = {}"], "rest = \"placed\""),
        ("fallen", &[run], "use `stations`"),
        ("planted", &[run, "spacing = 2"], "fit = \"gap\""),
        ("planted", &[run, "facing.angle = 0"], "family's `front`"),
        ("placed", &["count = 1", "against = 'Wall'", "facing.angle = 0"], "family's `front`"),
        ("placed", &["count = 1", "facing.jitter = 5"], "add one of `angle`"),
        ("placed", &["count = 1", "facing = 'inward'"], "{ angle = 90 }"),
        ("placed", &["slots = { of = 'Wall', at = [0, 1] }"], "two brackets"),
        ("placed", &["slots = { of = 'Wall', facing = 'same' }", "facing.angle = 0"], "keep only `jitter`"),
    ];
    for (rest, keys, help) in cases {
        project.pipeline(&one_layer(&[&format!("rest = '{rest}'")], &[&["on = 'Ground'"], keys].concat()));
        project.run(&["build"]).exits(2).says("pipeline.toml:").says(help);
    }
}
