//! Lists the demo world's files, so that `strew init --demo` carries them inside the binary, and sizes its stack.

use std::{env, fs, path::Path};

fn add(path: &str, entries: &mut Vec<String>) {
    let Ok(folder) = fs::read_dir(path) else {
        return entries
            .push(format!("({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),"));
    };
    let names = folder.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    // Finder leaves hidden files in any folder that it shows.
    names.filter(|name| !name.starts_with('.')).for_each(|name| add(&format!("{path}/{name}"), entries));
}

fn main() -> std::io::Result<()> {
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        // The main thread would get 1 MiB of stack, where Linux and macOS give it 8.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    let mut entries = Vec::new();
    for path in ["pipeline.toml", "fixtures/levels", "fixtures/props"] {
        println!("cargo::rerun-if-changed={path}");
        add(path, &mut entries);
    }
    entries.sort();
    fs::write(
        Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("demo.rs"),
        format!("&[{}]", entries.concat()),
    )
}
