//! strew's features stage: divides a layer into parts, plans each part's pattern, and draws an asset for each spot.
//!
//! A planner is pure. It takes settings and a few figures, and says which candidates to try; the caller runs the jobs.

mod centres;
mod conditions;
mod draw;
mod effort;
pub mod facing;
mod family;
pub mod held;
mod kinds;
pub mod limits;
mod moves;
mod parts;
pub mod pattern;
mod shares;
pub mod spacing_report;
mod species;
pub mod suspects;
pub mod variation;

pub use centres::{CentreSearch, Retry, centres_by_density};
pub use conditions::{Conditions, PropSize};
pub use draw::{AssetChoice, AssetPool, draw};
pub use family::{Asset, MeasuredFamily, names_asset};
pub use moves::{former_paths, idle_moves};
pub use parts::{PartPlan, Pattern, divide_layer, entry_address};
pub use shares::{shares, shares_of_places};
pub use species::{odd_species, species};
pub use strew_model::name_words;
