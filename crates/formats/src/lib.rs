//! Reads the files that strew is given: models, heightmaps, masks and tables.
//!
//! Every reader works on bytes in memory and never touches the disk. What a scene's nodes mean to an engine, and what
//! becomes of them, is for the import stage to decide.

mod errors;
mod format;
pub mod godot;
mod heightmap;
mod image;
mod models;
mod paths;
mod tables;
mod text;

pub use errors::inside;
pub use heightmap::{heightmap_doubts, read_heightmap, read_mask, read_mask_tiles, side_file_doubts, tile_numbers};
pub use models::{
    Companions, MeshUses, StatedTransform, StatedTransforms, check_triangles, is_usd_file, read_appearance,
    read_appearance_with_props, read_scene, read_scene_with_props, referenced_paths, resolve_source,
};
pub use tables::{Placement, baseline_key, read_baseline, read_placements};
