//! Builds glTF files in memory. The import stage's tests use it too.

use glam::DVec3;
use serde_json::{Value, json};
use strew_model::Source;

/// A unit square that looks up.
pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
pub const HALVES: [u32; 6] = [0, 1, 2, 0, 2, 3];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), binary: Vec::new() }
    }

    /// Mesh 0 is `SQUARE`, with its positions in accessor 0 and its indices in accessor 1.
    pub fn square(nodes: Value) -> Self {
        let mut gltf = Self::new();
        gltf.mesh(&SQUARE, &HALVES);
        gltf.json["nodes"] = nodes;
        gltf
    }

    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let view = self.view(&values.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
        let kind = format!("VEC{N}");
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "count": values.len(), "type": kind}))
    }

    pub fn mesh(&mut self, positions: &[[f32; 3]], indices: &[u32]) -> usize {
        let positions = self.floats(positions);
        let view = self.view(&indices.iter().flat_map(|index| index.to_le_bytes()).collect::<Vec<_>>());
        let accessor = json!({"bufferView": view, "componentType": 5125, "count": indices.len(), "type": "SCALAR"});
        let indices = self.push("accessors", accessor);
        self.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Source {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        source("model.glb", &[header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat())
    }
}

pub fn source(name: &str, bytes: &[u8]) -> Source {
    Source { name: name.into(), bytes: bytes.into(), ..Source::default() }
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 1e-6, "{found} is not {expected:?}");
}
