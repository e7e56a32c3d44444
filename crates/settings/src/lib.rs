//! Reads and checks pipeline files and hand-edits files.
//!
//! `keys` declares every key, with the means in `declaration`. `document` turns text into a tree that remembers where
//! everything was typed. `readers` builds the settings from that tree, and checks the rules that join several keys. A
//! reader logs a mistake and carries on, so one run reports them all. `key_docs` makes the schema and the reference.

mod declaration;
mod document;
mod edit_writer;
mod edits;
mod include;
pub mod key_docs;
mod keys;
mod layer_writer;
mod overrides;
mod readers;

pub use edit_writer::write_edit;
pub use edits::read_edits;
pub use layer_writer::{LayerChange, layer_numbers, write_layer};
pub use readers::{check_setting, read_scene_settings, unit, up};

use document::{Accepted, Log, Value};
use include::Includes;
use overrides::Override;
use strew_model::{Diagnostic, settings::Pipeline};

/// Reads the pipeline called `name`, giving it with its warnings, or else every error.
///
/// `load` takes a path relative to the pipeline's folder. Each of `overrides` is a `KEY=VALUE` text.
pub fn read(
    name: &str,
    load: &mut dyn FnMut(&str) -> std::io::Result<Vec<u8>>,
    overrides: &[String],
) -> Result<(Pipeline, Vec<Diagnostic>), Vec<Diagnostic>> {
    let log = Log::default();
    let mut includes = Includes::new(load, &log);
    let Some(mut root) = includes.open(name, "", None) else { return Err(log.errors()) };

    // A change to `include` decides which files are read; any other may reach into what they hold.
    let overrides = overrides.iter().filter_map(|text| Override::parse(text, &log));
    let (early, late): (Vec<_>, Vec<_>) = overrides.partition(Override::changes_includes);
    early.into_iter().for_each(|change| change.apply(&mut root, &log));
    let all_included = includes.merge_into(name, &mut root);
    late.into_iter().for_each(|change| change.apply(&mut root, &log));

    let pipeline = Value::root(&root, &log).table(&keys::top::TABLE, |top| readers::pipeline(top, name, all_included));
    let Accepted { value: pipeline, places, warnings } = log.finish(pipeline)?;
    Ok((Pipeline { places, ..pipeline }, warnings))
}
