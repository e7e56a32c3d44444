//! New accessors for instances that moved. The old ones may be shared, packed or in another file, so they are left be.

use super::splice::{Span, Splices, unreadable};
use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use strew_model::Diagnostic;

const FLOAT: u32 = 5126;

/// What is added to the file's accessors, views and buffers.
pub struct AddedData {
    first_accessor: usize,
    first_view: usize,
    buffer: usize,
    /// The binary chunk's entry among the buffers and its length. Without one, the bytes go in a data URI.
    chunk: Option<(Span, usize)>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    bytes: Vec<u8>,
}

impl AddedData {
    pub fn new(json: &Splices, root: Span, binary_length: Option<usize>) -> Result<Self, Diagnostic> {
        let buffers = json.list(root, "buffers")?;
        let chunk = match buffers.first().copied().zip(binary_length) {
            Some((entry, length)) if json.member(entry, "uri")?.is_none() => Some((entry, length)),
            _ => None,
        };
        Ok(Self {
            first_accessor: json.list(root, "accessors")?.len(),
            first_view: json.list(root, "bufferViews")?.len(),
            buffer: if chunk.is_some() { 0 } else { buffers.len() },
            chunk,
            accessors: Vec::new(),
            views: Vec::new(),
            bytes: Vec::new(),
        })
    }

    pub fn move_instances(
        &mut self,
        json: &mut Splices,
        node: Span,
        rotations: Option<&[DQuat]>,
        translations: &[DVec3],
    ) -> Result<(), Diagnostic> {
        let mut attributes = node;
        for key in ["extensions", "EXT_mesh_gpu_instancing", "attributes"] {
            attributes = json.member(attributes, key)?.ok_or_else(unreadable)?;
        }
        json.set(attributes, "TRANSLATION", &self.store(translations.iter().map(DVec3::to_array)))?;
        let Some(rotations) = rotations else { return Ok(()) };
        json.set(attributes, "ROTATION", &self.store(rotations.iter().map(|rotation| rotation.to_array())))
    }

    /// Returns the new accessor's number.
    fn store<const N: usize>(&mut self, vectors: impl ExactSizeIterator<Item = [f64; N]>) -> Value {
        let (count, start) = (vectors.len(), self.bytes.len());
        self.bytes.extend(vectors.flatten().flat_map(|value| (value as f32).to_le_bytes()));
        let (view, offset) = (self.first_view + self.views.len(), self.chunk.map_or(0, |chunk| chunk.1) + start);
        self.views.push(json!({"buffer": self.buffer, "byteOffset": offset, "byteLength": self.bytes.len() - start}));
        self.accessors
            .push(json!({"bufferView": view, "componentType": FLOAT, "count": count, "type": format!("VEC{N}")}));
        json!(self.first_accessor + self.accessors.len() - 1)
    }

    /// Returns the bytes for the end of the binary chunk.
    pub fn finish(self, json: &mut Splices, root: Span) -> Result<Vec<u8>, Diagnostic> {
        if self.accessors.is_empty() {
            return Ok(Vec::new());
        }
        json.extend(root, "accessors", self.accessors)?;
        json.extend(root, "bufferViews", self.views)?;
        if let Some((entry, length)) = self.chunk {
            json.set(entry, "byteLength", &json!(length + self.bytes.len()))?;
            return Ok(self.bytes);
        }
        let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.bytes));
        json.extend(root, "buffers", vec![json!({"byteLength": self.bytes.len(), "uri": uri})])?;
        Ok(Vec::new())
    }
}
