//! TOML text as a tree, and the means to read checked values from it.

mod log;
mod path;
mod source;
mod syntax_error;
mod table;
mod tree;
mod value;

pub use log::{Accepted, Log, either, suggest};
pub use path::normalise;
pub use source::{Source, Span};
pub use table::Table;
pub use tree::{Entry, Kind, Node};
pub use value::{Value, word_among};
