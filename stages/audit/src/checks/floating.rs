//! Daylight under a prop. The threshold is the greatest gap, in metres.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{Role, TOUCH, ground_contact::Probe, ground_finder::GroundFinder, pieces::Piece, subject::Subject};
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::Floating, threshold: TOUCH, follows_from: &[Check::TypedHeight], measure };

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let lowest = subject.ground_contact.lowest?;
    let (probe, what) = if lowest.gap > limit {
        (lowest, "floats")
    } else if subject.body.is_planted() {
        let daylit = subject.ground_contact.probes.iter().filter(|probe| probe.gap > limit);
        (*daylit.max_by(|a, b| a.gap.total_cmp(&b.gap))?, "has part of its foot")
    } else {
        (hanging_piece(subject).filter(|probe| probe.gap > limit)?, "has a separate piece hanging")
    };
    let may_be_carried = !subject.body.is_planted() || subject.body.is(Role::Found);
    if may_be_carried && subject.support.carries(subject.grid, subject.index, limit) {
        return None;
    }
    let gap = centimetres(probe.gap);
    Some(Fault {
        at: probe.at,
        value: probe.gap,
        limit,
        badness: length_badness(probe.gap),
        message: format!("{what} {gap} above {}", subject.surface_name(probe.surface)),
        mend: format!("lower it by {gap}"),
    })
}

/// The lowest point of the piece that is farthest off the ground, in a scene's prop of several pieces.
fn hanging_piece(subject: &Subject) -> Option<Probe> {
    let body = subject.body;
    if !body.is(Role::Found) || body.shape.pieces.len() < 2 {
        return None;
    }
    let finder = GroundFinder::of(body);
    let lowest = |piece: &Piece| {
        let corners = piece.corners.iter().map(|&corner| body.transform.transform_point3(corner));
        let probes =
            corners.filter_map(|at| finder.under(at).map(|hit| Probe { at, gap: at.y - hit.y, surface: hit.surface }));
        probes.min_by(|a, b| a.gap.total_cmp(&b.gap))
    };
    body.shape.pieces.iter().filter_map(lowest).max_by(|a, b| a.gap.total_cmp(&b.gap))
}
