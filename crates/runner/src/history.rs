//! The jobs of a project's last build, which `--explain` holds the next build's against.

use crate::{Digest, codec, digest::DigestMap, write_whole};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// Each job's key, by a hash of its name and label.
pub(crate) type Keys = DigestMap<Digest, Digest>;

pub(crate) struct History {
    /// The jobs of the last build that asked for all of them.
    whole: PathBuf,
    /// Those that builds have asked for since. It stays small, so a watch does not write the world's at every save.
    since: PathBuf,
}

fn read(path: &Path) -> Keys {
    codec::unseal(&fs::read(path).unwrap_or_default()).and_then(codec::decode).unwrap_or_default()
}

#[expect(clippy::disallowed_methods, reason = "they are sorted here")]
fn write(path: &Path, keys: &Keys) -> io::Result<()> {
    // A list of pairs has the same bytes as a table.
    let mut pairs = Vec::from_iter(keys.iter().map(|(identity, key)| (*identity, *key)));
    pairs.sort_unstable();
    let bytes = codec::seal(&codec::encode(&pairs));
    if fs::read(path).is_ok_and(|old| old == bytes) { Ok(()) } else { write_whole(path, &bytes) }
}

impl History {
    pub fn of(folder: &Path, project: Digest) -> Self {
        let path = |name: Digest| folder.join(format!("{name}.strew-jobs"));
        Self { whole: path(project), since: path(project.and(b"since")) }
    }

    pub fn read(&self) -> Keys {
        let mut keys = read(&self.whole);
        keys.extend(read(&self.since));
        keys
    }

    pub fn replace(&self, keys: &Keys) -> io::Result<()> {
        write(&self.whole, keys)?;
        fs::remove_file(&self.since).or_else(|error| if self.since.exists() { Err(error) } else { Ok(()) })
    }

    pub fn add(&self, keys: &Keys) -> io::Result<()> {
        let mut since = read(&self.since);
        since.extend(keys);
        write(&self.since, &since)
    }
}
