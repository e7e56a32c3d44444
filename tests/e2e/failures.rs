//! Falling short is never success, and a failure destroys nothing.

use crate::support::{scenes::*, *};

/// Breaks the yard's pipeline, and insists on exit 2 and a message that gives the broken line.
fn mistake(right: &str, wrong: &str) -> Run {
    let project = yard();
    project.pipeline(&YARD.replacen(right, wrong, 1));
    let text = String::from_utf8(project.read("pipeline.toml")).unwrap();
    let line = text.lines().position(|line| line.contains(wrong)).unwrap() + 1;
    let run = project.run(&["build"]).exits(2).says(&format!("pipeline.toml:{line}")).says(wrong);
    assert!(run.stdout.is_empty() && !project.path("out/placements.csv").exists());
    run
}

#[test]
fn a_name_that_matches_nothing_gets_its_line_and_a_suggestion() {
    mistake("on = ['Ground']", "on = ['Gruond']").says("Ground");
}

#[test]
fn a_misspelt_key_gets_its_line_and_a_suggestion() {
    mistake("spacing = 1.5", "spaceing = 1.5").says("spacing");
}

#[test]
fn a_glob_that_finds_no_file_gets_its_line() {
    mistake("props/rocks/*.glb", "props/rock/*.glb");
}

#[test]
fn a_missed_count_exits_1_with_its_cause_and_still_writes() {
    let project = Project::with(&[flat(5.0)], &[pebble()]);
    project.pipeline(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 500", "spacing = 2"]));
    let run = project.build(&[]).exits(1).refused("spacing");
    assert_eq!(run.json()["ok"], false);
    assert_eq!(run.number("/layers/things/requested"), 500);
    assert_eq!(run.number("/layers/things/placed"), project.rows().len() as u64);
    // Refilling a count never tightens the spacing.
    assert!(nearest_neighbours(&project.rows()).into_iter().all(|distance| distance > 1.999));
    project.run(&["build"]).exits(1).says("500").says("spacing");
}

#[test]
fn a_layer_that_places_nothing_exits_1_and_names_the_node_in_the_way() {
    let project = Project::with(&[flat(5.0), block("SkyDome", [40.0, 1.0, 40.0], [0.0, 30.0, 0.0])], &[pebble()]);
    project.pipeline(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "density = 1"]));
    project.run(&["build"]).exits(1).says("SkyDome");
}

#[test]
fn a_failed_build_keeps_the_last_outputs() {
    let project = yard();
    project.build(&["--format", "gltf"]).clean();
    let good = project.files("out");
    project.pipeline(&YARD.replace("on = ['Ground']\ndensity", "on = ['Nowhere']\ndensity")).build(&[]).exits(2);
    assert!(project.files("out") == good);
    project.write("level.glb", &project.read("level.glb")[..300]);
    project.pipeline(YARD).run(&["build"]).exits(2).says("level.glb");
    assert!(project.files("out") == good);
}

#[test]
fn files_that_strew_did_not_write_are_left_alone() {
    let project = yard();
    let own = ["art/notes.txt", "art/props_99_99.glb", "art/old/props.glb"];
    own.iter().for_each(|name| project.write(name, name));
    project.pipeline(&format!("output.split_size = 16\n{YARD}")).build(&["--out", "art", "--format", "gltf"]).clean();
    project.pipeline(YARD).build(&["--out", "art"]).clean();
    own.iter().for_each(|name| assert_eq!(project.read(name), name.as_bytes()));
}

#[test]
fn a_missing_pipeline_exits_2_and_is_named() {
    Project::new().run(&["build"]).exits(2).says("pipeline.toml");
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let project = yard();
    project.write("taken", "a file where the cache's folder should be");
    project.build(&["--cache", "taken"]).clean().says("could not write the cache");
    assert_eq!(project.read("taken"), b"a file where the cache's folder should be");
}

#[test]
fn every_mistake_in_the_pipeline_is_reported_at_once_and_then_every_bad_file() {
    let project = yard();
    let wrong = YARD.replace("spacing = 1.5", "spaceing = 1.5").replace("scale = [0.5, 1.0]", "upright_share = 15");
    project.pipeline(&wrong.replace("density = 0.1", "density = -1"));
    project.run(&["build"]).exits(2).says("`spaceing`").says("for 15% write 0.15").says("`density` cannot be -1");

    project.write("level.glb", "");
    project.write("props/rocks/torn.glb", "glTF");
    let hill = "[[level.heightmap]]\nfile = 'hill.png'\nheight_range = [0, 1]";
    project.pipeline(&format!("{YARD}mask = {{ file = 'moss.png', size = 9 }}\n{hill}"));
    project.run(&["build"]).exits(2).says("level.glb").says("torn.glb").says("`moss.png`").says("`hill.png`");
}
