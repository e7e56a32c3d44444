//! Who may depend on whom, read from the manifests.

use std::{fs, path::Path};

/// The workspace's own crates that the crate in `folder` is built from.
fn uses(folder: &str) -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join("Cargo.toml");
    let manifest: toml::Table = fs::read_to_string(path).unwrap().parse().unwrap();
    let tables = ["dependencies", "build-dependencies"].into_iter().filter_map(|key| manifest.get(key)?.as_table());
    let names =
        tables.flatten().map(|(name, entry)| entry.get("package").and_then(toml::Value::as_str).unwrap_or(name));
    names.filter_map(|name| name.strip_prefix("strew-")).map(str::to_owned).collect()
}

#[test]
fn stages_and_the_audit_share_only_geometry_and_the_model() {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("stages")).unwrap();
    let stages: Vec<String> = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert!(stages.contains(&"audit".to_owned()));
    for stage in stages.iter().filter(|name| !name.starts_with('.')) {
        let used = uses(&format!("stages/{stage}"));
        let is_allowed =
            |name: &String| name == "geometry" || name == "model" || (stage == "import" && name == "formats");
        assert!(used.iter().all(is_allowed), "{stage} uses {used:?}");
    }
    assert_eq!(uses("crates/formats"), ["geometry", "model"]);
    assert_eq!(uses("crates/model"), ["geometry"]);
}

#[test]
fn geometry_the_runner_and_the_fixtures_know_nothing_of_props() {
    for folder in ["crates/geometry", "crates/runner", "fixtures/generator"] {
        assert_eq!(uses(folder), [""; 0], "{folder}");
    }
}
