//! `rest = "attached"`: moved straight on to its face, which must lie behind all of it.

use super::Way;
use crate::{
    Misfit,
    body::Body,
    fixed::{FixedShapes, Source},
    local_ground::LocalGround,
    seating::{Request, Seating},
};
use glam::{DVec2, DVec3};
use strew_geometry::{Rect, TriangleTree};
use strew_model::{CLEARANCE, Reason, SpotFrame, is_wall};

/// The face may stand out of its plane, or fall back from it, by this much, as bricks and planks do.
const RELIEF: f64 = 0.025;
/// The gap that is left to the face, so that a flat back does not flicker against it.
const GAP: f64 = 3e-4;
/// The face is probed at least this often, so that no opening is missed, but at no more points than this each way.
const PROBE_STEP: f64 = 0.08;
const MOST_PROBES: f64 = 48.0;

pub(super) struct Attached;

impl Way for Attached {
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        let Request { frame, asset, scale, attitude, .. } = *request;
        let (normal, terrain) = (frame.unit_normal(), local.around.terrain);
        let mut body = Body::new(asset, scale, attitude.rotation.as_dquat().normalize(), Vec::new());
        let [left, up, front] = DVec3::AXES.map(|axis| body.rotation * axis);
        let (outward, across) =
            if is_wall(normal) { (front, [left, up]) } else { (up * normal.y.signum(), [left, front]) };
        for axis in across {
            let [low, high] = body.span(axis);
            body.shift(-axis * low.midpoint(high));
        }
        body.shift(outward * (RELIEF - body.span(normal)[0]) / outward.dot(normal));

        let floor = terrain.floor_below(frame.origin, normal);
        local.move_to(&SpotFrame {
            origin: frame.origin.with_y(floor.unwrap_or(frame.origin.y)),
            normal: DVec3::Y,
            yaw: None,
        });
        let reach = 2.0 * RELIEF / outward.dot(normal) + body.radius() * outward.cross(normal).length();
        let height = local.site.height;
        let check_height = |[bottom, top]: [f64; 2], slack: f64| {
            let Some([least, most]) = height else { return Ok(()) };
            let middle = frame.origin.y + bottom.midpoint(top) - floor.ok_or(Reason::Height)?;
            let miss = (least - middle).max(middle - most);
            if miss > slack { Err(Misfit::by(Reason::Height, miss)) } else { Ok(()) }
        };
        // A face that is far from `height` would be of no use however well the prop fitted, so that is blamed first.
        check_height(body.span(DVec3::Y), reach + 2.0 * GAP)?;
        check_face(&body, frame, outward, across, local)?;
        let mut fixed = FixedShapes::new(terrain, frame.origin, 2.0 * body.radius() + 2.0 * RELIEF + CLEARANCE);
        let mut touches = Vec::new();
        fixed.touches(&body.bounded(), 0.0, 0.0, &mut touches)?;
        fixed.advance_to(&mut body, -outward, reach, GAP).map_err(|_| Reason::OffFace)?;
        fixed.touches(&body.bounded(), CLEARANCE / 3.0, 0.0, &mut touches)?;
        for touch in touches {
            if let Source::Level(surface) = touch.source
                && !local.is_ground[surface as usize]
            {
                return Err(Misfit { surface: Some(surface), ..Reason::Obstructed.into() });
            }
        }

        // A range of one value is met to within rounding.
        check_height(body.span(DVec3::Y), GAP)?;
        body.footprint().check_regions(local)?;
        let radius = body.points.iter().map(|point| point.length()).fold(0.0, f64::max);
        Ok(Seating {
            radius: radius as f32,
            gap: body.span(DVec3::Y)[0] as f32,
            ..body.seating(frame.origin, attitude.pose, DVec3::ZERO, outward)
        })
    }
}

/// Refuses a body unless its face is behind every point of its outline, and a little beyond.
fn check_face(
    body: &Body,
    frame: SpotFrame,
    outward: DVec3,
    across: [DVec3; 2],
    local: &LocalGround,
) -> Result<(), Misfit> {
    let (normal, mut triangles) = (frame.unit_normal(), Vec::new());
    let near =
        local.in_world(body.bounds.union(Rect::around(DVec2::ZERO, body.radius())).grown(2.0 * RELIEF + CLEARANCE));
    local.around.terrain.ground.visit_facets(near, |facet| {
        triangles
            .extend(local.is_ground[facet.surface as usize].then(|| facet.corners.map(|corner| corner - frame.origin)));
    });
    let face = TriangleTree::new(triangles);
    let [first, second] = across.map(|axis| {
        let half = body.span(axis)[1] + CLEARANCE;
        let steps = (2.0 * half / PROBE_STEP).ceil().min(MOST_PROBES);
        (0..=steps as u32).map(move |step| axis * half * (2.0 * f64::from(step) / steps - 1.0))
    });
    let is_over_face = |point: DVec3| {
        let on_plane = point - outward * point.dot(normal) / outward.dot(normal);
        face.is_blocked(on_plane + normal * RELIEF, -normal, 2.0 * RELIEF)
    };
    let mut probes = first.flat_map(|one| second.clone().map(move |other| one + other));
    if probes.all(is_over_face) { Ok(()) } else { Err(Reason::OffFace.into()) }
}
