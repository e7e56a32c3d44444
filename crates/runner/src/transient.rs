//! Outputs that are cheaper to make again than to store. The cache holds only their digests and their jobs.

use crate::{
    Digest, Error, Inputs, Runner, codec,
    erased::{Kind, RunEncoded},
    job::Origin,
    locked,
    memory::{Pool, Shared, Slot},
};
use std::{sync::Mutex, time::Duration};

/// A smaller output takes little more room than its job does.
const LEAST_BYTES: usize = 4096;
/// An output is stored if its job took longer than this for each megabyte.
const MOST_TIME_FOR_A_MEGABYTE: Duration = Duration::from_millis(100);

/// Whether to store the output of a transient kind of job after all.
pub(crate) fn is_worth_storing(bytes: usize, took: Duration) -> bool {
    bytes < LEAST_BYTES || took > MOST_TIME_FOR_A_MEGABYTE.mul_f64(bytes as f64 / 1e6)
}

/// How to make an output again. It is lent to the build like a value, so it lasts as long as the build's results.
pub(crate) struct Recipe {
    key: Digest,
    rerun: RunEncoded,
    /// Held while it runs, since every thread may want the same level at once. So the job must not then wait on the
    /// build's thread pool, where its thread could take up another job that wants this output.
    running: Mutex<()>,
}

impl Recipe {
    pub fn new(key: Digest, rerun: RunEncoded) -> Self {
        Self { key, rerun, running: Mutex::default() }
    }

    pub fn follow(&self, runner: &Runner, output: Slot) -> Result<Shared, Error> {
        let (_running, cache) = (locked(&self.running), runner.cache());
        if let Some(value) = cache.in_memory(output) {
            return Ok(value);
        }
        let job = cache.store().get(self.key).ok_or(Error::Damaged)?;
        let value = (self.rerun)(Kind::fields(&job), &Inputs(Origin::Recipe(runner))).ok_or(Error::Damaged)??;
        let (digest, size) = codec::measure(&*value);
        if Slot::of_value(digest, &*value) != output {
            return Err(Error::Damaged);
        }
        cache.keep_in_memory(output, value.clone(), size, Pool::Unstored);
        Ok(value)
    }
}
