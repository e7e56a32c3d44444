//! A fallen prop upright on a side that it could not stand on. The threshold is the least roundness of the
//! footprint: its short side over its long.

use super::{Definition, Fault, centimetres, propped};
use crate::{attitude::roundness, case::Case};
use strew_model::{Check, settings::Rest};

pub(super) const CHECK: Definition = Definition { check: Check::OnEdge, threshold: 0.68, follows_from: &[], measure };

fn measure(case: &Case, limit: f64) -> Option<Fault> {
    let body = case.body;
    if body.rules().rest != Rest::Fallen || case.tilt < 45.0 {
        return None;
    }
    if case.tilt < 90.0 - case.checks.threshold(&propped::CHECK) || case.may_lean() {
        return None;
    }
    let value = roundness(body, case.normal, limit);
    (value < limit).then(|| {
        let thickness = body.shape.short_axes.first().map_or(0.0, |&axis| body.shape.hull.width(axis));
        let (height, thickness) = (centimetres(body.width(case.normal)), centimetres(thickness * body.scale()));
        Fault {
            at: body.centre_of_mass(),
            value,
            limit,
            badness: 5.0 + 5.0 * (limit - value),
            message: format!("stands on its edge, {height} tall and {thickness} thick"),
            mend: "lay it flat".into(),
        }
    })
}
