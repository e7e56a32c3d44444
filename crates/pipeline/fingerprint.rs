//! Hashes all that decides a stage's results, so that no cache entry outlives the code that made it.

use std::{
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

/// The folders of the crates of strew that this one uses: in the repository, or unpacked or vendored beside this one.
fn siblings(folder: &Path) -> Vec<PathBuf> {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).expect("a crate has a manifest");
    // Packaging gives each dependency a table of its own.
    let lines = manifest.lines().filter_map(|line| line.trim_start_matches("[dependencies.").strip_prefix("strew-"));
    let find = |name: &str| {
        let places = [
            format!("../strew-{name}-{VERSION}"),
            format!("../strew-{name}"),
            format!("../../crates/{name}"),
            format!("../../stages/{name}"),
        ];
        let found = places.into_iter().map(|place| folder.join(place)).find(|place| place.join("src").is_dir());
        found.unwrap_or_else(|| panic!("the cache's version needs the source of strew-{name} beside this crate"))
    };
    lines.filter_map(|rest| rest.split(['.', ' ', ']']).next()).map(find).collect()
}

/// The cache's version for the crate in `folder`, and the paths that it was taken from.
pub fn code_version(folder: &Path) -> (String, Vec<PathBuf>) {
    // The lock fixes the versions of dependencies, and the manifests their features.
    let root = [folder.to_owned(), folder.join("../..")].into_iter().find(|root| root.join("Cargo.lock").exists());
    let crates = siblings(folder).into_iter().chain([folder.to_owned()]);
    let mut sources: Vec<PathBuf> = crates.flat_map(|own| ["src", "Cargo.toml"].map(|name| own.join(name))).collect();
    sources.extend(root.iter().flat_map(|root| ["Cargo.lock", "Cargo.toml"].map(|name| root.join(name))));
    sources.retain(|source| source.exists());
    let mut hasher = Xxh3::new();
    sources.iter().for_each(|source| absorb(source, &mut hasher));
    (format!("{VERSION}+{:016x}", hasher.digest()), sources)
}
