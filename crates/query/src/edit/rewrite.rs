//! A change to one of the user's files, which can be made and taken back byte for byte.

use std::{fs, io::ErrorKind, path::PathBuf};
use strew_model::{Code, Diagnostic};

/// A file that does not exist has no bytes.
#[derive(Clone, Debug)]
pub(super) struct Rewrite {
    pub file: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Rewrite {
    /// What the file is to hold.
    pub fn bytes(&self) -> &[u8] {
        self.after.as_deref().unwrap_or_default()
    }

    pub fn reversed(&self) -> Self {
        Self { file: self.file.clone(), before: self.after.clone(), after: self.before.clone() }
    }

    /// Writes the file, unless something else has changed it. A link stays a link.
    pub fn apply(&self) -> Result<(), Diagnostic> {
        let file = self.file.display();
        let cannot_write = |error: std::io::Error| {
            Code::CannotWrite.error(format!("cannot write {file}: {error}")).help("check that you may write there")
        };
        let now = match fs::read(&self.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.map_err(cannot_write)?),
        };
        if now != self.before {
            let message = format!("{file} was saved by something else meanwhile");
            return Err(Code::InputChanged.error(message).help("make the edit again"));
        }
        let real = self.file.canonicalize().unwrap_or_else(|_| self.file.clone());
        match &self.after {
            Some(bytes) => strew_runner::write_whole(&real, bytes),
            None => fs::remove_file(&real),
        }
        .map_err(cannot_write)
    }
}
