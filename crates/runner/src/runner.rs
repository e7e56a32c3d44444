//! Runs the jobs of one build or one question, and counts them.

use crate::{
    Artifact, Bundle, Cache, Digest, Error, Inputs, Job, Label, Shard, Value,
    asked::{self, Asked, AskedTotals},
    codec,
    digest::DigestMap,
    erased::{AnyJob, Decode, Kind, decode_shared},
    history::{History, KeyList, Keys},
    job::Origin,
    locked,
    memory::{Shared, Slot},
    put_off::{PutOffJobs, Remainder},
    shard::Block,
    store::Recorded,
    transient::Recipe,
    usage::{Skippable, Used},
};
use serde::Serialize;
use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    io,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

/// Says how a job differs from the one with these encoded fields.
type Changes<'a> = &'a dyn Fn(&[u8]) -> Vec<String>;

/// How many of one kind of job ran, how many were found in the cache, and the time spent running them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub ran: u64,
    pub cached: u64,
    pub busy_ms: f64,
}

/// A job that ran, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rerun {
    pub job: &'static str,
    pub subject: String,
    pub tile: Option<[i64; 2]>,
    pub reasons: Vec<String>,
}

/// What has been asked for so far.
#[derive(Default)]
struct Requests {
    /// Each job's output, by its key.
    outputs: DigestMap<Digest, Digest>,
    keys: KeyList,
    tallies: BTreeMap<&'static str, Tally>,
    lent_files: DigestMap<Slot, Shared>,
    lent_values: DigestMap<Slot, Shared>,
    /// The file or job that each artifact came from.
    origins: HashMap<Digest, String>,
    reruns: Vec<Rerun>,
    has_skipped: bool,
}

impl Requests {
    #[expect(clippy::disallowed_methods, reason = "only ever used as a set")]
    fn used(&self) -> Used {
        Used {
            digests: self.outputs.iter().flat_map(|(key, output)| [*key, *output]).collect(),
            is_whole: !self.has_skipped,
        }
    }
}

/// Keeps one build's artifacts loadable, whatever is built afterwards.
pub struct Results {
    cache: Arc<Cache>,
    lent_values: Arc<DigestMap<Slot, Shared>>,
    _pinned: Arc<Used>,
}

impl Results {
    /// A runner that can load those artifacts and run further jobs on them. No build cancels it or waits for it.
    pub fn runner(&self) -> Runner {
        Runner { inherited: self.lent_values.clone(), ..Runner::new(self.cache.clone()) }
    }
}

/// Runs each job at most once for its inputs. Any thread may ask.
pub struct Runner {
    cache: Arc<Cache>,
    requests: Mutex<Requests>,
    /// The values that were lent to the build that this runner follows.
    inherited: Arc<DigestMap<Slot, Shared>>,
    /// The last build's keys, when reruns are to be explained.
    previous_keys: Option<Keys>,
    history: Option<History>,
    /// How many bytes `finish` leaves in the cache beyond what is in use. With none, it leaves all.
    spare_bytes: Option<u64>,
    cancelled: Arc<AtomicBool>,
    /// Only a shard has these.
    put_off_jobs: Option<PutOffJobs>,
}

impl Runner {
    pub fn new(cache: Arc<Cache>) -> Self {
        let (requests, inherited, previous_keys, history, spare_bytes, cancelled, put_off_jobs) = Default::default();
        Self { cache, requests, inherited, previous_keys, history, spare_bytes, cancelled, put_off_jobs }
    }

    /// Makes this a build of `project`, whose last build is what reruns are explained against.
    pub fn building(self, project: &str, explain: bool) -> Self {
        let project = self.cache.code_version().and(project.as_bytes());
        let history = self.cache.folder().map(|folder| History::of(folder, project));
        let previous_keys = explain.then(|| history.as_ref().map(History::read).unwrap_or_default());
        Self { history, previous_keys, ..self }
    }

    /// Has `finish` remove what was used longest ago, until the cache holds only `spare_bytes` beyond what is in use.
    pub fn trimming_to(self, spare_bytes: u64) -> Self {
        Self { spare_bytes: Some(spare_bytes), ..self }
    }

    /// While `flag` is raised, every job ends with `Error::Cancelled`.
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    /// Puts off every job on a tile until `run_shard` wants it.
    pub fn sharded(self) -> Self {
        Self { put_off_jobs: Some(PutOffJobs::default()), ..self }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Lends a file's content to jobs without storing it. `digest` must hash all of it.
    pub fn lend_file<T: Value>(&self, name: &str, digest: Digest, value: T) -> Artifact<T> {
        let (artifact, mut requests) = (Artifact::new(digest), locked(&self.requests));
        requests.lent_files.insert(artifact.slot(), Arc::new(value));
        requests.origins.insert(digest, name.into());
        artifact
    }

    /// As `lend_file`, but the file stays in the build's `Results`, so that a transient job may read it.
    pub fn lend_lasting_file<T: Value>(&self, name: &str, digest: Digest, value: T) -> Artifact<T> {
        let artifact = Artifact::new(digest);
        self.lend(artifact.slot(), Arc::new(value));
        locked(&self.requests).origins.insert(digest, name.into());
        artifact
    }

    /// Lends a small value that no job made. Unlike a file, it stays in the build's `Results`.
    pub fn lend_value<T: Value>(&self, name: &str, value: T) -> Artifact<T> {
        self.lend_lasting_file(name, Digest::of_value(&value), value)
    }

    /// The first stays. Of two recipes for one output, only the first is sure not to need that output itself.
    fn lend(&self, slot: Slot, value: Shared) {
        asked::record(|asked| asked.lent_values.push((slot, value.clone())));
        locked(&self.requests).lent_values.entry(slot).or_insert(value);
    }

    pub fn run<J: Job>(&self, label: Label, job: &J) -> Result<Artifact<J::Output>, Error> {
        self.run_explained(label, job, &|_| Vec::new())
    }

    /// As `run`. When reruns are explained, `changes` says how `job` differs from the last build's with this label.
    pub fn run_explained<J: Job>(
        &self,
        label: Label,
        job: &J,
        changes: &dyn Fn(&J) -> Vec<String>,
    ) -> Result<Artifact<J::Output>, Error> {
        let changes = |fields: &[u8]| codec::decode(fields).map(|old| changes(&old)).unwrap_or_default();
        self.ask(Kind::of::<J>(), label, job, &changes).map(Artifact::new)
    }

    fn ask(&self, kind: Kind, label: Label, job: &dyn AnyJob, changes: Changes) -> Result<Digest, Error> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        let (name, heading) = (kind.name, kind.heading(self.cache.code_version()));
        let key = codec::with_bytes(&[&heading, job], Digest::of);
        let identity = Digest::of_value(&(name, label.subject, label.tile));
        let cached = self.cache.store().output_of(key, kind.rerun.is_some());
        if let Some(put_off_jobs) = self.put_off_jobs.as_ref().filter(|_| cached.is_none())
            && let Some(stand_in) = put_off_jobs.put_off(identity, key, label.tile, job.inputs())
        {
            return Ok(stand_in);
        }
        let (Recorded { output, is_stored }, took) = match cached {
            Some(cached) => (cached, None),
            None => {
                let started = Instant::now();
                let value = job.run(&Inputs(Origin::Cache(self)))?;
                let output = self.cache.put(value, kind.rerun.map(|_| started.elapsed()));
                let recorded =
                    codec::with_bytes(&[&heading, job], |bytes| self.cache.store().record(key, bytes, output));
                tracing::trace!("{name} {label} took {:?}", started.elapsed());
                (recorded, Some(started.elapsed()))
            }
        };
        // A job that gives back one of its inputs is no way to make that.
        if let Some(rerun) = kind.rerun.filter(|_| !is_stored && !job.inputs().contains(&output)) {
            self.lend(Slot::of::<Recipe>(output), Arc::new(Recipe::new(key, rerun)));
        }
        let explained = self.previous_keys.as_ref().filter(|_| cached.is_none());
        let reasons = explained.map(|keys| self.reasons(keys.get(&identity), changes));
        let mut requests = locked(&self.requests);
        if self.previous_keys.is_some() {
            requests.origins.insert(output, format!("the result of {name} for {label}"));
        }
        let is_first = requests.outputs.insert(key, output).is_none();
        requests.keys.push((identity, key));
        asked::record(|asked| {
            asked.digests.extend([key, output]);
            asked.names.extend(is_first.then_some(name));
        });
        let tally = requests.tallies.entry(name).or_default();
        tally.cached += u64::from(is_first && cached.is_some());
        if let Some(took) = took {
            tally.ran += 1;
            tally.busy_ms += took.as_secs_f64() * 1e3;
        }
        let rerun = |reasons| Rerun { job: name, subject: label.subject.into(), tile: label.tile, reasons };
        requests.reruns.extend(reasons.map(rerun));
        Ok(output)
    }

    /// Takes these jobs as asked for and found in the cache. `finish_keeping` must then be told of them.
    #[expect(clippy::disallowed_methods, reason = "from one table to another")]
    pub fn skip(&self, totals: &AskedTotals) {
        let mut requests = locked(&self.requests);
        requests.has_skipped = true;
        totals.jobs.iter().for_each(|(name, count)| requests.tallies.entry(name).or_default().cached += count);
        totals
            .lent_values
            .iter()
            .for_each(|(slot, value)| _ = requests.lent_values.entry(*slot).or_insert(value.clone()));
    }

    fn reasons(&self, previous_key: Option<&Digest>, changes: Changes) -> Vec<String> {
        let Some(&key) = previous_key else { return vec!["it is new".into()] };
        let found = self.cache.store().get(key).map(|previous| changes(Kind::fields(&previous)));
        found.filter(|found| !found.is_empty()).unwrap_or_else(|| vec!["it left the cache".into()])
    }

    /// Names the file or job that an artifact came from, when reruns are explained.
    pub fn origin(&self, digest: Digest) -> Option<String> {
        locked(&self.requests).origins.get(&digest).cloned()
    }

    /// Says that this build will not read an artifact again, so that it leaves memory before those that it will.
    pub fn release<T: Value>(&self, artifact: Artifact<T>) {
        self.cache.release(artifact.slot());
    }

    pub fn load<T: Value>(&self, artifact: Artifact<T>) -> Result<Arc<T>, Error> {
        self.find(artifact.slot(), decode_shared::<T>)?.downcast().map_err(|_| Error::Damaged)
    }

    fn find(&self, slot: Slot, decode: Decode) -> Result<Shared, Error> {
        self.require(Artifact::<()>::new(slot.digest))?;
        let at_hand = self.cache.in_memory(slot).or_else(|| self.lent(slot)).or_else(|| self.cache.read(slot, decode));
        at_hand.map(Ok).unwrap_or_else(|| {
            let recipe = self.lent(Slot::of::<Recipe>(slot.digest)).and_then(|it| it.downcast::<Recipe>().ok());
            recipe.ok_or(Error::Damaged)?.follow(self, slot)
        })
    }

    /// Fails as `load` would while the artifact's job is put off, but loads nothing.
    pub fn require<T>(&self, artifact: Artifact<T>) -> Result<(), Error> {
        if artifact.digest().is_stand_in() { Err(Error::PutOff) } else { Ok(()) }
    }

    /// As `load`, for a value that only spares later jobs some inputs. Until its job has run, it is `assumed`.
    pub fn load_or<T: Value>(&self, artifact: Artifact<T>, assumed: impl FnOnce() -> T) -> Result<Arc<T>, Error> {
        if artifact.digest().is_stand_in() { Ok(Arc::new(assumed())) } else { self.load(artifact) }
    }

    fn lent(&self, slot: Slot) -> Option<Shared> {
        let requests = locked(&self.requests);
        let tables = [&requests.lent_files, &requests.lent_values, &*self.inherited];
        tables.into_iter().find_map(|table| table.get(&slot).cloned())
    }

    /// Does `work`, in which each job is chosen by the result of the last. So none of them can be put off.
    pub fn in_sequence<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.put_off_jobs {
            Some(put_off_jobs) => put_off_jobs.wanting_all(work),
            None => work(),
        }
    }

    /// Calls `pass` until it has run every job on the shard's tiles that it can. Says whether that is all of them.
    ///
    /// The shards divide the tiles of `weights` so that each gets about the same weight.
    pub fn run_shard(
        &self,
        shard: Shard,
        weights: &BTreeMap<[i64; 2], u64>,
        pass: impl Fn() -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let (block, put_off_jobs) =
            (Block::of(shard, weights), self.put_off_jobs.as_ref().expect("the runner is `sharded`"));
        loop {
            let reached_the_end = unless_put_off(pass())?.is_some();
            match put_off_jobs.want(|tile| block.contains(tile)) {
                Remainder::Wanted => {}
                Remainder::Blocked => return Ok(false),
                Remainder::Nothing => return Ok(reached_the_end),
            }
        }
    }

    /// Runs `job` again and saves it, with everything that it reads, so that it can be replayed elsewhere.
    pub fn save<J: Job>(&self, label: Label, job: &J, bundle: &Bundle) -> Result<(), Error> {
        self.save_any(J::NAME, label, job, bundle)
    }

    fn save_any(&self, name: &str, label: Label, job: &dyn AnyJob, bundle: &Bundle) -> Result<(), Error> {
        let inputs = Inputs(Origin::Recorded(self, RefCell::default()));
        let output = job.run(&inputs).ok().map(|output| codec::measure(&*output).0);
        let Origin::Recorded(_, copies) = inputs.0 else { unreachable!("made just above") };
        Ok(bundle.add(name, label, job, &copies.into_inner(), output)?)
    }

    /// By job name.
    pub fn tallies(&self) -> BTreeMap<&'static str, Tally> {
        locked(&self.requests).tallies.clone()
    }

    /// The jobs that ran, in the order they finished, if reruns are explained.
    pub fn reruns(&self) -> Vec<Rerun> {
        locked(&self.requests).reruns.clone()
    }

    /// The artifacts made and the values lent so far.
    pub fn results(&self) -> Results {
        let requests = locked(&self.requests);
        let used = Arc::new(requests.used());
        self.cache.pin(&used);
        Results { cache: self.cache.clone(), lent_values: Arc::new(requests.lent_values.clone()), _pinned: used }
    }

    /// Ends a build, once: writes its new entries, and records it as the one to explain the next against.
    pub fn finish(&self) -> io::Result<()> {
        self.finish_keeping(&[], &|_| {})
    }

    /// The same for a build that could skip work. `retired` is what could be skipped before it, and no longer can.
    pub fn finish_keeping(&self, retired: &[Asked], skippable: Skippable) -> io::Result<()> {
        let mut requests = locked(&self.requests);
        let mut used = requests.used();
        used.digests.extend(retired.iter().flat_map(|asked| &asked.digests));
        self.cache.finish_build(used, skippable)?;
        self.spare_bytes.map_or(Ok(()), |spare| self.cache.trim(spare, skippable))?;
        // A part of a build is nothing to explain the next one against.
        let Some(history) = self.history.as_ref().filter(|_| self.put_off_jobs.is_none()) else { return Ok(()) };
        let keys = std::mem::take(&mut requests.keys);
        if requests.has_skipped { history.add(keys) } else { history.replace(keys) }
    }
}

/// The value, or none if it waits for a job that was put off.
pub fn unless_put_off<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::PutOff) => Ok(None),
        result => result.map(Some),
    }
}
