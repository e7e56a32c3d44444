//! What every step of one build, or of one question about it, needs.

use crate::{
    failure::{Result, gather},
    files::Files,
    job::{
        explanation::{Explanation, Wording},
        field::JobField,
    },
    journal::Journal,
    options::Options,
    reuse::{AnyResult, Reuse, as_step},
    stage::Stage,
};
use rayon::prelude::*;
use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};
use strew_formats::Companions;
use strew_model::{Code, Diagnostic, Place, Severity, SizedTile, Source, Tile, settings::Pipeline};
use strew_runner::{Artifact, Digest, Error, Job, Label, Runner, Tally, Value, locked};

/// Hears how far a build has got.
pub trait Progress: Sync {
    fn begin(&self, phase: &str, steps: usize);
    fn step(&self);
}

pub struct Context<'a> {
    pub runner: Runner,
    pub options: Arc<Options>,
    pub settings: Arc<Pipeline>,
    pub(crate) files: Files,
    pub(crate) journal: Journal,
    /// Only a whole build under a watch has this.
    pub(crate) reuse: Option<&'a Reuse>,
    progress: &'a dyn Progress,
    notes: Mutex<Vec<Diagnostic>>,
    is_halting: AtomicBool,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        runner: Runner,
        options: Arc<Options>,
        settings: Arc<Pipeline>,
        files: Files,
        progress: &'a dyn Progress,
        notes: Vec<Diagnostic>,
    ) -> Self {
        let (journal, is_halting) = Default::default();
        Self { runner, options, settings, files, journal, reuse: None, progress, notes: Mutex::new(notes), is_halting }
    }

    /// Runs a job, or finds it in the cache. `subject` and `tile` say what it is about.
    pub fn run<J: Job + JobField>(&self, subject: &str, tile: Option<Tile>, job: &J) -> Result<Artifact<J::Output>> {
        if self.is_halting() && !self.options.narrowing.reaches(Stage::of(J::NAME)) {
            return Err(Error::Cancelled);
        }
        let label = Label { subject, tile: tile.map(|tile| [tile.x, tile.z]) };
        let output = self.runner.run_explained(label, job, &|old| self.changes(old, job));
        self.journal.add(label, job, matches!(output, Err(Error::Failed(_))));
        output
    }

    fn changes<J: Job + JobField>(&self, old: &J, new: &J) -> Vec<String> {
        let amount_key = self.journal.layer().map_or("count", |index| self.settings.layers[index].amount.key());
        let origin = |digest| self.runner.origin(digest);
        let mut explanation = Explanation::new(&origin, amount_key);
        new.compare(old, Wording::Field(J::NAME), &mut explanation);
        explanation.into_phrases()
    }

    /// From now on, cancels every job beyond the stage that the build is to stop at.
    pub(crate) fn halt(&self) {
        self.is_halting.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_halting(&self) -> bool {
        self.is_halting.load(Ordering::Relaxed)
    }

    pub fn load<T: Value>(&self, artifact: Artifact<T>) -> Result<Arc<T>> {
        self.runner.load(artifact)
    }

    /// Runs a job whose output is needed here.
    pub fn get<J: Job + JobField>(&self, subject: &str, tile: Option<Tile>, job: &J) -> Result<Arc<J::Output>> {
        self.load(self.run(subject, tile, job)?)
    }

    /// Reads one of the project's files, and lends it to this context's jobs.
    pub(crate) fn lend_file(&self, name: &str, companions: Companions) -> Result<Artifact<Source>> {
        self.files.lend(&self.runner, name, companions)
    }

    /// The same for a file of a heightmap.
    pub(crate) fn lend_heights(&self, name: &str) -> Result<Artifact<Source>> {
        self.files.lend_heights(&self.runner, name)
    }

    /// The runner's tallies, summed by stage. Every stage has an entry, whether or not it had work.
    pub(crate) fn tallies(&self, export: Option<Tally>) -> BTreeMap<&'static str, Tally> {
        let mut stages: BTreeMap<&str, Tally> = Stage::ALL.map(|stage| (stage.name(), Tally::default())).into();
        for (job, tally) in self.runner.tallies().into_iter().chain(export.map(|tally| ("export", tally))) {
            tracing::debug!("{job}: {} ran in {:.1} ms, {} cached", tally.ran, tally.busy_ms, tally.cached);
            let stage = stages.entry(job.split('.').next().unwrap_or(job)).or_default();
            stage.ran += tally.ran;
            stage.cached += tally.cached;
            stage.busy_ms += tally.busy_ms;
        }
        stages
    }

    /// Starts a stretch of work that takes so many steps.
    pub fn phase<'p>(&'p self, name: &'p str, steps: usize) -> Phase<'p> {
        self.progress.begin(name, steps);
        Phase {
            name,
            progress: self.progress,
            reuse: self.reuse.map(|reuse| (reuse, &self.runner)),
            started: Instant::now(),
            is_backward: false,
        }
    }

    pub fn each<I: Sync, T: Send>(
        &self,
        phase: &str,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.phase(phase, items.len()).each(items, work)
    }

    /// See [`Phase::steps`].
    pub(crate) fn steps<I: Sync, T: Clone + Send + Sync + 'static>(
        &self,
        phase: &str,
        key: Digest,
        items: &[I],
        about: impl Fn(&I) -> (Tile, Digest),
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.phase(phase, items.len()).steps(key, items, about, work)
    }

    pub(crate) fn square(&self, tile: Tile) -> SizedTile {
        SizedTile { tile, size: self.settings.tile_size }
    }

    pub fn place(&self, key: &str) -> Option<&Place> {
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

    /// Puts some notes after the first `count`.
    pub(crate) fn insert_notes(&self, count: usize, more: Vec<Diagnostic>) {
        let later = locked(&self.notes).split_off(count);
        more.into_iter().chain(later).for_each(|note| self.note(note));
    }

    /// Takes back all but the first `count` notes, before the work that gave them is done again.
    pub(crate) fn retract_notes(&self, count: usize) {
        locked(&self.notes).truncate(count);
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        locked(&self.notes).clone()
    }

    /// The notes for a command that is content with a level alone.
    pub fn notes_on_level(&self) -> Vec<Diagnostic> {
        self.notes().into_iter().filter(|note| note.code != Code::NoLayers).collect()
    }
}

pub struct Phase<'a> {
    name: &'a str,
    progress: &'a dyn Progress,
    reuse: Option<(&'a Reuse, &'a Runner)>,
    started: Instant,
    is_backward: bool,
}

impl Phase<'_> {
    /// Has it begin with the last item. After a pass over the tiles, that is the one whose artifacts are still in memory.
    pub(crate) fn backward(mut self) -> Self {
        self.is_backward = true;
        self
    }

    /// Does `work` on every item in parallel. Results and errors come back in the items' order.
    pub fn each<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
        in_order(items, self.is_backward, |item| {
            let result = work(item);
            self.progress.step();
            result
        })
    }

    /// As `each`, but after an edit of props or heights a watch skips the items that it cannot have reached. See [`Reuse`].
    ///
    /// `key` names the work, and `about` gives an item's tile and inputs. Between them they must cover all that `work`
    /// reads, but for the settings, the files, the ground on tiles and the props of earlier layers.
    pub(crate) fn steps<I: Sync, T: Clone + Send + Sync + 'static>(
        &self,
        key: Digest,
        items: &[I],
        about: impl Fn(&I) -> (Tile, Digest),
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let wanted = || Vec::from_iter(items.iter().map(&about));
        let results = self.any_steps(key, items.len(), &wanted, &|index| Ok(Arc::new(work(&items[index])?)))?;
        let typed = |result: AnyResult| result.downcast().expect("a key stands for one kind of work");
        Ok(results.into_iter().map(typed).map(Arc::unwrap_or_clone).collect())
    }

    fn any_steps(
        &self,
        key: Digest,
        count: usize,
        wanted: &dyn Fn() -> Vec<(Tile, Digest)>,
        work: &(dyn Fn(usize) -> Result<AnyResult> + Sync),
    ) -> Result<Vec<AnyResult>> {
        match self.reuse {
            Some((reuse, runner)) => {
                reuse.call(runner, key, &wanted(), &|missing| self.each(missing, |&index| as_step(|| work(index))))
            }
            None => self.each(&Vec::from_iter(0..count), |&index| work(index)),
        }
    }
}

impl Drop for Phase<'_> {
    fn drop(&mut self) {
        tracing::debug!("{} took {:.1?}", self.name, self.started.elapsed());
    }
}

/// As [`Phase::each`], but it tells nobody how far it has got.
pub(crate) fn side_by_side<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
    in_order(items, false, work)
}

fn in_order<I: Sync, T: Send>(items: &[I], is_backward: bool, work: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
    let results: Vec<Mutex<Option<Result<T>>>> = items.iter().map(|_| Mutex::default()).collect();
    in_parallel(items.len(), &|turn| {
        let index = if is_backward { items.len() - 1 - turn } else { turn };
        let result = work(&items[index]);
        *locked(&results[index]) = Some(result);
    });
    gather(results.into_iter().filter_map(|slot| slot.into_inner().ok().flatten()))
}

/// Hands out indices in order, so that threads work on neighbouring tiles and share what is in memory.
#[expect(clippy::disallowed_methods, reason = "each result goes to the slot of its index")]
fn in_parallel(count: usize, work: &(dyn Fn(usize) + Sync)) {
    if count < 2 { (0..count).for_each(work) } else { (0..count).par_bridge().for_each(work) }
}
