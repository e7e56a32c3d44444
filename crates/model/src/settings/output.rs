//! `[output]`: the formats to write.

use crate::named::named_enum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub formats: Vec<Format>,
    pub split_size: Option<f64>,
    pub paths: Vec<AssetPath>,
}

named_enum! {
    Format {
        Csv = "csv",
        Gltf = "gltf",
        GltfInstanced = "gltf-instanced",
        Usd = "usd",
        Godot = "godot",
        GodotMultimesh = "godot-multimesh",
        Unreal = "unreal",
        Unity = "unity",
        Report = "report",
    }
}

/// Where an engine keeps an asset, or a folder of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetPath {
    pub engine: Engine,
    /// A file or folder, relative to the pipeline.
    pub from: String,
    /// The engine's own path, in which `{name}` and `{path}` stand for parts of the file's.
    pub to: String,
}

named_enum! {
    Engine {
        Godot = "godot",
        Unity = "unity",
        Unreal = "unreal",
    }
}
