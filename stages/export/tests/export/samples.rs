//! Small models and props to export.

use glam::{DVec3, Quat, Vec3};
use strew_export::{Item, Kind, csv_header, csv_rows, export};
use strew_model::{
    Appearance, Diagnostic, Pose, Prop, VisiblePart,
    settings::{Axes, Format},
};

pub type Exporter = fn(&[Kind], &[Item]) -> Result<Vec<u8>, Diagnostic>;
pub const GLB_FORMATS: [Exporter; 2] = [gltf, gltf_instanced];

pub fn gltf(kinds: &[Kind], items: &[Item]) -> Result<Vec<u8>, Diagnostic> {
    export(Format::Gltf, kinds, items, &[], &[])
}

pub fn gltf_instanced(kinds: &[Kind], items: &[Item]) -> Result<Vec<u8>, Diagnostic> {
    export(Format::GltfInstanced, kinds, items, &[], &[])
}

/// A triangle with three unequal sides, so that no wrong turn maps it onto itself.
pub fn triangle(height: f32) -> VisiblePart {
    VisiblePart {
        positions: vec![[0.1, height, 0.0], [0.9, height, 0.2], [0.0, height + 0.5, -0.3]],
        triangles: vec![[0, 1, 2]],
        ..VisiblePart::default()
    }
}

/// A model in two parts.
pub fn tree() -> Appearance {
    Appearance { parts: vec![triangle(0.0), triangle(3.0)], ..Appearance::default() }
}

pub fn kind<'a>(layer: &'a str, asset: &'a str, appearance: Option<&'a Appearance>) -> Kind<'a> {
    Kind {
        layer,
        layer_id: layer,
        family: "plants",
        asset,
        species: "fir",
        axes: Axes::default(),
        appearance,
        has_texture_files: false,
        centre_of_mass: DVec3::ZERO,
        in_game: Default::default(),
        rest: serde_json::from_str(r#"{"rest": "planted", "bed_in": 0.04, "settle": true, "lean": 0, "align": 0}"#)
            .unwrap(),
        in_godot: None,
    }
}

/// A prop as modelled, at `spot`.
pub fn item(kind: u32, id: u64, spot: DVec3) -> Item {
    let (offset, rotation) = (Vec3::ZERO, Quat::IDENTITY);
    Item {
        kind,
        prop: Prop { id, spot, offset, rotation, scale: 1.0, asset: 9, pose: Pose::Planted, group: None, stretch: 1.0 },
    }
}

/// Props of each of `kinds` in turn, at general angles and sizes, `step` metres apart from `start`.
pub fn row_of_items(kinds: u32, count: u32, start: DVec3, step: f64) -> Vec<Item> {
    let one = |index: u32| {
        let spot = start + DVec3::new(0.81, 0.07, -0.58) * step * f64::from(index);
        let mut item = item(index % kinds, u64::from(index).wrapping_mul(0x9e37_79b9_7f4a_7c15), spot);
        let turn = index as f32;
        item.prop.offset = Vec3::new(0.013, -0.2, 0.4);
        item.prop.rotation = Quat::from_rotation_y(turn * 0.7) * Quat::from_rotation_x(turn * 1.3);
        item.prop.scale = 0.5 + turn / 17.0;
        item
    };
    (0..count).map(one).collect()
}

pub type Row = std::collections::BTreeMap<String, String>;

/// The CSV, as an independent parser reads it.
pub fn table(kinds: &[Kind], items: &[Item]) -> Vec<Row> {
    let bytes = [csv_header(&[]), csv_rows(kinds, items, &[])].concat();
    csv::Reader::from_reader(bytes.as_slice()).deserialize().map(Result::unwrap).collect()
}
