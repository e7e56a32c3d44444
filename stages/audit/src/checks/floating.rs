//! Daylight under a prop. The threshold is the greatest gap, in metres.

use super::{Definition, Fault, centimetres, is_on_ground, length_badness};
use crate::{
    Role, asset::Piece, balance::Hold, ground_contact::Probe, ground_finder::GroundFinder, subject::Subject,
    tolerance::VISIBLE,
};
use strew_model::Check;

pub(super) const CHECK: Definition = Definition {
    check: Check::Floating,
    threshold: VISIBLE,
    applies: is_on_ground,
    follows_from: &[Check::TypedHeight],
    measure,
};

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let (lowest, body) = (subject.lowest()?, subject.body);
    let (probe, what) = if lowest.gap > limit {
        (lowest, "floats")
    } else if body.is_member() && !subject.hold().is_carried {
        (lowest, "is held up by nothing,")
    } else if body.is_planted() {
        let daylit = subject.ground_contact.probes.iter().filter(|probe| probe.gap > limit);
        (*daylit.max_by(|a, b| a.gap.total_cmp(&b.gap))?, "has part of its foot")
    } else {
        (hanging_piece(subject).filter(|probe| probe.gap > limit)?, "has a separate piece hanging")
    };
    let may_be_carried = !body.is_planted() || body.is(Role::Found);
    let is_held = |hold: Hold| if lowest.gap > limit { hold.is_carried } else { hold.rests_on_prop };
    if may_be_carried && is_held(subject.hold()) {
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
