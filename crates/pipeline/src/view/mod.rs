//! A build as the live preview sees it: an overview that names every piece by its content, and the pieces on demand.

mod chunk;
mod overview;
pub(crate) mod patches;
pub(crate) mod pieces;
mod wire;

pub use overview::Overview;

use crate::{Failure, Progress, Result, Session, build, jobs::audit::Check};
use chunk::{Chunk, Share};
use patches::Patch;
use pieces::Pieces;
use std::{collections::BTreeMap, sync::Arc};
use strew_import::Assembled;
use strew_model::Diagnostic;
use strew_runner::{Artifact, Error, Runner};

const COARSEST_STRIDE: usize = 1 << 12;

/// How to make what a key stands for.
enum Recipe {
    Piece(Artifact<Pieces>),
    Patch(Artifact<Assembled>, Patch),
    Finished(Arc<[Share]>, Option<Check>),
    /// With the number of their candidates.
    Stages(Arc<[Share]>, u64),
}

pub struct View {
    pub overview: Overview,
    /// From reading how things look, which a build need not have done.
    pub warnings: Vec<Diagnostic>,
    recipes: BTreeMap<String, Recipe>,
}

/// Why a piece was not made.
#[derive(Debug)]
pub enum Unavailable {
    /// It is not in this view, or a build is being cancelled.
    NotNow,
    /// The cache has lost it. `Session::restore_view` makes it again.
    Lost,
}

impl View {
    fn make(&self, runner: &Runner, key: &str, variant: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self.recipes.get(key) {
            None => None,
            Some(Recipe::Piece(pieces)) => runner.load(*pieces)?.bytes.get(key).cloned(),
            Some(Recipe::Patch(level, patch)) => {
                let level = runner.load(*level)?;
                let stride = variant.parse().ok().filter(|stride| (1..=COARSEST_STRIDE).contains(stride));
                stride.map(|stride| patch.pack(&level.terrain.ground.fields()[patch.field], stride))
            }
            Some(Recipe::Finished(shares, audit)) => Some(Chunk::finished(runner, shares, audit.as_ref())?.pack()),
            Some(Recipe::Stages(shares, count)) => {
                Chunk::after(runner, shares, *count, variant)?.map(|chunk| chunk.pack())
            }
        })
    }
}

impl Session {
    /// The project as it is now. Straight after a build, all of its placing is found in the cache.
    pub fn view(&mut self, progress: &dyn Progress) -> std::result::Result<View, Failure> {
        self.ask(progress, |context| {
            let (level, stocks) = build::load(context)?;
            overview::survey(context, &level, &build::dress(context, &level, &stocks)?)
        })
    }

    /// Makes again whatever of the view the cache has lost.
    pub fn restore_view(&mut self, progress: &dyn Progress) -> std::result::Result<View, Failure> {
        self.runner.repair();
        self.view(progress)
    }

    /// One piece of a view that this session made. `variant` is a stage for a tile's candidates, or a patch's stride.
    pub fn piece(&self, view: &View, key: &str, variant: &str) -> std::result::Result<Vec<u8>, Unavailable> {
        match view.make(&self.runner, key, variant) {
            Ok(Some(bytes)) => Ok(bytes),
            Err(Error::Damaged) => Err(Unavailable::Lost),
            Ok(None) | Err(_) => Err(Unavailable::NotNow),
        }
    }
}
