//! Decodes buffer views that meshoptimizer compressed.

use super::file::File;
use super::schema::Whole;
use crate::errors::damaged;
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;
use serde_json::Value;
use strew_model::{Code, Diagnostic};

pub const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// No stream packs more than this many bytes into one.
const BEST_COMPRESSION: usize = 1024;
/// Of all the views of one file: what a GLB could have held without compression.
const MOST_BYTES: u64 = 4 << 30;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer: Whole,
    #[serde(default)]
    byte_offset: Whole,
    byte_length: Whole,
    byte_stride: Whole,
    count: Whole,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

pub fn unpack(file: &File, json: &Value) -> Result<Vec<u8>, Diagnostic> {
    let broken = |why: &dyn std::fmt::Display| damaged(format!("its meshopt compression cannot be undone: {why}"));
    let json = Compression::deserialize(json).map_err(|error| broken(&error))?;
    let packed = file.buffer_range(json.buffer.0, json.byte_offset.0, json.byte_length.0)?;
    let packed = packed.ok_or_else(|| broken(&"it runs past the end of its buffer"))?;
    let (count, stride) = (json.count.0, json.byte_stride.0);
    if count.saturating_mul(stride) / BEST_COMPRESSION > packed.len() {
        return Err(broken(&format_args!("{} bytes cannot hold {count} elements", packed.len())));
    }
    file.unpacked_bytes.update(|total| total.saturating_add(count * stride));
    if file.unpacked_bytes.get() as u64 > MOST_BYTES {
        return Err(Code::PastLimit
            .error("it takes the model past strew's limit of 4 GiB unpacked")
            .help("export less"));
    }
    let work = &mut Workspace::default();
    let bytes = match json.mode {
        Mode::Attributes => codec::decode_vertex_buffer(count, stride, packed, work),
        Mode::Triangles => codec::decode_index_buffer(count, stride, packed, work),
        Mode::Indices => codec::decode_index_sequence(count, stride, packed, work),
    };
    let mut bytes = bytes.map_err(|error| broken(&error))?;
    let filtered = match json.filter {
        Filter::None => Ok(()),
        Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, work),
        Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, work),
        Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, work),
        Filter::Color => codec::decode_filter_color(&mut bytes, count, stride, work),
    };
    filtered.map(|()| bytes).map_err(|error| broken(&error))
}
