//! What a job is, and how it reaches its inputs.

use crate::{Digest, Runner, codec, memory::Slot};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{cell::RefCell, collections::BTreeMap, marker::PhantomData, sync::Arc};

/// Anything that can be an artifact.
pub trait Value: Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Value for T {}

/// Stands for a value by the hash of its content. Holding one loads nothing.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Artifact<T> {
    digest: Digest,
    #[serde(skip)]
    kind: PhantomData<fn() -> T>,
}

impl<T> Artifact<T> {
    pub(crate) fn new(digest: Digest) -> Self {
        Self { digest, kind: PhantomData }
    }

    pub fn digest(self) -> Digest {
        self.digest
    }
}

impl<T: Value> Artifact<T> {
    pub(crate) fn slot(self) -> Slot {
        Slot::of::<T>(self.digest)
    }
}

impl<T> Clone for Artifact<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Artifact<T> {}

/// A pure function. Its fields are all that it may read, so they serve as its cache key, as the explanation of a
/// rerun and as all that a replay needs.
pub trait Job: Serialize + DeserializeOwned {
    /// `stage.step`
    const NAME: &'static str;
    /// Whether a large output that was quick to make may be left out of the cache, and be made again when it is read.
    /// Any file that such a job reads must be lent with `lend_lasting_file`, since the others are gone after the build.
    const IS_TRANSIENT: bool = false;
    type Output: Value;

    /// Every artifact that `run` may read.
    fn inputs(&self) -> Vec<Digest>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Error>;
}

/// Says what a job is about, so that it can be matched with the last build's. It is not part of the key.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub subject: &'a str,
    pub tile: Option<[i64; 2]>,
}

impl std::fmt::Display for Label<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.subject)?;
        self.tile.map_or(Ok(()), |[x, z]| write!(out, " tile {x},{z}"))
    }
}

#[derive(Debug)]
pub enum Error {
    Cancelled,
    /// A stored artifact is missing or fails its checksum. Call `Cache::repair` and start again.
    Damaged,
    /// The artifact is a stand-in for a job that a shard has put off.
    PutOff,
    Failed(Box<dyn std::error::Error + Send + Sync>),
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Failed(Box::new(error))
    }
}

/// A running job's way to its input artifacts.
pub struct Inputs<'a>(pub(crate) Origin<'a>);

pub(crate) enum Origin<'a> {
    Cache(&'a Runner),
    /// The cache, for a transient job that is run again under its recipe's lock.
    Recipe(&'a Runner),
    /// The cache, keeping a copy of whatever is read.
    Recorded(&'a Runner, RefCell<BTreeMap<Digest, Vec<u8>>>),
    Saved(&'a dyn Fn(Digest) -> Result<Vec<u8>, Error>),
}

impl Inputs<'_> {
    /// Whether the job may share its work among the pool's threads. A transient job must ask, since it may hold a lock.
    pub fn may_use_threads(&self) -> bool {
        !matches!(self.0, Origin::Recipe(_))
    }

    #[inline(never)]
    pub fn get<T: Value>(&self, artifact: Artifact<T>) -> Result<Arc<T>, Error> {
        match &self.0 {
            Origin::Cache(runner) | Origin::Recipe(runner) => runner.load(artifact),
            Origin::Recorded(runner, copies) => {
                let value = runner.load(artifact)?;
                copies.borrow_mut().entry(artifact.digest).or_insert_with(|| codec::encode(&*value));
                Ok(value)
            }
            Origin::Saved(read) => codec::decode(&read(artifact.digest)?).map(Arc::new).ok_or(Error::Damaged),
        }
    }

    #[inline(never)]
    pub fn all<T: Value>(&self, artifacts: &[Artifact<T>]) -> Result<Vec<Arc<T>>, Error> {
        artifacts.iter().map(|&artifact| self.get(artifact)).collect()
    }

    pub fn maybe<T: Value>(&self, artifact: Option<Artifact<T>>) -> Result<Option<Arc<T>>, Error> {
        artifact.map(|artifact| self.get(artifact)).transpose()
    }
}
