//! The pipeline at the root of the repository.

use crate::support::*;
use strew_fixtures::demo;

#[test]
fn the_demo_world_builds_clean_and_its_litter_stays_put() {
    let mut project = Project::new();
    demo::files().iter().for_each(|(path, bytes)| project.write(&format!("fixtures/{path}"), bytes));
    demo::props().iter().for_each(|(path, prop)| project.prop(&format!("fixtures/{path}"), prop));
    project.write("pipeline.toml", include_str!("../../pipeline.toml"));
    let run = project.run(&["build", "--json"]).clean();
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert!(project.path("out/props.glb").exists());

    let rows = project.rows();
    assert_between(rows.len() as f64, 1900.0, 2600.0);
    let level: Mesh = demo::level().iter().map(Node::baked).collect();
    physics::assert_stay_put(&level, &where_layer(&rows, "litter"));
}
