//! The library that programs call: a facade over strew's other crates. The command line uses nothing else to build.

mod session;
mod watching;

pub use session::Session;
pub use strew_build::{Failure, FamilyReport, LayerReport, Narrowing, Options, Progress, Report, Snapshot, Stage};
pub use strew_export::{JUNIT_MARK, Problem, github_annotations, junit};
pub use strew_files::{Accepted, BaselineFiles, Entry, check_replaceable};
pub use strew_query::{
    AssetEntry, AssetListing, AssetSource, Change, Cutaway, Difference, Differences, Edited, Editor, FamilyListing,
    FieldValue, HandEdit, Inspected, Inspection, LayerAnswer, LevelEntry, LevelListing, Opening, Overview, Picture,
    PictureRequest, PlaceAnswer, Point, Replayed, ReplayedJob, Steps, Story, Survey, SurveyReport, SurveyRequest,
    Tallies, Undoable, View, diff, layer_numbers, list_assets, locate, replay, why_place, why_prop,
};
pub use strew_render::PNG_MARK;
pub use strew_runner::{CacheUse, Rerun, Shard, Signal, Tally, Watcher, cache_use, prune, write_whole};
pub use strew_scene as scene;
pub use strew_settings::{LayerChange, check_setting, unit, up};
pub use strew_starter::{guesses, starter};
pub use strew_topup::{
    cover::{CoverReport, Showing},
    survey::{Pattern, Totals},
};
pub use watching::SharedSession;
