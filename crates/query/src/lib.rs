//! Questions about a build. Each is a function of its `Snapshot`, or for a listing, of what has been loaded.

mod assets;
mod candidate;
mod diff;
mod edit;
mod fields;
mod inspect;
mod level_listing;
mod picture;
mod point;
mod replay;
mod steps;
mod survey;
mod view;
mod why;

pub use assets::{AssetEntry, AssetListing, AssetSource, FamilyListing, list_assets, stained_assets};
pub use diff::{Difference, Differences, Tallies, diff};
pub use edit::{Change, Edited, Editor, HandEdit, Undoable, edit, layer_numbers};
pub use fields::FieldValue;
pub use inspect::{Inspected, Inspection, inspect};
pub use level_listing::{LevelEntry, LevelListing, list_level, locate};
pub use picture::{Cutaway, Picture, PictureRequest, picture};
pub use point::Point;
pub use replay::{Replayed, ReplayedJob, replay};
pub use steps::Steps;
pub use survey::{Survey, SurveyReport, SurveyRequest, survey};
pub use view::{Overview, View};
pub use why::{LayerAnswer, Opening, PlaceAnswer, Story, why_place, why_prop};
