//! Cache packs and bundles. Each input gets a true checksum, so that the decoders behind it are reached.
//!
//! The first byte says what the rest is: a pack's index, a saved job, or an artifact of one of several types.
#![no_main]

use serde::{Deserialize, Serialize};
use std::{fs, path::Path};
use strew_model::{Appearance, Catalogue, Finding, Placed, Scene, Seated, Source, Terrain};
use strew_runner::{Artifact, Bundle, Cache, Digest, Error, Inputs, Job, Label, Runner, Value};
use tempfile::TempDir;

const CODE: &str = "fuzz";
const LABEL: Label = Label { subject: "fuzz", tile: None };

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Load<T>(Artifact<T>);

impl<T: Value> Job for Load<T> {
    const NAME: &'static str = "fuzz.load";
    type Output = String;

    fn inputs(&self) -> Vec<Digest> {
        vec![self.0.digest()]
    }

    fn run(&self, inputs: &Inputs) -> Result<String, Error> {
        inputs.get(self.0).map(|_| "loaded".into())
    }
}

fn digest_bytes(bytes: &[u8]) -> [u8; 16] {
    u128::from_str_radix(&Digest::of(bytes).to_string(), 16).unwrap().to_le_bytes()
}

fn sealed(payload: &[u8]) -> Vec<u8> {
    [b"strew\0\0\x01", &digest_bytes(payload)[..], payload].concat()
}

fn only_file(folder: &Path, extension: &str) -> std::path::PathBuf {
    let mut paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.extension().is_some_and(|own| own == extension)).unwrap()
}

/// Saves a true bundle, puts `payload` in the place of its job or its artifact, and replays it.
fn replay<T: Value + Default>(folder: &Path, payload: &[u8], is_job: bool) {
    let (runner, bundle) = (Runner::new(Cache::open(None, CODE, 0)), Bundle { folder: folder.into() });
    runner.save(LABEL, &Load(runner.lend_value("input", T::default())), &bundle).unwrap();
    let file = if is_job { only_file(folder, "job") } else { only_file(&folder.join("artifacts"), "bin") };
    let whole = fs::read(&file).unwrap();
    assert_eq!(sealed(&whole[sealed(&[]).len()..]), whole, "this target seals as strew does");
    fs::write(file, sealed(payload)).unwrap();
    if let Err(Error::Failed(error)) = bundle.replay::<Load<T>>(&bundle.jobs(Load::<T>::NAME)[0]) {
        assert!(error.to_string().contains("damaged"), "{error}");
    }
}

/// Makes a true pack, lays `changes` over its index, and builds from it.
fn build(folder: &Path, changes: &[u8]) {
    let ask = |runner: &Runner| runner.load(runner.run(LABEL, &Load(runner.lend_value("input", 7u8)))?);
    let runner = Runner::new(Cache::open(Some(folder.into()), CODE, 0));
    ask(&runner).unwrap();
    runner.finish().unwrap();
    let path = only_file(folder, "strew-pack");
    let pack = fs::read(&path).unwrap();
    let (rest, length) = pack.split_last_chunk().unwrap();
    let (blobs, index) = rest.split_at(rest.len() - u64::from_le_bytes(*length) as usize);
    let mut index = index[sealed(&[]).len()..].to_vec();
    index.resize(index.len().max(changes.len()), 0);
    index.iter_mut().zip(changes).for_each(|(byte, change)| *byte ^= change);
    let index = sealed(&index);
    fs::write(path, [blobs, &index, &(index.len() as u64).to_le_bytes()].concat()).unwrap();

    let runner = Runner::new(Cache::open(Some(folder.into()), CODE, 0));
    let output = ask(&runner).or_else(|_| {
        runner.cache().repair();
        ask(&runner)
    });
    assert_eq!(*output.expect("a repaired cache serves"), "loaded");
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((kind, payload)) = data.split_first() else { return };
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    match kind % 10 {
        0 => build(folder, payload),
        1 => replay::<u8>(folder, payload, true),
        2 => replay::<Source>(folder, payload, false),
        3 => replay::<Scene>(folder, payload, false),
        4 => replay::<Terrain>(folder, payload, false),
        5 => replay::<Catalogue>(folder, payload, false),
        6 => replay::<Appearance>(folder, payload, false),
        7 => replay::<Vec<Seated>>(folder, payload, false),
        8 => replay::<Placed>(folder, payload, false),
        _ => replay::<Vec<Finding>>(folder, payload, false),
    }
});
