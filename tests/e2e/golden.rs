//! The demo world, pinned byte for byte. `tests/golden.sha256` holds commands, then the hashes of what they write.

use crate::support::*;
use sha2::{Digest, Sha256};
use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
};
use strew_model::settings::Format;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden.sha256");

#[test]
fn the_demo_world_has_its_golden_hashes() {
    let text = fs::read_to_string(FILE).unwrap();
    let (commands, hashes): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.starts_with('#'));
    let project = Project::new();
    for command in &commands {
        project.run(&command.split(' ').skip(2).collect::<Vec<_>>()).exits(0);
    }
    let mut files = project.files("out");
    files.retain(|name, _| !name.starts_with("out/."));
    let found: BTreeMap<&str, String> =
        files.iter().map(|(name, bytes)| (name.as_str(), format!("{:x}", Sha256::digest(bytes)))).collect();

    // The report holds timings.
    for format in Format::ALL.into_iter().filter(|format| *format != Format::Report) {
        let name = format.name();
        assert!(commands.join(" ").split(' ').any(|word| word == name), "add `--format {name}` to {FILE}");
    }
    if env::var_os("STREW_REFRESH_GOLDEN").is_some() {
        let lines: String = found.iter().map(|(name, hash)| format!("{hash}  {name}\n")).collect();
        return fs::write(FILE, format!("{}\n{lines}", commands.join("\n"))).unwrap();
    }
    let pinned: BTreeMap<&str, String> =
        hashes.iter().map(|line| line.split_once("  ").unwrap()).map(|(hash, name)| (name, hash.into())).collect();
    let names = pinned.keys().chain(found.keys());
    let differing: BTreeSet<_> = names.filter(|name| pinned.get(*name) != found.get(*name)).collect();
    assert!(
        differing.is_empty(),
        "these are changed, new or gone: {differing:?}\n\
         If that is meant, run `STREW_REFRESH_GOLDEN=1 cargo test --test e2e golden`."
    );
}
