//! Fingerprints the source of every stage, so that no cache entry outlives the code that made it, and
//! lists the kinds of job.

use std::{
    fs,
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::Xxh3;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Sorted, and without the hidden files that editors and Finder leave.
fn entries(folder: &Path) -> Vec<PathBuf> {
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
fn siblings() -> Vec<PathBuf> {
    let manifest = fs::read_to_string("Cargo.toml").expect("a crate has a manifest");
    // Packaging gives each dependency a table of its own.
    let lines = manifest.lines().filter_map(|line| line.trim_start_matches("[dependencies.").strip_prefix("strew-"));
    let find = |name: &str| {
        let places = [
            format!("../strew-{name}-{VERSION}"),
            format!("../strew-{name}"),
            format!("../../crates/{name}"),
            format!("../../stages/{name}"),
        ];
        let found = places.into_iter().map(PathBuf::from).find(|place| place.join("src").is_dir());
        found.unwrap_or_else(|| panic!("the cache's version needs the source of strew-{name} beside this crate"))
    };
    lines.filter_map(|rest| rest.split(['.', ' ', ']']).next()).map(find).collect()
}

/// An array with an entry for each `job!` in `src/jobs`. A declaration reads `"stage.step": Type {`.
fn kinds() -> String {
    let mut list = String::from("[\n");
    for path in entries(Path::new("src/jobs")) {
        let (module, source) = (path.file_stem().unwrap_or_default(), fs::read_to_string(&path).unwrap_or_default());
        for declaration in source.split("\njob! {").skip(1) {
            let (_, rest) = declaration.split_once("\": ").expect("a job begins with its name");
            let job: String = rest.chars().take_while(|letter| letter.is_alphanumeric()).collect();
            list += &format!("Kind::of::<super::{}::{job}>(),\n", module.display());
        }
    }
    list + "]"
}

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("kinds.rs"), kinds()).expect("the build folder is writable");
    let lock = ["Cargo.lock", "../../Cargo.lock"].into_iter().map(PathBuf::from).find(|file| file.exists());
    let mut hasher = Xxh3::new();
    for source in siblings().iter().map(|folder| folder.join("src")).chain(["src".into()]).chain(lock) {
        println!("cargo::rerun-if-changed={}", source.display());
        absorb(&source, &mut hasher);
    }
    println!("cargo::rustc-env=STREW_CODE_VERSION={VERSION}+{:016x}", hasher.digest());
}
