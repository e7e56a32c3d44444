//! Running a shard.

use crate::Sum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_runner::{Artifact, Cache, Digest, Error, Inputs, Job, Label, Runner};

/// A list with one number, which may look like anything.
#[derive(Serialize, Deserialize)]
struct List(u64, u128);

impl Job for List {
    const NAME: &'static str = "test.list";
    type Output = Vec<u64>;

    fn inputs(&self) -> Vec<Digest> {
        Vec::new()
    }

    fn run(&self, _: &Inputs) -> Result<Vec<u64>, Error> {
        Ok(vec![self.0])
    }
}

fn on(x: i64) -> Label<'static> {
    Label { subject: "numbers", tile: Some([x, 0]) }
}

#[test]
fn a_shard_runs_the_jobs_on_its_tiles_and_those_that_they_declare_as_inputs() {
    let runner = Runner::new(Cache::open(None, "1", 1 << 20)).sharded();
    // The sum on each of four tiles reads the list on the next.
    let pass = || {
        let lists: Vec<Artifact<Vec<u64>>> = (0..4).map(|x| runner.run(on(x), &List(x as u64, 0)).unwrap()).collect();
        (0..4).try_for_each(|x| runner.run(on(x), &Sum { numbers: lists[(x as usize + 1) % 4], extra: 0 }).map(drop))
    };
    let weights = BTreeMap::from_iter((0..4).map(|x| ([x, 0], 1)));
    assert!(runner.run_shard("1/2".parse().unwrap(), &weights, pass).unwrap());
    let ran = |name| runner.tallies()[name].ran;
    assert_eq!((ran(Sum::NAME), ran(List::NAME)), (2, 3));
}

#[test]
fn a_setting_that_looks_like_a_missing_input_holds_no_job_up() {
    let runner = Runner::new(Cache::open(None, "1", 1 << 20)).sharded();
    let missing = runner.run(on(0), &List(1, 0)).unwrap();
    assert!(matches!(runner.load(missing), Err(Error::PutOff)));
    let lookalike = u128::from_str_radix(&missing.digest().to_string(), 16).unwrap();
    let list = runner.run(Label { subject: "numbers", tile: None }, &List(7, lookalike)).unwrap();
    assert_eq!(*runner.load(list).unwrap(), [7]);
}
