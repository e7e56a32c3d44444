//! The jobs of a project's last build, which `--explain` holds the next build's against.

use crate::{Digest, codec, digest::DigestMap, write_whole};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// Each job's key, by a hash of its name and label.
pub(crate) type Keys = DigestMap<Digest, Digest>;
/// The same in the order asked for, which is far quicker to add to. Of two with one name and label, the later counts.
pub(crate) type KeyList = Vec<(Digest, Digest)>;

pub(crate) struct History {
    /// The jobs of the last build that asked for all of them.
    whole: PathBuf,
    /// Those that builds have asked for since. It stays small, so a watch does not write the world's at every save.
    since: PathBuf,
}

fn read(path: &Path) -> KeyList {
    codec::unseal(&fs::read(path).unwrap_or_default()).and_then(codec::decode).unwrap_or_default()
}

fn write(path: &Path, mut pairs: KeyList) -> io::Result<()> {
    pairs.reverse();
    pairs.sort_by_key(|&(identity, _)| identity);
    pairs.dedup_by_key(|&mut (identity, _)| identity);
    let bytes = codec::seal(&codec::encode(&pairs));
    if fs::read(path).is_ok_and(|old| old == bytes) { Ok(()) } else { write_whole(path, &bytes) }
}

impl History {
    pub fn of(folder: &Path, project: Digest) -> Self {
        let path = |name: Digest| folder.join(format!("{name}.strew-jobs"));
        Self { whole: path(project), since: path(project.and(b"since")) }
    }

    pub fn read(&self) -> Keys {
        read(&self.whole).into_iter().chain(read(&self.since)).collect()
    }

    pub fn replace(&self, keys: KeyList) -> io::Result<()> {
        write(&self.whole, keys)?;
        fs::remove_file(&self.since).or_else(|error| if self.since.exists() { Err(error) } else { Ok(()) })
    }

    pub fn add(&self, keys: KeyList) -> io::Result<()> {
        let mut since = read(&self.since);
        since.extend(keys);
        write(&self.since, since)
    }
}
