use crate::{
    Artifact, Backlog, Bundle, Digest, Error, Inputs, Job, Label, Value, codec, explain,
    job::Origin,
    locked,
    memory::{Memory, Shared, Slot},
    store::Store,
    upkeep,
};
use serde::Serialize;
use std::{
    any::TypeId,
    cell::RefCell,
    collections::{BTreeMap, HashMap, HashSet},
    io,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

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

/// What the current build has asked for.
#[derive(Default)]
struct Ledger {
    outputs: HashMap<Digest, Digest>,
    /// Each job's key, by a hash of its name and label.
    keys: BTreeMap<Digest, Digest>,
    tallies: BTreeMap<&'static str, Tally>,
    lent: HashMap<Slot, Shared>,
    origins: HashMap<Digest, String>,
    reruns: Vec<Rerun>,
}

/// Runs each job at most once for its inputs. Any thread may ask.
pub struct Runner {
    folder: Option<PathBuf>,
    code_version: Digest,
    store: Store,
    memory: Mutex<Memory>,
    memory_budget: usize,
    ledger: Mutex<Ledger>,
    /// The last build's keys, when reruns are to be explained.
    forerunners: Option<BTreeMap<Digest, Digest>>,
    history_file: Option<PathBuf>,
    /// The keys and outputs of the last few builds, newest first.
    recent: Vec<Vec<Digest>>,
    cancelled: Arc<AtomicBool>,
    backlog: Option<Arc<Backlog>>,
}

impl Runner {
    /// Opens the cache in `folder`; with none, nothing outlives the runner. Entries of other code are never used.
    pub fn open(folder: Option<PathBuf>, code_version: &str, memory_budget: usize) -> Self {
        let code_version = Digest::of(code_version.as_bytes());
        if let Some(folder) = &folder {
            upkeep::sweep(folder);
            if let Err(error) = upkeep::consolidate(folder, code_version) {
                tracing::debug!("left the cache's small files as they are: {error}");
            }
        }
        Self {
            store: Store::open(folder.clone(), code_version, false),
            folder,
            code_version,
            memory: Mutex::default(),
            memory_budget,
            ledger: Mutex::default(),
            forerunners: None,
            history_file: None,
            recent: Vec::new(),
            cancelled: Arc::default(),
            backlog: None,
        }
    }

    /// Raise this to make every further job end with `Error::Cancelled`.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// From now on, does only the part of a build that the backlog wants.
    pub fn hold_back(&mut self) -> Arc<Backlog> {
        self.backlog.insert(Arc::default()).clone()
    }

    pub fn backlog(&self) -> Option<&Backlog> {
        self.backlog.as_deref()
    }

    /// Starts a build of `project`, whose last build is what reruns are explained against.
    pub fn begin(&mut self, project: &str, explain: bool) {
        let name = format!("{}.strew-jobs", self.code_version.and(project.as_bytes()));
        self.history_file = self.folder.as_ref().map(|folder| folder.join(name));
        self.forerunners = explain.then(|| {
            let bytes = self.history_file.as_ref().and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
            codec::unseal(&bytes).and_then(codec::decode).unwrap_or_default()
        });
        self.ledger = Mutex::default();
    }

    /// Lends a value, such as a file's bytes, to this build's jobs without storing it. `digest` must cover all of it.
    pub fn lend<T: Value>(&self, name: &str, digest: Digest, value: Arc<T>) -> Artifact<T> {
        let mut ledger = locked(&self.ledger);
        ledger.lent.insert((digest, TypeId::of::<T>()), value);
        ledger.origins.insert(digest, name.into());
        Artifact::new(digest)
    }

    /// Lends a value that is cheap to encode.
    pub fn lend_value<T: Value>(&self, name: &str, value: T) -> Artifact<T> {
        self.lend(name, Digest::of(&codec::encode(&value)), Arc::new(value))
    }

    /// Stores a value from `lend_value`, so that it can be loaded after this build. Other artifacts can be already.
    pub fn outlast<T: Value>(&self, artifact: Artifact<T>) {
        let lent = locked(&self.ledger).lent.get(&(artifact.digest(), TypeId::of::<T>())).cloned();
        if let Some(value) = lent.and_then(|value| value.downcast::<T>().ok()) {
            self.store.put(artifact.digest(), &codec::encode(&*value));
        }
    }

    pub fn run<J: Job>(&self, label: Label, job: &J) -> Result<Artifact<J::Output>, Error> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        let mut recipe = Vec::with_capacity(512);
        codec::encode_into(&(self.code_version, J::NAME, job), &mut recipe);
        let key = Digest::of(&recipe);
        let identity = Digest::of(&codec::encode(&(J::NAME, label.subject, label.tile)));
        let started = Instant::now();
        let cached = self.store.output_of(key);
        if let Some(backlog) = self.backlog().filter(|_| cached.is_none())
            && let Some(stand_in) = backlog.put_off(identity, label.tile, &recipe)
        {
            return Ok(Artifact::new(stand_in));
        }
        let output = match cached {
            Some(output) => output,
            None => {
                let output = self.keep(job.run(&Inputs(Origin::Cache(self)))?);
                self.store.put(key, &recipe);
                self.store.record(key, output);
                tracing::trace!("{} {label} took {:?}", J::NAME, started.elapsed());
                output
            }
        };
        let reasons =
            self.forerunners.as_ref().filter(|_| cached.is_none()).map(|keys| self.reasons(keys.get(&identity), job));
        let mut ledger = locked(&self.ledger);
        ledger.keys.insert(identity, key);
        if self.forerunners.is_some() {
            ledger.origins.insert(output, format!("the result of {} for {label}", J::NAME));
        }
        let is_first = ledger.outputs.insert(key, output).is_none();
        let tally = ledger.tallies.entry(J::NAME).or_default();
        tally.cached += u64::from(is_first && cached.is_some());
        if cached.is_none() {
            tally.ran += 1;
            tally.busy_ms += started.elapsed().as_secs_f64() * 1e3;
        }
        let rerun = |reasons| Rerun { job: J::NAME, subject: label.subject.into(), tile: label.tile, reasons };
        ledger.reruns.extend(reasons.map(rerun));
        Ok(Artifact::new(output))
    }

    fn keep<T: Value>(&self, value: T) -> Digest {
        thread_local!(static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
        let (digest, size) = SCRATCH.with_borrow_mut(|bytes| {
            bytes.clear();
            bytes.shrink_to(8 << 20);
            codec::encode_into(&value, bytes);
            let digest = Digest::of(bytes);
            self.store.put(digest, bytes);
            (digest, bytes.len())
        });
        self.remember(digest, Arc::new(value), size);
        digest
    }

    fn remember<T: Value>(&self, digest: Digest, value: Arc<T>, encoded_size: usize) {
        let size = encoded_size + encoded_size / 2 + 128;
        let dropped = locked(&self.memory).put((digest, TypeId::of::<T>()), value, size, self.memory_budget);
        drop(dropped);
    }

    /// Says that this build will not read an artifact again, so that it leaves memory before those that it will.
    pub fn release<T: Value>(&self, artifact: Artifact<T>) {
        locked(&self.memory).demote((artifact.digest(), TypeId::of::<T>()));
    }

    pub fn load<T: Value>(&self, artifact: Artifact<T>) -> Result<Arc<T>, Error> {
        if artifact.is_put_off() {
            return Err(Error::PutOff);
        }
        let slot = (artifact.digest(), TypeId::of::<T>());
        let remembered = locked(&self.memory).get(slot);
        let at_hand = remembered.or_else(|| locked(&self.ledger).lent.get(&slot).cloned());
        if let Some(value) = at_hand.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let bytes = self.store.get(artifact.digest()).ok_or(Error::Damaged)?;
        let value = Arc::new(codec::decode::<T>(&bytes).ok_or(Error::Damaged)?);
        self.remember(artifact.digest(), value.clone(), bytes.len());
        Ok(value)
    }

    fn reasons<J: Job>(&self, forerunner: Option<&Digest>, job: &J) -> Vec<String> {
        let recipe = forerunner.and_then(|&key| self.store.get(key));
        let Some((_, _, old)) = recipe.and_then(|bytes| codec::decode::<(Digest, String, J)>(&bytes)) else {
            return vec![if forerunner.is_some() { "it left the cache" } else { "it is new" }.into()];
        };
        let [old, new] = [&old, job].map(|job| serde_json::to_value(job).unwrap_or_default());
        let found = explain::differences::<J>(&old, &new, &|digest| locked(&self.ledger).origins.get(&digest).cloned());
        if found.is_empty() { vec!["it left the cache".into()] } else { found }
    }

    /// Runs `job` again and saves it, with everything that it reads, so that it can be replayed elsewhere.
    pub fn save<J: Job>(&self, label: Label, job: &J, bundle: &Bundle) -> Result<(), Error> {
        let inputs = Inputs(Origin::Recorded(self, RefCell::default()));
        let output = job.run(&inputs);
        let Origin::Recorded(_, copies) = inputs.0 else { unreachable!("made just above") };
        Ok(bundle.add(label, job, &copies.into_inner(), output.ok().as_ref())?)
    }

    /// By job name, for the current build.
    pub fn tallies(&self) -> BTreeMap<&'static str, Tally> {
        locked(&self.ledger).tallies.clone()
    }

    /// The current build's jobs that ran, in the order they finished, if it began with `explain`.
    pub fn reruns(&self) -> Vec<Rerun> {
        locked(&self.ledger).reruns.clone()
    }

    /// Ends a build: writes its new entries, and lets go of what recent builds have not used.
    pub fn finish(&mut self) -> io::Result<()> {
        const REMEMBERED_BUILDS: usize = 8;
        let ledger = std::mem::take(&mut *locked(&self.ledger));
        #[expect(clippy::disallowed_methods, reason = "only ever used as a set")]
        let used: Vec<Digest> = ledger.outputs.iter().flat_map(|(key, output)| [*key, *output]).collect();
        self.store.touch(used.iter().copied());
        let written = self.store.commit();
        self.recent.insert(0, used);
        if self.recent.len() > REMEMBERED_BUILDS {
            let oldest = self.recent.pop().unwrap_or_default();
            let live: HashSet<Digest> = self.recent.iter().flatten().copied().collect();
            locked(&self.memory).retain(|digest| live.contains(&digest));
            self.store.forget(oldest.into_iter().filter(|digest| !live.contains(digest)));
        }
        written?;
        // A part of a build is nothing to explain the next one against.
        let Some(path) = self.history_file.as_ref().filter(|_| self.backlog.is_none()) else { return Ok(()) };
        let history = codec::seal(&codec::encode(&ledger.keys));
        if std::fs::read(path).is_ok_and(|old| old == history) { Ok(()) } else { upkeep::write_whole(path, &history) }
    }

    /// Ends a build that did not get through: keeps its work, but not as the build to explain the next against.
    pub fn abandon(&mut self) {
        self.ledger = Mutex::default();
        if let Err(error) = self.store.commit() {
            tracing::debug!("could not cache an unfinished build's work: {error}");
        }
    }

    /// Checks every stored blob and drops the bad ones.
    pub fn repair(&mut self) {
        self.abandon();
        self.store = Store::open(self.folder.clone(), self.code_version, true);
    }
}
