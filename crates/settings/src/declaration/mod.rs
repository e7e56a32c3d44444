//! The means to declare a key. The declarations themselves are in `keys`.

mod bounds;
mod form;
mod key;
mod table_keys;
pub mod value_types;

pub use bounds::{Bounds, InSchema};
pub use form::Form;
pub use key::{About, Declaration, Group, Key, key};
pub use table_keys::TableKeys;
pub(crate) use table_keys::declare_table;
