//! Runs ufbx on bytes in memory. It is never let near the disk, so that every input is one that strew tracks.

use super::Dialect;
use crate::errors::damaged;
use crate::models::ModelReader;
use crate::models::limits::MOST_DEPTH;
use crate::text::decode_text;
use strew_model::{Code, Diagnostic};
use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, FileFormat, IndexErrorHandling, LoadOpts, SceneRoot};

/// Memory that any file may take, and how much more for each of its bytes. Real files need under a tenth of that.
const BASE_MEMORY: usize = 256 << 20;
const MEMORY_PER_BYTE: usize = 256;
const MOST_MEMORY: u64 = 16 << 30;

pub fn memory_limit(file_bytes: usize) -> AllocatorOpts {
    let limit = file_bytes.saturating_mul(MEMORY_PER_BYTE).saturating_add(BASE_MEMORY);
    AllocatorOpts { memory_limit: (limit as u64).min(MOST_MEMORY) as usize, ..AllocatorOpts::default() }
}

/// Loads a file with the content that `options` ask for. An FBX arrives in metres with Y up, and an OBJ as it is.
pub fn load(bytes: &[u8], dialect: Dialect, options: LoadOpts) -> Result<SceneRoot, Diagnostic> {
    let text = (!bytes.starts_with(b"Kaydara")).then(|| decode_text(bytes));
    let mut options = LoadOpts {
        temp_allocator: memory_limit(bytes.len()),
        result_allocator: memory_limit(bytes.len()),
        ignore_animation: true,
        skip_skin_vertices: true,
        use_blender_pbr_material: true,
        // The default would quietly use another vertex.
        index_error_handling: IndexErrorHandling::NoIndex,
        node_depth_limit: MOST_DEPTH as u32,
        path_separator: b'/',
        file_format: if dialect == Dialect::Fbx { FileFormat::Fbx } else { FileFormat::Obj },
        ..options
    };
    if dialect == Dialect::Fbx {
        options.target_axes = CoordinateAxes::right_handed_y_up();
        options.target_unit_meters = 1.0;
    }
    ufbx::load_memory(text.as_ref().map_or(bytes, |text| text.as_bytes()), options)
        .map_err(|error| refusal(&error, dialect))
}

fn refusal(error: &ufbx::Error, dialect: Dialect) -> Diagnostic {
    let format = dialect.name();
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => Code::PastLimit
            .error(format!("the {format} needs more memory than strew allows a file of its size"))
            .help("export it again in smaller parts, or as glTF"),
        ErrorType::NodeDepthLimit => Code::PastLimit
            .error(format!("the {format} has nodes nested more than {MOST_DEPTH} deep, which is past strew's limit"))
            .help("flatten the hierarchy"),
        ErrorType::TruncatedFile => damaged(format!("the {format} is truncated")),
        _ => damaged(format!("the file is not valid {format}: {}", error.description.to_lowercase())),
    }
}
