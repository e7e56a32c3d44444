//! A pack is one cache file: blobs end to end, then a sealed index, then the index's length.
//!
//! A pack is named by its content, never changes, and arrives by rename. So builds can share a cache without locks,
//! and caches merge by copying.

use crate::{
    Digest, codec, locked,
    system::{read_at, rename, write_at},
    temporary_file,
};
use serde::{Deserialize, Serialize};
use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::Mutex,
};
use tempfile::NamedTempFile;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub offset: u64,
    pub length: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Index {
    pub code_version: Digest,
    /// Each job's key with the digest of its output.
    pub jobs: Vec<(Digest, Digest)>,
    pub blobs: Vec<(Digest, Extent)>,
}

/// The blob at `extent`, if it is there and hashes to `digest`.
pub(crate) fn read_blob(file: &File, digest: Digest, extent: Extent) -> Option<Vec<u8>> {
    let mut bytes = vec![0; usize::try_from(extent.length).ok()?];
    read_at(file, &mut bytes, extent.offset).ok()?;
    (Digest::of(&bytes) == digest).then_some(bytes)
}

pub(crate) fn read_index(file: &File) -> Option<Index> {
    let end = file.metadata().ok()?.len().checked_sub(8)?;
    let mut length = [0; 8];
    read_at(file, &mut length, end).ok()?;
    let start = end.checked_sub(u64::from_le_bytes(length))?;
    let mut bytes = vec![0; usize::try_from(end - start).ok()?];
    read_at(file, &mut bytes, start).ok()?;
    let index: Index = codec::decode(codec::unseal(&bytes)?)?;
    index.blobs.iter().all(|(_, blob)| blob.offset.saturating_add(blob.length) <= start).then_some(index)
}

/// The files in `folder` that are named as ours of this kind, sorted. Nothing else there is ever touched.
pub(crate) fn list(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        name.split_once('.').is_some_and(|(stem, rest)| rest == extension && Digest::parse(stem).is_some())
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_ours).collect();
    paths.sort();
    paths
}

pub(crate) const PACK: &str = "strew-pack";

/// Smaller blobs wait in memory and are written together, once there are so many bytes of them.
const SMALL_BLOB_BYTES: usize = 8192;
const MOST_WAITING_BYTES: usize = 256 << 10;

/// A pack being written. Any thread may append to it and read back.
pub(crate) struct PackWriter {
    file: NamedTempFile,
    waiting: Mutex<Waiting>,
}

/// The end of a pack, which is not in its file yet.
#[derive(Default)]
struct Waiting {
    offset: u64,
    bytes: Vec<u8>,
}

impl Waiting {
    /// If this fails they go on waiting, and can still be read.
    fn write_to(&mut self, file: &File) -> io::Result<()> {
        write_at(file, &self.bytes, self.offset)?;
        self.offset += self.bytes.len() as u64;
        self.bytes.clear();
        Ok(())
    }
}

impl PackWriter {
    pub fn new(folder: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        Ok(Self { file: temporary_file(folder)?, waiting: Mutex::default() })
    }

    pub fn append(&self, bytes: &[u8]) -> io::Result<Extent> {
        let (mut waiting, is_small) = (locked(&self.waiting), bytes.len() < SMALL_BLOB_BYTES);
        if !is_small || waiting.bytes.len() > MOST_WAITING_BYTES {
            waiting.write_to(self.file.as_file())?;
        }
        let extent = Extent { offset: waiting.offset + waiting.bytes.len() as u64, length: bytes.len() as u64 };
        if is_small {
            waiting.bytes.extend_from_slice(bytes);
            return Ok(extent);
        }
        waiting.offset += extent.length;
        drop(waiting);
        write_at(self.file.as_file(), bytes, extent.offset).map(|()| extent)
    }

    /// A blob that has been appended.
    pub fn read(&self, digest: Digest, extent: Extent) -> Option<Vec<u8>> {
        let waiting = locked(&self.waiting);
        if let Some(start) = extent.offset.checked_sub(waiting.offset) {
            return Some(waiting.bytes[start as usize..][..extent.length as usize].to_vec());
        }
        drop(waiting);
        read_blob(self.file.as_file(), digest, extent)
    }

    /// Ends the pack with its index and names it. A pack that cannot be finished comes back, still readable.
    pub fn finish(mut self, folder: &Path, index: &Index) -> Result<PathBuf, (io::Error, Self)> {
        let mut tail = codec::seal(&codec::encode(index));
        let path = folder.join(format!("{}.{PACK}", Digest::of(&tail)));
        tail.extend((tail.len() as u64).to_le_bytes());
        let written = self.append(&tail).and_then(|_| locked(&self.waiting).write_to(self.file.as_file()));
        if let Err(error) = written.and_then(|()| rename(self.file.path(), &path)) {
            return Err((error, self));
        }
        self.file.disable_cleanup(true);
        Ok(path)
    }
}
