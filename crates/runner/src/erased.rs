//! Jobs and their outputs with their types forgotten. There are a hundred kinds, and the runner is compiled for none.

use crate::{
    Digest, Error, Inputs, Job, Value,
    codec::{self, Encode},
    memory::Shared,
};
use std::{any::Any, sync::Arc};

pub(crate) trait AnyValue: Encode + Any + Send + Sync {}

impl<T: Value> AnyValue for T {}

pub(crate) type Output = Result<Arc<dyn AnyValue>, Error>;
pub(crate) type Decode = fn(&[u8]) -> Option<Shared>;

pub(crate) fn decode_shared<T: Value>(bytes: &[u8]) -> Option<Shared> {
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
    /// Runs a job from its encoded fields. Only a transient kind has this.
    pub rerun: Option<fn(&[u8], &Inputs) -> Output>,
}

impl Kind {
    pub fn of<J: Job>() -> Self {
        let rerun =
            |fields: &[u8], inputs: &Inputs| AnyJob::run(&codec::decode::<J>(fields).ok_or(Error::Damaged)?, inputs);
        Self { name: J::NAME, rerun: if J::IS_TRANSIENT { Some(rerun) } else { None } }
    }

    /// A job is stored as a digest of the code's version and of its kind, and then its fields.
    pub fn heading(self, code_version: Digest) -> Digest {
        code_version.and(self.name.as_bytes())
    }

    pub fn fields(stored_job: &[u8]) -> &[u8] {
        stored_job.get(size_of::<Digest>()..).unwrap_or_default()
    }
}
