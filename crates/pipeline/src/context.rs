//! What every step of one build needs.

use crate::{Failure, Options, Result, Stage, edits::PropEdit, files::Files, journal::Journal};
use rayon::prelude::*;
use std::{
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};
use strew_model::{Diagnostic, Place, Severity, Square, Tile, settings::Pipeline};
use strew_runner::{Artifact, Error, Job, Label, Runner, Value, locked};

/// Hears how far a build has got.
pub trait Progress: Sync {
    fn begin(&self, phase: &str, steps: usize);
    fn step(&self);
}

pub(crate) struct Context<'a> {
    pub runner: &'a Runner,
    pub options: &'a Options,
    pub settings: &'a Pipeline,
    pub files: &'a Files,
    pub journal: Journal,
    /// Read when they are first needed.
    pub edits: OnceLock<Vec<PropEdit>>,
    progress: &'a dyn Progress,
    notes: Mutex<Vec<Diagnostic>>,
    is_halting: AtomicBool,
}

impl<'a> Context<'a> {
    pub fn new(
        runner: &'a Runner,
        options: &'a Options,
        settings: &'a Pipeline,
        files: &'a Files,
        progress: &'a dyn Progress,
        notes: Vec<Diagnostic>,
    ) -> Self {
        let (journal, edits, is_halting) = Default::default();
        Self { runner, options, settings, files, journal, edits, progress, notes: Mutex::new(notes), is_halting }
    }

    pub fn run<J: Job>(&self, subject: &str, tile: Option<Tile>, job: &J) -> Result<Artifact<J::Output>> {
        if self.is_halting() && !self.options.narrowing.reaches(Stage::of(J::NAME)) {
            return Err(Error::Cancelled);
        }
        let label = Label { subject, tile: tile.map(|tile| [tile.x, tile.z]) };
        let output = self.runner.run(label, job);
        self.journal.add(label, job, matches!(output, Err(Error::Failed(_))));
        output
    }

    /// From now on, cancels every job beyond the stage that the build is to stop at.
    pub fn halt(&self) {
        self.is_halting.store(true, Ordering::Relaxed);
    }

    pub fn is_halting(&self) -> bool {
        self.is_halting.load(Ordering::Relaxed)
    }

    pub fn load<T: Value>(&self, artifact: Artifact<T>) -> Result<Arc<T>> {
        self.runner.load(artifact)
    }

    /// Runs a job whose output is needed here.
    pub fn get<J: Job>(&self, subject: &str, tile: Option<Tile>, job: &J) -> Result<Arc<J::Output>> {
        self.load(self.run(subject, tile, job)?)
    }

    /// Does work that shards cannot divide, because each of its jobs hangs on the last: every shard does it all.
    pub fn undivided<T>(&self, work: impl FnOnce() -> T) -> T {
        match self.runner.backlog() {
            Some(backlog) => backlog.wanting_all(work),
            None => work(),
        }
    }

    /// Starts a stretch of work that takes so many steps.
    pub fn phase<'p>(&'p self, name: &'p str, steps: usize) -> Phase<'p> {
        self.progress.begin(name, steps);
        Phase { name, progress: self.progress, started: Instant::now() }
    }

    pub fn each<I: Sync, T: Send>(
        &self,
        phase: &str,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.phase(phase, items.len()).each(items, work)
    }

    pub fn square(&self, tile: Tile) -> Square {
        Square { tile, size: self.settings.tile_size }
    }

    pub fn place(&self, key: &str) -> Option<&'a Place> {
        self.settings.places.of(key)
    }

    /// Records a warning, or an error that lets the build finish but not succeed.
    pub fn note(&self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.journal.mark_short();
        }
        let mut notes = locked(&self.notes);
        if !notes.contains(&diagnostic) {
            notes.push(diagnostic);
        }
    }

    /// Takes back all but the first `count` notes, before the work that gave them is done again.
    pub fn retract_notes(&self, count: usize) {
        locked(&self.notes).truncate(count);
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        locked(&self.notes).clone()
    }
}

pub(crate) struct Phase<'a> {
    name: &'a str,
    progress: &'a dyn Progress,
    started: Instant,
}

impl Phase<'_> {
    /// Does `work` on every item in parallel. Results and errors come back in the items' order.
    pub fn each<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
        let results: Vec<Mutex<Option<Result<T>>>> = items.iter().map(|_| Mutex::default()).collect();
        in_parallel(items.len(), &|index| {
            let result = work(&items[index]);
            *locked(&results[index]) = Some(result);
            self.progress.step();
        });
        gather(results.into_iter().filter_map(|slot| slot.into_inner().ok().flatten()))
    }
}

impl Drop for Phase<'_> {
    fn drop(&mut self) {
        tracing::debug!("{} took {:.1?}", self.name, self.started.elapsed());
    }
}

/// Hands out indices in order, so that threads work on neighbouring tiles and share what is in memory.
#[expect(clippy::disallowed_methods, reason = "each result goes to the slot of its index")]
fn in_parallel(count: usize, work: &(dyn Fn(usize) + Sync)) {
    if count < 2 { (0..count).for_each(work) } else { (0..count).par_bridge().for_each(work) }
}

/// All the values, or all the distinct mistakes at once.
pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut mistakes) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error @ Error::Failed(_)) => {
                for mistake in Failure::of(error).0 {
                    if mistakes.len() < 100 && !mistakes.contains(&mistake) {
                        mistakes.push(mistake);
                    }
                }
            }
            Err(error) => return Err(error),
        }
    }
    if mistakes.is_empty() { Ok(values) } else { Err(Failure(mistakes).into()) }
}

/// As `gather`, for two results of different types.
pub(crate) fn both<A, B>(first: Result<A>, second: Result<B>) -> Result<(A, B)> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (first, second) => Err(gather([first.map(drop), second.map(drop)]).err().unwrap_or(Error::Cancelled)),
    }
}

/// Points an error that has no place of its own at `place`.
pub(crate) fn blame(error: Error, place: Option<&Place>) -> Error {
    let placed = |mistake: Diagnostic| if mistake.place.is_some() { mistake } else { mistake.at(place) };
    if matches!(error, Error::Failed(_)) {
        Failure(Failure::of(error).0.into_iter().map(placed).collect()).into()
    } else {
        error
    }
}
