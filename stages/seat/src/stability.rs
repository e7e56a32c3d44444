//! Whether a body that has come to rest would stay there, in the pose that it was given.

use crate::{Misfit, body::Body, contacts::Contact, local_ground::LocalGround, settle::Settler};
use glam::{DMat2, DVec2, DVec3};
use strew_geometry::{lift, plan};
use strew_model::{Pose, Reason};

/// A contact steeper than this (35 degrees) would slip.
const STEEPEST_CONTACT: f64 = 0.7;
/// The cosines of 18.5 and 71.5 degrees. Between them a short axis looks propped up. The audit draws these lines at
/// 20 and 70, and the difference is room for its own fit of the ground.
const LYING: f64 = 0.948;
const STANDING: f64 = 0.317;
/// The cosine of 10 degrees, by which a prop that stands or was placed may differ from its pose on a plane.
const UPRIGHT: f64 = 0.985;
/// The ground may leave its plane by this many metres under any prop, since no floor is quite flat...
const ROUGHNESS: f64 = 0.005;
/// ...and by this share of the prop's reach besides, since a longer prop bridges more.
const ROUGHNESS_PER_REACH: f64 = 0.12;
/// Keeps the fit solvable when the vertices lie on one line in plan (Tikhonov regularisation).
const REGULARISATION: f64 = 1e-12;
/// The share of its margin on a plane that a pose must keep, since a crease takes a little of it.
pub(crate) const KEPT_MARGIN: f64 = 0.75;

/// A body thinner than this share of its reach, such as a leaf, rests with its weight right over a crease in the ground.
/// It cannot topple, so its weight may be this many metres outside its contacts.
const SHEET_THICKNESS: f64 = 0.02;
const SHEET_SLACK: f64 = 0.002;

/// The least-squares plane through some points, as their mean and its gradient.
#[inline]
pub(crate) fn fit_plane(points: impl Iterator<Item = DVec3> + Clone, count: usize) -> (DVec3, DVec2) {
    let mean = points.clone().sum::<DVec3>() / count as f64;
    let (mut spread, mut pull) = (DMat2::IDENTITY * REGULARISATION, DVec2::ZERO);
    for offset in points.map(|point| point - mean) {
        spread += DMat2::from_cols(plan(offset) * offset.x, plan(offset) * offset.z);
        pull += plan(offset) * offset.y;
    }
    (mean, spread.inverse() * pull)
}

#[inline]
fn height_over((mean, rise): (DVec3, DVec2), point: DVec3) -> f64 {
    point.y - mean.y - rise.dot(plan(point - mean))
}

/// The normal of the plane that best fits `ground`, unless that is too rough for a prop of this reach.
#[inline]
fn smooth_normal(ground: impl Iterator<Item = DVec3> + Clone, count: usize, reach: f64) -> Result<DVec3, Misfit> {
    let plane = fit_plane(ground.clone(), count);
    let roughness = ground.map(|point| height_over(plane, point).abs()).fold(0.0, f64::max);
    let allowed = ROUGHNESS + ROUGHNESS_PER_REACH * reach;
    if roughness <= allowed {
        Ok(lift(-plane.1, 1.0).normalize())
    } else {
        Err(Misfit::by(Reason::Uneven, roughness - allowed))
    }
}

/// The ground's normal under the hull's vertices.
pub(crate) fn ground_normal(vertices: &[Contact], reach: f64) -> Result<DVec3, Misfit> {
    smooth_normal(vertices.iter().map(|contact| contact.point - DVec3::Y * contact.gap), vertices.len(), reach)
}

/// The normal of the ground under a body, leaving out the bottoms of any cracks (a trimmed least-squares fit).
pub(crate) fn normal_over_cracks(body: &Body, local: &LocalGround) -> Result<DVec3, Misfit> {
    /// Each trim leaves the plane nearer to the tops.
    const TRIMS: usize = 2;
    /// The ground is sampled at these shares of the way from the middle to each corner of the outline.
    const RINGS: [f64; 3] = [1.0, 0.7, 0.35];
    let (outline, middle) =
        (strew_geometry::polygon::convex_hull(body.points.iter().copied().map(plan)), body.bounds.centre());
    let samples = outline.iter().flat_map(|&corner| RINGS.map(|share| middle.lerp(corner, share)));
    let mut ground: Vec<DVec3> = samples.filter_map(|at| Some(lift(at, local.height(at)?))).collect();
    if ground.len() < 3 {
        return Err(Reason::OffEdge.into());
    }
    for _ in 0..TRIMS {
        let plane = fit_plane(ground.iter().copied(), ground.len());
        ground.retain(|&point| height_over(plane, point) > -ROUGHNESS);
    }
    let normal = smooth_normal(ground.iter().copied(), ground.len(), body.reach())?;
    // A small prop half in a crack sees the crack's side as its ground.
    let is_floor = normal.y.max(normal.dot(lift(-local.rise, 1.0).normalize())) >= UPRIGHT;
    if is_floor { Ok(normal) } else { Err(Reason::Uneven.into()) }
}

/// Whether the body is still in `pose` on ground with this `normal`.
pub(crate) fn check_attitude(body: &Body, pose: Pose, normal: DVec3, up_on_plane: DVec3) -> Result<(), Misfit> {
    let up = body.rotation.conjugate() * normal;
    let mut cosines = body.asset.short_axes.iter().map(|axis| axis.dot(up).abs());
    let is_right = match pose {
        Pose::Resting => cosines.any(|cosine| cosine >= LYING),
        Pose::Standing => up.dot(up_on_plane) >= UPRIGHT && cosines.all(|cosine| cosine <= STANDING),
        Pose::Placed | Pose::Planted | Pose::Piled | Pose::Leaning | Pose::Attached => {
            up.dot(up_on_plane) >= UPRIGHT && up.y >= LYING
        }
    };
    if is_right { Ok(()) } else { Err(Reason::Unstable.into()) }
}

/// Whether the weight is `margin` inside contacts that do not slip.
pub(crate) fn check_balance(settler: &Settler, body: &Body, normal: DVec3, margin: f64) -> Result<(), Misfit> {
    let slips =
        settler.bearing(body.centre).any(|contact| contact.rise.length_squared() > STEEPEST_CONTACT * STEEPEST_CONTACT);
    let [bottom, top] = body.span(normal);
    let is_sheet = top - bottom < SHEET_THICKNESS * body.reach();
    let needed = if is_sheet { -SHEET_SLACK } else { KEPT_MARGIN * margin * (body.centre.dot(normal) - bottom) };
    let short = needed - settler.clearance(body.centre);
    if slips || short > 0.0 { Err(Misfit::by(Reason::Unstable, short.max(0.0))) } else { Ok(()) }
}
