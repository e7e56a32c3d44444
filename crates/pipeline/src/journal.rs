//! The jobs that a build asked for, kept only when some are to be shown or saved.

use crate::Stage;
use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard},
};
use strew_runner::{Job, Label, Record, locked};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    /// None while the level and the props are read.
    pub layer: Option<usize>,
    pub record: Record,
    pub has_failed: bool,
}

#[derive(Default)]
struct Pages {
    is_open: bool,
    layer: Option<usize>,
    entries: BTreeSet<Entry>,
    /// The layers that missed a target.
    short: BTreeSet<usize>,
}

#[derive(Default)]
pub(crate) struct Journal(Mutex<Pages>);

impl Journal {
    fn pages(&self) -> MutexGuard<'_, Pages> {
        locked(&self.0)
    }

    pub fn open(&self) {
        self.pages().is_open = true;
    }

    /// The jobs from now on are this layer's.
    pub fn turn_to(&self, layer: Option<usize>) {
        self.pages().layer = layer;
    }

    pub fn add<J: Job>(&self, label: Label, job: &J, has_failed: bool) {
        let mut pages = self.pages();
        if pages.is_open {
            let entry = Entry { layer: pages.layer, record: Record::of(label, job), has_failed };
            pages.entries.insert(entry);
        }
    }

    /// Drops a part's work on its tiles, since a new pass replaces it.
    pub fn supersede(&self, subject: &str) {
        self.pages().entries.retain(|Entry { record, .. }| {
            record.subject != subject || record.tile.is_none() || Stage::of(record.name) == Stage::Import
        });
    }

    pub fn mark_short(&self) {
        let mut pages = self.pages();
        let layer = pages.layer;
        pages.short.extend(layer);
    }

    pub fn is_short(&self, layer: usize) -> bool {
        self.pages().short.contains(&layer)
    }

    /// By layer, job, subject and tile.
    pub fn entries(&self) -> Vec<Entry> {
        self.pages().entries.iter().cloned().collect()
    }
}
