//! `props.glb`: a node for each prop, which opens everywhere.

use super::document::{Document, node_name};
use super::{groups::Groups, meshes::Meshes};
use crate::column::{Column, numbers_of, tint_of};
use crate::format::Exporter;
use crate::item::{Contents, Item, Transform};
use crate::names::quoted;
use crate::text::{
    IdWriter, push_hex_colour, push_index, push_list, push_metres, push_scale, push_shortest, push_text,
};
use strew_model::Diagnostic;

pub const PLAIN: Exporter =
    Exporter { companions: crate::textures::shared_files, meshes_only: true, ..Exporter::new("props.glb", write) };

/// Enough for most nodes, so that the output seldom has to grow.
const NODE_BYTES: usize = 224;

/// A GLB file with one node for each item, named by its id. Nodes share their asset's mesh.
fn write(Contents { kinds, items, columns, .. }: Contents) -> Result<Vec<u8>, Diagnostic> {
    let mut document = Document::new(items.len() * NODE_BYTES);
    let (mut meshes, mut groups) = (Meshes::new(kinds, items), Groups::new(kinds));
    let mut ids: Vec<Option<IdWriter>> = kinds.iter().map(|_| None).collect();
    for (row, Item { kind, prop }) in items.iter().enumerate() {
        let kind = *kind as usize;
        let mesh = meshes.of(&mut document, kind)?;
        let id = ids[kind].get_or_insert_with(|| IdWriter::new(kinds[kind].layer_id, node_name));
        let transform = Transform::of(prop, kinds[kind].axes);
        let (group, position) = groups.locate(kind, transform.position);
        let node = document.node(|out| {
            out.extend_from_slice(br#""name":"#);
            id.push(out, prop.id);
            out.extend_from_slice(br#","mesh":"#);
            push_index(out, mesh);
            out.extend_from_slice(br#","translation":["#);
            push_list(out, position.to_array(), push_metres);
            out.extend_from_slice(br#"],"rotation":["#);
            push_list(out, transform.rotation.to_array(), push_shortest);
            out.extend_from_slice(br#"],"scale":["#);
            push_scale(out, transform.scale);
            out.push(b']');
            push_extras(out, columns, row);
        });
        groups.add_child(group, node);
    }
    let root = groups.finish(&mut document);
    document.finish(root)
}

/// A prop's tint and attributes, which importers keep as custom properties.
fn push_extras(out: &mut Vec<u8>, columns: &[Column], row: usize) {
    let start = out.len();
    let begin = |out: &mut Vec<u8>, name: &str| {
        let before = if out.len() == start { r#","extras":{"# } else { "," };
        push_text!(out, "{before}{}:", quoted(name));
    };
    if let Some(tint) = tint_of(columns, row) {
        begin(out, "tint");
        out.push(b'"');
        push_hex_colour(out, tint);
        out.push(b'"');
    }
    for (name, number) in numbers_of(columns, row) {
        begin(out, name);
        push_shortest(out, number);
    }
    if out.len() > start {
        out.push(b'}');
    }
}
