//! Moving the props or the pipeline, with `moved` to keep the draw.

use crate::support::{scenes::*, *};
use std::fs::rename;

/// Each row of a table, without the column that names the asset's path.
fn without_paths(csv: &str) -> Vec<String> {
    let column = csv.lines().next().unwrap().split(',').position(|name| name == "asset").unwrap();
    let row =
        |line: &str| line.split(',').enumerate().filter(|it| it.0 != column).map(|it| format!("{} ", it.1)).collect();
    csv.lines().map(row).collect()
}

/// Builds with no warning.
#[track_caller]
fn props(project: &Project, text: &str) -> Vec<String> {
    assert_eq!(project.pipeline(text).build(&[]).clean().json()["diagnostics"], serde_json::json!([]));
    without_paths(&project.csv())
}

#[test]
fn moved_props_keep_their_draw_and_their_edits() {
    let project = yard();
    project.build(&[]).clean();
    let rows = project.rows();
    let rocks = where_layer(&rows, "rocks");
    let other = rocks.iter().find(|row| row.asset != rocks[0].asset).unwrap();
    project.run(&["edit", "pin", &other.id]).exits(0);
    project.run(&["edit", "swap", &rocks[0].id, &other.asset]).exits(0);
    let before = props(&project, YARD);

    rename(project.path("props"), project.path("art")).unwrap();
    let (in_art, first) = (YARD.replace("props/", "art/"), "{ from = 'props', to = 'art' }");
    project.pipeline(&in_art).build(&[]);
    assert_ne!(without_paths(&project.csv()), before);
    assert_eq!(props(&project, &format!("moved = {first}\n{in_art}")), before);

    // A second move renames one file, so that it sorts elsewhere.
    let old = other.asset.replace("props/", "art/");
    let new = old.replace("rocks/", "rocks/0_");
    rename(project.path(&old), project.path(&new)).unwrap();
    assert_eq!(props(&project, &format!("moved = [{first}, {{ from = '{old}', to = '{new}' }}]\n{in_art}")), before);
}

#[test]
fn a_moved_pipeline_keeps_its_draw() {
    let project = yard();
    let before = props(&project, YARD);
    let text = String::from_utf8(project.read("pipeline.toml")).unwrap();
    let text = text.replace("props/", "../props/").replace("level.glb", "../level.glb");
    for moved in ["from = 'props', to = '../props/'", "from = '.', to = '..'"] {
        project.write("maps/yard.toml", format!("moved = {{ {moved} }}\n{text}"));
        project.build(&["maps/yard.toml", "--out", "again"]).clean();
        assert_eq!(without_paths(&String::from_utf8(project.read("again/placements.csv")).unwrap()), before);
    }
}

#[test]
fn a_move_that_names_no_asset_is_a_warning() {
    let run = yard().pipeline(&format!("moved = {{ from = 'old', to = 'prop' }}\n{YARD}")).build(&[]);
    run.exits(0).says("no asset in use is at `prop`");
}

#[test]
fn a_new_file_at_a_path_that_was_left_is_drawn_too() {
    let mut project = Project::with(&[flat(4.0)], &[stake()]);
    project.prop("props/old/stake.glb", &stake());
    let rows = project.dress(&stakes_under("moved = { from = 'props', to = 'props/old' }", &["count = 100"]));
    assert_between(share(&rows, |row| row.asset.contains("old")), 0.3, 0.7);
}
