//! A prop on a surface that its layer does not allow, or over nothing. There is no threshold.

use super::{Definition, Fault};
use crate::{Role, case::Case};
use strew_geometry::lift;
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::WrongGround, threshold: 0.0, follows_from: &[], measure };

fn measure(case: &Case, _: f64) -> Option<Fault> {
    let (body, footing) = (case.body, case.footing);
    let fault = |at, message: String| {
        let allowed: Vec<String> = body.rules().on.iter().map(ToString::to_string).collect();
        let mend =
            format!("move it onto {}", if allowed.is_empty() { "the level".into() } else { allowed.join(" or ") });
        Some(Fault { at, value: 0.0, limit: 0.0, badness: 50.0, message, mend })
    };
    let centre = lift(body.centre(), body.bottom);
    let Some(lowest) = footing.lowest else { return fault(centre, "has no ground beneath it".into()) };
    if body.is_planted() && footing.probes.len() < body.shape.foot.len() {
        return fault(centre, "has no ground beneath part of its foot".into());
    }
    let is_wrong = |surface: u32| !body.lot.belongs_on(surface);
    let stray = if body.is(Role::Found) {
        // A scene's prop may straddle a border, so long as its lowest point is on the right side.
        Some(&lowest).filter(|probe| is_wrong(probe.surface))?
    } else {
        let bearing = if body.is_planted() { f64::MAX } else { footing.contact_gap() };
        footing.vertex_probes().iter().find(|probe| probe.gap <= bearing && is_wrong(probe.surface))?
    };
    fault(stray.at, format!("is on {}", case.surface_name(stray.surface)))
}
