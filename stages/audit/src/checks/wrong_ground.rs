//! A prop on a surface that its layer does not allow, or over nothing. There is no threshold.

use super::{Definition, Fault};
use crate::{Role, subject::Subject};
use strew_geometry::lift;
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::WrongGround, threshold: 0.0, follows_from: &[], measure };

/// It ranks with a gap of half a metre, since the prop is plainly in the wrong place.
const BADNESS: f64 = 50.0;

fn measure(subject: &Subject, _: f64) -> Option<Fault> {
    let (body, ground_contact) = (subject.body, subject.ground_contact);
    let fault = |at, message: String| {
        let allowed: Vec<String> = body.rules().on.iter().map(ToString::to_string).collect();
        let mend =
            format!("move it onto {}", if allowed.is_empty() { "the level".into() } else { allowed.join(" or ") });
        Some(Fault { at, value: 0.0, limit: 0.0, badness: BADNESS, message, mend })
    };
    let centre = lift(body.centre(), body.bottom);
    let Some(lowest) = ground_contact.lowest else { return fault(centre, "has no ground beneath it".into()) };
    if body.is_planted() && ground_contact.probes.len() < body.shape.foot.len() {
        return fault(centre, "has no ground beneath part of its foot".into());
    }
    let is_wrong = |surface: u32| !body.context.belongs_on(surface);
    let stray = if body.is(Role::Found) {
        // A scene's prop may straddle a border, so long as its lowest point is on the right side.
        Some(&lowest).filter(|probe| is_wrong(probe.surface))?
    } else {
        let bearing = if body.is_planted() { f64::MAX } else { ground_contact.contact_gap() };
        ground_contact.vertex_probes().iter().find(|probe| probe.gap <= bearing && is_wrong(probe.surface))?
    };
    fault(stray.at, format!("is on {}", subject.surface_name(stray.surface)))
}
