//! Builds a GLB file: its JSON, its binary chunk and its headers.

use crate::names::{quoted, without_import_hint};
use serde_json::{Map, Value, json};
use std::{borrow::Cow, collections::BTreeMap};
use strew_model::{Code, Diagnostic};

/// The file's header and the JSON chunk's.
const HEADER_BYTES: usize = 20;
const CHUNK_HEADER_BYTES: usize = 8;

// glTF's codes for component types and buffer targets.
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// What a run of the binary chunk is for.
#[derive(Clone, Copy)]
pub enum Target {
    Vertices,
    Indices,
    Other,
}

pub struct Document<'a> {
    /// The start of the file. Nodes are written straight into it, since there may be millions.
    bytes: Vec<u8>,
    nodes: usize,
    /// The other top-level arrays, by name.
    lists: BTreeMap<&'static str, Vec<Value>>,
    /// The position in its list of each shared entry, by the entry's text.
    shared: BTreeMap<(&'static str, String), usize>,
    /// The binary chunk, in pieces so that each is copied only once.
    views: Vec<Cow<'a, [u8]>>,
    binary_length: u64,
}

impl<'a> Document<'a> {
    /// `node_bytes` is a guess at the length of all the nodes' text.
    pub fn new(node_bytes: usize) -> Self {
        let mut bytes = Vec::with_capacity(node_bytes);
        bytes.resize(HEADER_BYTES, 0);
        bytes.extend_from_slice(br#"{"asset":{"generator":"strew","version":"2.0"},"nodes":["#);
        Self { bytes, nodes: 0, lists: BTreeMap::new(), shared: BTreeMap::new(), views: Vec::new(), binary_length: 0 }
    }

    /// Adds the node whose JSON members `write` appends.
    pub fn node(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        if self.nodes > 0 {
            self.bytes.push(b',');
        }
        self.bytes.push(b'{');
        write(&mut self.bytes);
        self.bytes.push(b'}');
        self.nodes += 1;
        self.nodes - 1
    }

    pub fn push(&mut self, list: &'static str, entry: Value) -> usize {
        let entries = self.lists.entry(list).or_default();
        entries.push(entry);
        entries.len() - 1
    }

    /// Like `push`, but an entry equal to an earlier one is stored once.
    pub fn share(&mut self, list: &'static str, entry: Value) -> usize {
        let key = (list, entry.to_string());
        if let Some(index) = self.shared.get(&key) {
            return *index;
        }
        let index = self.push(list, entry);
        self.shared.insert(key, index);
        index
    }

    pub fn use_extension(&mut self, name: &str) {
        self.share("extensionsUsed", name.into());
    }

    pub fn require_extension(&mut self, name: &str) {
        self.use_extension(name);
        self.share("extensionsRequired", name.into());
    }

    pub fn view(&mut self, bytes: impl Into<Cow<'a, [u8]>>, target: Target) -> usize {
        let bytes = bytes.into();
        let mut view = json!({"buffer": 0, "byteOffset": self.binary_length, "byteLength": bytes.len()});
        match target {
            Target::Vertices => view["target"] = ARRAY_BUFFER.into(),
            Target::Indices => view["target"] = ELEMENT_ARRAY_BUFFER.into(),
            Target::Other => {}
        }
        self.binary_length += bytes.len().next_multiple_of(4) as u64;
        self.views.push(bytes);
        self.push("bufferViews", view)
    }

    /// Stores vectors of `width` floats, and returns their accessor for the caller to finish and push.
    pub fn vectors(&mut self, bytes: Vec<u8>, width: usize, target: Target) -> Value {
        let count = bytes.len() / (width * size_of::<f32>());
        let (view, kind) = (self.view(bytes, target), if width == 1 { "SCALAR".into() } else { format!("VEC{width}") });
        json!({"bufferView": view, "componentType": FLOAT, "count": count, "type": kind})
    }

    /// The whole file, with `root` as the one node of its scene.
    pub fn finish(self, root: usize) -> Result<Vec<u8>, Diagnostic> {
        let Self { mut bytes, lists, views, binary_length, .. } = self;
        let mut rest: Map<_, _> = lists.into_iter().map(|(name, entries)| (name.into(), entries.into())).collect();
        rest.insert("scene".into(), 0.into());
        rest.insert("scenes".into(), json!([{"nodes": [root]}]));
        if !views.is_empty() {
            rest.insert("buffers".into(), json!([{"byteLength": binary_length}]));
        }
        // The object is open already, so the brace that opens the rest is left off.
        bytes.extend_from_slice(b"],");
        bytes.extend_from_slice(&Value::Object(rest).to_string().as_bytes()[1..]);
        pad(&mut bytes, b' ');

        let binary_chunk = if views.is_empty() { 0 } else { CHUNK_HEADER_BYTES as u64 + binary_length };
        let length = bytes.len() as u64 + binary_chunk;
        let length = u32::try_from(length).map_err(|_| too_large(length))?;
        let json_length = (bytes.len() - HEADER_BYTES) as u32;
        let header = [*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes(), json_length.to_le_bytes(), *b"JSON"];
        bytes[..HEADER_BYTES].copy_from_slice(header.as_flattened());

        if !views.is_empty() {
            bytes.reserve_exact(binary_chunk as usize);
            bytes.extend_from_slice([(binary_length as u32).to_le_bytes(), *b"BIN\0"].as_flattened());
            for view in views {
                bytes.extend_from_slice(&view);
                pad(&mut bytes, 0);
            }
        }
        Ok(bytes)
    }
}

/// `name` as a JSON string, fit to name a node. Godot reads import hints in the names of a glTF file.
pub fn node_name(name: &str) -> String {
    quoted(&without_import_hint(name))
}

#[inline]
pub fn push_floats<const N: usize>(out: &mut Vec<u8>, vector: [f32; N]) {
    out.extend_from_slice(vector.map(f32::to_le_bytes).as_flattened());
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}

fn too_large(length: u64) -> Diagnostic {
    let gibibytes = length as f64 / f64::from(1 << 30);
    Code::PastLimit
        .error(format!("the props would make a GLB file of {gibibytes:.1} GiB, and one holds less than 4 GiB"))
        .help("set or lower `output.split_size` to write a file for each square of the world, or use smaller textures")
}
