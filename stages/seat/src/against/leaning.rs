//! `rest = "leaning"`: slid up to the wall at its angle, and left to settle on its foot and its top.

use super::wall::{WallPoint, Walls};
use crate::{
    Gate, Misfit,
    balance::{Balance, Weight},
    body::Body,
    fixed::{FixedShapes, Source, Touch},
    local_ground::LocalGround,
    seating::{Request, Seating},
    simulate,
};
use glam::{DQuat, DVec3};
use strew_geometry::{angle_between, lift};
use strew_model::{AGAINST_REACH, Pose, Reason, Spot, settings::Range};

/// A wall is looked for at these shares of the prop's height. Its top must lean on something at least about so high.
const WALL_HEIGHTS: [f64; 3] = [0.4, 0.65, 0.9];
/// It is set down with care, so its foot does not slip while it twists on to all its contacts.
const FRICTION: f64 = 0.9;
/// It must stay with gravity tilted by this gradient (2 degrees).
const TILT: f64 = 0.035;
/// It starts this many metres from the wall, which clears a skirting board or a sill.
const START_GAP: f64 = 0.15;
/// It slides up to the wall this share of its radius above the ground, to clear any bumps.
const SLIDE_LIFT: f64 = 0.01;
/// Degrees by which settling may take it outside the family's `lean`.
const LEAN_TOLERANCE: f64 = 0.5;
/// A contact with the wall is this share of the prop's height above the ground or more. Lower, it only stops its foot.
const LOWEST_HOLD: f64 = 0.25;

/// The prop and the spot that it ends over. Its attitude must lean toward -Z.
pub(super) fn seat(
    request: &Request,
    lean: Range,
    walls: &Walls,
    local: &mut LocalGround,
    gate: Gate,
) -> Result<(Spot, Seating), Misfit> {
    let Request { frame, asset, scale, attitude, .. } = *request;
    let mut body = Body::new(asset, scale, attitude.rotation.as_dquat(), Vec::new());
    let ([bottom, top], [left, right]) = (body.span(DVec3::Y), body.span(DVec3::X));
    let (heights, search) = (WALL_HEIGHTS.map(|share| share * (top - bottom)), super::search_distance(body.radius()));
    let WallPoint { at, outward } =
        walls.nearest(frame.origin, &heights, search, right - left).ok_or(Reason::NoWall)?;
    local.move_to(&frame);
    let mut fixed = FixedShapes::new(local.around.terrain, frame.origin, search + 2.0 * body.radius());
    body.turn(DQuat::from_rotation_y(libm::atan2(outward.x, outward.y)), DVec3::ZERO);
    body.bring_to_wall(at - frame.origin, outward, START_GAP);
    let normal = frame.unit_normal();
    body.shift(DVec3::NEG_Y * body.span(normal)[0] / normal.y);
    fixed.set_on_ground(&mut body)?;
    body.shift(DVec3::Y * SLIDE_LIFT * body.radius());
    let inward = -lift(outward, local.rise.dot(outward)).normalize();
    let reach = START_GAP + AGAINST_REACH.min(body.radius());
    fixed.advance(&mut body, inward, reach).map_err(|_| Reason::NoWall)?;
    simulate::settle(&mut body, asset.centre_of_mass.midpoint(asset.shell_centre), FRICTION, &mut fixed, &|_, _| {
        false
    })?;
    let supports = simulate::contacts_at_rest(&body, &mut fixed, simulate::bearing_gap(&body))?;
    check_supports(&body, &supports, local)?;
    let angle = angle_between(body.rotation * asset.upright.conjugate() * DVec3::Y, DVec3::Y).to_degrees();
    let angle = angle.min(180.0 - angle);
    let outside = (lean[0] - angle).max(angle - lean[1]);
    if outside > LEAN_TOLERANCE || !Balance::holds(Weight::new(&body, &supports, TILT)) {
        return Err(Reason::Unstable.into());
    }
    let footprint = body.footprint();
    footprint.check_by_walls(local)?;
    footprint.check_regions(local)?;
    let centre = body.bounds.centre();
    let spot = gate(frame.origin + lift(centre, local.height(centre).ok_or(Reason::OffEdge)?))?;
    let seating = body.seating(frame.origin, Pose::Leaning, spot.at - frame.origin, DVec3::Y);
    // It beds in by its thickness, as if it lay there.
    let thickness = asset.hull.width(asset.upright.conjugate() * DVec3::Z) * body.scale;
    Ok((spot, Seating { bed: thickness as f32, ..seating }))
}

/// It must stand on its ground, lean on its wall, and touch nothing else.
fn check_supports(body: &Body, supports: &[Touch], local: &LocalGround) -> Result<(), Misfit> {
    let [bottom, top] = body.span(DVec3::Y);
    let (mut stands, mut leans) = (false, false);
    for Touch { contact, source } in supports {
        let Source::Level(surface) = *source else { continue };
        let is_high = contact.point.y - bottom >= LOWEST_HOLD * (top - bottom);
        match (local.is_ground[surface as usize], local.is_wall[surface as usize]) {
            (_, true) if is_high => leans = true,
            (true, _) if !is_high => stands = true,
            (_, true) if contact.normal.y < std::f64::consts::FRAC_1_SQRT_2 => {}
            _ => return Err(Misfit { surface: Some(surface), ..Reason::Obstructed.into() }),
        }
    }
    if stands && leans { Ok(()) } else { Err(Reason::NoWall.into()) }
}
