//! Keeping the cache folder in order, and writing files so that none is ever half there.

use crate::{
    Digest,
    pack::{self, Draft, Index, PACK},
    system,
};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};
use tempfile::{NamedTempFile, TempPath};

const TEMPORARY: (&str, &str) = (".strew-", ".part");

/// A file in `folder` that vanishes unless it is put in place. `sweep` leaves it alone while its writer lives.
pub fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    // Made as any other file is, since a private one would shut others out of a shared cache.
    let create = |path: &Path| File::create_new(path);
    let file = tempfile::Builder::new().prefix(TEMPORARY.0).suffix(TEMPORARY.1).make_in(folder, create)?;
    system::mark_in_use(file.as_file());
    Ok(file)
}

/// Gives a temporary file its lasting name, replacing any file that has it.
pub fn put_in_place(mut file: TempPath, path: &Path) -> io::Result<()> {
    system::rename(&file, path).map(|()| file.disable_cleanup(true))
}

/// Writes `bytes` so that `path` holds either its old content or the new.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return Err(crate::tracker::not_a_file());
    }
    fs::create_dir_all(folder)?;
    let mut file = temporary_file(folder)?;
    file.write_all(bytes)?;
    put_in_place(file.into_temp_path(), path)
}

fn age(path: &Path) -> Duration {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.ok().and_then(|time| SystemTime::now().duration_since(time).ok()).unwrap_or_default()
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// Removes the temporary files of builds that were killed.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let is_temporary = name.starts_with(TEMPORARY.0) && name.ends_with(TEMPORARY.1);
        if is_temporary && age(&path).as_secs() > 60 && system::is_abandoned(&path) {
            let _ = fs::remove_file(path);
        }
    }
}

/// Joins small packs once there are many, so that opening the cache stays quick after a long watch.
pub(crate) fn consolidate(folder: &Path, code_version: Digest) -> io::Result<()> {
    const MANY: usize = 48;
    const SMALL: u64 = 1 << 20;
    let small: Vec<PathBuf> = pack::list(folder, PACK).into_iter().filter(|path| size(path) < SMALL).collect();
    if small.len() < MANY {
        return Ok(());
    }
    let draft = Draft::new(folder)?;
    let mut joined = Index { code_version, jobs: Vec::new(), blobs: Vec::new() };
    let mut emptied = Vec::new();
    for path in small {
        let Ok(file) = File::open(&path) else { continue };
        let Some(index) = pack::read_index(&file).filter(|index| index.code_version == code_version) else { continue };
        joined.jobs.extend(index.jobs);
        for (digest, extent) in index.blobs {
            if let Some(bytes) = pack::read_blob(&file, digest, extent) {
                joined.blobs.push((digest, draft.append(&bytes)?));
            }
        }
        emptied.push(path);
    }
    if emptied.len() < MANY {
        return Ok(());
    }
    draft.finish(folder, &joined).map_err(|(error, _)| error)?;
    emptied.iter().try_for_each(fs::remove_file)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct CacheUse {
    pub files: u64,
    pub bytes: u64,
}

fn total<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> CacheUse {
    paths.fold(CacheUse::default(), |sum, path| CacheUse { files: sum.files + 1, bytes: sum.bytes + size(path) })
}

/// The packs, and the notes that builds leave of their jobs and outputs.
fn cache_files(folder: &Path) -> Vec<PathBuf> {
    [PACK, "strew-jobs", "strew-outputs"].map(|extension| pack::list(folder, extension)).concat()
}

pub fn cache_use(folder: &Path) -> CacheUse {
    total(cache_files(folder).iter())
}

/// Removes packs unused for longer than `max_age`, then the least recently used until `max_bytes` is met.
pub fn prune(folder: &Path, max_age: Option<Duration>, max_bytes: Option<u64>) -> io::Result<CacheUse> {
    sweep(folder);
    let mut packs = cache_files(folder);
    packs.sort_by_cached_key(|path| age(path));
    let mut kept = 0;
    packs.retain(|path| {
        let fits =
            max_bytes.is_none_or(|most| kept + size(path) <= most) && max_age.is_none_or(|most| age(path) < most);
        kept += if fits { size(path) } else { 0 };
        !fits
    });
    let removed = total(packs.iter());
    for path in packs {
        fs::remove_file(path)
            .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    }
    Ok(removed)
}
