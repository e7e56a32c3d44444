//! Decoded artifacts within a budget, so that a world may be larger than memory. They leave by the second-chance rule.

use crate::{Digest, digest::DigestMap, erased::AnyValue};
use std::{
    any::{Any, TypeId},
    collections::VecDeque,
    sync::Arc,
};

pub(crate) type Shared = Arc<dyn Any + Send + Sync>;

/// A value over the budget divided by this is large: it would evict too much, so it is kept outside the budget.
const LARGE_DIVISOR: usize = 4;
/// Nothing else bounds the memory of large values, so few are kept.
const MOST_LARGE: usize = 2;
/// While one is kept, the others give up the budget divided by this. With less room, too many would have to be stored.
const YIELDED_DIVISOR: usize = 3;
/// Released values may take the budget divided by this. Using their memory again is quicker than asking for more.
const RELEASED_DIVISOR: usize = 12;
/// Values that are not stored evict those that are, until those have only the budget divided by this.
const STORED_DIVISOR: usize = 8;

/// The key of a decoded value. Values of different types can encode to the same bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot {
    pub digest: Digest,
    kind: TypeId,
}

impl std::hash::Hash for Slot {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.digest.hash(hasher);
    }
}

impl Slot {
    pub fn of<T: 'static>(digest: Digest) -> Self {
        Self { digest, kind: TypeId::of::<T>() }
    }

    pub fn of_value(digest: Digest, value: &dyn Any) -> Self {
        Self { digest, kind: value.type_id() }
    }
}

/// What it would cost to lose a value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pool {
    /// Nothing: this build will not read it again.
    Released,
    /// A read from the disk.
    Stored,
    /// A write to the disk too, since this build may still need it and its inputs may be gone.
    Unstored,
}

/// A value that has left memory.
pub(crate) struct Evicted {
    pub digest: Digest,
    pub value: Arc<dyn AnyValue>,
    pub pool: Pool,
}

struct Entry {
    value: Arc<dyn AnyValue>,
    size: usize,
    pool: Pool,
    /// Tells its place in its pool's queue from any that it had before.
    ticket: u64,
    was_read: bool,
}

#[derive(Default)]
struct Queue {
    /// The oldest first.
    tickets: VecDeque<(Slot, u64)>,
    size: usize,
}

#[derive(Default)]
pub(crate) struct Memory {
    entries: DigestMap<Slot, Entry>,
    queues: [Queue; 3],
    /// The most recently used first.
    large: Vec<(Slot, Arc<dyn AnyValue>)>,
    tickets: u64,
}

impl Memory {
    pub fn get(&mut self, slot: Slot) -> Option<Shared> {
        if let Some(entry) = self.entries.get_mut(&slot) {
            entry.was_read = true;
            return Some(entry.value.clone() as Shared);
        }
        let place = self.large.iter().position(|entry| entry.0 == slot)?;
        self.large[..=place].rotate_right(1);
        Some(self.large[0].1.clone() as Shared)
    }

    /// Returns what had to make room, so that the caller can deal with it outside its lock.
    pub fn put(
        &mut self,
        slot: Slot,
        value: Arc<dyn AnyValue>,
        size: usize,
        pool: Pool,
        budget: usize,
    ) -> Vec<Evicted> {
        self.remove(slot);
        // A whole level may be larger than the budget and is read for every tile, so the largest are kept apart.
        if size > budget / LARGE_DIVISOR {
            self.large.retain(|entry| entry.0 != slot);
            self.large.insert(0, (slot, value));
            let dropped = self.large.drain(self.large.len().min(MOST_LARGE)..);
            return dropped.map(|(slot, value)| Evicted { digest: slot.digest, value, pool: Pool::Released }).collect();
        }
        let (budget, mut dropped) =
            (budget - if self.large.is_empty() { 0 } else { budget / YIELDED_DIVISOR }, Vec::new());
        while let Some(pool) = self.pool_to_shrink(size, budget) {
            dropped.extend(self.evict(pool));
        }
        self.insert(slot, value, size, pool);
        dropped
    }

    fn pool_to_shrink(&self, newcomer: usize, budget: usize) -> Option<Pool> {
        let [released, stored, unstored] = self.queues.each_ref().map(|queue| queue.size);
        match () {
            () if released > budget / RELEASED_DIVISOR => Some(Pool::Released),
            () if released + stored + unstored + newcomer <= budget => None,
            () if released > 0 => Some(Pool::Released),
            () if unstored > budget - budget / STORED_DIVISOR => Some(Pool::Unstored),
            () => (stored > 0).then_some(Pool::Stored),
        }
    }

    /// Takes the pool's oldest entry, unless that has been read since it was queued. Then it is queued again.
    fn evict(&mut self, pool: Pool) -> Option<Evicted> {
        let (slot, ticket) = self.queues[pool as usize].tickets.pop_front()?;
        self.entries.get(&slot).filter(|entry| entry.ticket == ticket)?;
        let Entry { value, size, was_read, .. } = self.remove(slot)?;
        if !was_read {
            return Some(Evicted { digest: slot.digest, value, pool });
        }
        self.insert(slot, value, size, pool);
        None
    }

    fn insert(&mut self, slot: Slot, value: Arc<dyn AnyValue>, size: usize, pool: Pool) {
        self.tickets += 1;
        let (ticket, queue) = (self.tickets, &mut self.queues[pool as usize]);
        self.entries.insert(slot, Entry { value, size, pool, ticket, was_read: false });
        queue.size += size;
        queue.tickets.push_back((slot, ticket));
        // Entries that have left leave their tickets behind.
        if queue.tickets.len() > 2 * self.entries.len() {
            queue.tickets.retain(|(slot, ticket)| self.entries.get(slot).is_some_and(|entry| entry.ticket == *ticket));
        }
    }

    /// Makes an entry one of the first to go. A large one goes at once, and is returned.
    pub fn release(&mut self, slot: Slot) -> Option<Arc<dyn AnyValue>> {
        if let Some(Entry { value, size, .. }) = self.remove(slot) {
            self.insert(slot, value, size, Pool::Released);
        }
        self.large.extract_if(.., |entry| entry.0 == slot).next().map(|entry| entry.1)
    }

    fn remove(&mut self, slot: Slot) -> Option<Entry> {
        let entry = self.entries.remove(&slot)?;
        self.queues[entry.pool as usize].size -= entry.size;
        Some(entry)
    }

    pub fn retain(&mut self, keep: impl Fn(Digest) -> bool) {
        self.large.retain(|entry| keep(entry.0.digest));
        let queued = self.queues.iter().flat_map(|queue| &queue.tickets).map(|&(slot, _)| slot);
        for slot in Vec::from_iter(queued.filter(|slot| !keep(slot.digest))) {
            self.remove(slot);
        }
    }
}
