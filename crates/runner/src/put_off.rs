//! Doing part of a build: jobs that are not cached are put off unless they are wanted.
//!
//! A job that is put off gives a stand-in for its output, and so does every job that reads a stand-in. One pass over
//! a build thus draws the graph of what is missing, `want` picks jobs from it together with all that they read, and
//! the next pass runs those. Nothing is ever computed from a stand-in, so a part can only add true entries to a cache.

use crate::{Digest, locked};
use std::{
    collections::{BTreeMap, HashSet},
    sync::{Mutex, MutexGuard},
};

/// Half of every stand-in's digest. A real digest has it once in 2^64.
const STAND_IN_TAG: u64 = 0xfff9_c1f5_80fe_9dff;

impl Digest {
    pub(crate) fn is_stand_in(self) -> bool {
        self.0 as u64 == STAND_IN_TAG
    }
}

struct PutOffJob {
    identity: Digest,
    tile: [i64; 2],
    /// The stand-ins that it reads.
    inputs: Vec<Digest>,
}

#[derive(Default)]
struct State {
    /// This pass's jobs on tiles, by their stand-ins.
    jobs: BTreeMap<Digest, PutOffJob>,
    /// Jobs by their names and labels, since their keys are unknown until their inputs are.
    wanted: HashSet<Digest>,
    wants_all: bool,
}

/// What a pass left undone on the tiles asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remainder {
    Nothing,
    /// Jobs that another pass will run.
    Wanted,
    /// Only jobs that wait for work done elsewhere.
    Blocked,
}

/// The jobs that a shard has put off, and those that it has come to want.
#[derive(Default)]
pub(crate) struct PutOffJobs(Mutex<State>);

impl PutOffJobs {
    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.0)
    }

    /// The stand-in for a job that is not to run now. One on no tile runs as soon as its inputs are there.
    pub fn put_off(
        &self,
        identity: Digest,
        key: Digest,
        tile: Option<[i64; 2]>,
        mut inputs: Vec<Digest>,
    ) -> Option<Digest> {
        inputs.retain(|digest| digest.is_stand_in());
        let stand_in = Digest(identity.then(key).0 << 64 | u128::from(STAND_IN_TAG));
        let mut state = self.state();
        if inputs.is_empty() && (tile.is_none() || state.wants_all || state.wanted.contains(&identity)) {
            return None;
        }
        state.jobs.extend(tile.map(|tile| (stand_in, PutOffJob { identity, tile, inputs })));
        Some(stand_in)
    }

    /// Ends a pass. From now on the jobs that it put off on these tiles are wanted, and those that they read.
    pub fn want(&self, is_own: impl Fn([i64; 2]) -> bool) -> Remainder {
        let mut state = self.state();
        let mut jobs = std::mem::take(&mut state.jobs);
        let mut queue: Vec<Digest> = jobs.iter().filter(|(_, job)| is_own(job.tile)).map(|(own, _)| *own).collect();
        let mut remainder = if queue.is_empty() { Remainder::Nothing } else { Remainder::Blocked };
        while let Some(stand_in) = queue.pop() {
            let Some(job) = jobs.remove(&stand_in) else { continue };
            if state.wanted.insert(job.identity) {
                remainder = Remainder::Wanted;
            }
            queue.extend(job.inputs);
        }
        remainder
    }

    /// Does `work` with every job wanted, on any tile.
    pub fn wanting_all<T>(&self, work: impl FnOnce() -> T) -> T {
        self.state().wants_all = true;
        let result = work();
        self.state().wants_all = false;
        result
    }
}
