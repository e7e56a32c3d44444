//! The drivers. Each asks for jobs, and takes what to ask for from a planner or a state machine in a stage.
//!
//! From the bottom up: `layer_driver` finds a layer's ground and outlines, `tile_jobs` takes spots through the stages,
//! `fill` does that for a whole part, `pattern` has a driver for each pattern, and `layer` places every part.

mod centres;
mod edits;
pub(crate) mod fields;
mod fill;
mod groups;
mod held;
pub(crate) mod landmarks;
pub(crate) mod layer;
pub(crate) mod layer_driver;
mod merging;
mod nodes;
mod obstacle;
mod part_driver;
mod pattern;
pub(crate) mod spawn_area;
mod tile_jobs;

pub use edits::find_kept;
pub use fields::FieldJobs;
pub use layer_driver::LayerDriver;
pub use obstacle::obstacles;
pub use tile_jobs::TileJobs;
