//! Reads back the CSV files that strew writes.

mod baseline;
mod placements;
mod table;

pub use baseline::{baseline_key, read_baseline};
pub use placements::{Placement, read_placements};
