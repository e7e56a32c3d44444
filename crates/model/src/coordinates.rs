//! Positions as an editor shows them.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use strew_geometry::Rect;

/// The space in which a person types and reads positions. Everything inside strew is in the world's, which is glTF's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coordinates {
    #[default]
    Gltf,
    /// Centimetres, Z up, left-handed.
    Unreal,
    /// Metres, Y up, left-handed.
    Unity,
    /// Metres, Z up, right-handed.
    Blender,
}

impl Coordinates {
    pub const NAMES: [(&str, Self); 5] = [
        ("gltf", Self::Gltf),
        ("godot", Self::Gltf),
        ("unreal", Self::Unreal),
        ("unity", Self::Unity),
        ("blender", Self::Blender),
    ];

    pub fn to_world(self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let world = match self {
            Self::Gltf => DVec3::new(x, y, z),
            Self::Unreal => DVec3::new(x, z, y) / 100.0,
            Self::Unity => DVec3::new(-x, y, z),
            Self::Blender => DVec3::new(x, z, -y),
        };
        // Adding zero turns -0 into 0, so that both hash and print alike.
        world + 0.0
    }

    pub fn from_world(self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let shown = match self {
            Self::Gltf => DVec3::new(x, y, z),
            Self::Unreal => DVec3::new(x, z, y) * 100.0,
            Self::Unity => DVec3::new(-x, y, z),
            Self::Blender => DVec3::new(x, -z, y),
        };
        shown + 0.0
    }

    /// A position in the world as people read it, and can type it back.
    pub fn show(self, position: DVec3) -> String {
        // What rounds to zero has no sign.
        let DVec3 { x, y, z } = self.from_world(position).map(|part| if part.abs() < 0.005 { 0.0 } else { part });
        format!("{x:.2},{y:.2},{z:.2}")
    }

    /// A point on the ground: the editor's two level axes, in their order.
    pub fn point_to_world(self, point: DVec2) -> DVec2 {
        let whole = if self.is_z_up() { point.extend(0.0) } else { DVec3::new(point.x, 0.0, point.y) };
        strew_geometry::plan(self.to_world(whole))
    }

    pub fn rect_to_world(self, rect: Rect) -> Rect {
        Rect::of([rect.min, rect.max].map(|corner| self.point_to_world(corner)))
    }

    /// A rectangle of the world as people read it.
    pub fn show_rect(self, rect: Rect) -> String {
        let Rect { min, max } = Rect::of([rect.min, rect.max].map(|corner| self.point_from_world(corner)));
        format!("x {:.1} to {:.1}, {} {:.1} to {:.1}", min.x, max.x, self.second_level_axis(), min.y, max.y)
    }

    pub fn second_level_axis(self) -> char {
        if self.is_z_up() { 'y' } else { 'z' }
    }

    pub fn point_from_world(self, point: DVec2) -> DVec2 {
        let shown = self.from_world(strew_geometry::lift(point, 0.0));
        DVec2::new(shown.x, if self.is_z_up() { shown.y } else { shown.z })
    }

    pub fn height_to_world(self, height: f64) -> f64 {
        self.to_world(DVec3::splat(height)).y
    }

    pub fn is_z_up(self) -> bool {
        matches!(self, Self::Unreal | Self::Blender)
    }
}
