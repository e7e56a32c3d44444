//! Reads FBX and OBJ through ufbx.

mod appearance;
mod deform;
mod graph;
mod load;
mod materials;
mod references;
mod scene;

use super::resolver::{Companions, Reference};
use super::{ModelReader, Select};
use strew_model::{Appearance, Diagnostic, Scene, Source};

/// The two formats that ufbx reads into one kind of scene.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Fbx,
    Obj,
}

impl ModelReader for Dialect {
    fn name(&self) -> &'static str {
        match self {
            Self::Fbx => "FBX",
            Self::Obj => "OBJ",
        }
    }

    fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Fbx => &["fbx"],
            Self::Obj => &["obj"],
        }
    }

    fn signature(&self) -> Option<&'static [u8]> {
        (*self == Self::Fbx).then_some(b"Kaydara FBX")
    }

    fn references(&self, name: &str, bytes: &[u8], wanted: Companions) -> Vec<Reference> {
        match self {
            _ if wanted != Companions::All => Vec::new(),
            Self::Fbx => references::fbx_textures(bytes),
            Self::Obj => references::libraries(name, bytes),
        }
    }

    fn read_scene(&self, source: &Source, select: Select) -> Result<Scene, Diagnostic> {
        scene::read_scene(source, *self, select)
    }

    fn read_appearance(&self, source: &Source, select: Select) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
        appearance::read_appearance(source, *self, select)
    }
}
