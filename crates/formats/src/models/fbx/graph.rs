//! Flattens the node tree into uses of meshes and curves.

use crate::models::MeshUses;
use crate::models::limits::{NAME_OVERHEAD, SceneSize, check_triangles};
use crate::models::lines::PIECES_PER_SPAN;
use glam::{DAffine3, DMat3, DVec3};
use std::collections::BTreeMap;
use strew_model::{Diagnostic, Node, composed, is_props_node};
use ufbx::{ElementType, Matrix};

/// Translations are rounded to this many metres, which is 60 nm.
const TRANSLATION_STEP: f64 = 1.0 / (1u64 << 24) as f64;
/// The rest of a transform is rounded to this share of its largest number, far above the error of a sine.
const MATRIX_STEP: f64 = 1.0 / (1u64 << 36) as f64;
/// Scales are often exact powers of two, so this moves the point where the step doubles away from them.
const STEP_BOUNDARY_SHIFT: f64 = 1.1;

/// `Node::mesh` is the number of the first node with the same geometry and materials.
pub fn mesh_uses(scene: &ufbx::Scene) -> Result<MeshUses, Diagnostic> {
    let mut uses = MeshUses::default();
    let (mut firsts, mut size, mut distinct) = (BTreeMap::new(), SceneSize::default(), 0.0);
    let (mut path, mut lineage): (Vec<String>, Vec<u32>) = Default::default();
    let mut pending: Vec<_> = scene.root_node.children.iter().rev().map(|top| (&**top, 0, false)).collect();
    while let Some((node, depth, is_parent_hidden)) = pending.pop() {
        if is_props_node(&node.element.name) {
            continue;
        }
        let number = node.element.typed_id;
        path.truncate(depth);
        lineage.truncate(depth);
        let names = [&node.element].into_iter().chain(node.attrib.as_deref()).map(|element| &*element.name);
        path.push(composed(names.into_iter().find(|name| !name.is_empty()).unwrap_or("unnamed")).into());
        lineage.push(number);
        uses.origins.insert(number, rounded(&node.node_to_world).translation);
        let is_hidden = is_hidden(node, is_parent_hidden);
        // The children of a LOD group are its levels, best first.
        let wanted = if node.attrib_type == ElementType::LodGroup { 1 } else { usize::MAX };
        pending.extend(node.children.iter().take(wanted).rev().map(|child| (&**child, depth + 1, is_hidden)));

        let is_curve =
            |attrib: &&ufbx::Element| matches!(attrib.type_, ElementType::LineCurve | ElementType::NurbsCurve);
        let mesh = node.mesh.as_deref();
        let Some(geometry) = mesh.map(|mesh| &mesh.element).or(node.attrib.as_deref().filter(is_curve)) else {
            continue;
        };
        let primitives = mesh.map_or(1, |mesh| mesh.material_parts.len().max(1)) as f64;
        let triangles =
            mesh.map_or_else(|| curve_points(scene, geometry), |mesh| mesh.num_triangles + mesh.num_line_faces) as f64;
        size = size.plus(SceneSize {
            depth,
            nodes: 1.0,
            primitives,
            triangles,
            path_bytes: primitives * path.iter().map(|name| name.len() + NAME_OVERHEAD).sum::<usize>() as f64,
        });
        size.check()?;
        let materials: Vec<u32> = node.materials.iter().map(|material| material.element.typed_id).collect();
        let mesh = *firsts.entry((geometry.element_id, materials)).or_insert(number);
        distinct += if mesh == number { triangles } else { 0.0 };
        check_triangles(distinct)?;
        uses.triangles = size.triangles;
        let transform = rounded(&node.geometry_to_world);
        let uses = if is_hidden { &mut uses.hidden } else { &mut uses.nodes };
        uses.push(Node { path: path.clone(), lineage: lineage.clone(), instance: None, mesh, transform });
    }
    Ok(uses)
}

fn is_hidden(node: &ufbx::Node, is_parent_hidden: bool) -> bool {
    // A LOD group shows and hides its own levels, by the distance of the camera when it was saved.
    let is_level = node.parent.as_ref().is_some_and(|parent| parent.attrib_type == ElementType::LodGroup);
    let inherits = || node.element.props.find_prop("Visibility Inheritance").is_none_or(|it| it.value_int != 0);
    (!node.visible && !is_level) || (is_parent_hidden && inherits())
}

fn curve_points(scene: &ufbx::Scene, curve: &ufbx::Element) -> usize {
    match curve.type_ {
        ElementType::LineCurve => scene.line_curves[curve.typed_id as usize].point_indices.len(),
        _ => scene.nurbs_curves[curve.typed_id as usize].basis.spans.len() * PIECES_PER_SPAN,
    }
}

/// ufbx takes its sines from the platform, whose last bits vary. Rounding hides that, and makes quarter turns exact.
pub fn rounded(matrix: &Matrix) -> DAffine3 {
    let Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *matrix;
    let linear = [m00, m10, m20, m01, m11, m21, m02, m12, m22];
    let largest = linear.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let step = libm::ldexp(MATRIX_STEP, libm::frexp(largest * STEP_BOUNDARY_SHIFT).1);
    let round = |value: f64, step: f64| (value / step).round() * step + 0.0;
    let translation = DVec3::new(m03, m13, m23).map(|value| round(value, TRANSLATION_STEP));
    DAffine3::from_mat3_translation(DMat3::from_cols_array(&linear.map(|value| round(value, step))), translation)
}
