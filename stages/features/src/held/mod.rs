//! Plans a layer's hand edits.
//!
//! The layer is first placed without them, which tells what each edited prop is: its original. Then the held props
//! (pinned, moved or swapped) are seated as parts of their own, and the layer is placed again around them. The
//! originals still take part in thinning and are only dropped after it, so an edit changes no more than it must.

mod effects;
mod plan;
mod prop;

pub use effects::EditEffects;
pub use plan::{EditPlan, HeldGroup};
pub use prop::{HeldProp, Original, find_asset};
