//! `strew why`: answers read from the artifacts of a build.

mod explainer;
mod place;
mod story;

pub use place::{LayerAnswer, PlaceAnswer, why_place};
pub use story::{Story, why_prop};
