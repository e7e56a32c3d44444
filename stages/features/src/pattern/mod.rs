//! One planner for each pattern.

pub mod bands;
pub mod even;
pub mod fill;
pub mod patches;
pub mod piles;
pub mod stands;
pub mod stations;
