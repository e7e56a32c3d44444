//! The two glTF formats, and the parts that they share.

mod document;
mod groups;
mod instanced;
mod materials;
mod meshes;
mod plain;

pub use instanced::INSTANCED;
pub use plain::PLAIN;
