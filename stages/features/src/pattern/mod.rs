//! One planner for each pattern, and the parts that several share.

pub mod bands;
mod disorder;
pub mod even;
pub mod fill;
pub mod grid;
mod lines;
pub mod parents;
pub mod patches;
pub mod piles;
pub mod rows;
pub mod run;
pub mod slots;
pub mod stands;
pub mod stations;
pub mod stock;
