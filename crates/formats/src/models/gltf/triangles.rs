//! Turns a glTF primitive into triangles or lines.

use super::accessor::Accessor;
use super::deform::Deform;
use super::draco::Draco;
use super::file::File;
use super::schema::{Primitive, Root, Whole};
use crate::errors::damaged;
use crate::models::lines::join_segments;
use crate::models::skin::move_points;
use crate::models::triangles::{Triangles, renumber};
use glam::{DAffine3, DVec3};
use std::ops::RangeInclusive;
use strew_model::{Code, Diagnostic, Mesh, mirrors};

const LINES: usize = 1;
const LINE_LOOP: usize = 2;
const LINE_STRIP: usize = 3;
const LIST: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// A primitive that has triangles.
pub struct Faces<'a> {
    pub json: &'a Primitive,
    pub triangles: Triangles,
    pub deform: Deform,
    /// What the skin did to each vertex, if there is one.
    pub skin: Vec<DAffine3>,
    draco: Option<Draco>,
}

impl Faces<'_> {
    pub fn attribute<'a>(
        &self,
        file: &'a File,
        name: &str,
        widths: RangeInclusive<usize>,
    ) -> Result<Option<Accessor<'a>>, Diagnostic> {
        let open = |index: &Whole| open(file, self.draco.as_ref(), name, index.0, widths);
        self.json.attributes.get(name).map(open).transpose()
    }
}

fn open<'a>(
    file: &'a File,
    draco: Option<&Draco>,
    name: &str,
    index: usize,
    widths: RangeInclusive<usize>,
) -> Result<Accessor<'a>, Diagnostic> {
    let decoded = draco.map(|draco| draco.accessor(file, name, index)).transpose()?.flatten();
    decoded.map_or_else(|| Accessor::open(file, index, widths), Ok)
}

fn mode(primitive: &Primitive) -> usize {
    primitive.mode.map_or(LIST, |mode| mode.0)
}

/// How many triangles, or corners of lines, the JSON says a primitive has.
pub fn claimed_shapes(root: &Root, primitive: &Primitive) -> usize {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return 0 };
    let corners = root.accessors.get(primitive.indices.unwrap_or(positions).0).map_or(0, |accessor| accessor.count.0);
    match mode(primitive) {
        LINES | LINE_LOOP | LINE_STRIP => corners,
        LIST => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    }
}

fn indices<'a>(file: &'a File, primitive: &Primitive) -> Result<Option<Accessor<'a>>, Diagnostic> {
    primitive.indices.map(|indices| Accessor::open_indices(file, indices.0)).transpose()
}

/// Gives the vertex at each corner of an uncompressed primitive.
fn corners(indices: Option<Accessor>) -> impl Fn(usize) -> u32 {
    move |at: usize| indices.as_ref().map_or(at as u32, |indices| indices.get::<1>(at)[0] as u32)
}

/// Reads a primitive, unless it has no triangles.
pub fn read_faces<'a>(file: &File, json: &'a Primitive, deform: &Deform) -> Result<Option<Faces<'a>>, Diagnostic> {
    let mode = mode(json);
    if mode > FAN {
        return Err(damaged(format!("{mode} is not a primitive mode")));
    }
    let Some(&Whole(positions)) = json.attributes.get("POSITION").filter(|_| mode >= LIST) else {
        return Ok(None);
    };
    let lacks_data = file.root.accessors.get(positions).is_some_and(|json| json.buffer_view.is_none());
    let draco = if lacks_data { Draco::open(file, json, positions)? } else { None };
    if draco.is_none() {
        file.check_extensions(&json.extensions, !lacks_data)?;
    }
    let positions = open(file, draco.as_ref(), "POSITION", positions, 3..=3)?;
    let mut triangles = if let Some(draco) = &draco {
        draco.triangles()
    } else {
        let indices = indices(file, json)?;
        let listed = indices.as_ref().filter(|_| mode == LIST).and_then(Accessor::index_triples);
        let corner = corners(indices);
        let corners_of = |at: usize| match mode {
            STRIP => [at, at + 1 + at % 2, at + 2 - at % 2],
            FAN => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        listed.unwrap_or_else(|| (0..claimed_shapes(&file.root, json)).map(|at| corners_of(at).map(&corner)).collect())
    };
    let Some(&last) = triangles.as_flattened().iter().max() else { return Ok(None) };
    if last as usize >= positions.count {
        return Err(damaged(format!("a triangle uses vertex {last}, but there are only {}", positions.count)));
    }
    let elements = renumber(triangles.as_flattened_mut(), last);
    let mut vertices: Vec<DVec3> = elements.iter().map(|&element| positions.get(element as usize).into()).collect();
    let skin = shape(file, json, draco.as_ref(), deform, &elements, &mut vertices)?;
    let is_mirrored = |triangle: &&mut [u32; 3]| skin.get(triangle[0] as usize).is_some_and(|&joint| mirrors(joint));
    triangles.iter_mut().filter(is_mirrored).for_each(|triangle| triangle.swap(1, 2));
    if let Some(bad) = vertices.iter().position(|vertex| !vertex.is_finite()) {
        return Err(Code::DamagedFile
            .error(format!("vertex {} is NaN or infinite", elements[bad]))
            .help("delete or move that vertex and export again"));
    }
    let triangles = Triangles { mesh: Mesh { vertices, triangles }, elements };
    Ok(Some(Faces { json, triangles, deform: deform.clone(), skin, draco }))
}

/// Morphs and skins the `points` that a primitive has at `elements`, and gives what the skin did to each.
fn shape(
    file: &File,
    json: &Primitive,
    draco: Option<&Draco>,
    deform: &Deform,
    elements: &[u32],
    points: &mut [DVec3],
) -> Result<Vec<DAffine3>, Diagnostic> {
    deform.morph(file, json, "POSITION", elements, points)?;
    let attribute = |name: &str| json.attributes.get(name).map(|at| open(file, draco, name, at.0, 4..=4)).transpose();
    let skin = deform.skin(elements, attribute)?;
    move_points(points, &skin);
    Ok(skin)
}

/// The lines that a primitive draws, if any.
pub fn read_lines(file: &File, json: &Primitive, deform: &Deform) -> Result<Vec<Vec<DVec3>>, Diagnostic> {
    let mode = mode(json);
    let Some(positions) = json.attributes.get("POSITION").filter(|_| (LINES..LIST).contains(&mode)) else {
        return Ok(Vec::new());
    };
    let (positions, corner) = (Accessor::open(file, positions.0, 3..=3)?, corners(indices(file, json)?));
    let elements: Vec<u32> = (0..claimed_shapes(&file.root, json)).map(corner).collect();
    let point = |&element: &u32| match element as usize {
        vertex if vertex < positions.count => Ok(DVec3::from(positions.get(vertex))),
        vertex => Err(damaged(format!("a line uses vertex {vertex}, but there are only {}", positions.count))),
    };
    let mut points = elements.iter().map(point).collect::<Result<Vec<_>, _>>()?;
    shape(file, json, None, deform, &elements, &mut points)?;
    if mode == LINE_LOOP {
        points.extend(points.first().copied());
    }
    Ok(if mode == LINES { join_segments(points.as_chunks().0) } else { vec![points] })
}
