//! The import stage, on scenes that are built in memory.

#[path = "../../../crates/formats/tests/gltf_builder.rs"]
mod gltf_builder;
mod ground_areas;
mod kits;
mod level;
mod lines;
mod props;
mod support;
