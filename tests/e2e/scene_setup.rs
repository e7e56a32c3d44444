//! Starting an audit of a scene: with no globs, with a settings file, in other units, and from several files.

use crate::support::dressed::{bottom, carton, changed, in_world, on_flat};
use crate::support::scenes::{block, flat};
use crate::support::{DQuat, DVec3, Mesh, Node, Project, Run, assert_near};
use std::io::Cursor;
use strew_fixtures::{glb, image};
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};

fn text(project: &Project, name: &str) -> String {
    String::from_utf8(project.read(name)).unwrap()
}

/// Each as `role nodes count`, sorted.
fn decisions(run: &Run) -> Vec<String> {
    let line = |it: &serde_json::Value| format!("{} {} {}", it["role"], it["nodes"], it["count"]).replace('"', "");
    let mut lines: Vec<String> = run.json()["decisions"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

/// Its drone is 3 m up.
fn garden() -> Project {
    let tree = |name, x| Node::of(name, Mesh::cylinder(0.2, 3.0, 8)).at([x, 0.0, 4.0], 0.0);
    let rock = |name, x| Node::of(name, Mesh::blob(1, [1.0; 3])).at([x, 0.2, -4.0], 0.0);
    let bench = Node::new("Bench").child(block("Object_1", [1.5, 0.4, 0.4], [0.0; 3]));
    on_flat([
        Node::new("Trees").child(tree("Tree.001", 0.0)).child(tree("Tree.002", 2.0)),
        Node::new("Outcrop").child(rock("Rock_1", 0.0)).child(rock("Rock_2", 0.5)),
        bench.child(block("Object_2", [1.5, 0.4, 0.05], [0.0, 0.4, 0.0])).at([5.0, 0.0, 0.0], 0.0),
        block("GardenWall", [6.0, 2.0, 0.3], [0.0, 0.0, 8.0]),
        block("SkyDome", [90.0, 1.0, 90.0], [0.0, 30.0, 0.0]),
        carton("Drone", [-5.0, 3.0, 0.0]),
    ])
}

#[test]
fn with_no_globs_it_finds_the_props_and_says_what_it_decided() {
    let project = garden();
    let run = project.audit(&[]).exits(1);
    let expected = [
        "fallen Rock_* 2",
        "ignore SkyDome 1",
        "level GardenWall 1",
        "level Ground 1",
        "placed Bench 1",
        "placed Drone 1",
        "planted Tree.* 2",
    ];
    assert_eq!((decisions(&run), run.faults()), (expected.map(String::from).into(), vec!["Drone floating".into()]));
    project.run(&["audit", "--level", "level.glb"]).says("planted").says("Tree.*").says("--write-settings");
    on_flat([]).audit(&[]).exits(2).says("no node looks like a prop").says("--fallen GLOB");
}

#[test]
fn a_written_settings_file_changes_nothing_until_it_is_corrected_and_is_never_replaced() {
    let project = garden();
    let first = project.audit(&["--write-settings", "scene.toml"]);
    assert_eq!(project.audit(&["--settings", "scene.toml"]).json()["findings"], first.json()["findings"]);
    let corrected =
        text(&project, "scene.toml").replace("  \"Drone\",\n", "").replace("ignore = [", "ignore = ['dr*',");
    project.write("scene.toml", format!("\u{feff}{}", corrected.replace('\n', "\r\n")));
    assert_eq!(project.audit(&["--settings", "scene.toml"]).clean().number("/props"), 5);
    project.audit(&["--write-settings", "scene.toml"]).exits(2).says("may hold your corrections");

    project.write("scene.toml", "[nodes]\nlevel = ['Drone', 'Gone']\nplaced = 'GardenWall'\n");
    let run = project.audit(&["--settings", "scene.toml"]).clean().says("`Gone`, under `level`, matches no node");
    assert!(decisions(&run).contains(&"placed GardenWall 1".into()));
    project.write("scene.toml", "[nodes]\nplcaed = 'Bench'\n");
    project.audit(&["--settings", "scene.toml"]).exits(2).says("placed");
}

#[test]
fn a_scene_in_centimetres_is_noticed_and_is_measured_in_metres_once_it_is_named() {
    let chair = |y| block("Chair", [40.0, 90.0, 40.0], [0.0; 3]).at([0.0, y, 0.0], 0.0);
    let project = Project::with(&[flat(200.0), chair(0.2)], &[]);
    project.audit(&["--placed", "Chair"]).says("--unit cm");
    assert_eq!(
        project.audit(&["--placed", "Chair", "--unit", "cm"]).clean().json()["diagnostics"],
        serde_json::json!([])
    );
    project.audit(&["--unit", "furlong"]).exits(2);
}

#[test]
fn nothing_is_moved_in_a_scene_that_seems_not_to_be_in_metres_until_its_unit_is_given() {
    let chair = block("Chair", [40.0, 90.0, 40.0], [0.0; 3]).at([0.0, 20.0, 0.0], 0.0);
    let project = Project::with(&[flat(200.0), chair], &[]);
    let run = project.reseat(&[]).exits(1).says("may have been misread").json();
    assert_eq!([&run["changes"], &run["diagnostics"]].map(|list| list.as_array().unwrap().len()), [0, 1]);
    project.reseat(&["--unit", "cm"]).clean();
}

#[test]
fn a_z_up_scene_in_centimetres_is_mended_in_its_own_terms() {
    let stood = |node: Node| Node::of(&node.name, node.baked().turned(DVec3::X, 90.0));
    let chair =
        stood(block("Chair", [40.0, 90.0, 40.0], [0.0; 3])).posed(DVec3::ONE, DQuat::IDENTITY, [50.0, 0.0, 20.0]);
    let project = Project::with(&[stood(flat(200.0)), chair], &[]);
    let flags = ["--unit", "cm", "--up", "z"];
    project.audit(&flags).exits(1).says("floats 20.0 cm above Ground");
    project.reseat(&flags).clean();
    assert_near(bottom(&in_world(&project.read("mended.glb"), "Chair").turned(DVec3::X, -90.0)), 0.0, 0.01);
}

#[test]
fn props_are_held_against_other_files_and_only_the_first_is_mended() {
    let project = Project::new();
    project.write("level.glb", glb(&[carton("Box_1", [0.0, 0.3, 0.0]), carton("Box_2", [1.0, 0.0, 0.0])]));
    project.write("ground.glb", glb(&[flat(20.0), carton("Box_3", [2.0, 0.3, 0.0])]));
    assert_eq!(project.audit(&["--level", "ground.glb"]).faults(), ["Box_1 floating", "Box_3 floating"]);
    assert_eq!(changed(&project.reseat(&["--level", "ground.glb"]).exits(1).says("it is in another file")), ["Box_1"]);
    let onto_input = ["reseat", "--level", "level.glb", "--level", "ground.glb", "--output", "ground.glb"];
    project.run(&onto_input).exits(2).says("never overwrites its input");
}

#[test]
fn a_heightmap_is_ground() {
    let project = Project::new();
    project.write("art/props.glb", glb(&[carton("Box_1", [4.0, 2.0, 4.0]), carton("Box_2", [6.0, 2.4, 4.0])]));
    project.write("art/hill.png", image::heightmap(9, 9, |_, _| 1.0));
    let level = "[level]\nfiles = 'props.glb'\n[[level.heightmap]]\nfile = 'hill.png'\nheight_range = [0, 2]\n";
    project.write("art/scene.toml", level);
    let run = project.run(&["audit", "--json", "--settings", "art/scene.toml"]).says("floats 40.0 cm above hill");
    assert_eq!(run.faults(), ["Box_2 floating"]);
    project.run(&["audit", "--level", "art/props.glb", "--level", "art/hill.png"]).exits(2).says("height_range");
}

#[test]
fn a_tiff_or_an_exr_is_ground_in_metres() {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    // A terrace that is 2 m high as far as x = 4, and 3 m high from x = 5.
    let height = |column: usize| if column < 5 { 2f32 } else { 3.0 };
    let (mut as_tiff, mut as_exr) = (Cursor::new(Vec::new()), Cursor::new(Vec::new()));
    let heights = Vec::from_iter((0..81).map(|at| height(at % 9)));
    TiffEncoder::new(&mut as_tiff).unwrap().write_image::<Gray32Float>(9, 9, &heights).unwrap();
    let pixels = SpecificChannels::rgb(|at: Vec2<usize>| (height(at.x()), 0f32, 0f32));
    Image::from_channels((9, 9), pixels).write().to_buffered(&mut as_exr).unwrap();

    for (file, bytes) in [("hill.tif", as_tiff), ("hill.EXR", as_exr)] {
        let project = Project::with(&[carton("Box_1", [2.0, 2.0, 4.0]), carton("Box_2", [7.0, 3.4, 4.0])], &[]);
        project.write(file, bytes.into_inner());
        assert_eq!(project.audit(&["--level", file]).says("floats 40.0 cm above hill").faults(), ["Box_2 floating"]);
        assert_eq!(changed(&project.reseat(&["--level", file]).clean()), ["Box_2"]);
        assert_near(bottom(&in_world(&project.read("mended.glb"), "Box_2")), 3.0, 1e-3);
    }
}

#[test]
fn a_heightmaps_tiles_are_found_in_a_folder_of_any_letter_case() {
    let project = Project::with(&[carton("Box_1", [4.0, 2.0, 4.0]), carton("Box_2", [12.0, 2.4, 4.0])], &[]);
    for x in 0..2 {
        project.write(&format!("Land/hill_{x}_0.png"), image::heightmap(9, 9, |_, _| 1.0));
    }
    let level = "[[level.heightmap]]\nname = 'hill'\nfile = 'land/hill_{x}_{y}.png'\nheight_range = [0, 2]\n";
    project.write("scene.toml", level);
    let run = project.audit(&["--settings", "scene.toml"]).says("floats 40.0 cm above hill");
    assert_eq!(run.faults(), ["Box_2 floating"]);
}

#[test]
fn findings_are_grouped_by_kind_and_cause_and_the_report_links_each_to_the_map() {
    let lifted = (0..3).map(|at| carton(&format!("Box_{at}"), [f64::from(at), 0.3, 0.0]));
    let project = on_flat(lifted.chain([block("Bin", [0.5; 3], [5.0, -0.2, 0.0])]));
    let run = project.run(&["audit", "--level", "level.glb", "--report", "audit.html"]).exits(1);
    run.says("error: floating, 3 of 3 Box").says("error: buried, 1 of 1 Bin");
    let page = text(&project, "audit.html");
    assert!(page.contains("<b>floating</b><td>3<td>0<td>Box (3)"));
    let links: Vec<&str> = page.split("<a href='#at_").skip(1).map(|rest| rest.split('\'').next().unwrap()).collect();
    assert_eq!(links.len(), 4);
    assert!(links.iter().all(|link| page.contains(&format!("id=at_{link} "))));
}

#[test]
fn a_dry_run_writes_only_its_report_which_has_pictures_of_before_and_after() {
    let project = on_flat([carton("Box", [0.0, 0.3, 0.0])]);
    let flags = ["reseat", "--level", "level.glb", "--dry-run", "--output", "out/new.glb", "--report", "plan.html"];
    project.run(&flags).exits(0).says("lowered 30.0 cm").says("Would mend 1 of 1 prop");
    assert!(!project.path("out").exists());
    let page = text(&project, "plan.html");
    let picture =
        |when: &str| page.split(&format!("alt='Box {when}' src='")).nth(1).unwrap().split('\'').next().unwrap();
    assert_ne!(picture("before"), picture("after"));
}

#[test]
fn a_scene_on_its_side_is_noticed_and_nothing_is_moved_until_its_up_is_named() {
    let crates = (0..8).map(|at| block(&format!("Crate.{at}"), [0.5; 3], [0.0, 0.0, f64::from(at)]));
    let nodes = Vec::from_iter(crates.chain([flat(20.0), block("Keg", [0.5; 3], [3.0, 0.2, 0.0])]));
    let stood = |node: &Node| Node::of(&node.name, node.baked().turned(DVec3::X, 90.0));
    let project = Project::with(&Vec::from_iter(nodes.iter().map(stood)), &[]);
    project.audit(&[]).says("add `--up z`");
    assert_eq!(project.reseat(&[]).json()["changes"], serde_json::json!([]));
    assert_eq!(project.audit(&["--up", "z"]).faults(), ["Keg floating"]);
    for run in [project.audit(&["--up", "y"]), Project::with(&nodes, &[]).audit(&[])] {
        assert!(!run.json()["diagnostics"].to_string().contains("on its side"));
    }
    // A written file settles the up only if it was given one.
    project.audit(&["--write-settings", "silent.toml"]);
    project.audit(&["--settings", "silent.toml"]).says("add `--up z`");
    assert_eq!(project.reseat(&["--settings", "silent.toml"]).json()["changes"], serde_json::json!([]));
    project.audit(&["--up", "y", "--write-settings", "told.toml"]);
    assert!(!project.audit(&["--settings", "told.toml"]).json()["diagnostics"].to_string().contains("on its side"));
}

#[test]
fn a_written_settings_file_does_not_take_a_thing_apart_for_the_names_of_its_parts() {
    let part = |name, y| block(name, [0.3; 3], [0.0; 3]).at([0.0, y, 0.0], 0.0);
    let thing = |name, [low, high]: [&'static str; 2], x| {
        Node::new(name).child(part(low, 0.0)).child(part(high, 0.3)).at([x, 0.0, 0.0], 0.0)
    };
    let project = on_flat([
        thing("Robot", ["Cube.1", "Cube.2"], 2.0),
        thing("Rock", ["Cylinder.1", "Cylinder.2"], 4.0),
        block("Cube.3", [0.3; 3], [6.0, 0.0, 0.0]),
        block("Cube.4", [0.3; 3], [7.0, 0.0, 0.0]),
        block("Cylinder.3", [0.3; 3], [8.0, 0.0, 0.0]),
        block("Cylinder.4", [0.3; 3], [9.0, 0.0, 0.0]),
    ]);
    assert_eq!(project.audit(&["--write-settings", "scene.toml"]).number("/props"), 6);
    assert_eq!(project.audit(&["--settings", "scene.toml"]).number("/props"), 6);
}

#[test]
fn a_written_settings_file_does_not_take_apart_a_prop_with_a_part_of_its_own_name() {
    let hinge = Node::new("Hinge").child(block("Door", [0.6, 1.8, 0.5], [0.0; 3]));
    let hinge = [-0.26, 0.26]
        .map(|z| block("Knob", [0.05; 3], [0.0; 3]).at([0.2, 1.0, z], 0.0))
        .into_iter()
        .fold(hinge, Node::child);
    let project = on_flat([Node::new("door").child(hinge.at([0.3, 0.0, 0.0], 0.0)).at([2.0, 0.0, 0.0], 0.0)]);
    assert_eq!(project.audit(&["--write-settings", "scene.toml"]).number("/props"), 1);
    assert_eq!(project.audit(&["--settings", "scene.toml"]).number("/props"), 1);
}
