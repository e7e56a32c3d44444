//! Tells the cracks that a prop may bridge from the kerbs and ledges that it may not cross.

use crate::{Misfit, local_ground::LocalGround};
use glam::{DVec2, DVec3};
use std::f64::consts::FRAC_1_SQRT_2;
use strew_geometry::{Rect, plan, polygon};
use strew_model::Reason;

/// A prop may end over a crack this wide, such as a joint between cobbles. A wider one it must span.
pub(crate) const WIDEST_CRACK: f64 = 0.08;
/// A prop may lie across a step this high, such as a joint between slabs, but not across a kerb.
pub(crate) const HIGHEST_STEP: f64 = 0.012;
/// The two sides of a crack may differ by this much, as setts do. The lowest kerbs are twice as high.
const HIGHEST_STEP_OVER_CRACK: f64 = 0.03;
/// The ground is first looked for this far to each side of an edge.
const BESIDE: f64 = 0.002;
/// It is then looked for at this many points across a crack, and as many again under the rest of the prop.
const PROBES: u32 = 10;
/// Square to an edge, and then half a right angle to each side, in case that runs along another crack.
const PROBE_TURNS: [DVec2; 3] =
    [DVec2::X, DVec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2), DVec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2)];
/// Where along an edge it is tested.
const EDGE_SAMPLES: [f64; 3] = [0.03, 0.5, 0.97];

/// Whether the convex `outline` bridges any crack. It fails if the ground ends or steps under it.
///
/// The ground must have been gathered to `WIDEST_CRACK` beyond it.
pub(crate) fn bridged(outline: &[DVec2], local: &LocalGround) -> Result<bool, Misfit> {
    let (bounds, mut part, mut bridges) = (Rect::of(outline.iter().copied()), Vec::new(), false);
    for edge in local.edges.iter().filter(|it| it.bend.is_infinite() && Rect::of(it.ends.map(plan)).overlaps(bounds)) {
        part.clear();
        part.extend(edge.ends);
        polygon::clip_to_plan(&mut part, outline);
        let along = edge.ends[1] - edge.ends[0];
        let ends = [f64::lt, f64::gt].map(|is_beyond| {
            part.iter().copied().reduce(|a, b| if is_beyond(&b.dot(along), &a.dot(along)) { b } else { a })
        });
        let [Some(from), Some(to)] = ends else { continue };
        for share in EDGE_SAMPLES {
            bridges |= is_crack(from.lerp(to, share), plan(along).perp().normalize_or_zero(), outline, local)?;
        }
    }
    Ok(bridges)
}

/// Whether the ground is back at the plane of the spot on two opposite sides of `point`, within a crack's width.
pub(crate) fn is_between_sides(point: DVec2, local: &LocalGround) -> bool {
    has_sides(point, |at| local.height(at).is_some_and(|height| height > local.rise.dot(at) - HIGHEST_STEP_OVER_CRACK))
}

/// The same where `is_side` says that the ground is back.
pub(crate) fn has_sides(point: DVec2, is_side: impl Fn(DVec2) -> bool) -> bool {
    let has_side = |way: DVec2| [0.5, 1.0].into_iter().any(|share| is_side(point + way * share * WIDEST_CRACK));
    PROBE_TURNS.into_iter().chain([DVec2::Y]).any(|way| has_side(way) && has_side(-way))
}

/// At `point` of an open edge: true at a crack, and false where the ground carries straight on or the edge is hidden.
fn is_crack(point: DVec3, outward: DVec2, outline: &[DVec2], local: &LocalGround) -> Result<bool, Misfit> {
    let at = plan(point);
    let Some((height, face)) = local.top(at - outward * BESIDE) else { return Ok(false) };
    // How far the ground at an offset is below this side's, which is taken to go on sloping as it does, or not at all.
    let drop = |offset: DVec2| Some(point.y + face.rise.dot(offset).min(0.0) - local.height(at + offset)?);
    let first = drop(outward * BESIDE);
    if height > point.y + HIGHEST_STEP || first.is_some_and(|drop| drop <= HIGHEST_STEP) {
        return Ok(false);
    }
    let longest = Rect::of(outline.iter().copied()).size().length();
    let shares = || (1..=PROBES).map(|probe| f64::from(probe) / f64::from(PROBES));
    // The far side of a crack is a second edge, where the ground comes back at once. Ground that slopes up is none.
    let has_far_side_among = |offsets: &mut dyn Iterator<Item = DVec2>| {
        let mut before = first;
        offsets.map(drop).any(|drop| {
            let has_risen = |drop: f64| before.is_none_or(|before| before - drop > HIGHEST_STEP.max(before / 2.0));
            let is_far_side = drop.is_some_and(|drop| drop.abs() <= HIGHEST_STEP_OVER_CRACK && has_risen(drop));
            before = drop;
            is_far_side
        })
    };
    let has_far_side = PROBE_TURNS.iter().map(|turn| turn.rotate(outward)).any(|way| {
        let mut spanned =
            shares().map(|share| way * share * longest).take_while(|&it| polygon::depth(outline, at + it) >= 0.0);
        has_far_side_among(&mut shares().map(|share| way * share * WIDEST_CRACK / way.dot(outward)))
            || has_far_side_among(&mut spanned)
    });
    match first {
        _ if has_far_side => Ok(true),
        Some(step) => Err(Misfit::by(Reason::Uneven, step)),
        None => Err(Reason::OffEdge.into()),
    }
}
