//! Reads USD through the openusd crate, which composes the stage. The geometry's rules are UsdGeom's.

mod appearance;
mod binary;
mod curves;
mod files;
mod flatten;
mod instancer;
mod materials;
mod names;
mod panics;
mod polygons;
mod references;
mod scene;
mod solids;
mod stage;
mod transform;
mod tree;
mod values;

use super::resolver::{Companions, Reference};
use super::{ModelReader, Select, StatedTransforms};
use panics::guarded;
use strew_model::{Appearance, Diagnostic, Scene, Source};

pub use files::is_layer;

const EXTENSIONS: [&str; 4] = ["usd", "usdc", "usda", "usdz"];

pub struct Usd;

impl ModelReader for Usd {
    fn name(&self) -> &'static str {
        "USD"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &EXTENSIONS
    }

    fn signature(&self) -> Option<&'static [u8]> {
        Some(openusd::usdc::MAGIC)
    }

    fn references(&self, name: &str, bytes: &[u8], wanted: Companions) -> Vec<Reference> {
        references::of_layer(strew_model::last_step(name), bytes, wanted)
    }

    fn read_scene(&self, source: &Source, select: Select) -> Result<Scene, Diagnostic> {
        guarded(|| Ok(scene::read_scene(source, false, select)?.0))
    }

    fn read_scene_with_props(&self, source: &Source, select: Select) -> Result<(Scene, StatedTransforms), Diagnostic> {
        guarded(|| scene::read_scene(source, true, select))
    }

    fn read_appearance(&self, source: &Source, select: Select) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
        guarded(|| appearance::read_appearance(source, false, select))
    }

    fn read_appearance_with_props(
        &self,
        source: &Source,
        select: Select,
    ) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
        guarded(|| appearance::read_appearance(source, true, select))
    }
}
