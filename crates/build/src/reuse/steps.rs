//! The steps of one call: the same work on each of some tiles.

use std::{
    any::Any,
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};
use strew_geometry::Rect;
use strew_model::Tile;
use strew_runner::{Asked, AskedTotals, Digest};

/// What a step gave, with its type forgotten so that the code for steps is compiled only once.
pub(crate) type AnyResult = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub(super) struct Step {
    pub tile: Tile,
    pub inputs: Digest,
    /// Around the props that it looked at.
    pub window: Rect,
    pub result: AnyResult,
    pub asked: Asked,
}

/// They are kept in order and changed in place, so that skipping one costs a few comparisons.
#[derive(Default)]
pub(super) struct Steps {
    /// One for each item of the call, unless it has yet to be taken.
    pub list: Vec<Option<Step>>,
    pub totals: AskedTotals,
}

impl Steps {
    /// Leaves a step for each of `wanted` whose last one `still_holds`. Gives what the others had asked for.
    pub fn keep(&mut self, wanted: &[(Tile, Digest)], still_holds: impl Fn(Rect) -> bool) -> Vec<Asked> {
        let is_in_place = |(step, item): (&Option<Step>, &(Tile, _))| step.as_ref().is_none_or(|it| it.tile == item.0);
        let mut dropped = Vec::new();
        if self.list.len() != wanted.len() || !self.list.iter().zip(wanted).all(is_in_place) {
            let mut by_tile: BTreeMap<Tile, VecDeque<Step>> = BTreeMap::new();
            self.list.drain(..).flatten().for_each(|step| by_tile.entry(step.tile).or_default().push_back(step));
            self.list.extend(wanted.iter().map(|(tile, _)| by_tile.get_mut(tile)?.pop_front()));
            dropped.extend(by_tile.into_values().flatten().map(|step| step.asked));
        }
        for (step, (_, inputs)) in self.list.iter_mut().zip(wanted) {
            dropped.extend(step.take_if(|it| it.inputs != *inputs || !still_holds(it.window)).map(|it| it.asked));
        }
        dropped.iter().for_each(|asked| self.totals.remove(asked));
        dropped
    }

    pub fn put(&mut self, index: usize, step: Step) {
        self.totals.add(&step.asked);
        self.list[index] = Some(step);
    }

    pub fn visit_asked(&self, visit: &mut dyn FnMut(&Asked)) {
        self.list.iter().flatten().for_each(|step| visit(&step.asked));
    }

    /// A copy, for a build that makes the same call once more than the last did.
    pub fn again(&self) -> Self {
        let list = self.list.iter().map(|step| step.as_ref().map(|it| Step { asked: it.asked.again(), ..it.clone() }));
        Self { list: list.collect(), totals: AskedTotals::default() }
    }
}
