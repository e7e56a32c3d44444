//! Jobs, the content-keyed cache, shards and file watching. This crate knows nothing of props.

#![expect(clippy::disallowed_types, reason = "its tables are only looked up, and walking them is still banned")]

mod asked;
mod atomic_write;
mod bundle;
mod cache;
mod codec;
mod digest;
mod erased;
mod history;
mod job;
mod lock;
mod maintenance;
mod memory;
mod pack;
mod put_off;
mod runner;
mod shard;
mod store;
mod system;
mod tracker;
mod transient;
mod usage;
mod watch;

pub use asked::{Asked, AskedTotals};
pub use atomic_write::{put_in_place, sweep, temporary_file, write_whole};
pub use bundle::{Bundle, Record, Replay};
pub use cache::Cache;
pub use digest::{Digest, Hasher};
pub use job::{Artifact, Error, Inputs, Job, Label, Value};
pub use lock::locked;
pub use maintenance::{CacheUse, cache_use, prune};
pub use runner::{Rerun, Results, Runner, Tally, unless_put_off};
pub use shard::Shard;
pub use system::{lock_folder, rename};
pub use tracker::{Stamp, Tracker, read_file};
pub use usage::Skippable;
pub use watch::{Signal, Watcher};
