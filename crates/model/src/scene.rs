//! Model files and their geometry, whatever the format.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::packed;

/// A file with the others that it refers to. Stages never touch the disk, so this is how they get one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Source {
    /// The path relative to the pipeline, with forward slashes.
    pub name: String,
    pub bytes: Vec<u8>,
    /// By their decoded path relative to this file. One that could not be read is absent.
    pub companions: BTreeMap<String, Vec<u8>>,
}

/// Triangles, anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    #[serde(with = "packed")]
    pub vertices: Vec<DVec3>,
    #[serde(with = "packed")]
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.vertices[corner as usize]))
    }
}

/// The part of a mesh that has one material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Primitive {
    pub mesh: Mesh,
    pub material: String,
}

/// One use of a mesh: a node, or one instance of an instanced node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Names from the root down to the node itself.
    pub path: Vec<String>,
    /// The file's own number for each node of `path`.
    pub lineage: Vec<u32>,
    pub instance: Option<u32>,
    /// Indexes `Scene::meshes`.
    pub mesh: u32,
    /// From the mesh's space to the file's. A negative determinant flips the winding.
    pub transform: DAffine3,
}

/// Whether a transform is a reflection, which reverses the winding of triangles.
pub fn mirrors(transform: DAffine3) -> bool {
    transform.matrix3.determinant() < 0.0
}

/// Numbers the meshes in use from zero, and returns their old numbers.
pub fn renumber_meshes(nodes: &mut [Node]) -> Vec<u32> {
    let mut used: Vec<u32> = nodes.iter().map(|node| node.mesh).collect();
    used.sort_unstable();
    used.dedup();
    nodes.iter_mut().for_each(|node| node.mesh = used.partition_point(|&index| index < node.mesh) as u32);
    used
}

/// A line drawn in a level. It is closed when it ends where it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Names from the root down to the node that holds it.
    pub path: Vec<String>,
    pub points: Vec<DVec3>,
}

/// The geometry of a model file, without its collision meshes and lower levels of detail.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub meshes: Vec<Vec<Primitive>>,
    pub nodes: Vec<Node>,
    /// In the file's space.
    pub lines: Vec<Line>,
    /// Where each node's own origin is in the file's space, by its number in a `lineage`.
    pub origins: BTreeMap<u32, DVec3>,
}
