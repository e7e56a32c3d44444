//! What the reader of a model format provides.

use super::resolver::{Companions, Reference};
use glam::{DAffine3, DQuat, DVec3};
use std::collections::BTreeMap;
use strew_model::{Appearance, Diagnostic, Node, Scene, Source, StatedRest};

/// Every use of a mesh in a file, before any is decoded. `Node::mesh` is the reader's own number.
#[derive(Default)]
pub struct MeshUses {
    pub nodes: Vec<Node>,
    /// Those that the file hides. They are never decoded.
    pub hidden: Vec<Node>,
    /// As `Scene::origins`.
    pub origins: BTreeMap<u32, DVec3>,
    /// How many triangles the file claims, counting every use.
    pub triangles: f64,
}

/// A node's transform as its file states it, in its parent's space.
pub struct StatedTransform {
    pub local: DAffine3,
    /// Whether the node, with all beneath it, is one instance of a USD `PointInstancer`.
    pub is_instance: bool,
    pub is_skinned: bool,
    /// Whether an animation would override a change to it.
    pub is_animated: bool,
    /// Whether that animation changes its place or its turn.
    pub is_moving: bool,
    /// How a build said that it rests, if it is one of a build's props.
    pub rest: Option<StatedRest>,
    /// This and the next have an entry for each of the node's instances.
    pub translations: Vec<DVec3>,
    pub rotations: Vec<DQuat>,
}

/// By the file's own number for each node that leads to a mesh.
pub type StatedTransforms = BTreeMap<u32, StatedTransform>;

/// The caller's choice of the nodes to decode. A reader calls it once.
pub type Select<'a> = &'a mut dyn FnMut(MeshUses) -> Result<MeshUses, Diagnostic>;

/// One model format. Its messages name the place inside the file; the caller adds the file.
pub trait ModelReader {
    /// What messages call the format.
    fn name(&self) -> &'static str;

    /// In lower case, without the dot.
    fn extensions(&self) -> &'static [&'static str];

    /// The bytes that its binary form starts with.
    fn signature(&self) -> Option<&'static [u8]>;

    /// The files that a model itself names. One that cannot be parsed names none, and reading it says why.
    fn references(&self, name: &str, bytes: &[u8], wanted: Companions) -> Vec<Reference>;

    /// The geometry, without the props of an earlier build.
    fn read_scene(&self, source: &Source, select: Select) -> Result<Scene, Diagnostic>;

    /// The geometry with an earlier build's props. Only a format that strew can rewrite needs to provide this.
    fn read_scene_with_props(&self, source: &Source, select: Select) -> Result<(Scene, StatedTransforms), Diagnostic> {
        Ok((self.read_scene(source, select)?, StatedTransforms::new()))
    }

    /// The mesh to draw, and a warning for each texture that is left out.
    fn read_appearance(&self, source: &Source, select: Select) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic>;

    /// The same with an earlier build's props. Only a format that strew writes needs to provide this.
    fn read_appearance_with_props(
        &self,
        source: &Source,
        select: Select,
    ) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
        self.read_appearance(source, select)
    }
}
