//! Refuses the names that openusd would follow for ever.

use crate::errors::damaged;
use strew_model::Diagnostic;

/// No name may hold a brace. openusd takes a path that closes one it never opened for its own parent.
pub fn check(name_or_path: &str) -> Result<(), Diagnostic> {
    match name_or_path.split_once('}') {
        Some((before, _)) if !before.contains('{') => {
            Err(damaged(format!("`{}` has a stray brace", name_or_path.escape_debug())))
        }
        _ => Ok(()),
    }
}
