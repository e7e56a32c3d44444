//! Caching jobs.

use crate::{LABEL, Sum};
use std::{path::Path, sync::Arc};
use strew_runner::{Bundle, Cache, Digest, Job, Runner, cache_use};
use tempfile::TempDir;

fn open(folder: &Path, code_version: &str) -> Arc<Cache> {
    Cache::open(Some(folder.into()), code_version, 1 << 20)
}

/// Builds one sum, and gives the reasons that it ran for.
fn build(cache: &Arc<Cache>, numbers: &[u64], extra: u64) -> Vec<String> {
    let runner = Runner::new(cache.clone()).building("project", true);
    let job = Sum { numbers: runner.lend_value("the list", numbers.to_vec()), extra };
    let changes = |old: &Sum| {
        let list = runner.origin(job.numbers.digest()).filter(|_| old.inputs() != job.inputs());
        (old.extra != extra).then(|| format!("extra was {}", old.extra)).into_iter().chain(list).collect()
    };
    let sum = runner.run_explained(LABEL, &job, &changes).unwrap();
    assert_eq!(*runner.load(sum).unwrap(), numbers.iter().sum::<u64>() + extra);
    runner.finish().unwrap();
    runner.reruns().into_iter().flat_map(|rerun| rerun.reasons).collect()
}

#[test]
fn results_that_are_held_outlast_any_number_of_later_builds() {
    let folder = TempDir::new().unwrap();
    let cache = open(folder.path(), "1");
    let sum_of = |extra| {
        let runner = Runner::new(cache.clone());
        let numbers = runner.lend_value("the list", vec![1000]);
        let sum = runner.run(LABEL, &Sum { numbers, extra }).unwrap();
        runner.finish().unwrap();
        (runner.results(), numbers, sum)
    };
    let (held, numbers, held_sum) = sum_of(1);
    let (_, _, dropped_sum) = sum_of(2);
    (0..20).for_each(|extra| drop(build(&cache, &[1], extra)));
    let runner = held.runner();
    assert_eq!(*runner.load(held_sum).unwrap(), 1001);
    assert_eq!(*runner.load(runner.run(LABEL, &Sum { numbers, extra: 5 }).unwrap()).unwrap(), 1005);
    assert!(runner.load(dropped_sum).is_err());
}

#[test]
fn a_job_runs_again_only_for_a_reason_that_is_named() {
    let folder = TempDir::new().unwrap();
    let build = |code, numbers: &[u64], extra| build(&open(folder.path(), code), numbers, extra);
    assert_eq!(build("1", &[1, 2], 0), ["it is new"]);
    assert_eq!(build("1", &[1, 2], 0), [""; 0]);
    assert_eq!(build("1", &[1, 2], 10), ["extra was 0"]);
    assert_eq!(build("1", &[1, 3], 1 << 60), ["extra was 10", "the list"]);
    assert_eq!(build("2", &[1, 2], 0), ["it is new"]);
}

#[test]
fn the_small_files_of_a_long_watch_are_joined_and_none_is_lost() {
    let folder = TempDir::new().unwrap();
    let cache = open(folder.path(), "1");
    (0..60).for_each(|extra| drop(build(&cache, &[1], extra)));
    let cache = open(folder.path(), "1");
    assert!(cache_use(folder.path()).files < 5);
    assert!((0..60).all(|extra| build(&cache, &[1], extra).is_empty()));
}

#[test]
fn a_replay_notices_when_the_code_gives_something_else() {
    /// `Sum` as a later version might have it.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Mended(Sum);

    impl Job for Mended {
        const NAME: &'static str = Sum::NAME;
        type Output = u64;

        fn inputs(&self) -> Vec<Digest> {
            vec![self.0.numbers.digest()]
        }

        fn run(&self, inputs: &strew_runner::Inputs) -> Result<u64, strew_runner::Error> {
            Ok(self.0.run(inputs)? + 1)
        }
    }

    let (folder, runner) = (TempDir::new().unwrap(), Runner::new(Cache::open(None, "1", 1 << 20)));
    let bundle = Bundle { folder: folder.path().into() };
    runner.save(LABEL, &Sum { numbers: runner.lend_value("the list", vec![1, 2]), extra: 4 }, &bundle).unwrap();
    let name = &bundle.jobs(Sum::NAME)[0];
    let (same, other) = (bundle.replay::<Sum>(name).unwrap(), bundle.replay::<Mended>(name).unwrap());
    assert_eq!((same.matches, same.output.unwrap().0, other.matches), (true, 7, false));
}

#[test]
fn a_saved_job_that_seems_to_claim_gigabytes_is_refused_without_taking_them() {
    /// `Sum` with text where its number was, so that the number is read as a length.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Changed(strew_runner::Artifact<Vec<u64>>, String);

    impl Job for Changed {
        const NAME: &'static str = Sum::NAME;
        type Output = usize;

        fn inputs(&self) -> Vec<Digest> {
            vec![]
        }

        fn run(&self, _: &strew_runner::Inputs) -> Result<usize, strew_runner::Error> {
            Ok(self.1.len())
        }
    }

    let (folder, runner, claim) = (TempDir::new().unwrap(), Runner::new(Cache::open(None, "1", 1 << 20)), 15 << 30);
    let bundle = Bundle { folder: folder.path().into() };
    runner.save(LABEL, &Sum { numbers: runner.lend_value("the list", vec![1]), extra: claim }, &bundle).unwrap();
    let error = bundle.replay::<Changed>(&bundle.jobs(Sum::NAME)[0]).err().unwrap();
    assert!(format!("{error:?}").contains("damaged or from another version"), "{error:?}");
    if cfg!(target_os = "linux") {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let peak_kib: u64 = status.split_once("VmPeak:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
        assert!(peak_kib << 10 < claim, "{peak_kib} KiB");
    }
}
