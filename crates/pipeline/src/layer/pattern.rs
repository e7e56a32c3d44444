//! What a way of laying out props has to supply.

use super::{chain::Plan, part::Part};
use crate::Result;

/// When a part is placed within its layer. What needs a particular place goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    Piles,
    Bands,
    Groups,
    Last,
}

pub(super) trait Pattern: Sync {
    fn place<'a>(&self, plan: &Plan<'a, '_>) -> Result<Part<'a>>;

    /// Why a place where a prop would fit has none.
    fn why_empty(&self) -> &'static str;

    fn turn(&self) -> Turn {
        Turn::Last
    }

    /// Whether its props rest on each other, so that none can be edited alone.
    fn is_piled(&self) -> bool {
        self.turn() == Turn::Piles
    }
}
