//! Reads glTF 2.0 and GLB.

mod accessor;
mod appearance;
mod container;
mod deform;
mod draco;
mod file;
mod graph;
mod materials;
mod meshopt;
mod scene;
mod schema;
mod stated_transforms;
mod transform;
mod triangles;
mod uri;

use super::resolver::{Companions, Reference};
use super::{ModelReader, Select, StatedTransforms};
use strew_model::{Appearance, Diagnostic, Scene, Source};

/// As much of a glTF file's JSON as `T` asks for.
pub fn parse_json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Diagnostic> {
    container::Container::open(bytes)?.parse()
}

pub struct Gltf;

impl ModelReader for Gltf {
    fn name(&self) -> &'static str {
        "glTF"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["glb", "gltf"]
    }

    fn signature(&self) -> Option<&'static [u8]> {
        Some(b"glTF")
    }

    fn references(&self, _name: &str, bytes: &[u8], wanted: Companions) -> Vec<Reference> {
        uri::relative_paths(bytes, wanted).into_iter().flatten().map(Reference::from_model).collect()
    }

    fn read_scene(&self, source: &Source, select: Select) -> Result<Scene, Diagnostic> {
        scene::read_scene(&file::File::open(source)?, select)
    }

    fn read_scene_with_props(&self, source: &Source, select: Select) -> Result<(Scene, StatedTransforms), Diagnostic> {
        let mut file = file::File::open(source)?;
        file.root.keeps_props = true;
        let scene = scene::read_scene(&file, select)?;
        let transforms = stated_transforms::read(&file, &scene)?;
        Ok((scene, transforms))
    }

    fn read_appearance(&self, source: &Source, select: Select) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
        appearance::read_appearance(source, false, select)
    }

    fn read_appearance_with_props(
        &self,
        source: &Source,
        select: Select,
    ) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
        appearance::read_appearance(source, true, select)
    }
}
