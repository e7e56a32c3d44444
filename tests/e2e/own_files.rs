//! No flag that is pointed at the user's own files harms them.

use crate::support::{dressed::carton, scenes::*, *};

fn furnished() -> Project {
    let project = Project::with(&[flat(4.0), carton("Carton", [3.0, 0.0, 3.0])], &[pebble()]);
    project.pipeline(&one_layer(&["rest = 'fallen'"], &["on = 'Ground'", "count = 5"]));
    let names =
        "notes.txt mask.png index.html tests.xml a.job a.strew-pack a.part artifacts/a.bin old/props.glb x.changes.csv";
    names.split(' ').for_each(|name| project.write(&format!("art/{name}"), name));
    project
}

const AUDIT: [&str; 5] = ["audit", "--level", "level.glb", "--fallen", "Carton"];

#[test]
fn a_folder_of_them_may_serve_as_output_cache_or_bundle_and_be_pruned() {
    let project = furnished();
    let before = project.files(".");
    for folder in ["art", "."] {
        let flags = ["--out", folder, "--cache", folder, "--bundle", folder];
        project.build(&[&flags[..], &["--set", "layer.things.spacing=9"]].concat()).exits(1);
        project.build(&flags).clean();
        project.run(&["cache", "prune", "--cache", folder, "--max-size", "0"]).exits(0).says("0 files");
    }
    before.iter().for_each(|(name, bytes)| assert!(project.read(name) == *bytes, "{name}"));
}

#[test]
fn one_that_has_an_outputs_name_stops_the_build_before_anything_is_written() {
    let project = furnished();
    let before = project.files("art/old");
    project.build(&["--out", "art/old", "--format", "gltf"]).exits(2).says("props.glb is in the way");
    project.build(&["--out", "art/notes.txt"]).exits(2).says("notes.txt");
    assert!(project.files("art/old") == before && project.read("art/notes.txt") == b"notes.txt");
}

#[test]
fn a_flag_that_names_a_file_replaces_only_what_it_wrote_before() {
    let project = furnished();
    let flags: [(Vec<&str>, &str); 6] = [
        (vec!["build", "--junit"], "tests.xml"),
        (vec!["build", "--write-baseline"], "notes.txt"),
        (vec!["render", "--size", "16x16", "--output"], "mask.png"),
        (vec!["render", "--size", "64x64", "--palette", "--output"], "mask.png"),
        ([&AUDIT[..], &["--junit"]].concat(), "tests.xml"),
        ([&AUDIT[..], &["--report"]].concat(), "index.html"),
    ];
    let before = project.files("art");
    for (command, name) in flags {
        let run = |folder: &str| project.run(&[&command[..], &[&format!("{folder}/{name}")]].concat());
        run("art").exits(2).says(name);
        run("new").exits(0);
        run("new").exits(0);
    }
    project.run(&[&["reseat", "--output", "art/x.glb"], &AUDIT[1..]].concat()).exits(2).says("x.changes.csv");
    project.write("other.glb", "another level");
    project.run(&[&["reseat", "--output", "other.glb"], &AUDIT[1..]].concat()).exits(2).says("other.glb is in the way");
    assert_eq!(project.read("other.glb"), b"another level");
    assert!(project.files("art") == before);
}

#[test]
fn init_writes_nothing_where_one_of_its_names_is_taken() {
    for name in ["pipeline.toml", "fixtures/levels/hamlet.glb"] {
        let project = Project::new();
        project.write(name, "mine");
        project.run(&["init", "--demo"]).exits(2).says(name);
        assert_eq!(Vec::from_iter(project.files(".").into_values()), [b"mine"]);
    }
}
