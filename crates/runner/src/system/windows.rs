//! File operations on Windows.
//!
//! Locks here would shut out readers, so a file is claimed by holding it open. A folder cannot be locked at all.

use std::{
    fs::{self, File},
    io,
    os::windows::fs::{FileExt, OpenOptionsExt},
    path::Path,
    sync::Once,
    thread,
    time::Duration,
};

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
/// Two seconds in all: long enough for a brief hold, and short enough to report a lasting one.
const RETRY_PAUSE: Duration = Duration::from_millis(20);
const MOST_RETRIES: usize = 100;

pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    transfer(bytes.len(), |done| file.seek_read(&mut bytes[done..], offset + done as u64))
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    transfer(bytes.len(), |done| file.seek_write(&bytes[done..], offset + done as u64))
}

fn transfer(length: usize, mut step: impl FnMut(usize) -> io::Result<usize>) -> io::Result<()> {
    let mut done = 0;
    while done < length {
        done += Some(step(done)?).filter(|&moved| moved > 0).ok_or(io::ErrorKind::UnexpectedEof)?;
    }
    Ok(())
}

/// That it is open is mark enough.
pub fn mark_in_use(_: &File) {}

pub fn is_abandoned(path: &Path) -> bool {
    File::options().read(true).share_mode(0).open(path).is_ok()
}

/// Virus scanners, indexers and an engine's importer hold a file for a moment, and it cannot be replaced meanwhile.
fn with_retries<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..MOST_RETRIES {
        match attempt() {
            Err(error) if matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)) => {
                thread::sleep(RETRY_PAUSE);
            }
            result => return result,
        }
    }
    attempt()
}

/// Puts `from` in the place of `to`, in one step.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    with_retries(|| fs::rename(from, to))
}

/// Waits for a turn at `folder`, which lasts until the result is dropped. Gives nothing where no lock can be had.
pub fn lock_folder(folder: &Path) -> Option<File> {
    let mut options = File::options();
    // The system removes the file when its holder ends, even by being killed.
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let notice = Once::new();
    loop {
        match with_retries(|| options.open(folder.join(".strew-lock"))) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                notice.call_once(|| tracing::warn!("waiting for another build to finish with {}", folder.display()));
            }
            result => return result.ok(),
        }
    }
}
