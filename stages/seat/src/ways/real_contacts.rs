//! What a prop's triangles touch once its hull is down. A hull also spans hollows, where the prop has no surface.

use super::hull_seater::Descent;
use crate::{balance::Weight, contacts::Contact};
use glam::{DVec2, DVec3};
use strew_geometry::{plan, polygon};

/// In metres. A prop that would rock by less has touched, and a weight that is less far beyond its contacts is over them.
const TOUCHING: f64 = 0.0025;
const OVERHANG: f64 = 0.002;
/// A point of the hull that is this many metres from both the ground and the mesh surely bears weight.
const FIRM: f64 = 0.0005;
/// In metres. A mesh is lifted by the first of these that clears the ground, since a simplified hull lies inside it.
const LIFTS: [f64; 3] = [0.0001, 0.0025, 0.01];
/// In radians. The next facet of a rounded prop bears weight after the slightest roll.
const FACING: f64 = 0.3;

/// The hull's contacts that are within `gap` of both the ground and the mesh. The first `vertices` are corners of both.
fn real<'a>(descent: &'a Descent, vertices: usize, gap: f64) -> impl Iterator<Item = &'a Contact> {
    let is_real = move |&(index, contact): &(usize, &Contact)| {
        contact.gap <= gap && (index < vertices || descent.body.bounded().shape.is_near(contact.point, gap))
    };
    descent.settler.contacts.iter().enumerate().filter(is_real).map(|(_, contact)| contact)
}

/// How far it could drop before its triangles met the ground.
pub(super) fn daylight(descent: &Descent) -> f64 {
    if real(descent, descent.body.points.len(), TOUCHING).next().is_some() {
        return 0.0;
    }
    let (mut level, mut body) = (descent.level(), descent.body.clone());
    let landed = level.lift_clear(&mut body, &LIFTS).and_then(|_| {
        let reach = body.radius();
        level.advance_to(&mut body, DVec3::NEG_Y, reach, 0.0)
    });
    landed.map_or(0.0, |_| (descent.body.centre.y - body.centre.y).max(0.0))
}

/// Whether its weight is over real contacts, once it is `depth` lower. The ground holds one that is well bedded in.
pub(super) fn would_stay(descent: &Descent, vertices: usize, depth: f64) -> bool {
    let is_over_firm_contacts = || {
        let firm = real(descent, vertices, FIRM).map(|contact| plan(contact.point - descent.body.centre));
        let support = polygon::convex_hull(firm);
        support.len() >= 3 && polygon::depth(&support, DVec2::ZERO) >= 0.0
    };
    if depth > TOUCHING || is_over_firm_contacts() {
        return true;
    }
    let (mut level, mut body, mut touches) = (descent.level(), descent.body.clone(), Vec::new());
    let Ok(lift) = level.lift_clear(&mut body, &LIFTS) else { return true };
    if level.touches(&body.bounded(), lift + depth + 2.0 * TOUCHING, FACING, &mut touches).is_err() {
        return false;
    }
    let least = touches.iter().map(|touch| touch.contact.gap).fold(f64::MAX, f64::min);
    let bearing = touches.iter().filter(|touch| touch.contact.gap <= least.max(lift + depth) + TOUCHING);
    let support = polygon::convex_hull(bearing.map(|touch| plan(touch.contact.point)));
    // A mesh does not say where its mass is, so any centre from that of a shell to that of a solid will do.
    let Weight { as_solid, as_shell, .. } = Weight::new(&body, &[], 0.0);
    let is_held = |share: f64| polygon::depth(&support, plan(as_shell.centre.lerp(as_solid.centre, share))) > -OVERHANG;
    !support.is_empty() && [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().any(is_held)
}
