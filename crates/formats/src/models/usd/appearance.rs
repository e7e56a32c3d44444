//! Bakes a stage into one mesh that can be drawn.

use super::flatten::{Shape, shape_uses};
use super::materials::Materials;
use super::polygons::{Polygons, Triangle};
use super::stage::Stage;
use super::values::Prim;
use crate::models::Select;
use crate::models::limits::{check_reach, reach};
use crate::models::triangles::Triangles;
use crate::models::visible_parts::{Attribute, Material, Parts, bake};
use openusd::sdf::Value;
use std::collections::BTreeMap;
use strew_model::{Appearance, Diagnostic, Mesh, Source, renumber_meshes};

/// The normal, the texture coordinates and the colour of a vertex, as glTF has them.
type Look = [Option<[f64; 4]>; 3];

/// A shape's triangles of one material.
struct Piece {
    triangles: Triangles,
    looks: Vec<Look>,
    material: Option<Material>,
}

pub fn read_appearance(
    source: &Source,
    keeps_props: bool,
    select: Select,
) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    let stage = Stage::open(source)?;
    let (uses, shapes, _) = shape_uses(&stage, keeps_props)?;
    let (mut nodes, mut materials, mut parts) = (select(uses)?.nodes, Materials::new(&stage), Parts::default());
    let used = renumber_meshes(&mut nodes).into_iter().map(|number| pieces(&shapes[number as usize], &mut materials));
    let pieces = used.collect::<Result<Vec<_>, _>>()?;
    for node in &nodes {
        for Piece { triangles, looks, material } in &pieces[node.mesh as usize] {
            check_reach(node, reach(&triangles.mesh.vertices)?)?;
            let values = |attribute, vertices: &[usize]| {
                let place = match attribute {
                    Attribute::Normal => 0,
                    Attribute::Uv(0) => 1,
                    Attribute::Colour => 2,
                    _ => return Ok(Vec::new()),
                };
                Ok(vertices.iter().map_while(|&vertex| looks[vertex][place]).collect())
            };
            bake(triangles, node.transform, values)?.into_iter().for_each(|part| parts.add(part, *material));
        }
    }
    let Materials { list, textures, .. } = materials;
    let appearance =
        Appearance { parts: parts.finish(), materials: list, textures: textures.list, has_collider: false };
    Ok((appearance, textures.warnings))
}

fn pieces(shape: &Shape, materials: &mut Materials) -> Result<Vec<Piece>, Diagnostic> {
    let (prim, polygons, mut pieces) = (&shape.prim, Polygons::of(&shape.prim)?, Vec::new());
    let normals = Primvar::<3>::read(prim, "primvars:normals", "constant")?;
    let normals = if normals.is_some() { normals } else { Primvar::read(prim, "normals", "vertex")? };
    let uvs = Primvar::<2>::read(prim, &name_of_uvs(prim)?, "constant")?;
    let colours = Primvar::<3>::read(prim, "primvars:displayColor", "constant")?;
    let is_plane = prim.type_name()? == "Plane";
    let is_double_sided = prim.value("doubleSided")?.map_or(is_plane, |value| matches!(value, Value::Bool(true)));
    for (path, list) in polygons.triangles(shape)? {
        let (material, has_colour) = materials.add(path, is_double_sided)?;
        let look = |face: u32, corner: u32| {
            let place = [face, corner, polygons.corners[corner as usize]];
            [
                normals.as_ref().map(|it| it.at(place)).map(|[x, y, z]| [x, y, z, 0.0]),
                // glTF counts from the top of the image.
                uvs.as_ref().map(|it| it.at(place)).map(|[u, v]| [u, 1.0 - v, 0.0, 0.0]),
                colours.as_ref().filter(|_| !has_colour).map(|it| it.at(place)).map(|[r, g, b]| [r, g, b, 1.0]),
            ]
        };
        pieces.push(Piece { material, ..shared_corners(&polygons, &list, look) });
    }
    Ok(pieces)
}

/// `st` by custom, but each exporter has its own.
fn name_of_uvs(prim: &Prim) -> Result<String, Diagnostic> {
    let mut names = Vec::new();
    for name in prim.composed.property_names().map_err(|error| prim.fault(error))?.into_iter().map(String::from) {
        let is_pairs = |kind: String| kind.starts_with("texCoord2") || kind.starts_with("float2");
        if name.starts_with("primvars:") && prim.stated_of(&name, "typeName")?.is_some_and(is_pairs) {
            names.push(name);
        }
    }
    Ok(names.into_iter().min_by_key(|name| (name != "primvars:st", name.clone())).unwrap_or("primvars:st".into()))
}

/// Gives one vertex to the corners that are alike in every attribute.
fn shared_corners(polygons: &Polygons, list: &[Triangle], look: impl Fn(u32, u32) -> Look) -> Piece {
    let (mut known, mut vertices, mut looks) = (BTreeMap::new(), Vec::new(), Vec::new());
    let mut vertex = |face: u32, corner: u32| {
        let (point, look) = (polygons.corners[corner as usize], look(face, corner));
        let key = look.map(|value| value.map(|value| value.map(|part| (part as f32).to_bits())));
        *known.entry((point, key)).or_insert_with(|| {
            vertices.push(polygons.points[point as usize]);
            looks.push(look);
            looks.len() as u32 - 1
        })
    };
    let triangles = list.iter().map(|it| it.corners.map(|corner| vertex(it.face, corner))).collect();
    let elements = (0..looks.len() as u32).collect();
    Piece { triangles: Triangles { mesh: Mesh { vertices, triangles }, elements }, looks, material: None }
}

/// Values over a mesh.
struct Primvar<const N: usize> {
    values: Vec<[f64; N]>,
    /// Empty unless it is indexed.
    indices: Vec<u32>,
    /// Whether it has a value for each face (0), corner (1) or point (2). With none, it has one in all.
    varies_by: Option<usize>,
}

impl<const N: usize> Primvar<N> {
    fn read(prim: &Prim, name: &str, usual_interpolation: &str) -> Result<Option<Self>, Diagnostic> {
        let varies_by = match prim.stated_of(name, "interpolation")?.as_deref().unwrap_or(usual_interpolation) {
            "uniform" => Some(0),
            "faceVarying" => Some(1),
            "vertex" | "varying" => Some(2),
            _ => None,
        };
        let (values, indices) = (prim.tuples(name)?, prim.indices(&format!("{name}:indices"))?);
        Ok((!values.is_empty()).then_some(Self { values, indices, varies_by }))
    }

    /// At a face, a corner of it, and that corner's point. Where it has too few values, the first serves.
    fn at(&self, place: [u32; 3]) -> [f64; N] {
        let element = self.varies_by.map_or(0, |kind| place[kind]);
        let index = self.indices.get(element as usize).copied().unwrap_or(element);
        *self.values.get(index as usize).unwrap_or(&self.values[0])
    }
}
