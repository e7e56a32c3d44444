//! Chooses among seated props, and finds what is still missing.

mod candidate_counts;
mod count;
pub mod cover;
mod obstacle;
mod rounds;
mod select;
pub mod shortfall;
pub mod survey;
mod thin;

pub use candidate_counts::CandidateCounts;
pub use count::{CountTopUp, Progress};
pub use obstacle::Obstacle;
pub use select::{
    Allocation, NodeCount, Rank, RankLimits, Selection, Survivors, allocate, select, still_wanted, survivors,
};
pub use thin::{
    Halo, Verdicts, arrived, border, conflict_reach, inner_rect, make_room, merge, owned_by, removed, spaced_spots,
    tested_boxes, thin, thinning_reach, vacant,
};
