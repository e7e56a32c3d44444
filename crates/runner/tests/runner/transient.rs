//! Outputs that are left out of the cache, and made again when they are read.

use crate::LABEL;
use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};
use strew_runner::{Artifact, Cache, Digest, Error, Inputs, Job, Runner, cache_use};
use tempfile::TempDir;

/// So long that no machine is slow enough to think it worth storing.
const LENGTH: usize = 20_000_000;

/// Its input so many times over.
#[derive(serde::Serialize, serde::Deserialize)]
struct Repeat(Artifact<String>, usize);

impl Job for Repeat {
    const NAME: &'static str = "test.repeat";
    const IS_TRANSIENT: bool = true;
    type Output = String;

    fn inputs(&self) -> Vec<Digest> {
        vec![self.0.digest()]
    }

    fn run(&self, inputs: &Inputs) -> Result<String, Error> {
        Ok(inputs.get(self.0)?.repeat(self.1))
    }
}

/// A chain of jobs, of which the last gives back its input.
fn build(folder: &Path) -> (Runner, Artifact<String>) {
    let runner = Runner::new(Cache::open(Some(folder.into()), "1", 1 << 20));
    let start = runner.lend_value("the text", "ab".to_owned());
    let end =
        [LENGTH / 4, 2, 1].into_iter().fold(start, |text, times| runner.run(LABEL, &Repeat(text, times)).unwrap());
    runner.finish().unwrap();
    (runner, end)
}

#[test]
fn a_large_quick_output_is_not_stored_yet_counts_as_cached_and_can_be_read_after_the_build() {
    let folder = TempDir::new().unwrap();
    let (first, _) = build(folder.path());
    assert_eq!(first.tallies()[Repeat::NAME].ran, 3);
    assert!(cache_use(folder.path()).bytes < 10_000);

    let (second, text) = build(folder.path());
    assert_eq!((second.tallies()[Repeat::NAME].ran, second.tallies()[Repeat::NAME].cached), (0, 3));
    let results = second.results();
    drop(second);
    assert!(results.runner().load(text).unwrap() == Arc::new("ab".repeat(LENGTH / 2)));
}

#[test]
fn one_whose_job_has_left_the_cache_is_reported_as_damage() {
    let folder = TempDir::new().unwrap();
    build(folder.path());
    let (runner, text) = build(folder.path());
    std::fs::remove_dir_all(folder.path()).unwrap();
    assert!(matches!(runner.load(text), Err(Error::Damaged)));
}

/// Counts the runs in which it was told to keep to one thread.
#[derive(serde::Serialize, serde::Deserialize)]
struct Wary;

static RUNS_ON_ONE_THREAD: AtomicUsize = AtomicUsize::new(0);

impl Job for Wary {
    const NAME: &'static str = "test.wary";
    const IS_TRANSIENT: bool = true;
    type Output = String;

    fn inputs(&self) -> Vec<Digest> {
        Vec::new()
    }

    fn run(&self, inputs: &Inputs) -> Result<String, Error> {
        RUNS_ON_ONE_THREAD.fetch_add(usize::from(!inputs.may_use_threads()), Ordering::Relaxed);
        Ok("a".repeat(LENGTH))
    }
}

#[test]
fn a_job_may_use_threads_at_first_but_not_when_it_is_made_again() {
    let folder = TempDir::new().unwrap();
    for runs_on_one_thread in [0, 1] {
        let runner = Runner::new(Cache::open(Some(folder.path().into()), "1", 1 << 20));
        runner.load(runner.run(LABEL, &Wary).unwrap()).unwrap();
        runner.finish().unwrap();
        assert_eq!(RUNS_ON_ONE_THREAD.load(Ordering::Relaxed), runs_on_one_thread);
    }
}
