//! Whole builds, pinned byte for byte. `tests/golden.sha256` holds commands, then the hashes of what they write.

use crate::support::{recorded::*, *};
use sha2::{Digest, Sha256};
use std::fs;
use strew_model::settings::Format;

fn commands() -> Vec<String> {
    let text = fs::read_to_string(in_tests("golden.sha256")).unwrap();
    text.lines().filter(|line| line.starts_with('#')).map(String::from).collect()
}

#[test]
fn the_demo_and_the_scenes_have_their_golden_hashes() {
    let project = Project::new();
    project.copy_in(&in_tests("scenes"), ".");
    let mut found = String::new();
    for command in commands() {
        let run = project.run_recorded(&command.split(' ').skip(2).collect::<Vec<_>>()).exits(0);
        // A key with no effect or an edit that does not hold would leave its feature out of the hashes.
        assert!(!run.stderr.contains("warning"), "{command}\n{}", run.stderr);
        found += &format!("{command}\n");
    }
    for (name, bytes) in project.files("out").iter().filter(|(name, _)| !name.contains("/.")) {
        found += &format!("{:x}  {name}\n", Sha256::digest(bytes));
    }
    assert_recorded(&in_tests("golden.sha256"), &found);
}

#[test]
fn every_format_has_a_golden_hash() {
    let commands = commands().join(" ");
    // The report holds timings.
    for name in Format::ALL.into_iter().filter(|format| *format != Format::Report).map(Format::name) {
        assert!(commands.split(' ').any(|word| word == name), "add `--format {name}` to tests/golden.sha256");
    }
}
