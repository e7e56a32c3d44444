//! strew's export stage: engine formats and reports.
//!
//! A format is a function from kinds and items to bytes. The bytes depend on the items and on the content of the kinds
//! that they use, never on a kind's place in the list.

mod ci;
mod csv;
mod format;
mod gltf;
mod godot;
mod item;
mod layout;
mod names;
mod paths;
mod region;
pub mod report;
mod rewrite;
mod text;
mod unity;
mod unreal;
mod usd;
mod warnings;

pub use ci::{JUNIT_MARK, Problem, github_annotations, junit};
pub use csv::{csv_header, csv_rows, name_cell};
pub use format::{Companion, SIGNATURE, companions, export, file_name, is_own_output, needs_appearance, splits};
pub use item::{Item, Kind};
pub use rewrite::rewrite;
pub use warnings::warnings;
