//! What every format is given.

use crate::Column;
use glam::{DAffine3, DVec3, Quat, Vec3};
use strew_model::{
    Appearance, Code, Diagnostic, Prop, StatedRest, Tile, VisiblePart,
    settings::{AssetPath, Axes, InGame},
};

/// All that goes into one file.
#[derive(Clone, Copy)]
pub(crate) struct Contents<'a> {
    pub kinds: &'a [Kind<'a>],
    pub items: &'a [Item],
    pub columns: &'a [Column<'a>],
    pub paths: &'a [AssetPath],
    /// The square of the world that it holds, if it does not hold all.
    pub square: Option<Tile>,
}

/// One asset of one family in one layer: all that its props have in common.
#[derive(Clone, Copy, Debug)]
pub struct Kind<'a> {
    pub layer: &'a str,
    pub layer_id: &'a str,
    pub family: &'a str,
    /// The prop's file, relative to the pipeline.
    pub asset: &'a str,
    pub species: &'a str,
    pub axes: Axes,
    /// Needed only by formats that carry meshes.
    pub appearance: Option<&'a Appearance>,
    /// Whether glTF refers to its textures as files, and does not hold them.
    pub has_texture_files: bool,
    /// In metres, after `axes`.
    pub centre_of_mass: DVec3,
    pub in_game: InGame,
    pub rest: StatedRest,
    /// Known only inside a Godot project.
    pub in_godot: Option<&'a GodotAsset>,
}

/// An asset as Godot loads it.
#[derive(Clone, Debug)]
pub struct GodotAsset {
    /// It begins `res://`.
    pub path: String,
    /// Godot loads some files as one mesh and not as a scene.
    pub is_mesh: bool,
    /// The transform of the scene's root. The asset was measured with it, and a prop's own transform replaces it.
    pub root: DAffine3,
    /// Whether it was measured otherwise than another engine would read its file.
    pub is_unlike_its_file: bool,
}

impl GodotAsset {
    /// A file whose root has no transform, with the `importer` that its `.import` file names.
    pub fn at(path: String, importer: Option<&str>) -> Self {
        let has_ending = [".obj", ".mesh", ".res", ".tres"].iter().any(|ending| path.to_lowercase().ends_with(ending));
        Self {
            is_mesh: has_ending && importer != Some("scene"),
            path,
            root: DAffine3::IDENTITY,
            is_unlike_its_file: false,
        }
    }
}

impl<'a> Kind<'a> {
    /// Its centre of mass in the asset's own units and axes, which a prop's transform takes into the world.
    pub(crate) fn own_centre_of_mass(&self) -> DVec3 {
        self.axes.rotation().conjugate() * self.centre_of_mass / self.axes.unit
    }

    /// Its appearance, if that has anything to write as `format`.
    pub(crate) fn drawn(&self, format: &str) -> Result<&'a Appearance, Diagnostic> {
        self.appearance.filter(|appearance| drawn_parts(appearance).next().is_some()).ok_or_else(|| {
            Code::NoGeometry
                .error(format!("{} has no triangles to write as {format}", self.asset))
                .help("export it again with its mesh, or add it to the family's `exclude`")
        })
    }
}

pub(crate) fn drawn_parts(appearance: &Appearance) -> impl Iterator<Item = &VisiblePart> {
    appearance.parts.iter().filter(|part| !part.triangles.is_empty())
}

/// One prop to write. Formats keep items in the order given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// Indexes the kinds.
    pub kind: u32,
    pub prop: Prop,
}

/// Scale, then rotation, then translation, from the asset as its file stands into the world.
pub(crate) struct Transform {
    pub scale: Vec3,
    pub rotation: Quat,
    pub position: DVec3,
}

impl Transform {
    /// A prop's own transform applies after its family's axes, of which the reader of an output knows nothing.
    #[inline]
    pub fn of(prop: &Prop, axes: Axes) -> Self {
        let mut scale = Vec3::splat((f64::from(prop.scale) * axes.unit) as f32);
        if prop.stretch != 1.0 {
            scale[(axes.rotation().conjugate() * DVec3::X).abs().max_position()] *= prop.stretch;
        }
        Self { scale, rotation: (prop.turn() * axes.rotation()).as_quat(), position: prop.position() }
    }
}
