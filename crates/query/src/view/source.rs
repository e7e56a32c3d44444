//! How to make each piece that the page may ask for.

use super::{
    chunk::{Chunk, PartArtifacts},
    field_piece::FieldPiece,
    height_blocks::HeightBlock,
    pieces::Pieces,
};
use std::sync::Arc;
use strew_build::{Result, jobs::audit::Check};
use strew_import::Assembled;
use strew_runner::{Artifact, Runner};

/// Bounds the stride that a request may ask for, and with it the depth of a skirt.
const COARSEST_STRIDE: usize = 1 << 12;

pub(super) enum PieceSource {
    Mesh(Artifact<Pieces>),
    Field(Box<FieldPiece>),
    Heights {
        level: Artifact<Assembled>,
        block: HeightBlock,
    },
    /// A tile's props, with their gaps if there is an audit to ask.
    Finished {
        parts: Arc<[PartArtifacts]>,
        audit: Option<Check>,
    },
    /// A tile's candidates after any stage.
    Stages {
        parts: Arc<[PartArtifacts]>,
        candidates: u64,
    },
}

impl PieceSource {
    pub fn make(&self, runner: &Runner, key: &str, variant: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self {
            Self::Mesh(pieces) => runner.load(*pieces)?.bytes.get(key).cloned(),
            Self::Field(piece) => piece.pack(runner)?,
            Self::Heights { level, block } => {
                let level = runner.load(*level)?;
                let stride = variant.parse().ok().filter(|stride| (1..=COARSEST_STRIDE).contains(stride));
                stride.map(|stride| block.pack(&level.terrain.ground.height_fields()[block.heightmap], stride))
            }
            Self::Finished { parts, audit } => Some(Chunk::finished(runner, parts, audit.as_ref())?.pack()),
            Self::Stages { parts, candidates } => {
                Chunk::after(runner, parts, *candidates, variant)?.map(|chunk| chunk.pack())
            }
        })
    }
}
