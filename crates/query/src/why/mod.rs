//! `strew why`: answers read from the artifacts of a build.

mod explainer;
mod opening;
mod place;
mod place_opening;
mod story;

pub use opening::Opening;
pub use place::{LayerAnswer, PlaceAnswer, why_place};
pub use story::{Story, why_prop};
