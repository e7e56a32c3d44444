//! The runner, with jobs that only add up numbers.

mod cache;
mod shards;
mod transient;
mod watch;

use serde::{Deserialize, Serialize};
use strew_runner::{Artifact, Digest, Error, Inputs, Job, Label};

const LABEL: Label = Label { subject: "numbers", tile: Some([1, -2]) };

#[derive(Serialize, Deserialize)]
struct Sum {
    numbers: Artifact<Vec<u64>>,
    extra: u64,
}

impl Job for Sum {
    const NAME: &'static str = "test.sum";
    type Output = u64;

    fn inputs(&self) -> Vec<Digest> {
        vec![self.numbers.digest()]
    }

    fn run(&self, inputs: &Inputs) -> Result<u64, Error> {
        Ok(inputs.get(self.numbers)?.iter().sum::<u64>() + self.extra)
    }
}
