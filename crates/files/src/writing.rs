//! Writes a file, with a diagnostic if that fails.

use std::{fmt::Display, path::Path};
use strew_model::{Code, Diagnostic};

pub fn cannot_write(path: &Path, error: impl Display) -> Diagnostic {
    Code::CannotWrite
        .error(format!("cannot write {}: {}", path.display(), error.to_string().trim_end()))
        .help("check that the folder is writable and its disk has room, or name another place")
}

/// The file arrives by rename, so it is never seen half-written.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    strew_runner::write_whole(path, bytes).map_err(|error| cannot_write(path, &error))
}
