//! Sets a lone prop down by its real triangles, where its hull would not do: over cracks, or with a bump between its legs.

use super::hull_seater::{Descent, Touchdown};
use crate::{
    Misfit,
    balance::{Balance, Weight},
    body::Body,
    fixed::{FixedShapes, Source},
    simulate,
    stability::{self, KEPT_MARGIN},
};
use glam::{DQuat, DVec3};
use strew_geometry::{lift, plan};
use strew_model::Reason;

/// A lone prop is set down, and not thrown, so it slips only where it could not stay.
const FRICTION: f64 = 0.5;
/// Tipping carries a prop off its spot, so it is put back and set down again, up to this many times.
const CENTRINGS: usize = 3;
/// It may end this share of its radius from its spot.
const MOST_DRIFT: f64 = 0.03;
/// A leg catches a rocking prop if its gap is under this share of the prop's radius.
const CATCHING_GAP: f64 = 0.005;
/// Turning a four-legged prop by up to a right angle brings all four legs down (the wobbly table theorem).
/// It is tried in this many steps.
const YAWS: u32 = 8;
/// The cosine of 3 degrees, by which settling may turn a prop that was given a heading.
const SAME_HEADING: f64 = 0.9986;

/// `descent.body` must be as the orient stage posed it. `may_turn` lets it try other yaws.
pub(super) fn set_down(descent: &mut Descent, may_turn: bool) -> Result<Touchdown, Misfit> {
    let (mut fixed, posed) = (descent.level(), descent.body.clone());
    let normal = lift(-descent.local.rise, 1.0).normalize();
    let mut outcome = Err(Reason::Unstable.into());
    for step in 0..if may_turn { YAWS } else { 1 } {
        let yaw = std::f64::consts::FRAC_PI_2 * f64::from(step) / f64::from(YAWS);
        descent.body = posed.clone();
        descent.body.turn(DQuat::from_axis_angle(normal, yaw), posed.centre);
        outcome = rest_on_spot(&mut descent.body, &mut fixed, normal).and_then(|()| check(descent, &mut fixed));
        let twist = plan(descent.body.rotation * posed.rotation.conjugate() * DVec3::X).normalize_or_zero();
        if !descent.has_free_yaw && twist.x < SAME_HEADING {
            outcome = Err(Reason::Unstable.into());
        }
        if !matches!(outcome, Err(Misfit { reason: Reason::Unstable, .. })) {
            break;
        }
    }
    outcome
}

fn rest_on_spot(body: &mut Body, fixed: &mut FixedShapes, normal: DVec3) -> Result<(), Misfit> {
    body.shift(lift(-body.bounds.centre(), 0.0));
    body.shift(DVec3::NEG_Y * body.span(normal)[0] / normal.y);
    for _ in 0..CENTRINGS {
        fixed.set_on_ground(body)?;
        simulate::settle(body, body.asset.centre_of_mass, FRICTION, fixed, &|_, _| false)?;
        let drift = body.bounds.centre();
        if drift.length() <= MOST_DRIFT * body.radius() {
            return Ok(());
        }
        body.shift(lift(-drift, 0.0));
    }
    Err(Reason::Unstable.into())
}

/// Holds a prop at rest to the rules that one on its hull keeps.
fn check(descent: &mut Descent, fixed: &mut FixedShapes) -> Result<Touchdown, Misfit> {
    let Descent { body, attitude, up_on_plane, local, .. } = descent;
    let bearing = simulate::bearing_gap(body);
    let mut touches = simulate::contacts_at_rest(body, fixed, bearing.max(CATCHING_GAP * body.radius()))?;
    touches.retain(|touch| matches!(touch.source, Source::Level(surface) if local.is_ground[surface as usize]));
    let with_margin = Weight::new(body, &touches, KEPT_MARGIN * f64::from(attitude.margin)).solid();
    touches.retain(|touch| touch.contact.gap <= bearing);
    if !Balance::holds(with_margin) || !Balance::holds(Weight::new(body, &touches, 0.0).solid()) {
        return Err(Reason::Unstable.into());
    }
    let footprint = body.footprint();
    footprint.check_over_cracks(local)?;
    footprint.check_regions(local)?;
    let normal = stability::normal_over_cracks(body, local)?;
    stability::check_attitude(body, attitude.pose, normal, *up_on_plane)?;
    Ok(Touchdown { normal, sink: 0.0, daylight: 0.0 })
}
