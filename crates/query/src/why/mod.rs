//! `strew why`: answers read from the artifacts of a build.

mod place;
mod story;
mod teller;

pub use place::{LayerAnswer, PlaceAnswer, why_place};
pub use story::{Story, why_prop};
