//! `strew level`, and what `strew build` prints.

use crate::support::{scenes::*, *};
use strew_fixtures::Material;

#[test]
fn level_lists_nodes_and_materials_with_their_areas() {
    let paving = Mesh::ground([20.0, 0.0], [43.0, 7.0], 50.0, |_, _| 0.0);
    let project =
        Project::with(&[flat(9.0), Node::new("Footway").part(paving, Material::new("Paving", 0x808080))], &[pebble()]);
    let run =
        project.pipeline(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 5"])).run(&["level"]).exits(0);
    for (name, area) in [("Ground", "324"), ("Footway", "161"), ("Paving", "161")] {
        assert!(run.stdout.lines().any(|line| line.contains(name) && line.contains(area)), "{name} in\n{}", run.stdout);
    }
    assert_eq!(project.run(&["level", "."]).exits(0).stdout, run.stdout);
}

#[test]
fn build_prints_a_summary_and_writes_the_formats_of_the_pipeline() {
    let project = yard();
    let run = project.pipeline(&format!("output.formats = ['gltf-instanced']\n{YARD}")).run(&["build"]).exits(0);
    assert!(run.stdout.lines().any(|line| line.contains("rocks") && line.contains("60")), "{}", run.stdout);
    assert!(project.path("out/props-instanced.glb").exists() && !project.path("out/placements.csv").exists());
}

#[test]
fn json_agrees_with_the_csv_and_logs_keep_out_of_it() {
    let project = yard();
    let run = project.build(&["-v"]).clean();
    assert!(!run.stderr.is_empty() && run.json()["elapsed_ms"].is_number());
    let rows = project.rows();
    assert_eq!(by_id(&rows).len(), rows.len());
    for layer in ["rocks", "litter"] {
        let placed = where_layer(&rows, layer).len() as u64;
        assert_eq!(run.number(&format!("/layers/{layer}/placed")), placed);
        assert!(run.number(&format!("/layers/{layer}/candidates")) >= placed);
    }
    assert_eq!(run.number("/layers/rocks/requested"), 60);
}
