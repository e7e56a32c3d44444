//! Wires strew's stages into cached jobs and owns the loops. This is the library behind the command line, and its
//! items serve that alone: they are not a stable interface.

mod assets;
mod baseline;
mod build;
mod bundle;
mod confinement;
mod context;
mod diff;
mod edits;
mod failure;
mod family;
mod files;
mod glob;
mod inspect;
mod jobs;
mod journal;
mod kit;
mod layer;
mod level;
mod level_listing;
mod lone_level;
mod looks;
mod narrow;
mod options;
mod output;
mod page;
mod picture;
mod point;
mod replaceable;
mod report;
pub mod scene;
mod session;
mod shard;
mod stage;
mod starter;
mod survey;
mod view;
mod watching;
mod wording;

pub use assets::{AssetEntry, AssetListing, AssetSource, FamilyListing, list_assets};
pub use baseline::{Accepted, BaselineFiles, Entry};
pub use bundle::{Replayed, ReplayedJob, replay};
pub use context::Progress;
pub use diff::{Difference, Differences, Tallies, diff};
pub use edits::{Change, Edited};
pub use failure::Failure;
pub use inspect::{Inspected, Inspection};
pub use layer::{LayerAnswer, PlaceAnswer, Story};
pub use level_listing::{LevelEntry, LevelListing};
pub use narrow::Narrowing;
pub use options::Options;
pub use picture::{Picture, PictureRequest};
pub use point::Point;
pub use replaceable::check_replaceable;
pub use report::{CoverReport, FamilyReport, LayerReport, Report, Showing};
pub use session::Session;
pub use shard::Shard;
pub use stage::{Stage, Steps};
pub use starter::starter;
pub use strew_export::{JUNIT_MARK, Problem, github_annotations, junit};
pub use strew_render::PNG_MARK;
pub use strew_runner::{CacheUse, Rerun, Signal, Tally, Watcher, cache_use, prune, write_whole};
pub use strew_settings::check_setting;
pub use strew_topup::survey::{Pattern, Totals};
pub use survey::{Survey, SurveyReport, SurveyRequest};
pub use view::{Overview, Unavailable, View};
pub use watching::SharedSession;

/// Changes whenever any stage's source does.
const CODE_VERSION: &str = env!("STREW_CODE_VERSION");

type Result<T> = std::result::Result<T, strew_runner::Error>;
