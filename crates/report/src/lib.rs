//! The HTML report: one self-contained page of findings, maps and plots, for a build or for an audited scene.

pub mod html;
mod jobs;
mod layer;
mod of_build;
pub mod pictures;

pub use jobs::KINDS;
pub use of_build::{limits, page};
