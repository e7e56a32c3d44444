//! File operations on Unix, where locks are advisory and an open file may be replaced.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::FileExt,
    path::Path,
};

pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

pub fn mark_in_use(file: &File) {
    // Some network drives have no locks; the file then never counts as abandoned.
    let _ = file.try_lock();
}

pub fn is_abandoned(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| file.try_lock().is_ok())
}

/// Puts `from` in the place of `to`, in one step.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Waits for a turn at `folder`, which lasts until the result is dropped. Gives nothing where no lock can be had.
pub fn lock_folder(folder: &Path) -> Option<File> {
    let lock = File::open(folder).ok()?;
    if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        tracing::warn!("waiting for another build to finish with {}", folder.display());
    }
    lock.lock().is_ok().then_some(lock)
}
