//! `props-multimesh.tscn`: a node for each asset of each layer, whose script draws the asset's meshes as MultiMeshes.
//!
//! A model file imports as a scene, so a `MultiMesh` cannot refer to its meshes without the script.

use super::scene_file::{basis_rows, node_name, scene_file};
use crate::format::{Exporter, script};
use crate::item::{Contents, Transform};
use crate::names::{quoted, stem};
use crate::text::{push_list, push_metres, push_shortest, push_text};
use std::collections::BTreeMap;
use strew_model::Diagnostic;
use strew_model::settings::Engine;

pub const MULTIMESHES: Exporter = Exporter {
    companions: script!("strew_multimesh.gd"),
    engine: Some(Engine::Godot),
    meshes_only: true,
    ..Exporter::new("props-multimesh.tscn", write)
};

fn write(Contents { kinds, items, paths, .. }: Contents) -> Result<Vec<u8>, Diagnostic> {
    Ok(scene_file(kinds, items, paths, |file, parent, siblings, members| {
        // Godot takes a path without `res://` from the scene's own folder.
        let script = file.declare("Script", "strew_multimesh.gd");
        let mut batches = BTreeMap::new();
        for member in members {
            let new_batch = || (stem(kinds[member.kind].asset), Vec::new());
            batches.entry(file.asset(member.kind).id).or_insert_with(new_batch).1.push(&member.transform);
        }
        for (asset, (name, transforms)) in batches {
            let (out, name) = (&mut file.nodes, quoted(&siblings.claim(&node_name(name))));
            push_text!(out, "\n[node name={name} type=\"Node3D\" parent={parent}]\n");
            push_text!(out, "script = ExtResource(\"{script}\")\nasset = ExtResource(\"{asset}\")\n");
            out.extend_from_slice(b"buffer = PackedFloat32Array(");
            push_list(out, transforms, push_instance);
            out.extend_from_slice(b")\n");
        }
    }))
}

/// Twelve numbers: each row of the basis, followed by that row's part of the origin.
fn push_instance(out: &mut Vec<u8>, transform: &Transform) {
    push_list(out, basis_rows(transform).into_iter().zip(transform.position.to_array()), |out, (row, origin)| {
        push_list(out, row, push_shortest);
        out.push(b',');
        push_metres(out, origin);
    });
}
