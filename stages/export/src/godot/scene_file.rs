//! Builds a `.tscn` file: its resources, and the nodes above the props.

use crate::format::SIGNATURE;
use crate::item::{Item, Kind, Transform};
use crate::layout::{Member, layout};
use crate::names::{SiblingNames, node_name_characters, quoted, without_import_hint};
use crate::paths::engine_path;
use crate::text::{push_list, push_metres, push_shortest, push_text};
use glam::{DVec3, Mat3};
use std::collections::BTreeMap;
use strew_model::PROPS_NODE;
use strew_model::settings::{AssetPath, Engine};

/// A file that the scene refers to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource {
    pub id: usize,
    /// Godot imports some files as one mesh rather than as a scene.
    pub is_mesh: bool,
}

pub struct SceneFile<'a> {
    pub nodes: Vec<u8>,
    kinds: &'a [Kind<'a>],
    paths: &'a [AssetPath],
    declarations: Vec<u8>,
    ids: BTreeMap<String, usize>,
    by_kind: Vec<Option<Resource>>,
}

impl SceneFile<'_> {
    /// The id of the file at `path`, which is declared on first use.
    pub fn declare(&mut self, class: &str, path: &str) -> usize {
        let next = self.ids.len() + 1;
        *self.ids.entry(path.into()).or_insert_with(|| {
            push_text!(&mut self.declarations, "[ext_resource type=\"{class}\" path={} id=\"{next}\"]\n", quoted(path));
            next
        })
    }

    pub fn asset(&mut self, kind: usize) -> Resource {
        if let Some(resource) = self.by_kind[kind] {
            return resource;
        }
        let path = engine_path(Engine::Godot, self.paths, self.kinds[kind].asset);
        let is_mesh = [".obj", ".mesh", ".res", ".tres"].iter().any(|ending| path.to_lowercase().ends_with(ending));
        let id = self.declare(if is_mesh { "Mesh" } else { "PackedScene" }, &path);
        *self.by_kind[kind].insert(Resource { id, is_mesh })
    }
}

/// A whole scene. `write_members` adds the props of one sector under the parent whose quoted path it is given.
pub fn scene_file<'a>(
    kinds: &'a [Kind<'a>],
    items: &[Item],
    paths: &'a [AssetPath],
    mut write_members: impl FnMut(&mut SceneFile<'a>, &str, &mut SiblingNames, &[Member]),
) -> Vec<u8> {
    let (nodes, declarations) = (Vec::new(), Vec::new());
    let mut file =
        SceneFile { nodes, kinds, paths, declarations, ids: BTreeMap::new(), by_kind: vec![None; kinds.len()] };
    push_text!(&mut file.nodes, "\n[node name=\"{PROPS_NODE}\" type=\"Node3D\"]\n");
    let mut layer_names = SiblingNames::default();
    for (layer, sectors) in layout(kinds, items) {
        let layer_node = layer_names.claim(&node_name(layer));
        let layer_path = quoted(&layer_node);
        push_text!(&mut file.nodes, "\n[node name={layer_path} type=\"Node3D\" parent=\".\"]\n");
        push_text!(&mut file.nodes, "metadata/strew_layer = {}\n", quoted(layer));
        let mut children = SiblingNames::default();
        for (sector, members) in sectors {
            let Some(name) = sector.node_name(layer) else {
                write_members(&mut file, &layer_path, &mut children, &members);
                continue;
            };
            let name = children.claim(&node_name(&name));
            push_text!(&mut file.nodes, "\n[node name={} type=\"Node3D\" parent={layer_path}]\n", quoted(&name));
            push_transform(&mut file.nodes, Mat3::IDENTITY.to_cols_array_2d(), sector.centre());
            write_members(&mut file, &quoted(&format!("{layer_node}/{name}")), &mut SiblingNames::default(), &members);
        }
    }
    let heading = format!("[gd_scene load_steps={} format=3]\n; {SIGNATURE}\n\n", file.ids.len() + 1);
    [heading.as_bytes(), &file.declarations, &file.nodes].concat()
}

/// Godot itself reads no import hints in a `.tscn` file, but would once the level had been through glTF.
pub fn node_name(name: &str) -> String {
    without_import_hint(&node_name_characters(name))
}

/// The rows of the scaled rotation, which is how both a `Transform3D` and a `MultiMesh` are written.
pub fn basis_rows(transform: &Transform) -> [[f32; 3]; 3] {
    let rows = Mat3::from_quat(transform.rotation).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis].map(|row| (row * transform.scale).to_array())
}

pub fn push_transform(out: &mut Vec<u8>, rows: [[f32; 3]; 3], origin: DVec3) {
    out.extend_from_slice(b"transform = Transform3D(");
    push_list(out, rows.into_iter().flatten(), push_shortest);
    out.push(b',');
    push_list(out, origin.to_array(), push_metres);
    out.extend_from_slice(b")\n");
}
