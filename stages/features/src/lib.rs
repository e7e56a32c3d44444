//! What goes on each spot: the mix, patches, stands and stations.

mod draw;
mod nearest;
mod patches;
mod shares;
mod species;
mod stands;
mod stations;

pub use draw::{Choice, Menu, draw, draw_one};
pub use nearest::median_nearest;
pub use patches::{PATCH_REACH, members, natural_spread};
pub use shares::{quotas, shares, split_evenly};
pub use species::{name_words, odd_species, species};
pub use stands::{Layout, Ranks, Stand, Woodland, assign_species, missing_rank};
pub use stations::{stations_along, stations_on_rim};
