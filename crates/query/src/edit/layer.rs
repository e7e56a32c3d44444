//! Works out a change to one layer of the pipeline file, and checks that the result can be read.

use super::rewrite::Rewrite;
use std::fs;
use strew_build::{Failure, Options};
use strew_model::{Code, settings::Pipeline};
use strew_settings::LayerChange;

/// The pipeline's name and bytes. This read is not tracked, so it cannot hide a save from the watch.
fn pipeline_file(options: &Options) -> Result<(String, Vec<u8>), Failure> {
    let name = options.pipeline.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let bytes = fs::read(&options.pipeline).map_err(|error| {
        Code::of_failed_read(&error).error(format!("cannot read {name}: {error}")).help("check that it is still there")
    })?;
    Ok((name, bytes))
}

/// The numbers of one layer as the pipeline file has them now, each by its dotted key.
pub fn layer_numbers(options: &Options, layer: &str) -> Result<Vec<(String, f64)>, Failure> {
    let (name, bytes) = pipeline_file(options)?;
    strew_settings::layer_numbers(&name, &bytes, layer).map_err(Failure)
}

pub(super) fn propose(options: &Options, layer: &str, change: &LayerChange) -> Result<Rewrite, Failure> {
    let (name, before) = pipeline_file(options)?;
    let read = |bytes: &[u8], overrides: &[String]| -> Result<Pipeline, Failure> {
        let included =
            |path: &str| strew_files::in_any_case(options.folder(), path).unwrap_or(options.folder().join(path));
        let mut load = |path: &str| if path == name { Ok(bytes.to_vec()) } else { fs::read(included(path)) };
        Ok(strew_settings::read(&name, &mut load, overrides).map_err(Failure)?.0)
    };
    let old = read(&before, &options.overrides)?;
    let after = strew_settings::write_layer(&name, &before, layer, change, old.coordinates).map_err(Failure)?;
    let is_unchanged = read(&after, &options.overrides)?.layers == old.layers;
    if is_unchanged && after != before && !options.overrides.is_empty() {
        let message = format!("`--set` would hide this change to `{layer}`");
        return Err(Code::NoEffect.error(message).help("start the watch again without it").into());
    }
    Ok(Rewrite { file: options.pipeline.clone(), before: Some(before), after: Some(after) })
}
