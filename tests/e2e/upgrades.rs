//! An upgrade changes the cache's version, which is in every key, without anyone having to remember a number.

#[path = "../../crates/pipeline/fingerprint.rs"]
mod fingerprint;

use crate::support::Project;
use fingerprint::{code_version, entries};
use std::path::Path;

#[test]
fn a_change_to_a_stage_an_indirect_dependency_or_its_features_changes_the_version() {
    let checkout = Project::new();
    let files = [
        "Cargo.lock",
        "Cargo.toml",
        "stages/seat/src/pile/heap.rs",
        "crates/geometry/src/hull.rs",
        "crates/pipeline/src/lib.rs",
    ];
    files.iter().for_each(|name| checkout.write(name, "old\n"));
    checkout.write("crates/pipeline/Cargo.toml", "[dependencies]\nstrew-seat.workspace = true\n");
    // The pipeline reaches geometry only through the stage.
    checkout.write("stages/seat/Cargo.toml", "[dependencies.strew-geometry]\nversion = \"1\"\n");
    checkout.write("crates/geometry/Cargo.toml", "");
    let version = || code_version(&checkout.path("crates/pipeline")).0;
    let old = version();
    for name in files {
        checkout.write(name, "new\n");
        assert_ne!(version(), old, "{name}");
        checkout.write(name, "old\r\n");
        assert_eq!(version(), old, "{name}");
    }
}

#[test]
fn the_version_covers_every_stage_and_the_lock_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sources = code_version(&root.join("crates/pipeline")).1;
    let shared = ["geometry", "model", "pipeline", "runner"].map(|name| root.join("crates").join(name));
    let crates = entries(&root.join("stages")).into_iter().chain(shared);
    for wanted in crates.map(|folder| folder.join("src")).chain([root.join("Cargo.lock")]) {
        let is_wanted = |source: &std::path::PathBuf| source.canonicalize().unwrap() == wanted.canonicalize().unwrap();
        assert!(sources.iter().any(is_wanted), "{wanted:?}");
    }
}
