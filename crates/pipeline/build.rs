//! Takes the cache's version, and lists the kinds of job.

mod fingerprint;

use fingerprint::{code_version, entries};
use std::{
    fs,
    path::{Path, PathBuf},
};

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
    let (version, sources) = code_version(Path::new("."));
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={}", source.display()));
    println!("cargo::rustc-env=STREW_CODE_VERSION={version}");
}
