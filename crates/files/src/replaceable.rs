//! Keeps a slip on the command line from costing the user a file.

use std::{fs::File, io::Read, path::Path};
use strew_model::{Code, Diagnostic};

/// Every mark lies within this many bytes of the start, so a large file need not be read.
const HEAD_BYTES: u64 = 1024;

/// The start of a plain file, where each kind that strew writes has its mark.
pub fn head(path: &Path) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    path.is_file().then(|| File::open(path))?.ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    Some(head)
}

pub fn in_the_way(path: &Path) -> Diagnostic {
    Code::InTheWay.error(format!("{} is in the way, and strew did not write it", path.display()))
}

pub fn in_the_way_of(path: &Path, flag: &str) -> Diagnostic {
    in_the_way(path).help(format!("move it, or give {flag} another name"))
}

/// Refuses the `path` given to `flag` unless it is free, empty, or an earlier result: one with `mark` near its start.
pub fn check_replaceable(path: &Path, mark: &str, flag: &str) -> Result<(), Diagnostic> {
    let is_ours = |head: Vec<u8>| head.is_empty() || head.windows(mark.len()).any(|window| window == mark.as_bytes());
    if !path.exists() || head(path).is_some_and(is_ours) {
        return Ok(());
    }
    Err(in_the_way_of(path, flag))
}
