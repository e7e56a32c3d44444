//! Decodes primitives that Draco compressed.

use super::accessor::Accessor;
use super::file::File;
use super::schema::{Primitive, Whole, entry};
use crate::errors::damaged;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};
use serde::Deserialize;
use std::collections::BTreeMap;
use strew_model::Diagnostic;

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer_view: Whole,
    /// Draco's own number for each attribute.
    attributes: BTreeMap<String, Whole>,
}

pub struct Draco {
    mesh: Mesh,
    attributes: BTreeMap<String, Whole>,
}

fn broken(why: impl std::fmt::Display) -> Diagnostic {
    damaged(format!("its Draco compression cannot be undone: {why}"))
}

impl Draco {
    /// Decodes a primitive, if it is compressed. The stream may hold no more than its accessors claim.
    pub fn open(file: &File, primitive: &Primitive, positions: usize) -> Result<Option<Self>, Diagnostic> {
        let Some(json) = primitive.extensions.get(EXTENSION) else { return Ok(None) };
        let Compression { buffer_view, attributes } = Compression::deserialize(json).map_err(broken)?;
        let count = |index: usize| entry(&file.root.accessors, "accessor", index).map(|json| json.count.0 as u64);
        let faces = count(primitive.indices.map_or(positions, |indices| indices.0))?;
        let faces = if primitive.mode.is_none_or(|mode| mode.0 == 4) { faces / 3 } else { faces };
        let limits = DecodeLimits::default().with_max_faces(faces);
        let limits = limits.with_max_points(count(positions)?.max(faces.saturating_mul(3)));
        let mut mesh = Mesh::new();
        let mut stream = DecoderBuffer::new(file.view(buffer_view.0)?.0).with_limits(limits);
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(broken)?;
        Ok(Some(Self { mesh, attributes }))
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect()
    }

    /// An attribute with a value for each point, unless it was left uncompressed. `json` is its accessor.
    pub fn accessor(&self, file: &File, name: &str, json: usize) -> Result<Option<Accessor<'static>>, Diagnostic> {
        let Some(id) = self.attributes.get(name) else { return Ok(None) };
        let attribute = u32::try_from(id.0).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| broken(format_args!("it has no {name}")))?;
        let (component, size) = match attribute.data_type() {
            DataType::Int8 => (5120, 1),
            DataType::Uint8 => (5121, 1),
            DataType::Int16 => (5122, 2),
            DataType::Uint16 => (5123, 2),
            DataType::Uint32 => (5125, 4),
            DataType::Float32 => (5126, 4),
            other => return Err(broken(format_args!("{name} is of type {other:?}"))),
        };
        let (width, stride) = (usize::from(attribute.num_components()), attribute.byte_stride() as usize);
        let mut bytes = Vec::new();
        for point in 0..self.mesh.num_points() as u32 {
            let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
            let value = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..width * size));
            bytes.extend(value.ok_or_else(|| broken(format_args!("{name} is too short")))?);
        }
        let normalized = entry(&file.root.accessors, "accessor", json)?.normalized;
        Accessor::packed(bytes, component, width, normalized).map(Some)
    }
}
