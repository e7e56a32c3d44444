//! Bakes an FBX or OBJ scene into one mesh that can be drawn.

use super::Dialect;
use super::deform::DeformedMesh;
use super::graph::mesh_uses;
use super::load::load;
use super::materials::Materials;
use super::references::material_text;
use super::scene::{faces, vector};
use crate::errors::inside;
use crate::models::Select;
use crate::models::limits::{check_reach, reach};
use crate::models::triangles::Triangles;
use crate::models::visible_parts::{Attribute, Parts, bake};
use std::collections::BTreeMap;
use strew_model::{Appearance, Code, Diagnostic, Mesh, Source};
use ufbx::LoadOpts;

pub fn read_appearance(
    source: &Source,
    dialect: Dialect,
    select: Select,
) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    let library = if dialect == Dialect::Obj { material_text(source) } else { String::new() };
    let options = LoadOpts { obj_mtl_data: library.as_bytes().into(), ..LoadOpts::default() };
    let file = load(&source.bytes, dialect, options)?;
    let nodes = select(mesh_uses(&file)?)?.nodes;
    let (mut materials, mut parts) = (Materials::new(source), Parts::default());
    for node in &nodes {
        let here = |error| inside(format_args!("node `{}`", node.path.join("/")), error);
        let owner = &file.nodes[node.mesh as usize];
        let Some(mesh) = owner.mesh.as_deref() else { continue };
        let shape = DeformedMesh::of(owner, mesh);
        for faces in faces(owner, mesh).map_err(here)? {
            let triangles = shared_corners(&shape, &faces.corners);
            check_reach(node, reach(&triangles.mesh.vertices).map_err(here)?)?;
            let values = |attribute, corners: &[usize]| {
                Ok(corners.iter().map_while(|&corner| value(&shape, attribute, corner)).collect())
            };
            let Some(part) = bake(&triangles, node.transform, values)? else { continue };
            parts.add(part, faces.material.map(|material| materials.add(material)));
        }
    }
    let Materials { materials, mut textures, .. } = materials;
    if dialect == Dialect::Obj && library.is_empty() && !materials.is_empty() {
        let warning = Code::MissingTexture.warning("its .mtl file is missing, so its materials are plain");
        textures.warnings.push(warning.help("put the file that `mtllib` names beside it"));
    }
    Ok((
        Appearance { parts: parts.finish(), materials, textures: textures.list, has_collider: false },
        textures.warnings,
    ))
}

/// Gives one vertex to the corners that are alike in every attribute.
fn shared_corners(shape: &DeformedMesh, corners: &[[u32; 3]]) -> Triangles {
    let (mut known, mut elements) = (BTreeMap::new(), Vec::new());
    let mut vertex = |corner: u32| {
        let look = [Attribute::Normal, Attribute::Uv(0), Attribute::Colour].map(|attribute| {
            value(shape, attribute, corner as usize).map(|value| value.map(|part| (part as f32).to_bits()))
        });
        *known.entry((shape.mesh.vertex_position.indices[corner as usize], look)).or_insert_with(|| {
            elements.push(corner);
            elements.len() as u32 - 1
        })
    };
    let triangles = corners.iter().map(|triangle| triangle.map(&mut vertex)).collect();
    let vertices = elements.iter().map(|&corner| shape.position(corner as usize)).collect();
    Triangles { mesh: Mesh { vertices, triangles }, elements }
}

/// An attribute at a corner, as glTF has it, if the mesh has that attribute. A corner may still lack a value.
fn value(shape: &DeformedMesh, attribute: Attribute, corner: usize) -> Option<[f64; 4]> {
    fn at<'a, T>(values: &'a [T], indices: &[u32], corner: usize) -> Option<&'a T> {
        values.get(*indices.get(corner)? as usize)
    }
    let (normals, uvs, colours) = (&shape.mesh.vertex_normal, &shape.mesh.vertex_uv, &shape.mesh.vertex_color);
    match attribute {
        Attribute::Normal if normals.exists => {
            let normal = at(&normals.values, &normals.indices, corner).map(|&it| shape.turned(corner, vector(it)));
            Some(normal.unwrap_or_default().extend(0.0).to_array())
        }
        // glTF counts from the top of the image.
        Attribute::Uv(0) if uvs.exists => {
            Some(at(&uvs.values, &uvs.indices, corner).map_or([0.0; 4], |it| [it.x, 1.0 - it.y, 0.0, 0.0]))
        }
        Attribute::Colour if colours.exists => {
            let colour = at(&colours.values, &colours.indices, corner);
            Some(colour.map_or([1.0; 4], |it| [linear(it.x), linear(it.y), linear(it.z), it.w]))
        }
        _ => None,
    }
}

/// These formats keep vertex colours in sRGB, and glTF keeps them linear.
fn linear(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) }
}
