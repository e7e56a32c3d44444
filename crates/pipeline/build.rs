//! Takes the cache's version.

mod fingerprint;

fn main() {
    let (version, sources) = fingerprint::code_version(std::path::Path::new("."));
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={}", source.display()));
    println!("cargo::rustc-env=STREW_CODE_VERSION={version}");
}
