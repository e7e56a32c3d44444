//! The settings, artifacts and diagnostics that strew's stages share.
//!
//! Artifacts travel as bincode, which is not self-describing: keep `flatten`, `untagged` and `skip_serializing_if`
//! off them.

mod appearance;
mod asset;
mod asset_path;
mod candidates;
mod code;
mod coordinates;
mod diagnostic;
mod edit;
mod finding;
mod footprint;
mod merged;
mod named;
mod names;
mod packed;
mod parent;
mod placement;
mod prop_values;
mod purpose;
mod random;
mod reading;
mod reason;
mod rewrite;
mod scene;
pub mod settings;
mod stated_rest;
mod target;
mod terrain;
mod text;
mod tile;

pub use appearance::*;
pub use asset::*;
pub use asset_path::*;
pub use candidates::*;
pub use code::*;
pub use coordinates::*;
pub use diagnostic::*;
pub use edit::*;
pub use finding::*;
pub use footprint::*;
pub use merged::*;
pub use names::*;
pub use parent::*;
pub use placement::*;
pub use prop_values::*;
pub use purpose::*;
pub use random::*;
pub use reading::*;
pub use reason::*;
pub use rewrite::*;
pub use scene::*;
pub use stated_rest::*;
pub use target::*;
pub use terrain::*;
pub use text::*;
pub use tile::*;
