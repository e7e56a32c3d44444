//! Bakes a model's primitives into parts that can be drawn, and that a glTF validator accepts.

use crate::models::skin::normal_matrix;
use crate::models::triangles::{Triangles, renumber};
use glam::{DAffine3, DVec3};
use std::collections::BTreeMap;
use strew_model::{Diagnostic, VisiblePart, mirrors};

/// As many as Unity, Unreal and Blender hold.
pub const MOST_UV_SETS: usize = 8;

#[derive(Clone, Copy)]
pub enum Attribute {
    Normal,
    Tangent,
    Uv(usize),
    Colour,
}

#[derive(Clone, Copy)]
pub struct Material {
    pub index: u32,
    /// How many UV sets a mesh needs for this material's textures.
    pub uv_sets: usize,
}

/// Parts with the same material and attributes are joined, so that each costs one draw call.
#[derive(Default)]
pub struct Parts(BTreeMap<PartKind, VisiblePart>);

/// What parts must share to be joined. The order of the fields is the order of the parts in exports.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartKind {
    material: Option<u32>,
    uv_sets: usize,
    lacks_normals: bool,
    lacks_tangents: bool,
    lacks_colours: bool,
}

impl Parts {
    pub fn add(&mut self, mut part: VisiblePart, material: Option<Material>) {
        if let Some(material) = material {
            part.material = Some(material.index);
            let uv_sets = part.uv_sets.len().max(material.uv_sets);
            part.uv_sets.resize_with(uv_sets, || vec![[0.0; 2]; part.positions.len()]);
        }
        let kind = PartKind {
            material: part.material,
            uv_sets: part.uv_sets.len(),
            lacks_normals: part.normals.is_empty(),
            lacks_tangents: part.tangents.is_empty(),
            lacks_colours: part.colours.is_empty(),
        };
        append(self.0.entry(kind).or_default(), part);
    }

    pub fn finish(self) -> Vec<VisiblePart> {
        self.0.into_values().collect()
    }
}

/// One use of a primitive in the file's space, unless none of its triangles has any area there.
///
/// `values` gives an attribute at some of the file's elements, or nothing when the primitive lacks it.
pub fn bake(
    Triangles { mesh, elements }: &Triangles,
    transform: DAffine3,
    values: impl Fn(Attribute, &[usize]) -> Result<Vec<[f64; 4]>, Diagnostic>,
) -> Result<Option<VisiblePart>, Diagnostic> {
    let mirrored = mirrors(transform);
    // Rounded first, since a triangle can collapse in the f32 that is written.
    let positions: Vec<DVec3> =
        mesh.vertices.iter().map(|&vertex| transform.transform_point3(vertex).as_vec3().as_dvec3()).collect();
    let wound = mesh.triangles.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
    let mut triangles: Vec<[u32; 3]> = wound.filter(|&triangle| cross(&positions, triangle) != DVec3::ZERO).collect();
    if triangles.is_empty() {
        return Ok(None);
    }
    let kept = renumber(triangles.as_flattened_mut(), positions.len() as u32 - 1);
    let positions: Vec<DVec3> = kept.iter().map(|&vertex| positions[vertex as usize]).collect();
    let elements: Vec<usize> = kept.iter().map(|&vertex| elements[vertex as usize] as usize).collect();
    let attribute = |which| {
        let mut values = values(which, &elements)?;
        values.as_flattened_mut().iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        Ok::<_, Diagnostic>(values)
    };

    let normals = turned_normals(&attribute(Attribute::Normal)?, transform, &positions, &triangles);
    let tangents = if normals.is_empty() { Vec::new() } else { attribute(Attribute::Tangent)? };
    let tangents = tangents.iter().zip(&normals).map(|(&[x, y, z, hand], normal)| {
        let along = transform.transform_vector3(DVec3::new(x, y, z)).try_normalize();
        let along = along.unwrap_or_else(|| normal.any_orthonormal_vector());
        along.as_vec3().extend(if (hand < 0.0) == mirrored { 1.0 } else { -1.0 }).to_array()
    });
    let mut uv_sets = Vec::new();
    for set in 0..MOST_UV_SETS {
        let uvs = attribute(Attribute::Uv(set))?;
        if !uvs.is_empty() {
            uv_sets.resize_with(set, || vec![[0.0; 2]; uvs.len()]);
            uv_sets.push(uvs.iter().map(|&[u, v, ..]| [u as f32, v as f32]).collect());
        }
    }
    let colours = attribute(Attribute::Colour)?.into_iter().map(|colour| colour.map(|c| c.clamp(0.0, 1.0) as f32));
    let narrow = |vectors: &[DVec3]| vectors.iter().map(|vector| vector.as_vec3().to_array()).collect();
    Ok(Some(VisiblePart {
        positions: narrow(&positions),
        normals: narrow(&normals),
        tangents: tangents.collect(),
        uv_sets,
        colours: colours.collect(),
        triangles,
        material: None,
    }))
}

fn cross(positions: &[DVec3], triangle: [u32; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
    (b - a).cross(c - a)
}

/// Unit normals under `transform`. One that has no direction takes that of a triangle at its vertex.
fn turned_normals(
    normals: &[[f64; 4]],
    transform: DAffine3,
    positions: &[DVec3],
    triangles: &[[u32; 3]],
) -> Vec<DVec3> {
    let turn = normal_matrix(transform);
    let mut turned: Vec<DVec3> =
        normals.iter().map(|normal| (turn * DVec3::from_slice(normal)).normalize_or_zero()).collect();
    if turned.contains(&DVec3::ZERO) {
        for &triangle in triangles {
            for corner in triangle.map(|corner| corner as usize) {
                if turned[corner] == DVec3::ZERO {
                    turned[corner] = cross(positions, triangle).normalize_or(DVec3::Y);
                }
            }
        }
    }
    turned
}

fn append(whole: &mut VisiblePart, part: VisiblePart) {
    let first = whole.positions.len() as u32;
    whole.material = part.material;
    whole.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
    whole.positions.extend(part.positions);
    whole.normals.extend(part.normals);
    whole.tangents.extend(part.tangents);
    whole.colours.extend(part.colours);
    whole.uv_sets.resize_with(part.uv_sets.len(), Vec::new);
    whole.uv_sets.iter_mut().zip(part.uv_sets).for_each(|(set, more)| set.extend(more));
}
