//! Bakes a glTF scene into one mesh that can be drawn.

use super::file::File;
use super::graph::mesh_uses;
use super::materials::Materials;
use super::scene::decode;
use super::triangles::Faces;
use crate::errors::{damaged, inside};
use crate::models::Select;
use crate::models::skin::normal_matrix;
use crate::models::visible_parts::{Attribute, Parts, bake};
use glam::DVec3;
use strew_model::{Appearance, Diagnostic, Source, mirrors};

pub fn read_appearance(
    source: &Source,
    keeps_props: bool,
    select: Select,
) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    let mut file = File::open(source)?;
    file.root.keeps_props = keeps_props;
    let scene = decode(&file, select(mesh_uses(&file)?)?.nodes)?;
    let (mut materials, mut parts) = (Materials::new(&file), Parts::default());
    for node in &scene.nodes {
        let here = |error| inside(format_args!("node `{}`", node.path.join("/")), error);
        for faces in &scene.meshes[node.mesh as usize] {
            let values = |attribute, elements: &[usize]| read_attribute(&file, faces, attribute, elements);
            let Some(part) = bake(&faces.triangles, node.transform, values).map_err(here)? else { continue };
            parts.add(part, faces.json.material.map(|index| materials.add(index.0)).transpose().map_err(here)?);
        }
    }
    let Materials { materials, textures, .. } = materials;
    Ok((
        Appearance { parts: parts.finish(), materials, textures: textures.list, has_collider: false },
        textures.warnings,
    ))
}

/// An attribute's values at `elements`, which are in order. Empty when the primitive lacks it.
fn read_attribute(
    file: &File,
    faces: &Faces,
    attribute: Attribute,
    elements: &[usize],
) -> Result<Vec<[f64; 4]>, Diagnostic> {
    let (name, widths) = match attribute {
        Attribute::Normal => ("NORMAL".into(), 3..=3),
        Attribute::Tangent => ("TANGENT".into(), 4..=4),
        Attribute::Uv(set) => (format!("TEXCOORD_{set}"), 2..=2),
        Attribute::Colour => ("COLOR_0".into(), 3..=4),
    };
    let Some(accessor) = faces.attribute(file, &name, widths).map_err(|error| inside(&name, error))? else {
        return Ok(Vec::new());
    };
    if elements.last().is_some_and(|&last| last >= accessor.count) {
        return Err(damaged(format!("{name} has fewer values than there are vertices")));
    }
    let mut values: Vec<[f64; 4]> = elements.iter().map(|&element| accessor.get(element)).collect();
    if matches!(attribute, Attribute::Normal | Attribute::Tangent) {
        deform_directions(file, faces, &name, elements, &mut values)?;
    }
    Ok(values)
}

/// Makes normals or tangents follow their vertices.
fn deform_directions(
    file: &File,
    faces: &Faces,
    name: &str,
    elements: &[usize],
    values: &mut [[f64; 4]],
) -> Result<(), Diagnostic> {
    let elements: Vec<u32> = elements.iter().map(|&element| element as u32).collect();
    let mut directions: Vec<DVec3> = values.iter().map(|value| DVec3::from_slice(value)).collect();
    faces.deform.morph(file, faces.json, name, &elements, &mut directions)?;
    for ((value, direction), element) in values.iter_mut().zip(directions).zip(elements) {
        let vertex = || faces.triangles.elements.partition_point(|&other| other < element);
        let (direction, hand) = match (!faces.skin.is_empty()).then(|| faces.skin[vertex()]) {
            None => (direction, value[3]),
            Some(joint) if name == "NORMAL" => (normal_matrix(joint) * direction, value[3]),
            Some(joint) => (joint.matrix3 * direction, if mirrors(joint) { -value[3] } else { value[3] }),
        };
        *value = direction.extend(hand).to_array();
    }
    Ok(())
}
