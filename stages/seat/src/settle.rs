//! Lets a body's hull tip until its weight is over its contacts.
//!
//! There is no simulation. This is sequential linear programming: for small turns the gaps are linear in the tilt, so
//! each round solves for the lowest centre of mass exactly, then measures again.

use crate::{
    Misfit,
    body::Body,
    contacts::{self, Contact},
    local_ground::LocalGround,
};
use glam::{DQuat, DVec2, DVec3};
use strew_geometry::{lift, plan, polygon};
use strew_model::Reason;

/// With `LONGEST_STEP`, enough to roll on to another face. A body that is still moving then is unstable.
const ROUNDS: usize = 12;
/// The most that one round may tilt, in radians, since the linear model holds only for small turns.
const LONGEST_STEP: f64 = 0.2;
/// A remaining tilt below this is rest.
const AT_REST: f64 = 5e-4;
/// A point bears weight if a tilt of this gradient would bring it down.
const NEARLY_TOUCHING: f64 = 0.005;

/// A gap this small is touching, however near to the centre of mass it is.
const TOUCHING: f64 = 2e-5;
/// Bounds the changes of support in one round, in case rounding makes them cycle.
const MOST_PIVOTS: usize = 24;
/// A lever arm shorter than this is rounding.
const NO_ARM: f64 = 1e-9;

/// A contact in the linear model: a tilt closes its gap in proportion to its arm.
#[derive(Clone, Copy)]
struct Lever {
    /// In plan, from the centre of mass.
    arm: DVec2,
    gap: f64,
}

/// Brings bodies to rest, and keeps its buffers from one to the next.
#[derive(Default)]
pub(crate) struct Settler {
    /// After `settle` or `lower`, where the body touches or nearly does.
    pub contacts: Vec<Contact>,
    levers: Vec<Lever>,
}

impl Settler {
    /// Moves the body straight up or down until it just touches.
    pub fn lower(&mut self, body: &mut Body, local: &mut LocalGround) -> Result<(), Misfit> {
        local.gather_under(body.bounds);
        contacts::find(body, local, &mut self.contacts)?;
        let drop =
            self.contacts.iter().fold(f64::MAX, |least, contact| if contact.gap < least { contact.gap } else { least });
        body.shift(DVec3::NEG_Y * drop);
        for contact in &mut self.contacts {
            contact.gap -= drop;
            contact.point.y -= drop;
        }
        Ok(())
    }

    /// Brings the body to rest. The centre of its footprint stays at `centre`.
    pub fn settle(&mut self, body: &mut Body, local: &mut LocalGround, centre: DVec2) -> Result<(), Misfit> {
        for _ in 0..ROUNDS {
            body.shift(lift(centre - body.bounds.centre(), 0.0));
            self.lower(body, local)?;
            // Turning about the ground's height makes it roll on its contacts, and not slide.
            let about = lift(plan(body.centre), local.height(plan(body.centre)).unwrap_or_default());
            let lever = |contact: &Contact| Lever {
                arm: plan(contact.point - about) + contact.rise * (contact.point.y - about.y),
                gap: contact.gap,
            };
            self.levers.clear();
            self.levers.extend(self.contacts.iter().map(lever));
            let tilt = tip(&mut self.levers);
            if tilt.length_squared() < AT_REST * AT_REST {
                return Ok(());
            }
            body.turn(DQuat::from_xyzw(-tilt.y / 2.0, 0.0, tilt.x / 2.0, 1.0).normalize(), about);
        }
        Err(Reason::Unstable.into())
    }

    /// The contacts that bear weight.
    pub fn bearing(&self, centre: DVec3) -> impl Iterator<Item = &Contact> {
        self.contacts.iter().filter(move |contact| {
            let excess = contact.gap - TOUCHING;
            excess <= 0.0
                || excess * excess <= NEARLY_TOUCHING * NEARLY_TOUCHING * plan(contact.point - centre).length_squared()
        })
    }

    /// How far inside its support the centre of mass is, in plan.
    pub fn clearance(&self, centre: DVec3) -> f64 {
        let support = polygon::convex_hull(self.bearing(centre).map(|contact| plan(contact.point - centre)));
        polygon::depth(&support, DVec2::ZERO)
    }
}

/// The tilt that lowers the centre of mass most, given each contact's lever arm and gap. The gaps are used up.
///
/// The body tips toward its weight over the nearest point of its support, until a new contact stops it, and so on
/// until the support holds the weight. This is an active-set method for the linear programme, and it keeps its
/// support as GJK keeps its simplex: the two contacts whose segment is nearest to the weight.
fn tip(levers: &mut [Lever]) -> DVec2 {
    let first = levers.iter().min_by(|a, b| a.gap.total_cmp(&b.gap)).map_or(DVec2::ZERO, |lever| lever.arm);
    let (mut support, mut nearest, mut tilt) = ([first; 2], first, DVec2::ZERO);
    for _ in 0..MOST_PIVOTS {
        let distance = nearest.length();
        if distance < NO_ARM {
            break;
        }
        let direction = nearest / distance;
        let (mut step, mut stopper) = (LONGEST_STEP - tilt.length(), None);
        for &Lever { arm, gap } in levers.iter() {
            let closing = distance - direction.dot(arm);
            if closing > NO_ARM && gap < step * closing {
                (step, stopper) = (gap.max(0.0) / closing, Some(arm));
            }
        }
        tilt += direction * step;
        let Some(new) = stopper else { break };
        levers.iter_mut().for_each(|lever| lever.gap -= step * (distance - direction.dot(lever.arm)));
        let [a, b] = support;
        let turns = [a.perp_dot(b), b.perp_dot(new), new.perp_dot(a)];
        if turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0) {
            break;
        }
        let [by_a, by_b] = support.map(|old| polygon::nearest_on_segment(DVec2::ZERO, old, new));
        (support, nearest) =
            if by_a.length_squared() <= by_b.length_squared() { ([a, new], by_a) } else { ([b, new], by_b) };
    }
    tilt
}
