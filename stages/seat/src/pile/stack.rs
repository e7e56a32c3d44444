//! A neat woodpile: ends to the wall, a row along it, and further rows in the grooves.

use super::{
    Member,
    builder::{Approach, LaidMember, PileBuilder, TOUCHING_GAP},
};
use crate::Misfit;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;
use strew_geometry::{lift, plan};
use strew_model::{Address, Reason};

/// Nothing holds the ends of a row, and more load than this would push its members apart.
const MOST_ROWS: usize = 4;
/// The cosine of 6 degrees, the most that a member may be out of line.
const IN_LINE: f64 = 0.9945;
/// A stack hugs its wall if no member's distance from it differs by more than this from the spot's.
const WALL_TOLERANCE: f64 = 0.1;
/// Sideways tries in a groove, in member widths.
const NUDGES: [f64; 7] = [0.0, 0.06, -0.06, 0.13, -0.13, 0.22, -0.22];
/// This many of the thickest waiting members are tried in a groove before it is left empty.
const GROOVE_CANDIDATES: usize = 4;
/// A round log has dozens of faces, and a few say whether it can lie there.
const MOST_FACES: usize = 6;
/// A member starts this many metres past the end of its row, so that it touches nothing before it slides.
const START_GAP: f64 = 0.01;

/// A row's members by their place along the wall; `None` marks a groove that nothing would lie in.
///
/// The member at place `p` lies on `p` and `p + 1` of the row below.
type Row = BTreeMap<i64, Option<usize>>;

/// An untried place between two members.
struct Groove {
    row: usize,
    place: i64,
    under: [usize; 2],
}

pub(super) fn build(builder: &mut PileBuilder) -> Result<(), Misfit> {
    let along = builder.along_structure();
    let mut waiting: Vec<&Member> = builder.pile.members.iter().collect();
    // The thickest go at the bottom.
    waiting.sort_by(|a, b| builder.volume(b).total_cmp(&builder.volume(a)));
    let holds = |base: usize| (0..MOST_ROWS).map(|row| base.saturating_sub(row)).sum::<usize>();
    let base = (1..).find(|&base| holds(base) >= waiting.len()).unwrap_or(1);
    let mut rows = vec![Row::new(); MOST_ROWS];
    while !waiting.is_empty() {
        if let Some(Groove { row, place, under }) = lowest_groove(&rows).filter(|_| rows[0].len() >= base) {
            let found = (0..waiting.len().min(GROOVE_CANDIDATES))
                .find_map(|index| Some((index, in_groove(builder, waiting[index], under, along)?)));
            rows[row].insert(place, found.as_ref().map(|_| builder.laid.len()));
            if let Some((index, laid)) = found {
                waiting.remove(index);
                builder.keep(laid);
            }
            continue;
        }
        // The bottom row grows at each end in turn, so that it stays centred on the spot.
        let first_side = if rows[0].len().is_multiple_of(2) { 1 } else { -1 };
        let mut extend = |side: i64| {
            let end = if side > 0 { rows[0].last_key_value() } else { rows[0].first_key_value() };
            let laid = at_end(builder, waiting[0], end.and_then(|(_, member)| *member), along * side as f64)?;
            Ok::<_, Misfit>((end.map_or(0, |(place, _)| place + side), laid))
        };
        let (place, laid) = extend(first_side).or_else(|_| extend(-first_side))?;
        rows[0].insert(place, Some(builder.laid.len()));
        waiting.remove(0);
        builder.keep(laid);
    }
    Ok(())
}

fn lowest_groove(rows: &[Row]) -> Option<Groove> {
    (1..rows.len()).find_map(|row| {
        let below = |place: i64| rows[row - 1].get(&place).copied().flatten();
        let mut open = rows[row - 1].keys().filter(|place| !rows[row].contains_key(place));
        open.find_map(|&place| Some(Groove { row, place, under: [below(place)?, below(place + 1)?] }))
    })
}

/// A member's faces, starting from one of its own, with either end to the wall.
fn poses<'a>(
    builder: &PileBuilder<'a>,
    member: &Member,
    along: DVec2,
) -> impl Iterator<Item = (&'a strew_model::StableFace, DVec2)> + use<'a> {
    let (faces, mut stream) = (builder.faces(member), Address(member.id).stream());
    let (before, after) = faces.split_at(stream.below(faces.len()));
    let length = if stream.unit() < 0.5 { along.perp() } else { -along.perp() };
    after.iter().chain(before).take(MOST_FACES).map(move |face| (face, length))
}

fn at_end<'a>(
    builder: &mut PileBuilder<'a>,
    member: &Member,
    end: Option<usize>,
    outward: DVec2,
) -> Result<LaidMember<'a>, Misfit> {
    let mut outcome = Err(Reason::Unstable.into());
    for (face, length) in poses(builder, member, outward) {
        let mut body = builder.body(member, face, length, DVec2::ZERO);
        if let Some(end) = end {
            let axis = lift(outward, 0.0);
            body.shift(axis * (builder.laid[end].body.span(axis)[1] - body.span(axis)[0] + START_GAP));
        }
        let strays = (builder.distance_to_structure(plan(body.centre)) - builder.distance_to_structure(DVec2::ZERO))
            .abs()
            > WALL_TOLERANCE;
        if strays && builder.pile.rules.hugs_wall {
            return Err(Reason::OutsideBand.into());
        }
        outcome = builder.lay_beside(member, face, body, Approach { direction: -outward, gap: TOUCHING_GAP });
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

fn in_groove<'a>(
    builder: &mut PileBuilder<'a>,
    member: &Member,
    under: [usize; 2],
    along: DVec2,
) -> Option<LaidMember<'a>> {
    let [left, right] = under.map(|index| plan(builder.laid[index].body.centre));
    for nudge in NUDGES {
        for (face, length) in poses(builder, member, along) {
            let body = builder.body(member, face, length, left.lerp(right, 0.5 + nudge));
            let Ok(laid) = builder.lay_on_top(member, body) else { continue };
            let axis = laid.body.rotation * (face.rotation.conjugate() * DVec3::X);
            let is_on_both =
                under.iter().all(|&index| laid.supports.iter().any(|contact| contact.member == Some(index)));
            if plan(axis).normalize_or_zero().dot(length).abs() >= IN_LINE && (is_on_both || nudge == 0.0) {
                return Some(laid);
            }
        }
    }
    None
}
