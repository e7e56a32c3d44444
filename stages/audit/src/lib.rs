//! The independent check. It measures real meshes under their final transforms, and trusts no pose, hull or
//! ground height that another stage worked out.

mod asset_shape;
mod attitude;
mod batch;
mod batch_context;
mod body;
mod body_grid;
mod census;
mod checks;
mod expectation;
mod exposure;
mod ground_contact;
mod ground_finder;
mod hull_graph;
mod penetration;
mod pieces;
pub mod reach;
mod segment;
mod subject;
mod support;
mod verdict;

pub use asset_shape::{AssetShape, examine};
pub use batch::{Batch, Names, Role, Rules};
pub use census::compare_censuses;
pub use checks::threshold;
pub use exposure::exposure;
pub use verdict::{Verdict, audit};

/// Things nearer than this, in metres, touch.
const TOUCH: f64 = 0.01;
/// Points nearer than this, in metres, bear weight.
const CONTACT: f64 = 0.002;
