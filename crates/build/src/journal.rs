//! Which layer is being built, and the jobs that were asked for if some are to be shown or saved.

use crate::{job::kind::JobKind, stage::Stage};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
};
use strew_runner::{Job, Label, Record, locked};

/// One job that a build asked for.
#[derive(Clone)]
pub struct JournalEntry {
    /// None while the level and the props are read.
    pub layer: Option<usize>,
    pub record: Record,
    pub kind: JobKind,
    pub(crate) has_failed: bool,
}

#[derive(Default)]
struct State {
    layer: Option<usize>,
    entries: BTreeMap<(Option<usize>, Record), (JobKind, bool)>,
    /// The layers that missed a target.
    short: BTreeSet<usize>,
}

#[derive(Default)]
pub(crate) struct Journal {
    is_open: AtomicBool,
    state: Mutex<State>,
}

impl Journal {
    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    pub fn open(&self) {
        self.is_open.store(true, Ordering::Relaxed);
    }

    /// The jobs from now on are this layer's.
    pub fn turn_to(&self, layer: Option<usize>) {
        self.state().layer = layer;
    }

    pub fn layer(&self) -> Option<usize> {
        self.state().layer
    }

    pub fn add<J: Job>(&self, label: Label, job: &J, has_failed: bool) {
        if self.is_open.load(Ordering::Relaxed) {
            self.add_record(Record::of(label, job), has_failed, JobKind::of::<J>());
        }
    }

    fn add_record(&self, record: Record, has_failed: bool, kind: JobKind) {
        let mut state = self.state();
        let key = (state.layer, record);
        state.entries.insert(key, (kind, has_failed));
    }

    /// Drops a part's work on its tiles, since a new pass replaces it.
    pub fn supersede(&self, subject: &str) {
        self.state().entries.retain(|(_, record), _| {
            record.subject != subject || record.tile.is_none() || Stage::of(record.name) == Stage::Import
        });
    }

    pub fn mark_short(&self) {
        let mut state = self.state();
        let layer = state.layer;
        state.short.extend(layer);
    }

    pub fn is_short(&self, layer: usize) -> bool {
        self.state().short.contains(&layer)
    }

    /// By layer, job, subject and tile.
    pub fn entries(&self) -> Vec<JournalEntry> {
        let entry = |((layer, record), (kind, has_failed))| JournalEntry { layer, record, kind, has_failed };
        self.state().entries.clone().into_iter().map(entry).collect()
    }
}
