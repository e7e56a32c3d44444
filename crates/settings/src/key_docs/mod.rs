//! The files in `docs/` that are made from the declarations in `keys`.

mod json;
mod reference;
mod schema;

pub use reference::with_key_tables;
pub use schema::schema;
