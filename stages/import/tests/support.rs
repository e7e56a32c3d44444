//! Builds the levels that the tests read.

pub use crate::gltf_builder::{Gltf, HALVES, SQUARE, assert_near};
use glam::DVec2;
use strew_geometry::{HeightField, Rect, Split};
use strew_import::{assemble, read_scene};
use strew_model::{Scene, Terrain, settings::LevelFile};

impl Gltf {
    pub fn scene(&self) -> Scene {
        read_scene(&self.glb()).unwrap()
    }

    pub fn level(&self) -> Terrain {
        assemble(&[(&self.scene(), &LevelFile::default())], &[], &[]).terrain
    }
}

/// Uneven ground from (-10, -6) to (14, 21), with two holes.
pub fn bumpy_field(split: Split) -> HeightField {
    let height = |at: u32| if at == 30 || at == 64 { f32::NAN } else { (at * at % 17) as f32 * 0.3 };
    let (origin, cell_size) = (DVec2::new(-10.0, -6.0), DVec2::new(2.0, 3.0));
    let heights = Vec::from_iter((0..130).map(height)).into();
    HeightField { origin, cell_size, first: [0, 0], columns: 13, rows: 10, base: 50.0, heights, split, surface: 0 }
}

pub fn rect(min: [f64; 2], max: [f64; 2]) -> Rect {
    Rect { min: min.into(), max: max.into() }
}

pub fn bytes(terrain: &Terrain) -> Vec<u8> {
    bincode::serde::encode_to_vec(terrain, bincode::config::standard()).unwrap()
}
