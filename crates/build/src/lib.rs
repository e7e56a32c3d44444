//! Declares strew's jobs, and asks for them in order. A build returns a [`Snapshot`].
//!
//! The modules form layers, and each uses only those above it in this list:
//!
//! 1. `job` and `jobs`: what a job is, and one declaration for each stage function.
//! 2. `context`: the settings, files and runner of one build or one question. `reuse` lets it skip the last build's work.
//! 3. `load`: the level, the families and the hand edits.
//! 4. `place`: the drivers, which ask for each layer's jobs. What they ask for is decided in the stages.
//! 5. `check`: the audit of each layer, and its figures.
//! 6. `snapshot`, `layers`, `output`, `build`, `shard` and `project`: whole builds.

#[macro_use]
pub mod job;

mod block;
mod build;
mod bundle;
mod check;
mod context;
mod failure;
mod files;
pub mod jobs;
mod journal;
mod layers;
pub mod load;
mod lone_level;
mod narrowing;
mod options;
mod output;
mod parent_names;
pub mod place;
mod placed;
mod project;
mod report;
mod reuse;
mod shard;
mod snapshot;
mod stage;
mod tiles;

pub use build::{Scope, snapshot};
pub use check::CheckedLayer;
pub use context::{Context, Progress};
pub use failure::{Failure, Result, gather};
pub use journal::JournalEntry;
pub use lone_level::heightmap_table;
pub use narrowing::Narrowing;
pub use options::Options;
pub use output::{PropList, Rows};
pub use placed::{KeptTile, PartSetup, PlacedLayer, PlacedPart, TriedTile};
pub use project::{Built, Project};
pub use report::{FamilyReport, LayerReport, Report};
pub use snapshot::{BuiltLayer, Snapshot};
pub use stage::Stage;
pub use tiles::on_tiles;
