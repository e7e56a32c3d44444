//! `props-instanced.glb`: a node for each asset of each layer, with its props as `EXT_mesh_gpu_instancing` instances.

use super::document::{Document, Target, node_name, push_floats};
use super::groups::{Group, Groups};
use super::meshes::Meshes;
use crate::format::Exporter;
use crate::item::{Contents, Item, Kind, Transform};
use crate::names::stem;
use serde_json::json;
use std::collections::BTreeMap;
use strew_model::Diagnostic;

pub const INSTANCED: Exporter = Exporter { meshes_only: true, ..Exporter::new("props-instanced.glb", write) };

const EXTENSION: &str = "EXT_mesh_gpu_instancing";

/// A GLB file with one instance for each item.
fn write(Contents { kinds, items, .. }: Contents) -> Result<Vec<u8>, Diagnostic> {
    let mut document = Document::new(0);
    let (mut meshes, mut groups) = (Meshes::new(kinds), Groups::new(kinds));
    let mut batches: Vec<Batch> = Vec::new();
    let mut batch_of = BTreeMap::new();
    // The batch of each kind's last prop, which is nearly always that of its next.
    let mut latest: Vec<Option<(Group, usize)>> = vec![None; kinds.len()];
    for Item { kind, prop } in items {
        let kind = *kind as usize;
        let transform = Transform::of(prop, kinds[kind].axes);
        let (group, position) = groups.locate(kind, transform.position);
        let batch = match latest[kind] {
            Some((last_group, batch)) if last_group == group => batch,
            _ => {
                let mesh = meshes.of(&mut document, kind)?;
                let batch = *batch_of.entry((group, mesh)).or_insert_with(|| {
                    batches.push(Batch::new(&kinds[kind], group, mesh));
                    batches.len() - 1
                });
                latest[kind] = Some((group, batch));
                batch
            }
        };
        let batch = &mut batches[batch];
        push_floats(&mut batch.translations, position.as_vec3().to_array());
        push_floats(&mut batch.rotations, transform.rotation.to_array());
        push_floats(&mut batch.scales, transform.scale.to_array());
    }
    for batch in batches {
        groups.add_child(batch.group, batch.into_node(&mut document));
    }
    let root = groups.finish(&mut document);
    document.finish(root)
}

/// The instances of one mesh in one group.
struct Batch {
    name: String,
    group: Group,
    mesh: usize,
    translations: Vec<u8>,
    rotations: Vec<u8>,
    scales: Vec<u8>,
}

impl Batch {
    fn new(kind: &Kind, group: Group, mesh: usize) -> Self {
        let name = format!("{}-{}", kind.layer_id, stem(kind.asset));
        Self { name, group, mesh, translations: Vec::new(), rotations: Vec::new(), scales: Vec::new() }
    }

    fn into_node(self, document: &mut Document) -> usize {
        // A reader that ignored the extension would show one prop of each batch, in the wrong place.
        document.require_extension(EXTENSION);
        let [translation, rotation, scale] =
            [(self.translations, 3), (self.rotations, 4), (self.scales, 3)].map(|(bytes, width)| {
                let accessor = document.vectors(bytes, width, Target::Other);
                document.push("accessors", accessor)
            });
        let extensions =
            json!({EXTENSION: {"attributes": {"TRANSLATION": translation, "ROTATION": rotation, "SCALE": scale}}});
        let members = format!(r#""name":{},"mesh":{},"extensions":{extensions}"#, node_name(&self.name), self.mesh);
        document.node(|out| out.extend_from_slice(members.as_bytes()))
    }
}
