//! Chooses among seated props, and finds what is still missing.

mod account;
mod contest;
mod count;
pub mod cover;
mod obstacle;
mod select;
pub mod shortfall;
pub mod survey;
mod thin;

pub use account::Account;
pub use count::{CountTopUp, Progress};
pub use obstacle::Obstacle;
pub use select::{Allocation, Cut, NodeCount, Rank, Selection, Standings, allocate, select, standings, still_wanted};
pub use thin::{
    Verdicts, border, conflict_reach, inner_rect, make_room, owned_by, spaced_spots, thin, thinning_reach, vacant,
};
