//! Reads the part of a model that an engine would draw.

use crate::{kit, roles};
use strew_formats::{MeshUses, godot::ImportFile};
use strew_model::{Appearance, Diagnostic, Glob, Node, Scene, Source};

/// A model's geometry, without its colliders and lower levels of detail.
pub fn read_scene(source: &Source) -> Result<Scene, Diagnostic> {
    strew_formats::read_scene(source, |uses| Ok(as_drawn(source, uses)))
}

/// The meshes that are drawn, scaled as the engine's import settings say if those came with the model.
fn as_drawn(source: &Source, uses: MeshUses) -> MeshUses {
    let mut uses = roles::only_visible(uses);
    if let Some(imported) = ImportFile::of(source).map(|file| file.transform()) {
        uses.nodes.iter_mut().for_each(|node| node.transform = imported * node.transform);
    }
    uses
}

/// The name of a mesh that strew leaves out as a collider or a lower level of detail, but that Godot draws.
pub fn drawn_only_by_godot(source: &Source) -> Result<Option<String>, Diagnostic> {
    let mut name = None;
    strew_formats::read_scene(source, |uses| {
        name = roles::drawn_only_by_godot(uses);
        Ok(MeshUses::default())
    })?;
    Ok(name)
}

/// Leaves out the nodes whose own name or an ancestor's matches one of the globs in `ignore`.
pub fn drop_ignored(nodes: &mut Vec<Node>, ignore: &[String]) {
    let globs: Vec<Glob> = ignore.iter().map(|glob| Glob::new(glob)).collect();
    nodes.retain(|node| !globs.iter().any(|glob| node.path.iter().any(|name| glob.matches(name))));
}

/// Bakes a model, or the node of it called `prop`, into one mesh with its materials and textures.
///
/// Warns of each texture that it must leave out.
pub fn read_appearance(source: &Source, prop: Option<&str>) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    read_asset_appearance(source, prop, &[], true)
}

/// How a file looks when it is shown alone. An earlier build's props are then a part of what there is to see.
pub fn read_whole_appearance(source: &Source) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    strew_formats::read_appearance_with_props(source, |uses| Ok(as_drawn(source, uses)))
}

/// A prop's appearance under a family's `ignore` and `vertex_colors`.
pub fn read_asset_appearance(
    source: &Source,
    prop: Option<&str>,
    ignore: &[String],
    has_vertex_colours: bool,
) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    let mut has_collider = false;
    let (mut appearance, warnings) = strew_formats::read_appearance(source, |uses| {
        has_collider = roles::has_collider(&uses, prop);
        let mut uses = as_drawn(source, uses);
        if let Some(prop) = prop {
            uses.nodes = kit::nodes_of(&uses.nodes, &uses.origins, prop)?;
        }
        drop_ignored(&mut uses.nodes, ignore);
        Ok(uses)
    })?;
    if !has_vertex_colours {
        appearance.parts.iter_mut().for_each(|part| part.colours = Vec::new());
    }
    Ok((Appearance { has_collider, ..appearance }, warnings))
}
