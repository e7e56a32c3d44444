//! What Unix and Windows do differently with files, behind the same functions.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

pub(crate) use native::{is_abandoned, mark_in_use, read_at, write_at};
pub use native::{lock_folder, rename};
