//! Copies each asset into a document, once, as a mesh with a primitive for each part.

use super::document::{Document, Target, UNSIGNED_INT, UNSIGNED_SHORT, push_floats};
use super::materials::{Material, Materials};
use crate::item::{Item, Kind, drawn_parts};
use crate::names::{stem, without_import_hint};
use glam::Vec3;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use strew_model::{Appearance, Code, Diagnostic, STATED_RESTS, StatedRest, VisiblePart};

pub struct Meshes<'a> {
    kinds: &'a [Kind<'a>],
    by_kind: Vec<Option<usize>>,
    /// Several layers and families may use one file.
    by_asset: BTreeMap<&'a str, Vec<(&'a Appearance, usize)>>,
    rests: BTreeMap<&'a str, RestsByLayer<'a>>,
    materials: Materials<'a>,
}

/// None where two families of one layer use the asset in different ways.
type RestsByLayer<'a> = BTreeMap<&'a str, Option<StatedRest>>;

impl<'a> Meshes<'a> {
    pub fn new(kinds: &'a [Kind<'a>], items: &[Item]) -> Self {
        // Only the kinds in this file count, so that a change to the others leaves it alone.
        let mut is_used = vec![false; kinds.len()];
        items.iter().for_each(|item| is_used[item.kind as usize] = true);
        let mut rests = BTreeMap::<_, RestsByLayer>::new();
        for (kind, _) in kinds.iter().zip(is_used).filter(|(_, is_used)| *is_used) {
            let known = rests.entry(kind.asset).or_default().entry(kind.layer_id).or_insert(Some(kind.rest));
            *known = known.filter(|&rest| rest == kind.rest);
        }
        Self {
            kinds,
            by_kind: vec![None; kinds.len()],
            by_asset: BTreeMap::new(),
            rests,
            materials: Materials::default(),
        }
    }

    /// The mesh of `kind`, which is added to the document on first use.
    pub fn of(&mut self, document: &mut Document<'a>, kind: usize) -> Result<usize, Diagnostic> {
        if let Some(mesh) = self.by_kind[kind] {
            return Ok(mesh);
        }
        let (asset, appearance) = (self.kinds[kind].asset, self.kinds[kind].drawn("glTF")?);
        let earlier = self.by_asset.entry(asset).or_default();
        let mesh = match earlier.iter().find(|(other, _)| std::ptr::eq(*other, appearance) || *other == appearance) {
            Some((_, mesh)) => *mesh,
            None => {
                self.materials.has_texture_files = self.kinds[kind].has_texture_files;
                let mesh = add_mesh(document, &mut self.materials, &self.kinds[kind], appearance, &self.rests[asset])
                    .map_err(|error| {
                    Code::DamagedFile
                        .error(format!("{asset} has a material or sampler that is not a JSON object: {error}"))
                        .help("export it again")
                })?;
                earlier.push((appearance, mesh));
                mesh
            }
        };
        self.by_kind[kind] = Some(mesh);
        Ok(mesh)
    }
}

fn add_mesh<'a>(
    document: &mut Document<'a>,
    materials: &mut Materials<'a>,
    kind: &Kind,
    appearance: &'a Appearance,
    rests: &RestsByLayer,
) -> serde_json::Result<usize> {
    let mut added = BTreeMap::new();
    let mut primitives = Vec::new();
    for part in drawn_parts(appearance) {
        if let Some(index) = part.material
            && !added.contains_key(&index)
            && let Some(text) = appearance.materials.get(index as usize)
        {
            added.insert(index, materials.add(document, text, &appearance.textures)?);
        }
        primitives.push(primitive(document, part, part.material.and_then(|index| added.get(&index).copied())));
    }
    let rests = BTreeMap::from_iter(rests.iter().filter_map(|(layer, rest)| Some((layer, (*rest)?))));
    let extras = json!({"center_of_mass": kind.own_centre_of_mass().to_array(), STATED_RESTS: rests});
    let name = without_import_hint(stem(kind.asset));
    Ok(document.push("meshes", json!({"name": name, "primitives": primitives, "extras": extras})))
}

fn primitive(document: &mut Document, part: &VisiblePart, material: Option<Material>) -> Value {
    let mut attributes = Map::new();
    attributes.insert("POSITION".into(), positions(document, &part.positions).into());
    if !part.normals.is_empty() {
        attributes.insert("NORMAL".into(), attribute(document, &part.normals).into());
        // Tangents mean nothing without normals.
        if !part.tangents.is_empty() {
            attributes.insert("TANGENT".into(), attribute(document, &part.tangents).into());
        }
    }
    if !part.colours.is_empty() {
        attributes.insert("COLOR_0".into(), attribute(document, &part.colours).into());
    }
    for set in 0..part.uv_sets.len().max(material.map_or(0, |material| material.uv_sets)) {
        let accessor = match part.uv_sets.get(set).filter(|uvs| !uvs.is_empty()) {
            Some(uvs) => attribute(document, uvs),
            // A texture without its coordinates makes the file invalid. Viewers that allow it read zeros.
            None => attribute(document, &vec![[0.0; 2]; part.positions.len()]),
        };
        attributes.insert(format!("TEXCOORD_{set}"), accessor.into());
    }
    let mut primitive = json!({"attributes": attributes, "indices": indices(document, part)});
    if let Some(material) = material {
        primitive["material"] = material.index.into();
    }
    primitive
}

fn vertex_accessor<const N: usize>(document: &mut Document, values: &[[f32; N]]) -> Value {
    let mut bytes = Vec::with_capacity(size_of_val(values));
    values.iter().for_each(|value| push_floats(&mut bytes, *value));
    document.vectors(bytes, N, Target::Vertices)
}

fn attribute<const N: usize>(document: &mut Document, values: &[[f32; N]]) -> usize {
    let accessor = vertex_accessor(document, values);
    document.push("accessors", accessor)
}

fn positions(document: &mut Document, positions: &[[f32; 3]]) -> usize {
    let points = positions.iter().copied().map(Vec3::from_array);
    let mut accessor = vertex_accessor(document, positions);
    accessor["min"] = json!(points.clone().fold(Vec3::INFINITY, Vec3::min).to_array());
    accessor["max"] = json!(points.fold(Vec3::NEG_INFINITY, Vec3::max).to_array());
    document.push("accessors", accessor)
}

fn indices(document: &mut Document, part: &VisiblePart) -> usize {
    let corners = part.triangles.as_flattened();
    // The index 65535 itself is reserved, to restart a strip.
    let (component, bytes): (_, Vec<u8>) = if part.positions.len() <= usize::from(u16::MAX) {
        (UNSIGNED_SHORT, corners.iter().flat_map(|corner| (*corner as u16).to_le_bytes()).collect())
    } else {
        (UNSIGNED_INT, corners.iter().flat_map(|corner| corner.to_le_bytes()).collect())
    };
    let view = document.view(bytes, Target::Indices);
    let accessor = json!({"bufferView": view, "componentType": component, "count": corners.len(), "type": "SCALAR"});
    document.push("accessors", accessor)
}
