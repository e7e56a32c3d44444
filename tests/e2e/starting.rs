//! The first five minutes: `init`, the schema and completions.

use crate::support::{scenes::*, *};
use serde_json::Value;
use std::collections::BTreeSet;
use strew_fixtures::{Mesh, Node};
use strew_model::{Check, Reason, settings::Format};

#[test]
fn init_picks_the_real_ground_and_writes_a_pipeline_that_builds() {
    let sheet = |name, half: f64, y: f64| Node::of(name, Mesh::ground([-half; 2], [half; 2], 2.0 * half, |_, _| y));
    let level = [sheet("OuterPlane", 1000.0, -2.0), ground(30.0, 2.0, rolling), sheet("Ground_HLOD", 30.0, 5.0)];
    let project = Project::with(&level, &[]).demo_props(&["trees", "rocks"]);
    project.run(&["init", "level.glb", "props"]).exits(0);
    project.build(&[]).clean();
    let rows = project.rows();
    assert!(rows.len() > 100 && rows.iter().all(|row| row.at().abs().max_element() < 30.0));
    assert!(rows.iter().all(|row| (row.pose == "planted") == row.asset.contains("trees")));
}

#[test]
fn init_reads_camel_case_takes_one_format_and_fills_large_ground() {
    let mut project = Project::with(&[flat(100.0)], &[]);
    for name in ["GLTF format/pineCrooked", "GLTF format/ironFenceBorder", "GLTF format/slab"] {
        project.prop(&format!("props/{name}.glb"), &block("prop", [0.6, 1.0, 0.3], [0.0; 3]));
    }
    project.write(
        "props/OBJ format/slab.obj",
        "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 0.2 0\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n",
    );
    project.run(&["init", "level.glb", "props"]).exits(0);
    assert!(!String::from_utf8(project.read("pipeline.toml")).unwrap().contains("slab.obj"));
    project.build(&[]).clean();
    let rows = project.rows();
    for (name, pose, count) in [("pine", "planted", 333), ("Fence", "placed", 166), ("slab", "resting", 1000)] {
        assert_eq!(rows.iter().filter(|row| row.asset.contains(name) && row.pose == pose).count(), count, "{name}");
    }
}

#[test]
fn the_demo_needs_no_files_and_init_overwrites_nothing() {
    let project = Project::new();
    project.write("fixtures/props/mine.glb", "mine");
    project.run(&["init", "--demo"]).exits(0);
    project.build(&[]).clean();
    project.write("pipeline.toml", "# mine");
    project.run(&["init", "--demo"]).exits(2).says("pipeline.toml");
    assert_eq!([project.read("pipeline.toml"), project.read("fixtures/props/mine.glb")], [&b"# mine"[..], b"mine"]);
}

#[test]
fn init_names_a_file_that_is_missing_and_writes_nothing() {
    let project = Project::with(&[flat(10.0)], &[pebble()]);
    project.run(&["init", "levle.glb", "props"]).exits(2).says("level.glb");
    assert!(!project.path("pipeline.toml").exists());
}

fn keys(schema: &Value, found: &mut BTreeSet<String>) {
    found.extend(schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().cloned()));
    let inner = schema.as_object().into_iter().flat_map(|object| object.values());
    inner.chain(schema.as_array().into_iter().flatten()).for_each(|inner| keys(inner, found));
}

#[test]
fn the_schema_and_the_manual_have_the_same_keys() {
    let (manual, mut in_schema) = (include_str!("../../docs/pipeline.md"), BTreeSet::new());
    keys(&serde_json::from_str(&Project::new().run(&["schema"]).exits(0).stdout).unwrap(), &mut in_schema);
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    let is_key = |word: &&str| word.chars().all(|letter| letter.is_ascii_lowercase() || "_-.".contains(letter));
    let in_tables =
        rows.flat_map(|cell| cell.split('`').skip(1).step_by(2)).filter(is_key).flat_map(|key| key.split('.'));
    let missing: Vec<&str> = in_tables.filter(|key| !in_schema.contains(*key)).collect();
    assert_eq!(missing, [""; 0]);
    assert_eq!(in_schema.iter().find(|key| !manual.contains(key.as_str())), None);
}

#[test]
fn the_schema_and_the_manual_name_every_format_check_and_reason() {
    let schema: Value = serde_json::from_str(&Project::new().run(&["schema"]).exits(0).stdout).unwrap();
    let [output, audit] = ["output", "audit"].map(|table| &schema["properties"][table]["properties"]);
    let (formats, forms) = (Value::from(Format::ALL.map(Format::name)), &output["formats"]["anyOf"]);
    assert_eq!([&forms[0]["enum"], &forms[1]["items"]["enum"]], [&formats; 2]);
    assert_eq!(Check::ALL.into_iter().find(|check| audit.get(check.name()).is_none()), None);

    let pages: [(&str, &[&str]); 3] = [
        (include_str!("../../docs/outputs.md"), &Format::ALL.map(Format::name)),
        (include_str!("../../docs/audit.md"), &Check::ALL.map(Check::name)),
        (include_str!("../../docs/placement.md"), &Reason::ALL.map(Reason::name)),
    ];
    for (page, names) in pages {
        assert_eq!(Vec::from_iter(names.iter().filter(|name| !page.contains(&format!("`{name}`")))), [&""; 0]);
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    Project::new().run(&["completions", "bash"]).exits(0).says("reseat").says("--explain");
}
