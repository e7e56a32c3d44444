//! The cache folder: which job gave which output, and where each blob's bytes are.

use crate::{
    Digest,
    digest::DigestMap,
    locked,
    pack::{self, Extent, Index, PACK, PackWriter},
    usage::DigestSet,
};
use std::{
    collections::{BTreeSet, HashSet},
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    time::SystemTime,
};

/// Threads that write to one file take turns, so a large build spreads them over this many packs.
const PACK_WRITERS: usize = 8;
/// A build is large once it has this many new blobs. A smaller one writes one pack, so that a watch leaves few files.
const LARGE_BUILD_BLOBS: usize = 2000;

fn writer_of_thread() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static NUMBER: usize = NEXT.fetch_add(1, Ordering::Relaxed) % PACK_WRITERS);
    NUMBER.with(|number| *number)
}

/// Its blobs all refer to this, so none of their entries changes when it is finished.
struct Pack {
    /// The number of the writer that has it until then.
    writer: usize,
    path: OnceLock<PathBuf>,
}

/// A pack that is being written.
struct Unfinished {
    file: PackWriter,
    pack: Arc<Pack>,
    blobs: Mutex<Vec<(Digest, Extent)>>,
}

#[derive(Clone)]
enum Location {
    Pack(Arc<Pack>, Extent),
    Memory(Arc<[u8]>),
}

impl Location {
    /// The finished pack that it is in.
    fn path(&self) -> Option<&PathBuf> {
        if let Self::Pack(pack, _) = self { pack.path.get() } else { None }
    }
}

impl Unfinished {
    fn new(folder: &Path, writer: usize) -> io::Result<Self> {
        let pack = Arc::new(Pack { writer, path: OnceLock::new() });
        Ok(Self { file: PackWriter::new(folder)?, pack, blobs: Mutex::default() })
    }

    /// Lists a blob that has been appended.
    fn list(&self, digest: Digest, extent: Extent) -> Location {
        locked(&self.blobs).push((digest, extent));
        Location::Pack(self.pack.clone(), extent)
    }
}

/// What the store knows of a job's output.
#[derive(Clone, Copy)]
pub(crate) struct Recorded {
    pub output: Digest,
    pub is_stored: bool,
}

#[derive(Default)]
struct Tables {
    jobs: DigestMap<Digest, Digest>,
    blobs: DigestMap<Digest, Location>,
    /// No fewer than the finished packs that `blobs` refers to.
    packs: usize,
    new_jobs: Vec<(Digest, Digest)>,
    new_blobs: usize,
    write_error: Option<io::Error>,
    /// None until `has_written_since_asked` is first called.
    bytes_written: Option<u64>,
}

pub(crate) struct Store {
    folder: Option<PathBuf>,
    code_version: Digest,
    tables: Mutex<Tables>,
    writers: [OnceLock<Option<Unfinished>>; PACK_WRITERS],
    /// The packs read last, still open.
    open: Mutex<Vec<(Arc<Pack>, Arc<File>)>>,
}

impl Tables {
    fn has_news(&self) -> bool {
        !self.new_jobs.is_empty() || self.new_blobs > 0
    }
}

impl Store {
    /// With `verify`, every blob is read now and the bad ones are left out.
    pub fn open(folder: Option<PathBuf>, code_version: Digest, verify: bool) -> Self {
        let mut tables = Tables::default();
        for path in folder.iter().flat_map(|folder| pack::list(folder, PACK)) {
            let Ok(file) = File::open(&path) else { continue };
            let Some(index) = pack::read_index(&file).filter(|index| index.code_version == code_version) else {
                continue;
            };
            if verify && !index.blobs.iter().all(|&(digest, extent)| pack::read_blob(&file, digest, extent).is_some()) {
                tracing::warn!("dropping the damaged cache file {}", path.display());
                // If it cannot be removed, it is still left out of this build.
                let _ = std::fs::remove_file(&path);
                continue;
            }
            tables.packs += 1;
            tables.jobs.extend(index.jobs);
            let pack = Arc::new(Pack { writer: 0, path: path.into() });
            tables.blobs.extend(index.blobs.into_iter().map(|(digest, at)| (digest, Location::Pack(pack.clone(), at))));
        }
        Self { folder, code_version, tables: Mutex::new(tables), writers: Default::default(), open: Mutex::default() }
    }

    fn tables(&self) -> MutexGuard<'_, Tables> {
        locked(&self.tables)
    }

    /// The output of the job with this key, if its bytes are at hand, or else the job's own and it `is_transient`.
    pub fn output_of(&self, key: Digest, is_transient: bool) -> Option<Recorded> {
        let tables = self.tables();
        let output = *tables.jobs.get(&key)?;
        let is_stored = tables.blobs.contains_key(&output);
        (is_stored || (is_transient && tables.blobs.contains_key(&key))).then_some(Recorded { output, is_stored })
    }

    /// Keeps a job's own bytes, and which output it gave.
    pub fn record(&self, key: Digest, job: &[u8], output: Digest) -> Recorded {
        self.put(key, job);
        let mut tables = self.tables();
        tables.jobs.insert(key, output);
        tables.new_jobs.push((key, output));
        Recorded { output, is_stored: tables.blobs.contains_key(&output) }
    }

    fn writer(&self, number: usize) -> Option<&Unfinished> {
        self.writers[number]
            .get_or_init(|| self.noting_failure(Unfinished::new(self.folder.as_ref()?, number)))
            .as_ref()
    }

    fn noting_failure<T>(&self, result: io::Result<T>) -> Option<T> {
        result.map_err(|error| self.tables().write_error = Some(error)).ok()
    }

    /// Keeps a blob: on disk if that works, or else in memory, since a build must not fail for want of a cache.
    pub fn put(&self, digest: Digest, bytes: &[u8]) {
        let number = match self.tables() {
            tables if tables.blobs.contains_key(&digest) => return,
            tables if tables.new_blobs < LARGE_BUILD_BLOBS => 0,
            _ => writer_of_thread(),
        };
        let written =
            self.writer(number).and_then(|it| Some(it.list(digest, self.noting_failure(it.file.append(bytes))?)));
        let location = written.unwrap_or_else(|| Location::Memory(bytes.into()));
        let mut tables = self.tables();
        if tables.blobs.insert(digest, location).is_none() {
            tables.new_blobs += 1;
            tables.bytes_written.iter_mut().for_each(|written| *written += bytes.len() as u64);
        }
    }

    pub fn get(&self, digest: Digest) -> Option<Vec<u8>> {
        let location = self.tables().blobs.get(&digest)?.clone();
        match location {
            Location::Memory(bytes) => Some(bytes.to_vec()),
            Location::Pack(pack, extent) if pack.path.get().is_none() => {
                self.writer(pack.writer)?.file.read(digest, extent)
            }
            Location::Pack(pack, extent) => pack::read_blob(&*self.file(pack)?, digest, extent),
        }
    }

    fn file(&self, pack: Arc<Pack>) -> Option<Arc<File>> {
        /// Well under the usual limits on open files.
        const MOST_OPEN: usize = 32;
        let mut open = locked(&self.open);
        if let Some((_, file)) = open.iter().find(|(known, _)| Arc::ptr_eq(known, &pack)) {
            return Some(file.clone());
        }
        let file = Arc::new(File::open(pack.path.get()?).ok()?);
        open.truncate(MOST_OPEN - 1);
        open.insert(0, (pack, file.clone()));
        Some(file)
    }

    /// Writes what is new as packs.
    pub fn commit(&mut self) -> io::Result<()> {
        let Some(folder) = self.folder.clone().filter(|_| self.tables().has_news()) else { return Ok(()) };
        self.tables().new_blobs = 0;
        let (mut jobs, mut outcome) = (std::mem::take(&mut self.tables().new_jobs), Ok(()));
        // The first writer lists the jobs and goes last, so that no reader finds a job before its output.
        for number in (0..PACK_WRITERS).rev() {
            let writer = self.writers[number].take().flatten().map(Ok);
            let jobs = if number == 0 { std::mem::take(&mut jobs) } else { Vec::new() };
            if let Some(writer) = writer.or_else(|| (number == 0).then(|| Unfinished::new(&folder, number))) {
                outcome = writer.and_then(|writer| self.commit_pack(writer, &folder, jobs)).and(outcome);
            }
        }
        self.tables().write_error.take().map_or(outcome, Err)
    }

    fn commit_pack(&self, writer: Unfinished, folder: &Path, jobs: Vec<(Digest, Digest)>) -> io::Result<()> {
        let Unfinished { file, pack, blobs } = writer;
        let index = Index { code_version: self.code_version, jobs, blobs: std::mem::take(&mut locked(&blobs)) };
        match file.finish(folder, &index) {
            Ok(path) => {
                pack.path.get_or_init(|| path);
                self.tables().packs += 1;
                Ok(())
            }
            Err((error, file)) => {
                self.writers[pack.writer].get_or_init(|| Some(Unfinished { file, pack, blobs: index.blobs.into() }));
                Err(error)
            }
        }
    }

    /// Marks the packs that hold these blobs as just used, so that pruning takes others first.
    pub fn touch(&self, used: impl Iterator<Item = Digest>) {
        let tables = self.tables();
        let mut seen = HashSet::new();
        for digest in used {
            if seen.len() == tables.packs {
                break;
            }
            if let Some(path) = tables.blobs.get(&digest).and_then(Location::path)
                && seen.insert(std::ptr::from_ref(path))
            {
                // A read-only cache is still a cache.
                let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
            }
        }
    }

    /// True when first asked, and then each time that so many bytes have been added.
    pub fn has_written_since_asked(&mut self, bytes: u64) -> bool {
        let mut tables = self.tables();
        let has_written = tables.bytes_written.is_none_or(|written| written >= bytes);
        if has_written {
            tables.bytes_written = Some(0);
        }
        has_written
    }

    /// The packs that hold any of these blobs.
    #[expect(clippy::disallowed_methods, reason = "from one set to another")]
    pub fn packs_of(&self, blobs: &DigestSet) -> BTreeSet<PathBuf> {
        let tables = self.tables();
        let pack = |digest| tables.blobs.get(digest)?.path();
        let packs = HashSet::<_, foldhash::fast::RandomState>::from_iter(
            blobs.iter().filter_map(pack).map(|it| it.as_os_str()),
        );
        packs.iter().map(PathBuf::from).collect()
    }

    /// Forgets the blobs of packs that have been removed.
    #[expect(clippy::disallowed_methods, reason = "order does not matter to what is left")]
    pub fn forget_packs(&mut self, removed: &BTreeSet<PathBuf>) {
        self.tables().blobs.retain(|_, place| !place.path().is_some_and(|path| removed.contains(path)));
        locked(&self.open).clear();
    }

    /// Forgets these jobs and blobs until the store is next opened.
    pub fn forget(&mut self, stale: impl Iterator<Item = Digest>) {
        let mut tables = self.tables();
        for digest in stale {
            tables.jobs.remove(&digest);
            tables.blobs.remove(&digest);
        }
    }
}
