//! Gives a mesh the shape that it has when no animation plays: blend shapes at their weights, then the skin.

use super::graph::rounded;
use super::scene::vector;
use crate::models::skin::{Blend, move_points, normal_matrix};
use glam::{DAffine3, DVec3};

/// In the mesh's own space.
pub struct DeformedMesh<'a> {
    pub mesh: &'a ufbx::Mesh,
    pub vertices: Vec<DVec3>,
    /// What the skin did to each vertex, if there is one.
    skin: Vec<DAffine3>,
}

impl<'a> DeformedMesh<'a> {
    pub fn of(node: &ufbx::Node, mesh: &'a ufbx::Mesh) -> Self {
        let mut morphed = mesh.vertex_position.values.to_vec();
        for deformer in &mesh.blend_deformers {
            ufbx::add_blend_vertex_offsets(deformer, &mut morphed, 1.0);
        }
        let mut vertices: Vec<DVec3> = morphed.into_iter().map(vector).collect();
        let skin = skin(node, mesh).unwrap_or_default();
        move_points(&mut vertices, &skin);
        Self { mesh, vertices, skin }
    }

    /// Where a corner is. It must be known to have a vertex.
    pub fn position(&self, corner: usize) -> DVec3 {
        self.vertices[self.mesh.vertex_position.indices[corner] as usize]
    }

    /// A corner's stored normal as the skin turns it.
    pub fn turned(&self, corner: usize, normal: DVec3) -> DVec3 {
        let joint = self.skin.get(self.mesh.vertex_position.indices[corner] as usize);
        joint.map_or(normal, |&joint| (normal_matrix(joint) * normal).normalize_or_zero())
    }
}

fn skin(node: &ufbx::Node, mesh: &ufbx::Mesh) -> Option<Vec<DAffine3>> {
    let clusters = &mesh.skin_deformers.first()?.clusters;
    let from_world = Some(rounded(&node.geometry_to_world).inverse()).filter(|inverse| inverse.is_finite())?;
    let mut blends = vec![Blend::NONE; mesh.vertex_position.values.len()];
    for cluster in clusters.iter().filter(|cluster| cluster.bone_node.is_some()) {
        let joint = from_world * rounded(&cluster.geometry_to_world);
        for (&vertex, &weight) in cluster.vertices.iter().zip(cluster.weights.iter()) {
            blends.get_mut(vertex as usize).into_iter().for_each(|blend| blend.add(joint, weight));
        }
    }
    Some(blends.into_iter().map(|blend| blend.or(DAffine3::IDENTITY)).collect())
}
