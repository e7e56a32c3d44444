//! A prop too deep in the ground. The threshold is the depth, in metres, allowed beyond twice the bed-in.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{TOUCH, case::Case, floor::Floor, footing::Probe};
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::Buried, threshold: TOUCH, follows_from: &[Check::TypedHeight], measure };

fn measure(case: &Case, threshold: f64) -> Option<Fault> {
    let body = case.body;
    let mut deepest = case.footing.lowest?;
    let mut deepen = |probe: Probe| deepest = if probe.gap < deepest.gap { probe } else { deepest };
    let limit = if body.is_planted() {
        let mut height = body.top - body.bottom;
        if body.shape.is_squat() {
            let floor = Floor::of(body);
            for at in body.shape.walk.sketch.iter().map(|&(_, vertex)| body.transform.transform_point3(vertex)) {
                height = height.max(at.y - body.bottom);
                if let Some(hit) = floor.under(at) {
                    deepen(Probe { at, gap: at.y - hit.y, surface: hit.surface });
                }
            }
        }
        (0.5 * height + body.sink()).max(threshold)
    } else {
        if !body.needs_whole_hull() {
            deepest = *case.footing.vertex_probes().iter().min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        }
        threshold + 2.0 * body.rules().bed_in * body.width(case.normal) + body.sink()
    };
    let depth = -deepest.gap;
    (depth > limit).then(|| Fault {
        at: deepest.at,
        value: depth,
        limit,
        badness: length_badness(depth),
        message: format!("is sunk {} into {}", centimetres(depth), case.surface_name(deepest.surface)),
        mend: format!("raise it by at least {}", centimetres(depth - limit)),
    })
}
