//! What outlives a build: artifacts on disk, and the decoded ones that fit in memory.

use crate::{
    Digest, codec,
    erased::{AnyValue, Decode},
    locked, maintenance,
    memory::{Evicted, Memory, Pool, Shared, Slot},
    store::Store,
    sweep,
    transient::is_worth_storing,
    usage::{Skippable, Usage, Used},
};
use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
    time::Duration,
};

/// An allowance for a value's entries in the tables, so that many tiny values still count against the budget.
const ENTRY_OVERHEAD_BYTES: usize = 320;

/// Any number of runners may use one cache at once.
pub struct Cache {
    folder: Option<PathBuf>,
    code_version: Digest,
    /// Locked for writing only while packs are closed or checked.
    store: RwLock<Store>,
    memory: Mutex<Memory>,
    memory_budget: usize,
    usage: Mutex<Usage>,
}

impl Cache {
    /// Opens the cache in `folder`; with none, nothing is written. Entries of other code are never used.
    pub fn open(folder: Option<PathBuf>, code_version: &str, memory_budget: usize) -> Arc<Self> {
        let code_version = Digest::of(code_version.as_bytes());
        if let Some(folder) = &folder {
            sweep(folder);
            if let Err(error) = maintenance::consolidate(folder, code_version) {
                tracing::debug!("left the cache's small files as they are: {error}");
            }
        }
        Arc::new(Self {
            store: RwLock::new(Store::open(folder.clone(), code_version, false)),
            folder,
            code_version,
            memory: Mutex::default(),
            memory_budget,
            usage: Mutex::default(),
        })
    }

    pub fn code_version(&self) -> Digest {
        self.code_version
    }

    /// Writes what is new. A failure only costs time later, so it is logged.
    pub fn flush(&self) {
        if let Err(error) = self.store_mut().commit() {
            tracing::debug!("could not cache the work so far: {error}");
        }
    }

    /// Checks every stored blob and drops the bad ones.
    pub fn repair(&self) {
        self.flush();
        *self.store_mut() = Store::open(self.folder.clone(), self.code_version, true);
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn store(&self) -> RwLockReadGuard<'_, Store> {
        self.store.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn store_mut(&self) -> RwLockWriteGuard<'_, Store> {
        self.store.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps a job's output. `took` is how long that took to make, if it may be left out of the store.
    pub(crate) fn put(&self, value: Arc<dyn AnyValue>, took: Option<Duration>) -> Digest {
        let measured = took.map(|took| (codec::measure(&*value), took));
        let (digest, size, pool) = match measured {
            Some(((digest, size), took)) if !is_worth_storing(size, took) => (digest, size, Pool::Unstored),
            _ => codec::with_bytes(&[&*value], |bytes| {
                let digest = Digest::of(bytes);
                self.store().put(digest, bytes);
                (digest, bytes.len(), Pool::Stored)
            }),
        };
        self.keep_in_memory(Slot::of_value(digest, &*value), value, size, pool);
        digest
    }

    pub(crate) fn in_memory(&self, slot: Slot) -> Option<Shared> {
        locked(&self.memory).get(slot)
    }

    pub(crate) fn read(&self, slot: Slot, decode: Decode) -> Option<Shared> {
        let bytes = self.store().get(slot.digest)?;
        let value = decode(&bytes)?;
        self.keep_in_memory(slot, value.clone(), bytes.len(), Pool::Stored);
        Some(value)
    }

    pub(crate) fn keep_in_memory(&self, slot: Slot, value: Arc<dyn AnyValue>, encoded_size: usize, pool: Pool) {
        // An estimate: padding and spare capacity add about a third.
        let size = encoded_size + encoded_size / 3 + ENTRY_OVERHEAD_BYTES;
        let evicted = locked(&self.memory).put(slot, value, size, pool, self.memory_budget);
        for Evicted { digest, value, .. } in evicted.into_iter().filter(|it| it.pool == Pool::Unstored) {
            codec::with_bytes(&[&*value], |bytes| self.store().put(digest, bytes));
        }
    }

    pub(crate) fn release(&self, slot: Slot) {
        let evicted = locked(&self.memory).release(slot);
        drop(evicted);
    }

    /// Forgets nothing in `used` for as long as the caller holds it.
    pub(crate) fn pin(&self, used: &Arc<Used>) {
        locked(&self.usage).pin(used);
    }

    /// Writes a build's new entries, and forgets what neither recent nor pinned builds use.
    pub(crate) fn finish_build(&self, used: Used, skippable: Skippable) -> io::Result<()> {
        self.store().touch(used.digests.iter().copied());
        let written = self.store_mut().commit();
        let mut usage = locked(&self.usage);
        if let Some((in_use, unused)) = usage.add(used, skippable) {
            locked(&self.memory).retain(|digest| in_use.contains(&digest));
            self.store_mut().forget(unused.into_iter());
        }
        written
    }

    /// Removes the packs that were used longest ago, until those that are not in use fit in `spare_bytes`.
    pub(crate) fn trim(&self, spare_bytes: u64, skippable: Skippable) -> io::Result<()> {
        /// Finding what is in use takes as long as the world is large, so a watch waits for this share of the spare.
        const SHARE_BETWEEN_TRIMS: u64 = 8;
        let Some(folder) = &self.folder else { return Ok(()) };
        let is_due = self.store_mut().has_written_since_asked(spare_bytes / SHARE_BETWEEN_TRIMS);
        if !is_due || maintenance::cache_use(folder).bytes <= spare_bytes {
            return Ok(());
        }
        let in_use = locked(&self.usage).in_use(skippable);
        let mut store = self.store_mut();
        let removed = maintenance::trim(folder, &store.packs_of(&in_use), spare_bytes)?;
        store.forget_packs(&removed);
        Ok(())
    }
}
