//! Hands a level or prop file to the reader of its format.
//!
//! A new format is a folder here with a [`ModelReader`], and an entry in [`READERS`]. Its extensions also go in
//! `strew_model::MODEL_EXTENSIONS`, which globs search by.

mod fbx;
mod gltf;
mod limits;
mod lines;
mod reader;
mod resolver;
mod skin;
mod texture;
mod triangles;
mod usd;
mod visible_parts;

pub(crate) use gltf::parse_json as parse_gltf_json;
pub use limits::check_triangles;
pub use reader::{MeshUses, StatedTransform, StatedTransforms};
pub(crate) use reader::{ModelReader, Select};
pub use resolver::{Companions, referenced_paths, resolve_source};
pub use usd::is_layer as is_usd_file;

use crate::errors::{check_present, inside, unsupported};
use crate::format::Format;
use strew_model::{Appearance, Diagnostic, Scene, Source};

pub(crate) const READERS: &[&dyn ModelReader] = &[&gltf::Gltf, &fbx::Dialect::Fbx, &fbx::Dialect::Obj, &usd::Usd];

/// Reads a model's triangles, lines and nodes. It needs only [`Companions::Geometry`].
///
/// `select` narrows the nodes before any mesh is decoded, so one that it drops costs nothing and may be damaged.
pub fn read_scene(
    source: &Source,
    mut select: impl FnMut(MeshUses) -> Result<MeshUses, Diagnostic>,
) -> Result<Scene, Diagnostic> {
    with_reader(source, |reader| reader.read_scene(source, &mut select))
}

/// As [`read_scene`], for a scene whose props are to be checked or moved.
///
/// From a format that strew can rewrite, it includes an earlier build's props, and the transforms that the file states.
pub fn read_scene_with_props(
    source: &Source,
    mut select: impl FnMut(MeshUses) -> Result<MeshUses, Diagnostic>,
) -> Result<(Scene, StatedTransforms), Diagnostic> {
    with_reader(source, |reader| reader.read_scene_with_props(source, &mut to_bake(&mut select)))
}

/// Bakes the nodes that `select` keeps into one mesh with its materials and textures.
///
/// Warns of each texture that it must leave out. `has_collider` is for the caller to set.
pub fn read_appearance(
    source: &Source,
    mut select: impl FnMut(MeshUses) -> Result<MeshUses, Diagnostic>,
) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    appearance_from(source, |reader| reader.read_appearance(source, &mut to_bake(&mut select)))
}

/// As [`read_appearance`], with an earlier build's props.
pub fn read_appearance_with_props(
    source: &Source,
    mut select: impl FnMut(MeshUses) -> Result<MeshUses, Diagnostic>,
) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    appearance_from(source, |reader| reader.read_appearance_with_props(source, &mut to_bake(&mut select)))
}

fn appearance_from(
    source: &Source,
    read: impl FnOnce(&dyn ModelReader) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic>,
) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    let (appearance, warnings) = with_reader(source, read)?;
    Ok((appearance, warnings.into_iter().map(|warning| inside(&source.name, warning)).collect()))
}

/// `select`, for a caller that will hold the triangles of every use.
fn to_bake(select: Select) -> impl FnMut(MeshUses) -> Result<MeshUses, Diagnostic> {
    |uses| check_triangles(uses.triangles).and_then(|()| select(uses))
}

/// Calls `read` with the reader of the file's format, and puts the file's name before any error.
fn with_reader<T>(
    source: &Source,
    read: impl FnOnce(&dyn ModelReader) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let read = |()| match Format::of(&source.name, &source.bytes) {
        Some(Format::Model(reader)) => read(reader),
        other => Err(unsupported(other, "model").help("export it as glTF 2.0 (.glb or .gltf), FBX, OBJ or USD")),
    };
    check_present("the file", &source.bytes).and_then(read).map_err(|error| inside(&source.name, error))
}

#[test]
fn globs_search_for_exactly_the_extensions_that_are_read() {
    use std::collections::BTreeSet;
    let read: BTreeSet<&str> = READERS.iter().flat_map(|reader| reader.extensions()).copied().collect();
    assert_eq!(read, BTreeSet::from(strew_model::MODEL_EXTENSIONS));
}
