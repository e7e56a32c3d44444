//! Jobs and their outputs with their types forgotten. There are a hundred kinds, and the runner is compiled for none.

use crate::{
    Digest, Error, Inputs, Job, Value,
    codec::{self, Encode},
};
use std::{any::Any, sync::Arc};

pub(crate) trait AnyValue: Encode + Any + Send + Sync {}

impl<T: Value> AnyValue for T {}

pub(crate) type Output = Result<Arc<dyn AnyValue>, Error>;
pub(crate) type Decode = fn(&[u8]) -> Option<Arc<dyn AnyValue>>;

pub(crate) fn decode_shared<T: Value>(bytes: &[u8]) -> Option<Arc<dyn AnyValue>> {
    Some(Arc::new(codec::decode::<T>(bytes)?))
}

pub(crate) trait AnyJob: Encode {
    fn inputs(&self) -> Vec<Digest>;
    fn run(&self, inputs: &Inputs) -> Output;
}

impl<J: Job> AnyJob for J {
    fn inputs(&self) -> Vec<Digest> {
        Job::inputs(self)
    }

    fn run(&self, inputs: &Inputs) -> Output {
        Ok(Arc::new(Job::run(self, inputs)?))
    }
}

/// What the runner knows of a type of job.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub name: &'static str,
    /// Only a transient kind has this.
    pub rerun: Option<RunEncoded>,
}

/// Runs a job from its encoded fields. It gives nothing if they are not those of such a job.
pub(crate) type RunEncoded = fn(&[u8], &Inputs) -> Option<Output>;

pub(crate) fn run_encoded<J: Job>(fields: &[u8], inputs: &Inputs) -> Option<Output> {
    Some(AnyJob::run(&codec::decode::<J>(fields)?, inputs))
}

impl Kind {
    pub fn of<J: Job>() -> Self {
        Self { name: J::NAME, rerun: if J::IS_TRANSIENT { Some(run_encoded::<J>) } else { None } }
    }

    /// A job is stored as a digest of the code's version and of its kind, and then its fields.
    pub fn heading(self, code_version: Digest) -> Digest {
        code_version.and(self.name.as_bytes())
    }

    pub fn fields(stored_job: &[u8]) -> &[u8] {
        stored_job.get(size_of::<Digest>()..).unwrap_or_default()
    }
}
