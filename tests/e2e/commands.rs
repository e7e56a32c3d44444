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

#[test]
fn build_says_which_earlier_outputs_it_removed() {
    let project = yard();
    project.build(&["--format", "gltf", "--format", "usd"]).clean();
    project.run(&["build", "--format", "csv", "--format", "gltf"]).exits(0).says("Removed props.usda,");
    assert_eq!(project.build(&[]).json()["removed"], serde_json::json!(["props.glb"]));
    assert_eq!(project.build(&[]).json()["removed"], serde_json::json!([]));
}

#[test]
fn level_names_shared_ancestors_once_and_is_content_with_no_layers() {
    let project = Project::with(&[Node::new("Import").child(flat(9.0)).child(block("Shed", [1.0; 3], [0.0; 3]))], &[]);
    let run = project.pipeline("").run(&["level"]).exits(0).says("Under Import/\n").says("\nShed ");
    assert_eq!(run.stderr, "");
}

#[test]
fn level_takes_a_heightmap_and_says_that_its_scale_is_a_guess() {
    let project = Project::new();
    project.write("land.png", strew_fixtures::image::heightmap(5, 5, |_, _| 1.0));
    let run = project.run(&["level", "land.png", "--json"]).exits(0).says("states no scale");
    assert_eq!(run.json()["nodes"][0]["high"], serde_json::json!([4.0, 50.0, 4.0]));
}

#[test]
fn a_slip_on_the_command_line_is_named() {
    Project::new().run(&["build"]).exits(2).says("`strew init --demo`");
    let project = yard();
    project.run(&["build", "../nothing.toml"]).exits(2).says("cannot read ../nothing.toml");
    project.run(&["build", "level.glb"]).exits(2).says("`strew init level.glb PROPS`");
    project.run(&["build", "--check", "floating=0.02"]).exits(2).says("`--audit floating=0.02`");
    for (glob, help) in [
        ("props/**/stone*.glb", "`props` is there"),
        ("props/rocks/{a,b}*.glb", "list a pattern for each"),
        ("porps/**/*.glb", "there is no folder `porps`;"),
    ] {
        project.build(&["--set", &format!("family.rock.assets='{glob}'")]).exits(2).says(help);
    }
}

#[test]
fn regions_differences_and_the_report_use_the_editors_coordinates() {
    let project = Project::with(&[flat(20.0)], &[pebble()]);
    let layer = ["on = 'Ground'", "count = 1", "within = { center = [1050, -550], radius = 0.3 }"];
    project.pipeline(&format!("coordinates = 'unreal'\n{}", one_layer(&["rest = 'placed'"], &layer)));
    project
        .build(&["--format", "report", "--region", "1000,-600,1100,-500", "--out", "in"])
        .says("Narrowed to 1 props");
    project.build(&["--region", "10,-6,11,-5", "--out", "beside"]).says("Narrowed to 0 props");
    project.run(&["inspect", "seat.bed", "--region", "1000,-600,1100,-500"]).exits(0);
    let run = project.run(&["diff", "beside", "in", "--square", "1", "--coordinates", "unreal"]).exits(1);
    let at = run.stdout.split_whitespace().find(|word| word.ends_with(",0.00")).unwrap().to_owned();
    assert!(at.starts_with("10") && at.contains(",-5"), "{at}");
    assert!(String::from_utf8(project.read("in/report.html")).unwrap().contains(&format!("at {at}")));
    run.says("x 1000.0 to 1100.0, y -600.0 to -500.0");
}
