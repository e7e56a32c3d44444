//! Whether a pile is in static balance.
//!
//! A member rests only on earlier ones, so the forces can be solved from the last member to the first, each passing
//! its load down. Each member's forces are a linear programme over its contacts' friction cones, which are taken as
//! pyramids inside Coulomb's. Any solution found is a true equilibrium.

use super::{builder::LaidMember, simplex};
use glam::DVec3;
use strew_geometry::plan;

/// The coefficient of friction, which is about that of dry wood on wood.
const FRICTION: f64 = 0.5;
/// The pile must also stand with gravity tilted this far (5 degrees) each way.
const TILT: f64 = 0.0875;
/// What any push costs beside its sideways part, so that of two solutions the one with less force is taken.
const PUSH_COST: f64 = 0.1;
/// Keeps the direction of friction finite where the wanted push is not into the contact.
const LEAST_NORMAL_PUSH: f64 = 1e-6;

/// What the members above put on a member.
#[derive(Clone, Copy, Default)]
struct Load {
    force: DVec3,
    /// About the member's centre of mass.
    moment: DVec3,
}

pub(super) fn holds(laid: &[LaidMember], newcomer: &LaidMember) -> bool {
    let members: Vec<&LaidMember> = laid.iter().chain([newcomer]).collect();
    [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].iter().all(|&side| holds_under(&members, side * TILT - DVec3::Y))
}

/// The edges of a contact's friction cone, and the direction in it that is nearest to `wanted`.
fn pushes(normal: DVec3, wanted: DVec3) -> [DVec3; 5] {
    let (u, v) = normal.any_orthonormal_pair();
    let sideways =
        (wanted.reject_from_normalized(normal) / wanted.dot(normal).max(LEAST_NORMAL_PUSH)).clamp_length_max(FRICTION);
    [sideways, u * FRICTION, -u * FRICTION, v * FRICTION, -v * FRICTION].map(|friction| (normal + friction).normalize())
}

fn holds_under(members: &[&LaidMember], gravity: DVec3) -> bool {
    let mut loads = vec![Load::default(); members.len()];
    for (index, member) in members.iter().enumerate().rev() {
        let (body, Load { force: load, moment }) = (&member.body, loads[index]);
        // One that lies alone on the ground was tested like any other prop.
        if load == DVec3::ZERO && member.is_on_ground() {
            continue;
        }
        let force = load + gravity * body.asset.volume * body.scale * body.scale * body.scale;
        let (size, arm) = (force.length(), body.reach());
        let mut options = Vec::new();
        for contact in &member.supports {
            options.extend(pushes(contact.normal(), -force / size).map(|push| (contact, push)));
        }
        let wrench =
            |force: DVec3, moment: DVec3| [force.x, force.y, force.z, moment.x / arm, moment.y / arm, moment.z / arm];
        let columns: Vec<[f64; 6]> =
            options.iter().map(|(c, push)| wrench(*push, (c.point - body.centre).cross(*push))).collect();
        // Sideways thrust is what pushes the members below apart, so use as little as will do.
        let costs: Vec<f64> = options.iter().map(|(_, push)| PUSH_COST + plan(*push + force / size).length()).collect();
        let Some(amounts) = simplex::cheapest(&columns, &costs, wrench(-force / size, -moment / size)) else {
            return false;
        };
        for (option, amount) in amounts {
            let (contact, push) = options[option];
            if let Some(below) = contact.member {
                let reaction = -push * amount * size;
                loads[below].force += reaction;
                loads[below].moment += (contact.point - members[below].body.centre).cross(reaction);
            }
        }
    }
    true
}
