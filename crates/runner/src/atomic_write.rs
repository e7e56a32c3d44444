//! Writes a file under a temporary name and renames it, so that none is ever half there.

use crate::system;
use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    time::{Duration, SystemTime},
};
use tempfile::{NamedTempFile, TempPath};

const TEMPORARY_PREFIX: &str = ".strew-";
const TEMPORARY_SUFFIX: &str = ".part";
/// A younger temporary file is left alone, since its writer may not have marked it as in use yet.
const LEAST_ABANDONED_SECONDS: u64 = 60;

/// A file in `folder` that vanishes unless it is put in place. `sweep` leaves it alone while its writer lives.
pub fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    // Made as any other file is, since a private one would shut others out of a shared cache.
    let create = |path: &Path| File::create_new(path);
    let file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX).make_in(folder, create)?;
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

/// The time since a file was modified; zero if that is unknown.
pub(crate) fn age(path: &Path) -> Duration {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.ok().and_then(|time| SystemTime::now().duration_since(time).ok()).unwrap_or_default()
}

/// Removes the temporary files of builds that were killed.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let is_temporary = name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
        if is_temporary && age(&path).as_secs() > LEAST_ABANDONED_SECONDS && system::is_abandoned(&path) {
            let _ = fs::remove_file(path);
        }
    }
}
