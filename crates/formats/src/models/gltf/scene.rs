//! Reads the geometry of a glTF file. Only the meshes that are selected are decoded.

use super::deform::{Deform, Deforms};
use super::file::File;
use super::graph::mesh_uses;
use super::schema::{entry, label};
use super::triangles::{Faces, read_faces, read_lines};
use crate::errors::inside;
use crate::models::limits::{check_reach, reach};
use crate::models::lines::placed_lines;
use crate::models::{MeshUses, Select};
use strew_model::{Diagnostic, Line, Node, Primitive, Scene, composed, renumber_meshes};

/// A scene whose meshes still know the JSON that they came from.
pub struct Decoded<'a> {
    pub meshes: Vec<Vec<Faces<'a>>>,
    pub nodes: Vec<Node>,
    lines: Vec<Line>,
}

pub fn read_scene(file: &File, select: Select) -> Result<Scene, Diagnostic> {
    let MeshUses { nodes, origins, .. } = select(mesh_uses(file)?)?;
    let Decoded { meshes, nodes, lines } = decode(file, nodes)?;
    let primitive = |Faces { json, triangles, .. }| {
        let material = json.material.map(|index| entry(&file.root.materials, "material", index.0)).transpose()?;
        let name = material.and_then(|material| material.get("name")?.as_str());
        Ok(Primitive { mesh: triangles.mesh, material: composed(name.unwrap_or_default()).into() })
    };
    let meshes = meshes.into_iter().map(|mesh| mesh.into_iter().map(primitive).collect());
    Ok(Scene { meshes: meshes.collect::<Result<_, Diagnostic>>()?, nodes, lines, origins })
}

pub fn decode<'a>(file: &'a File, mut nodes: Vec<Node>) -> Result<Decoded<'a>, Diagnostic> {
    let (mut meshes, mut drawn) = (Vec::new(), Vec::new());
    let mut deforms = Deforms::default();
    for shape in renumber_meshes(&mut nodes) {
        let deformer = (shape as usize).checked_sub(file.root.meshes.len()).map(|node| &file.root.nodes[node]);
        let index = deformer.and_then(|node| node.mesh).map_or(shape as usize, |mesh| mesh.0);
        let json = &file.root.meshes[index];
        let here = |error| inside(label("mesh", index, json.name.as_deref()), error);
        let deform = deformer.map_or_else(|| Ok(Deform::default()), |node| deforms.of(file, node)).map_err(here)?;
        let (mut primitives, mut lines) = (Vec::new(), Vec::new());
        for primitive in &json.primitives {
            primitives.extend(read_faces(file, primitive, &deform).map_err(here)?);
            lines.extend(read_lines(file, primitive, &deform).map_err(here)?);
        }
        let vertices = primitives.iter().flat_map(|faces| &faces.triangles.mesh.vertices);
        drawn.push((reach(vertices.chain(lines.iter().flatten())).map_err(here)?, lines));
        meshes.push(primitives);
    }
    let mut lines = Vec::new();
    for node in &nodes {
        let (reach, own_lines) = &drawn[node.mesh as usize];
        if !own_lines.is_empty() || !meshes[node.mesh as usize].is_empty() {
            check_reach(node, *reach)?;
        }
        lines.extend(placed_lines(own_lines, node));
    }
    nodes.retain(|node| !meshes[node.mesh as usize].is_empty());
    Ok(Decoded { meshes, nodes, lines })
}
