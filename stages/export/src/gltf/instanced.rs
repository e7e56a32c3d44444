//! `props-instanced.glb`: a node for each asset of each layer, with its props as `EXT_mesh_gpu_instancing` instances.

use super::document::{Document, Target, node_name, push_floats};
use super::groups::{Group, Groups};
use super::meshes::Meshes;
use crate::column::{numbers_of, tint_of};
use crate::format::Exporter;
use crate::item::{Contents, Item, Kind, Transform};
use crate::names::stem;
use serde_json::json;
use std::collections::BTreeMap;
use strew_model::{Diagnostic, linear_colour};

pub const INSTANCED: Exporter = Exporter {
    companions: crate::textures::shared_files,
    meshes_only: true,
    ..Exporter::new("props-instanced.glb", write)
};

const EXTENSION: &str = "EXT_mesh_gpu_instancing";

/// A GLB file with one instance for each item.
fn write(Contents { kinds, items, columns, .. }: Contents) -> Result<Vec<u8>, Diagnostic> {
    let mut document = Document::new(0);
    let (mut meshes, mut groups) = (Meshes::new(kinds, items), Groups::new(kinds));
    let mut batches: Vec<Batch> = Vec::new();
    let mut batch_of = BTreeMap::new();
    // The batch of each kind's last prop, which is nearly always that of its next.
    let mut latest: Vec<Option<(Group, usize)>> = vec![None; kinds.len()];
    for (row, Item { kind, prop }) in items.iter().enumerate() {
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
        tint_of(columns, row).into_iter().for_each(|tint| push_floats(&mut batch.tints, linear_colour(tint)));
        numbers_of(columns, row)
            .for_each(|(name, number)| push_floats(batch.numbers.entry(name).or_default(), [number]));
    }
    for batch in batches {
        groups.add_child(batch.group, batch.into_node(&mut document));
    }
    let root = groups.finish(&mut document);
    document.finish(root)
}

/// The instances of one mesh in one group.
struct Batch<'a> {
    name: String,
    group: Group,
    mesh: usize,
    translations: Vec<u8>,
    rotations: Vec<u8>,
    scales: Vec<u8>,
    tints: Vec<u8>,
    numbers: BTreeMap<&'a str, Vec<u8>>,
}

impl Batch<'_> {
    fn new(kind: &Kind, group: Group, mesh: usize) -> Self {
        let name = format!("{}-{}", kind.layer_id, stem(kind.asset));
        let (translations, rotations, scales, tints, numbers) = Default::default();
        Self { name, group, mesh, translations, rotations, scales, tints, numbers }
    }

    fn into_node(self, document: &mut Document) -> usize {
        // A reader that ignored the extension would show one prop of each batch, in the wrong place.
        document.require_extension(EXTENSION);
        let own = [("TRANSLATION", self.translations, 3), ("ROTATION", self.rotations, 4), ("SCALE", self.scales, 3)];
        // An application's own attributes begin with an underscore. three.js draws `_COLOR_0` as the instances' colour.
        let named = own
            .into_iter()
            .chain([("_COLOR_0", self.tints, 3)])
            .map(|(name, bytes, width)| (name.into(), bytes, width));
        let numbers = self.numbers.into_iter().map(|(name, bytes)| (format!("_{}", name.to_uppercase()), bytes, 1));
        let mut attributes = serde_json::Map::new();
        for (name, bytes, width) in named.chain(numbers).filter(|(_, bytes, _)| !bytes.is_empty()) {
            let accessor = document.vectors(bytes, width, Target::Other);
            attributes.insert(name, document.push("accessors", accessor).into());
        }
        let extensions = json!({EXTENSION: {"attributes": attributes}});
        let members = format!(r#""name":{},"mesh":{},"extensions":{extensions}"#, node_name(&self.name), self.mesh);
        document.node(|out| out.extend_from_slice(members.as_bytes()))
    }
}
