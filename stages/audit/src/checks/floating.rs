//! Daylight under a prop. The threshold is the greatest gap, in metres.

use super::{Definition, Fault, centimetres, is_on_ground, length_badness};
use crate::{
    asset::{DAYLIGHT, Piece},
    balance::Hold,
    ground_contact::Probe,
    ground_finder::GroundFinder,
    subject::Subject,
    tolerance::VISIBLE,
};
use glam::DVec3;
use strew_geometry::Bounds;
use strew_model::{Check, settings::Rest};

pub(super) const CHECK: Definition =
    Definition { check: Check::Floating, threshold: VISIBLE, applies: is_on_ground, follows_from: &[], measure };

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
        return hanging_piece(subject, limit);
    };
    let is_held = |hold: Hold| if lowest.gap > limit { hold.is_carried } else { hold.rests_on_prop };
    if !body.is_planted() && is_held(subject.hold()) {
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

/// A separate piece of a placed prop that is so much higher than it was modelled that the daylight would part two pieces.
#[inline]
fn hanging_piece(subject: &Subject, threshold: f64) -> Option<Fault> {
    let (body, shape) = (subject.body, subject.body.shape);
    (shape.pieces.len() > 1 && body.rules().rest == Rest::Placed && !body.is_member()).then_some(())?;
    let (finder, floor) = (GroundFinder::of(body), shape.base[0].y);
    let probe = |&corner: &DVec3| {
        let at = body.transform.transform_point3(corner);
        finder.under(at).map(|hit| Probe::over(at, hit))
    };
    let hanging = |piece: &Piece| {
        let nearest =
            piece.corners.iter().chain(&piece.sole).filter_map(probe).min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        let as_modelled = Bounds::of(piece.sole.iter().copied()).high.y - floor;
        let limit = threshold + (as_modelled + DAYLIGHT * shape.size.max_element()) * body.scale();
        (nearest.gap > limit).then_some((nearest, limit))
    };
    let (probe, limit) = shape.pieces.iter().filter_map(hanging).max_by(|a, b| a.0.gap.total_cmp(&b.0.gap))?;
    let (gap, ground) = (centimetres(probe.gap), subject.surface_name(probe.surface));
    (!subject.hold().rests_on_prop).then(|| Fault {
        at: probe.at,
        value: probe.gap,
        limit,
        badness: length_badness(probe.gap),
        message: format!("has a separate piece hanging {gap} above {ground}"),
        mend: "move it onto more even ground, or give its family `rest = \"planted\"`".into(),
    })
}
