//! How to make each piece that the page may ask for.

use super::{
    chunk::{Chunk, Share},
    patches::Patch,
    pieces::Pieces,
};
use std::sync::Arc;
use strew_build::{Result, jobs::audit::Check};
use strew_import::Assembled;
use strew_runner::{Artifact, Runner};

const COARSEST_STRIDE: usize = 1 << 12;

pub(super) enum PieceSource {
    Mesh(Artifact<Pieces>),
    Heights {
        level: Artifact<Assembled>,
        patch: Patch,
    },
    /// A tile's props, with their gaps if there is an audit to ask.
    Finished {
        shares: Arc<[Share]>,
        audit: Option<Check>,
    },
    /// A tile's candidates after any stage.
    Stages {
        shares: Arc<[Share]>,
        candidates: u64,
    },
}

impl PieceSource {
    pub fn make(&self, runner: &Runner, key: &str, variant: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self {
            Self::Mesh(pieces) => runner.load(*pieces)?.bytes.get(key).cloned(),
            Self::Heights { level, patch } => {
                let level = runner.load(*level)?;
                let stride = variant.parse().ok().filter(|stride| (1..=COARSEST_STRIDE).contains(stride));
                stride.map(|stride| patch.pack(&level.terrain.ground.height_fields()[patch.field], stride))
            }
            Self::Finished { shares, audit } => Some(Chunk::finished(runner, shares, audit.as_ref())?.pack()),
            Self::Stages { shares, candidates } => {
                Chunk::after(runner, shares, *candidates, variant)?.map(|chunk| chunk.pack())
            }
        })
    }
}
