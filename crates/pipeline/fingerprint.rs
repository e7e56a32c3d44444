//! Hashes all that decides a stage's results, so that no cache entry outlives the code that made it.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::Xxh3;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Sorted, and without the hidden files that editors and Finder leave.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn absorb(path: &Path, hasher: &mut Xxh3) {
    if let Ok(mut bytes) = fs::read(path) {
        // A Windows checkout is the same code.
        bytes.retain(|&byte| byte != b'\r');
        hasher.update(&(bytes.len() as u64).to_le_bytes());
        hasher.update(&bytes);
    }
    entries(path).iter().for_each(|entry| absorb(entry, hasher));
}

/// The crates of strew that a manifest builds with, each without its `strew-`.
fn dependencies(manifest: &Path) -> Vec<String> {
    let text = fs::read_to_string(manifest).expect("a crate has a manifest");
    let manifest: toml::Table = text.parse().expect("a manifest is TOML");
    let listed = manifest.get("dependencies").and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::keys);
    listed.filter_map(|name| name.strip_prefix("strew-")).map(str::to_owned).collect()
}

/// The folder of another crate of strew: in the repository, or unpacked or vendored beside the one in `folder`.
fn sibling(folder: &Path, name: &str) -> PathBuf {
    let places = [
        format!("../strew-{name}-{VERSION}"),
        format!("../strew-{name}"),
        format!("../../crates/{name}"),
        format!("../../stages/{name}"),
    ];
    let found = places.into_iter().map(|place| folder.join(place)).find(|place| place.join("src").is_dir());
    found.unwrap_or_else(|| panic!("the cache's version needs the source of strew-{name} beside this crate"))
}

/// The crate in `folder`, and every crate of strew that it uses, directly or through others.
fn crates_reached(folder: &Path) -> Vec<PathBuf> {
    let mut reached = vec![folder.to_owned()];
    let mut names = BTreeSet::new();
    let mut next = 0;
    while let Some(manifest) = reached.get(next).map(|user| user.join("Cargo.toml")) {
        let new = dependencies(&manifest).into_iter().filter(|name| names.insert(name.clone()));
        reached.extend(new.map(|name| sibling(folder, &name)));
        next += 1;
    }
    reached
}

/// The cache's version for the crate in `folder`, and the paths that it was taken from.
pub fn code_version(folder: &Path) -> (String, Vec<PathBuf>) {
    // The lock fixes the versions of dependencies, and the manifests their features.
    let root = [folder.to_owned(), folder.join("../..")].into_iter().find(|root| root.join("Cargo.lock").exists());
    let crates = crates_reached(folder).into_iter();
    let mut sources: Vec<PathBuf> = crates.flat_map(|own| ["src", "Cargo.toml"].map(|name| own.join(name))).collect();
    sources.extend(root.iter().flat_map(|root| ["Cargo.lock", "Cargo.toml"].map(|name| root.join(name))));
    sources.retain(|source| source.exists());
    let mut hasher = Xxh3::new();
    sources.iter().for_each(|source| absorb(source, &mut hasher));
    (format!("{VERSION}+{:016x}", hasher.digest()), sources)
}
