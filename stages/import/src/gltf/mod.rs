//! Reads glTF 2.0 and GLB. Messages from here name the place inside the file; the caller adds the file.

mod accessor;
mod appearance;
mod container;
mod deform;
mod draco;
mod dressed;
mod file;
mod graph;
mod materials;
mod meshopt;
mod scene;
mod schema;
mod transform;
mod triangles;
mod uri;

pub(crate) use appearance::read_appearance;
pub(crate) use dressed::read_dressed;
pub(crate) use scene::read_scene;
pub(crate) use uri::references;
