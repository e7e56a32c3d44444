//! Where a prop may go, and the reason for each refusal.

mod candidates;
mod column;
mod controls;
mod gate;
mod outline;
pub mod reach;
mod rules;

pub use gate::{Passed, Surroundings, admit, scatter, weigh};
pub use outline::outline;
pub use rules::Rules;
