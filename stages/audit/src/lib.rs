//! The independent check. It measures real meshes under their final transforms, and trusts no pose, hull or
//! ground height that another stage worked out.

mod asset_shape;
mod attitude;
mod batch;
mod body;
mod case;
mod checks;
mod crowd;
mod exposure;
mod floor;
mod footing;
mod penetration;
mod pieces;
mod segment;
mod support;
mod walk;

pub use asset_shape::{AssetShape, examine};
pub use batch::{Batch, Names, Role, Rules};
pub use case::{Verdict, audit};
pub use checks::threshold;
pub use exposure::exposure;

/// Things nearer than this, in metres, touch.
const TOUCH: f64 = 0.01;
/// Points nearer than this, in metres, bear weight.
const CONTACT: f64 = 0.002;
