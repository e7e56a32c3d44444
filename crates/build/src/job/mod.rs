//! How a job is declared.
//!
//! A job's fields are exactly what its stage function reads. They are its cache key, its list of inputs and the words
//! of `--explain`, so none of those can drift from the others.

#[macro_use]
mod macros;

pub(crate) mod explanation;
pub(crate) mod field;
pub(crate) mod kind;
pub(crate) mod settings;

pub use explanation::{Explanation, Wording};
pub use field::{Compare, JobField, inputs_of};
pub use kind::{JobKind, Output};
