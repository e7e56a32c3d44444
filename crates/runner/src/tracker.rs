//! What a build has read from disk, so that it can be asked whether any of that has changed.

use crate::{Digest, locked};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

/// A file system's clock may not tick between two writes this close: FAT keeps times to two seconds.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// What the file system says of a file, short of its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// On Unix, the inode and the time of its last change, which catch a file replaced by one with the same date.
    identity: [i64; 3],
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            [metadata.ino() as i64, metadata.ctime(), metadata.ctime_nsec()]
        };
        #[cfg(not(unix))]
        let identity = [0; 3];
        Some(Self { length: metadata.len(), modified: metadata.modified().ok(), identity })
    }

    fn is_recent(&self) -> bool {
        self.modified.is_none_or(|time| time.elapsed().is_ok_and(|age| age < TIMESTAMP_RESOLUTION))
    }
}

/// Reads a plain file. A device or a pipe may never end, and cannot be read twice.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(not_a_file()) }
}

pub(crate) fn not_a_file() -> io::Error {
    io::Error::other("it is a folder, a device or a pipe, not a file")
}

/// Also adds to its argument any further folder that has come to matter.
type HasChanged = Arc<dyn Fn(&mut Vec<PathBuf>) -> bool + Send + Sync>;

#[derive(Clone)]
struct Check {
    /// Whether it searches folders, which is slower than to look at one file.
    is_search: bool,
    has_changed: HasChanged,
}

#[derive(Default)]
struct Tracked {
    checks: BTreeMap<PathBuf, Check>,
    folders: BTreeSet<PathBuf>,
    /// Until then, the files may be in the middle of a save.
    in_doubt_until: Option<Instant>,
}

#[derive(Clone, Default)]
pub struct Tracker(Arc<Mutex<Tracked>>);

impl Tracker {
    fn tracked(&self) -> MutexGuard<'_, Tracked> {
        locked(&self.0)
    }

    /// Reads a file. One that cannot be read is tracked too, so that its arrival counts as a change.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let stamp = Stamp::of(path);
        let bytes = read_file(path);
        let content =
            bytes.as_ref().ok().filter(|_| stamp.as_ref().is_some_and(Stamp::is_recent)).map(|b| Digest::of(b));
        // A link is watched at both ends.
        let target = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
        let folders = [Some(path), target.as_deref()].into_iter().filter_map(|file| Some(file?.parent()?.to_owned()));
        let (file, is_stamp_enough) = (path.to_owned(), AtomicBool::new(content.is_none()));
        let has_changed = move |_: &mut Vec<PathBuf>| {
            if Stamp::of(&file) != stamp {
                return true;
            }
            if is_stamp_enough.load(Ordering::Relaxed) {
                return false;
            }
            // Once the clock has moved on, any further write must change the stamp, so this read is the last.
            let is_old = !stamp.as_ref().is_some_and(Stamp::is_recent);
            let is_rewritten = read_file(&file).is_ok_and(|now| Some(Digest::of(&now)) != content);
            is_stamp_enough.store(is_old && !is_rewritten, Ordering::Relaxed);
            is_rewritten
        };
        self.add(path, folders.collect(), Check { is_search: false, has_changed: Arc::new(has_changed) });
        bytes
    }

    /// Tracks something else, such as what a glob matched. Only a change inside `folders` can alter it, or inside
    /// those that `has_changed` adds to its argument.
    pub fn observe(
        &self,
        name: &Path,
        folders: Vec<PathBuf>,
        has_changed: impl Fn(&mut Vec<PathBuf>) -> bool + Send + Sync + 'static,
    ) {
        self.add(name, folders, Check { is_search: true, has_changed: Arc::new(has_changed) });
    }

    fn add(&self, name: &Path, folders: Vec<PathBuf>, check: Check) {
        let mut tracked = self.tracked();
        tracked.checks.entry(name.to_owned()).or_insert(check);
        tracked.folders.extend(folders);
    }

    /// Whatever is no longer as it was read, in order of name.
    pub fn changes(&self) -> Vec<PathBuf> {
        Vec::from_iter(BTreeSet::from_iter(self.changed()))
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.changed().next().is_some()
    }

    /// Checks lazily, and files before searches.
    fn changed(&self) -> impl Iterator<Item = PathBuf> {
        let mut checks = Vec::from_iter(self.tracked().checks.clone());
        checks.sort_by_key(|(_, check)| check.is_search);
        checks.into_iter().filter_map(|(name, check)| {
            let mut folders = Vec::new();
            let has_changed = (check.has_changed)(&mut folders);
            self.tracked().folders.extend(folders);
            has_changed.then_some(name)
        })
    }

    /// As `changes`, but first waits until a save that was still under way would have shown.
    pub fn final_changes(&self) -> Vec<PathBuf> {
        let until = self.tracked().in_doubt_until;
        until.into_iter().for_each(|until| std::thread::sleep(until.saturating_duration_since(Instant::now())));
        self.changes()
    }

    pub(crate) fn doubt_for(&self, time: Duration) {
        self.tracked().in_doubt_until = Some(Instant::now() + time);
    }

    pub fn clear(&self) {
        *self.tracked() = Tracked::default();
    }

    pub(crate) fn folders(&self) -> BTreeSet<PathBuf> {
        self.tracked().folders.clone()
    }
}
