//! Reads the part of a model that an engine would draw.

use crate::{kit, roles};
use strew_model::{Appearance, Diagnostic, Scene, Source};

/// A model's geometry, without its colliders and lower levels of detail.
pub fn read_scene(source: &Source) -> Result<Scene, Diagnostic> {
    strew_formats::read_scene(source, |uses| Ok(roles::only_visible(uses)))
}

/// Bakes a model, or the node of it called `prop`, into one mesh with its materials and textures.
///
/// Warns of each texture that it must leave out.
pub fn read_appearance(source: &Source, prop: Option<&str>) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    let mut has_collider = false;
    let (appearance, warnings) = strew_formats::read_appearance(source, |uses| {
        has_collider = roles::has_collider(&uses, prop);
        let mut uses = roles::only_visible(uses);
        if let Some(prop) = prop {
            uses.nodes = kit::nodes_of(&uses.nodes, &uses.origins, prop)?;
        }
        Ok(uses)
    })?;
    Ok((Appearance { has_collider, ..appearance }, warnings))
}
