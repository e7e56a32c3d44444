//! A build as the live preview sees it: an overview that names every piece by its content, and the pieces on demand.

mod chunk;
mod edit_list;
mod field_piece;
mod height_blocks;
pub(crate) mod jobs;
mod overview;
mod pieces;
mod source;
mod wire;

pub use overview::Overview;

use source::PieceSource;
use std::collections::BTreeMap;
use strew_build::{Context, Result, Snapshot};
use strew_model::Diagnostic;
use strew_runner::Error;

pub struct View {
    pub overview: Overview,
    /// From reading how things look, which a build need not have done.
    pub warnings: Vec<Diagnostic>,
    sources: BTreeMap<String, PieceSource>,
}

impl View {
    pub fn of(snapshot: &Snapshot, context: &Context) -> Result<Self> {
        let (overview, found) = overview::list(snapshot, context)?;
        Ok(Self { overview, warnings: found.warnings, sources: found.sources })
    }

    /// One piece, if the view has it. `variant` is a stage for a tile's candidates, or a stride for heights.
    pub fn piece(&self, snapshot: &Snapshot, context: &Context, key: &str, variant: &str) -> Result<Option<Vec<u8>>> {
        let make = || self.sources.get(key).map_or(Ok(None), |source| source.make(&context.runner, key, variant));
        match make() {
            // The view's own jobs have left the cache. The same inputs give the same pieces again.
            Err(Error::Damaged) => Self::of(snapshot, context).and_then(|_| make()),
            piece => piece,
        }
    }
}
