//! Reads FBX and OBJ through ufbx. Messages from here name the place inside the file; the caller adds the file.

mod appearance;
mod companions;
mod deform;
mod graph;
mod load;
mod materials;
mod scene;

pub(crate) use appearance::read_appearance;
pub(crate) use companions::{fbx_textures, libraries, obj_textures};
pub(crate) use scene::read_scene;
