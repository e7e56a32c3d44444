//! What Unix and Windows do differently with files, behind the same functions.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

pub use native::lock_folder;
pub use native::rename;
pub(crate) use native::{is_abandoned, mark_in_use, read_at, write_at};
