//! The user's files on disk: finding them, what a model may refer to, and writing without harming any.

mod baseline;
mod confinement;
mod glob;
mod godot_project;
mod replaceable;
mod tiles;
mod writing;

pub use baseline::{Accepted, Baseline, BaselineFiles, Entry};
pub use confinement::may_refer;
pub use glob::{Match, expand_glob, in_any_case, names_in};
pub use godot_project::GodotProject;
pub use replaceable::{check_replaceable, head, in_the_way, in_the_way_of};
pub use tiles::TileFiles;
pub use writing::{cannot_write, write_whole};
