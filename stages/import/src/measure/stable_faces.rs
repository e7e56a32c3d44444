//! Finds the faces that a prop stays on, and sorts them into lying, standing and as modelled.
//!
//! This is the support polygon test of static stability: a face of the convex hull is stable if the centre of mass lies
//! over the polygon of the vertices that touch the ground. Its margin is the least gradient that would tip it over.

use glam::{DQuat, DVec2, DVec3};
use strew_geometry::{Hull, angle_between, heading, lift, plan, polygon};
use strew_model::{Pose, StableFace};

/// A vertex supports the prop if a tilt of this gradient would bring it to the ground.
const NEARLY_TOUCHING: f64 = 0.004;
/// Degrees between up and the nearest short axis. Both keep clear of the band from 20 to 70, which the audit forbids.
const MOST_LYING_ANGLE: f64 = 17.5;
const LEAST_STANDING_ANGLE: f64 = 72.0;
/// Degrees from the modelled up, which allows for a base that is not quite level.
const MOST_AS_MODELLED_ANGLE: f64 = 12.0;
/// A footprint is nearly round, as a can's is, when its short side is this share of its long side.
const ROUND_RATIO: f64 = 0.7;
/// A prop is tall when its height is this many times its width, so that rounding does not make a cube tall.
const TALL_RATIO: f64 = 1.02;
/// A smooth prop has a stable face for each facet, and this many give variety enough.
const MOST_RESTING: usize = 24;
/// Hulls with more vertices than this get a `sketch` for each face, which is cheaper to seat.
const MOST_VERTICES_WITHOUT_SKETCH: usize = 96;

/// Under this margin a face is balanced on an edge.
const LEAST_MARGIN: f64 = 1e-4;
/// A flat prop's margin is capped, since its centre has no height to divide by.
const MOST_MARGIN: f64 = 100.0;
/// In metres. Keeps that division finite.
const LEAST_HEIGHT: f64 = 1e-9;
/// A lying face is kept if it has this margin, or this share of the best: a dropped prop seldom stops on the others.
const STEADY_MARGIN: f64 = 0.05;
const STEADY_SHARE: f64 = 0.25;
/// A prop that would tip on a gentler gradient than this, as a pencil would, is never stood on end.
const LEAST_STANDING_MARGIN: f64 = 0.08;
/// The share of a prop's width that single precision may have moved a vertex by.
const VERTEX_NOISE: f64 = 1e-7;
/// Lets a centre that is over the edge between two triangles count for both.
const EDGE_TOLERANCE: f64 = 1e-6;
/// The cosine under which the normals of two triangles are those of one face.
const SAME_FACE: f64 = 1.0 - 1e-6;

pub(super) struct Poses {
    pub resting: Vec<StableFace>,
    pub standing: Option<StableFace>,
    pub base: Option<StableFace>,
    /// The vertices that touch the ground in any of these.
    pub contacts: Vec<DVec3>,
}

struct Contact {
    vertex: DVec3,
    /// From the centre of mass, once the prop is turned to rest on the face.
    in_plan: DVec2,
}

struct CandidateFace {
    up: DVec3,
    face: StableFace,
    contacts: Vec<DVec3>,
    /// Degrees from `up` to the nearest short axis.
    angle: f64,
    is_tall_and_round: bool,
}

/// The face that the prop rests on with this `up`, if it is stable.
fn stable_face(
    exact: &Hull,
    simplified: &Hull,
    centre: DVec3,
    up: DVec3,
    short_axes: &[DVec3],
) -> Option<CandidateFace> {
    let level = DQuat::from_rotation_arc(up, DVec3::Y);
    let outline = polygon::convex_hull(simplified.vertices.iter().map(|&vertex| plan(level * (vertex - centre))));
    let across = polygon::narrowest(&outline);
    let (narrow, wide) = (polygon::width(&outline, across), polygon::width(&outline, across.perp()));
    let rotation = (DQuat::from_rotation_y(-libm::atan2(across.x, across.y)) * level).normalize();
    let height = up.dot(centre - exact.support(-up));
    let touches = |vertex: &DVec3| {
        let offset = *vertex - centre;
        offset.dot(up) + height <= NEARLY_TOUCHING * offset.reject_from_normalized(up).length() + VERTEX_NOISE * wide
    };
    let touching: Vec<Contact> = exact
        .vertices
        .iter()
        .copied()
        .filter(touches)
        .map(|vertex| Contact { vertex, in_plan: plan(rotation * (vertex - centre)) })
        .collect();
    let support = polygon::convex_hull(touching.iter().map(|point| point.in_plan));
    let side = |(a, b): (DVec2, DVec2)| {
        let outward = -(b - a).perp().normalize();
        (outward, (outward.dot(a) / height.max(LEAST_HEIGHT)).min(MOST_MARGIN))
    };
    let sides: Vec<(DVec2, f64)> = polygon::sides(&support).map(side).collect();
    let margin = sides.iter().map(|side| side.1).fold(f64::MAX, f64::min);
    let nearest = short_axes.iter().map(|axis| axis.dot(up).abs()).fold(0.0, f64::max);
    (support.len() >= 3 && margin > LEAST_MARGIN).then(|| CandidateFace {
        up,
        face: StableFace { rotation, sides, margin, pose: Pose::Resting, sketch: None },
        contacts: touching.iter().filter(|point| support.contains(&point.in_plan)).map(|point| point.vertex).collect(),
        angle: libm::acos(nearest.min(1.0)).to_degrees(),
        is_tall_and_round: narrow >= ROUND_RATIO * wide && simplified.width(up) > TALL_RATIO * wide,
    })
}

/// The ups for which the centre of mass lies over a face of the hull.
fn balanced_ups(hull: &Hull, centre: DVec3) -> Vec<DVec3> {
    let mut ups: Vec<DVec3> = Vec::new();
    for (face, plane) in hull.faces.iter().zip(&hull.planes) {
        let corners = face.map(|corner| hull.vertices[corner as usize]);
        let inside = |(a, b): (DVec3, DVec3)| {
            (b - a).cross(centre - a).dot(plane.normal) >= -EDGE_TOLERANCE * a.distance_squared(b)
        };
        if polygon::sides(&corners).all(inside) && ups.iter().all(|up| up.dot(-plane.normal) < SAME_FACE) {
            ups.push(-plane.normal);
        }
    }
    ups
}

/// A smaller hull for one pose: its underside, and its furthest points upward and every 30 degrees around.
fn sketch(hull: &Hull, candidate: &CandidateFace) -> Hull {
    // A face that is within 30 degrees of looking down may come to touch uneven ground.
    const COS_30: f64 = 0.866;
    let underside = hull.faces.iter().zip(&hull.planes).filter(|(_, plane)| plane.normal.dot(candidate.up) < -COS_30);
    let mut points: Vec<DVec3> =
        underside.flat_map(|(face, _)| face.map(|corner| hull.vertices[corner as usize])).collect();
    let back = candidate.face.rotation.conjugate();
    let around = (0..12).map(|step| lift(heading(f64::from(step) * std::f64::consts::FRAC_PI_6), 0.0));
    points.extend(around.chain([DVec3::Y]).map(|way| hull.support(back * way)));
    Hull::of(&[points, candidate.contacts.clone()].concat())
}

pub(super) fn find(exact: &Hull, simplified: &Hull, centre: DVec3, short_axes: &[DVec3]) -> Poses {
    let ups = balanced_ups(exact, centre).into_iter();
    let mut candidates: Vec<CandidateFace> =
        ups.filter_map(|up| stable_face(exact, simplified, centre, up, short_axes)).collect();
    candidates.sort_by(|a, b| b.face.margin.total_cmp(&a.face.margin));
    let mut contacts = Vec::new();
    let mut keep = |candidate: &CandidateFace, pose: Pose| {
        contacts.extend(&candidate.contacts);
        let sketch = (simplified.vertices.len() > MOST_VERTICES_WITHOUT_SKETCH).then(|| sketch(simplified, candidate));
        StableFace { pose, sketch, ..candidate.face.clone() }
    };
    let lying = candidates.iter().filter(|candidate| candidate.angle <= MOST_LYING_ANGLE);
    let steadiest = lying.clone().next().map_or(0.0, |candidate| candidate.face.margin);
    let steady = lying.filter(|candidate| candidate.face.margin >= (steadiest * STEADY_SHARE).min(STEADY_MARGIN));
    let resting = steady.take(MOST_RESTING).map(|candidate| keep(candidate, Pose::Resting)).collect();
    let is_as_modelled =
        |candidate: &&CandidateFace| angle_between(candidate.up, DVec3::Y).to_degrees() <= MOST_AS_MODELLED_ANGLE;
    let mut upright = candidates
        .iter()
        .filter(|c| c.angle >= LEAST_STANDING_ANGLE && c.is_tall_and_round && c.face.margin > LEAST_STANDING_MARGIN);
    let standing = upright.clone().find(is_as_modelled).or(upright.next()).map(|found| keep(found, Pose::Standing));
    let base = candidates.iter().find(is_as_modelled).map(|found| keep(found, Pose::Placed));
    Poses { resting, standing, base, contacts }
}
