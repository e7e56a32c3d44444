//! Models and their textures as the page draws them. A level is cut into squares, so that a save resends only some.

use super::wire::{Packer, key};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use strew_geometry::{Bounds, plan};
use strew_model::{Appearance, Diagnostic, Tile, VisiblePart};
use strew_render::BaseColour;
use strew_runner::Digest;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeshEntry {
    pub key: String,
    pub square: Tile,
    pub low: DVec3,
    pub high: DVec3,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub meshes: Vec<MeshEntry>,
    pub textures: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Pieces {
    pub listing: Listing,
    /// By key.
    pub bytes: BTreeMap<String, Vec<u8>>,
}

/// A part in metres, with what its material says.
struct PartWithMaterial<'a> {
    part: &'a VisiblePart,
    positions: Vec<DVec3>,
    base: Option<BaseColour>,
    texture: Option<Value>,
}

impl Pieces {
    /// With a `square` size, each triangle goes to the square that holds its centre.
    pub fn of(
        (appearance, warnings): &(Appearance, Vec<Diagnostic>),
        placement: DAffine3,
        square: Option<f64>,
    ) -> Self {
        let mut pieces = Self::default();
        pieces.listing.warnings.clone_from(warnings);
        let mut textures = BTreeMap::new();
        let mut parts = Vec::new();
        for part in &appearance.parts {
            let material = part.material.and_then(|index| appearance.materials.get(index as usize));
            let base = material.map(|text| BaseColour::of(text, appearance.textures.len()));
            let index = base.as_ref().filter(|base| base.uv_set < part.uv_sets.len()).and_then(|base| base.texture);
            let texture = index.map(|index| {
                textures.entry(index).or_insert_with(|| pieces.add_texture(&appearance.textures[index])).clone()
            });
            let place = |&position: &[f32; 3]| placement.transform_point3(Vec3::from(position).as_dvec3());
            parts.push(PartWithMaterial { part, positions: part.positions.iter().map(place).collect(), base, texture });
        }
        let mut squares: BTreeMap<Tile, BTreeMap<usize, Vec<[u32; 3]>>> = BTreeMap::new();
        for (index, painted) in parts.iter().enumerate() {
            for &triangle in &painted.part.triangles {
                let centre = triangle.iter().map(|&corner| painted.positions[corner as usize]).sum::<DVec3>() / 3.0;
                let tile = square.map_or(Tile::default(), |size| Tile::of(plan(centre), size));
                squares.entry(tile).or_default().entry(index).or_default().push(triangle);
            }
        }
        for (square, triangles) in squares {
            let chosen: Vec<_> = triangles.iter().map(|(&index, triangles)| (&parts[index], &triangles[..])).collect();
            pieces.add_mesh(square, &chosen, placement);
        }
        pieces
    }

    fn add(&mut self, bytes: Vec<u8>) -> String {
        let key = key(Digest::of(&bytes));
        self.bytes.insert(key.clone(), bytes);
        key
    }

    fn add_texture(&mut self, texture: &strew_model::Texture) -> Value {
        let key = self.add(texture.bytes.clone());
        self.listing.textures.push(key.clone());
        let sampler: Value = texture.sampler.as_deref().and_then(|text| text.parse().ok()).unwrap_or_default();
        let [across, down, filter] = ["wrapS", "wrapT", "magFilter"].map(|field| sampler[field].as_u64());
        json!({"key": key, "wraps": [across, down], "filter": filter})
    }

    fn add_mesh(&mut self, square: Tile, parts: &[(&PartWithMaterial, &[[u32; 3]])], placement: DAffine3) {
        let corners = parts.iter().flat_map(|(painted, triangles)| {
            triangles.as_flattened().iter().map(|&corner| painted.positions[corner as usize])
        });
        let Bounds { low, high } = Bounds::of(corners);
        let (origin, mut packer) = (low.midpoint(high), Packer::default());
        let pack =
            |&(painted, triangles): &(&PartWithMaterial, _)| painted.pack(triangles, origin, placement, &mut packer);
        let parts: Vec<Value> = parts.iter().map(pack).collect();
        let key = self.add(packer.finish(&json!({"low": low, "high": high, "parts": parts})));
        self.listing.meshes.push(MeshEntry { key, square, low, high });
    }
}

impl PartWithMaterial<'_> {
    /// Packs some of its triangles, with just the vertices that they use.
    fn pack(&self, triangles: &[[u32; 3]], origin: DVec3, placement: DAffine3, packer: &mut Packer) -> Value {
        let (part, mut used) = (self.part, triangles.as_flattened().to_vec());
        used.sort_unstable();
        used.dedup();
        let vertices = || used.iter().map(|&vertex| vertex as usize);
        let position = |vertex: usize| (self.positions[vertex] - origin).as_vec3().to_array();
        let normal = |vertex: usize| {
            let turned = placement.transform_vector3(Vec3::from(part.normals[vertex]).as_dvec3());
            turned.normalize_or_zero().as_vec3().to_array()
        };
        let uvs = self.base.as_ref().filter(|_| self.texture.is_some()).map(|base| {
            let uv = |vertex: usize| Vec2::from(part.uv_sets[base.uv_set][vertex]);
            packer.floats(vertices().flat_map(|vertex| base.uv_transform.transform_point2(uv(vertex)).to_array()))
        });
        let renumber = |corner: &u32| used.partition_point(|vertex| vertex < corner) as u32;
        json!({
            "positions": packer.floats(vertices().flat_map(position)),
            "normals": (!part.normals.is_empty()).then(|| packer.floats(vertices().flat_map(normal))),
            "uvs": uvs,
            "colours": (!part.colours.is_empty()).then(|| packer.floats(vertices().flat_map(|at| part.colours[at]))),
            "triangles": packer.integers(triangles.as_flattened().iter().map(renumber)),
            "colour": self.base.as_ref().map(|base| base.factor),
            "cutoff": self.base.as_ref().and_then(|base| base.cutoff),
            "isOneSided": self.base.as_ref().is_some_and(|base| !base.is_double_sided),
            "texture": self.texture,
        })
    }
}
