//! A pipeline, then a file that it may include, then a `--set` on each line.
#![no_main]

use std::io::ErrorKind;
use strew_fuzz::{check_refusal, files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut files = files(data);
    let [pipeline, included, overrides] = [(); 3].map(|()| files.next().unwrap_or_default());
    let mut load = |name: &str| match name {
        "pipeline.toml" => Ok(pipeline.into()),
        _ if name.ends_with(".toml") => Ok(included.into()),
        _ => Err(ErrorKind::NotFound.into()),
    };
    let overrides: Vec<String> = String::from_utf8_lossy(overrides).lines().map(String::from).collect();
    match strew_settings::read("pipeline.toml", &mut load, &overrides) {
        Ok((pipeline, warnings)) => {
            warnings.iter().for_each(check_refusal);
            assert!(pipeline.tile_size >= 1.0);
            let mut mixes = pipeline.layers.iter().flat_map(|layer| &layer.mix);
            assert!(mixes.all(|entry| pipeline.families.contains_key(&entry.family)));
        }
        Err(errors) => {
            assert!(!errors.is_empty());
            errors.iter().for_each(check_refusal);
        }
    }
});
