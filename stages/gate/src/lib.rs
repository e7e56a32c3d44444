//! Where a prop may go, and the reason for each refusal.

mod allowed_ground;
mod candidates;
mod column;
mod controls;
mod enclosure;
mod faces;
pub mod fields;
mod gate;
mod outline;
pub mod reach;
mod rules;
mod shore;

pub use allowed_ground::may_pass_any;
pub use controls::GroundPoint;
pub use enclosure::{Foothold, enclosed, enclosed_near};
pub use gate::{Passed, Surroundings, admit, ground_tester, point_tester, scatter, weigh};
pub use outline::outline;
pub use rules::{Blend, Rules, Storeys};
