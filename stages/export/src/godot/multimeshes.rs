//! `props-multimesh.tscn`: a node for each asset of each layer, whose script draws the asset's meshes as MultiMeshes.
//!
//! A model file imports as a scene, so a `MultiMesh` cannot refer to its meshes without the script.

use super::scene_file::{basis_rows, node_name, scene_file};
use crate::column::{Column, numbers_of, tint_of};
use crate::format::{Exporter, script};
use crate::item::{Contents, Transform};
use crate::layout::Member;
use crate::names::{quoted, stem};
use crate::text::{push_list, push_metres, push_shortest, push_text};
use std::collections::BTreeMap;
use strew_model::settings::Engine;
use strew_model::{Diagnostic, linear_colour};

pub const MULTIMESHES: Exporter = Exporter {
    companions: script!("strew_multimesh.gd"),
    engine: Some(Engine::Godot),
    meshes_only: true,
    ..Exporter::new("props-multimesh.tscn", write)
};

fn write(Contents { kinds, items, columns, paths }: Contents) -> Result<Vec<u8>, Diagnostic> {
    Ok(scene_file(kinds, items, paths, |file, parent, siblings, members| {
        // Godot takes a path without `res://` from the scene's own folder.
        let script = file.declare("Script", "strew_multimesh.gd");
        let mut batches = BTreeMap::new();
        for member in members {
            let new_batch = || (stem(kinds[member.kind].asset), Vec::new());
            batches.entry(file.asset(member.kind).id).or_insert_with(new_batch).1.push(member);
        }
        for (asset, (name, members)) in batches {
            let (out, name) = (&mut file.nodes, quoted(&siblings.claim(&node_name(name))));
            push_text!(out, "\n[node name={name} type=\"Node3D\" parent={parent}]\n");
            push_text!(out, "script = ExtResource(\"{script}\")\nasset = ExtResource(\"{asset}\")\n");
            out.extend_from_slice(b"buffer = PackedFloat32Array(");
            push_list(out, members.iter().map(|member| &member.transform), push_instance);
            out.extend_from_slice(b")\n");
            push_values(out, columns, &members);
        }
    }))
}

/// The props' tints, which are linear as instance colours are, and an array for each attribute.
fn push_values(out: &mut Vec<u8>, columns: &[Column], members: &[&Member]) {
    if tint_of(columns, members[0].row).is_some() {
        out.extend_from_slice(b"tints = PackedColorArray(");
        push_list(out, members.iter().filter_map(|member| tint_of(columns, member.row)), |out, tint| {
            push_list(out, linear_colour(tint).into_iter().chain([1.0]), push_shortest);
        });
        out.extend_from_slice(b")\n");
    }
    let names = Vec::from_iter(numbers_of(columns, members[0].row).map(|(name, _)| name));
    if !names.is_empty() {
        out.extend_from_slice(b"attributes = {");
        push_list(out, names.iter().enumerate(), |out, (index, name)| {
            push_text!(out, "{}: PackedFloat32Array(", quoted(name));
            let numbers = members.iter().filter_map(|member| numbers_of(columns, member.row).nth(index));
            push_list(out, numbers.map(|(_, number)| number), push_shortest);
            out.push(b')');
        });
        out.extend_from_slice(b"}\n");
    }
}

/// Twelve numbers: each row of the basis, followed by that row's part of the origin.
fn push_instance(out: &mut Vec<u8>, transform: &Transform) {
    push_list(out, basis_rows(transform).into_iter().zip(transform.position.to_array()), |out, (row, origin)| {
        push_list(out, row, push_shortest);
        out.push(b',');
        push_metres(out, origin);
    });
}
