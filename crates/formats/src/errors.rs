//! The errors that every reader gives.

use crate::format::Format;
use strew_model::{Code, Diagnostic};

/// The error for a file that cannot serve as a `role`, such as "model".
pub(crate) fn unsupported(format: Option<Format>, role: &str) -> Diagnostic {
    Code::UnsupportedFormat.error(match format {
        Some(format) => format!("{} is not a {role} format that strew reads", format.name()),
        None => format!("the file is not in a {role} format that strew reads"),
    })
}

/// Refuses what stands in for a file whose content never arrived. `what` begins the message.
pub(crate) fn check_present(what: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    if bytes.is_empty() {
        Err(Code::DamagedFile.error(format!("{what} is empty")).help("export or copy it again"))
    } else if bytes.starts_with(b"version https://git-lfs") {
        Err(Code::MissingFile
            .error(format!("{what} is a Git LFS pointer"))
            .help("run `git lfs pull` to fetch its content"))
    } else {
        Ok(())
    }
}

/// Puts the file, or a place inside it, before a message.
pub fn inside(place: impl std::fmt::Display, diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{place}: {}", diagnostic.message), ..diagnostic }
}

/// The error for a file that breaks its format's rules.
pub(crate) fn damaged(message: impl Into<String>) -> Diagnostic {
    Code::DamagedFile.error(message).help("the file is damaged; export or copy it again")
}
