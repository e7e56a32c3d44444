//! After a hand edit or an edit of a heightmap in watch mode, skips the work on the tiles that it cannot have reached.
//!
//! A step is the jobs that a driver asks for on one tile. It is skipped if the last build took it with the same inputs,
//! and neither props nor the ground have changed where it looked. If anything else has changed, none is skipped.

mod changes;
mod steps;

pub(crate) use changes::{TileProps, look_at};
pub(crate) use steps::AnyResult;

use crate::failure::Result;
use changes::{Changes, watching};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};
use steps::{Step, Steps};
use strew_model::{SizedTile, Tile, settings::Pipeline};
use strew_runner::{Asked, Digest, Runner, locked};

/// What came of a step: its result, what it asked for and where it looked.
type Taken = ((AnyResult, Asked), strew_geometry::Rect);

/// How a build stands to the last.
pub(crate) enum Start {
    First,
    /// It must take every step again.
    Afresh,
    Skipping,
}

/// What a watch keeps from one build to the next.
#[derive(Default)]
pub(crate) struct Reuse(Mutex<State>);

#[derive(Default)]
struct State {
    /// The settings, and a digest of all else that steps take for granted.
    basis: Option<(Arc<Pipeline>, Digest)>,
    has_earlier_steps: bool,
    changes: Changes,
    /// By key. A layer that is placed again makes the same calls again.
    calls: BTreeMap<Digest, Calls>,
    /// What the steps that have been dropped had asked for. The last builds may still be read.
    retired: Vec<Asked>,
}

#[derive(Default)]
struct Calls {
    steps: Vec<Option<Steps>>,
    made_by_this_build: usize,
}

impl State {
    /// Drops the calls that this build has not made.
    fn drop_unused(&mut self) {
        for calls in self.calls.values_mut() {
            for steps in calls.steps.drain(calls.made_by_this_build..).flatten() {
                steps.visit_asked(&mut |asked| self.retired.push(asked.clone()));
            }
        }
        self.calls.retain(|_, calls| !calls.steps.is_empty());
    }
}

impl Reuse {
    /// Begins a build, once its project is loaded. Every one of `grounds_read` must then be read again, before any other step.
    pub fn begin(&self, settings: &Arc<Pipeline>, sources: Digest) -> Start {
        let (mut state, basis) = (locked(&self.0), Some((settings.clone(), sources)));
        state.calls.values_mut().for_each(|calls| calls.made_by_this_build = 0);
        state.has_earlier_steps = state.basis == basis;
        if state.has_earlier_steps {
            return Start::Skipping;
        }
        state.drop_unused();
        state.changes = Changes::default();
        std::mem::replace(&mut state.basis, basis).map_or(Start::First, |_| Start::Afresh)
    }

    /// Each tile and margin whose ground some step that may be skipped has read.
    pub fn grounds_read(&self) -> Vec<(Tile, f64)> {
        locked(&self.0).changes.grounds_read()
    }

    /// Says that this thread's step, if it is in one, depends on a tile's ground, which now has this digest.
    pub fn read_ground(&self, square: SizedTile, margin: f64, digest: Digest) {
        locked(&self.0).changes.read_ground(square, margin, digest);
    }

    /// On how many tiles anything has changed so far, if this build may skip the others.
    pub fn changed_tiles(&self) -> Option<usize> {
        let state = locked(&self.0);
        state.has_earlier_steps.then(|| state.changes.changed_tiles())
    }

    /// Has the next build take every step, since the cache has lost what some made.
    pub fn forget(&self) {
        locked(&self.0).basis = None;
    }

    /// Called once a layer is placed, and before any step looks at it as a whole.
    pub fn replace_layer(&self, index: usize, tiles: Vec<(Tile, TileProps)>) {
        locked(&self.0).changes.replace_layer(index, tiles);
    }

    /// The results of a call: one for each of `wanted`, which are its steps' tiles and inputs.
    ///
    /// `take` is given the places of those that cannot be skipped, and must do each of them `as_step`.
    pub fn call(
        &self,
        runner: &Runner,
        key: Digest,
        wanted: &[(Tile, Digest)],
        take: &dyn Fn(&[usize]) -> Result<Vec<Taken>>,
    ) -> Result<Vec<AnyResult>> {
        let (number, mut steps) = self.open(key, wanted);
        let missing = Vec::from_iter((0..wanted.len()).filter(|&index| steps.list[index].is_none()));
        if missing.len() < wanted.len() {
            runner.skip(&steps.totals);
        }
        let results = take(&missing).map(|taken| {
            for (index, ((result, asked), window)) in missing.into_iter().zip(taken) {
                steps.put(index, Step { tile: wanted[index].0, inputs: wanted[index].1, window, result, asked });
            }
            steps.list.iter().flatten().map(|step| step.result.clone()).collect()
        });
        locked(&self.0).calls.entry(key).or_default().steps[number] = Some(steps);
        results
    }

    /// Takes out the steps of the next call with this key that still hold.
    fn open(&self, key: Digest, wanted: &[(Tile, Digest)]) -> (usize, Steps) {
        let State { basis, has_earlier_steps, changes, calls, retired } = &mut *locked(&self.0);
        let Calls { steps, made_by_this_build } = calls.entry(key).or_default();
        let number = std::mem::replace(made_by_this_build, *made_by_this_build + 1);
        if number == steps.len() {
            steps.push(steps.last().and_then(Option::as_ref).filter(|_| *has_earlier_steps).map(Steps::again));
        }
        let mut kept = steps[number].take().unwrap_or_default();
        let tile_size = basis.as_ref().map_or(1.0, |(settings, _)| settings.tile_size);
        retired.extend(kept.keep(wanted, |window| !changes.reach(window, tile_size)));
        (number, kept)
    }

    /// Ends a build that took all of its steps, and writes its cache entries.
    pub fn finish(&self, runner: &Runner) -> std::io::Result<()> {
        let mut state = locked(&self.0);
        state.drop_unused();
        state.changes.clear();
        let retired = std::mem::take(&mut state.retired);
        let all = || state.calls.values().flat_map(|calls| calls.steps.iter().flatten());
        runner.finish_keeping(&retired, &|visit| all().for_each(|steps| steps.visit_asked(visit)))
    }
}

/// Records what `work` asks for and looks at. It must ask on this thread, and may have no other effect.
pub(crate) fn as_step(work: impl FnOnce() -> Result<AnyResult>) -> Result<Taken> {
    let ((result, asked), window) = watching(|| Asked::during(work));
    Ok(((result?, asked), window))
}
