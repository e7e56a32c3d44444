//! A prop that does not lean on, or back on to, what `against` names. The threshold is the greatest gap behind the back
//! of a placed or planted one, in metres.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{
    batch_context::is_steep,
    contact::{Contact, Obstacle, Pair},
    subject::Subject,
    tolerance::VISIBLE,
};
use glam::DVec3;
use strew_geometry::{Facet, lift};
use strew_model::{Check, settings::Rest};

/// What `against` promises.
const GREATEST_GAP: f64 = 0.02;

pub(super) const CHECK: Definition = Definition {
    check: Check::Against,
    threshold: GREATEST_GAP,
    applies: |rules| rules.rest == Rest::Leaning || !rules.against.is_empty(),
    follows_from: &[Check::WrongGround, Check::Buried, Check::Overlap],
    measure,
};

/// Contacts in this lowest share of a leaning prop's height are at its foot.
const FOOT_SHARE: f64 = 0.15;
/// A contact props it up if its normal is at least this far from upright: the sine of 15 degrees.
const LEAST_SIDEWAYS: f64 = 0.26;
/// A wall is looked for this many metres behind a prop's back. With none, it ranks with a gap of as much.
const FARTHEST: f64 = 0.5;

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let body = subject.body;
    let (value, message) = if body.rules().rest == Rest::Leaning {
        (FARTHEST, fault_of_leaning(subject)?)
    } else {
        gap_behind(subject, limit)?
    };
    let names: Vec<String> = body.rules().against.iter().map(ToString::to_string).collect();
    let mend = format!("set it against {}", if names.is_empty() { "a wall".into() } else { names.join(" or ") });
    Some(Fault { at: lift(body.centre(), body.bottom), value, limit, badness: length_badness(value), message, mend })
}

fn fault_of_leaning(subject: &Subject) -> Option<String> {
    let (body, contacts) = (subject.body, subject.level_contacts());
    let is_at_foot = |contact: &Contact| contact.at.y < body.bottom + FOOT_SHARE * (body.top - body.bottom);
    let props_it_up = |contact: &Contact| {
        let is_named = body.rules().against.is_empty() || body.context.is_against(contact.surface);
        is_named && !is_at_foot(contact) && contact.normal.with_y(0.0).length() > LEAST_SIDEWAYS
    };
    let bears_foot = |contact: &Contact| {
        is_at_foot(contact) && contact.normal.y > LEAST_SIDEWAYS && body.context.belongs_on(contact.surface)
    };
    if !contacts.iter().any(props_it_up) {
        Some("leans on nothing that `against` names".into())
    } else {
        (!contacts.iter().any(bears_foot)).then(|| "does not have its foot on the ground".into())
    }
}

/// Slides it along its own -Z until it meets the wall.
fn gap_behind(subject: &Subject, limit: f64) -> Option<(f64, String)> {
    let body = subject.body;
    let is_wall = |facet: &Facet| body.context.is_against(facet.surface) && is_steep(facet);
    let pair = Pair::new(body.mesh(), Obstacle::Level(&subject.terrain.ground, &is_wall));
    let back = (-body.transform.matrix3.z_axis).with_y(0.0).normalize_or(DVec3::NEG_Z);
    // The spare is for rounding, and for a back that is not quite parallel to its wall.
    if pair.way_to(DVec3::ZERO, back, limit + VISIBLE / 10.0).is_some() {
        return None;
    }
    Some(match pair.way_to(DVec3::ZERO, back, FARTHEST + limit) {
        Some(wall) => (
            wall.distance,
            format!("has its back {} from {}", centimetres(wall.distance), subject.surface_name(wall.surface)),
        ),
        None => (FARTHEST + limit, "has nothing that `against` names behind its back".into()),
    })
}
