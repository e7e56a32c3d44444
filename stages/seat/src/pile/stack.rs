//! A neat woodpile: ends to the wall, a row along it, and further rows in the grooves.

use super::{
    PileRules,
    builder::{Balanced, Newcomer, PileBuilder},
};
use crate::{Misfit, body::Body};
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;
use strew_geometry::{Outline, heading, lift, plan};
use strew_model::{Address, Reason, Spot, StableFace, Stream, settings::Site};

/// About waist high for firewood. A larger stack grows along its wall.
const MOST_ROWS: usize = 8;
/// The cosine of 6 degrees, the most that a member may be out of line.
const IN_LINE: f64 = 0.9945;
/// A stack hugs its wall if no member is more than this out of line with the first for keeping to it.
const WALL_TOLERANCE: f64 = 0.1;
/// The gap between a member's end and the wall, which varies so that the ends look stacked by hand.
const WALL_GAP: [f64; 2] = [0.006, 0.03];
/// The wall is looked for this many metres beyond where a pile may be.
const WALL_SEARCH: f64 = 2.0;
/// The gap in the bottom row, as a share of a member's width. It leaves room in each row above for one that is a little wider.
const ROW_GAP: f64 = 0.06;
/// Sideways tries in a groove, as shares of its width.
const NUDGES: [f64; 3] = [0.0, 0.1, -0.1];
/// This many of the thickest waiting members are tried in a groove before it is left empty.
const GROOVE_CANDIDATES: usize = 3;
/// A round log has dozens of faces, and a few say whether it can lie there.
const MOST_FACES: usize = 5;
/// Low, so that a member slides to the bottom of its groove.
const FRICTION: f64 = 0.1;

/// The structure that a pile is built at, measured from the pile's spot.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    pub outline: &'a Outline,
    pub rules: &'a PileRules,
    pub spot: &'a Spot,
    pub site: &'a Site,
}

impl Walls<'_> {
    fn distance(&self, point: DVec2) -> f64 {
        self.outline.distance(plan(self.spot.at) + point, self.site.storey(self.spot.at.y), self.search())
    }

    fn search(&self) -> f64 {
        self.rules.from_wall + WALL_SEARCH
    }

    /// The direction in which the nearest wall runs, with the wall on the side of its `perp`.
    pub fn along(&self) -> DVec2 {
        let along = self.outline.nearest_direction(plan(self.spot.at), self.search()).unwrap_or(DVec2::X);
        let step = along.perp() * WALL_GAP[0];
        if self.distance(step) <= self.distance(-step) { along } else { -along }
    }

    /// The shift that brings a body as near to the wall as it may go.
    pub fn way_to_wall(&self, body: &Body, along: DVec2) -> DVec2 {
        let (centre, toward) = (body.bounds.centre(), along.perp());
        let half = body.span(lift(toward, 0.0))[1] - centre.dot(toward);
        toward * (self.distance(centre) - half.max(self.rules.from_wall) - WALL_GAP[0])
    }
}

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

struct Stack<'b, 'a> {
    builder: &'b mut PileBuilder<'a>,
    walls: Option<Walls<'b>>,
    /// The direction of its rows. Its members' ends are flush on the side of this one's `perp`.
    along: DVec2,
}

pub(super) fn build<'a>(
    builder: &mut PileBuilder<'a>,
    mut waiting: Vec<Newcomer<'a>>,
    walls: Option<Walls>,
) -> Result<(), Misfit> {
    let along = walls.map_or_else(|| heading(Address(builder.spot.id).stream().angle()), |walls| walls.along());
    let mut stack = Stack { builder, walls, along };
    // The thickest go at the bottom.
    waiting.sort_by(|a, b| b.volume().total_cmp(&a.volume()));
    let holds = |base: usize| (0..MOST_ROWS).map(|row| base.saturating_sub(row)).sum::<usize>();
    let base = (1..).find(|&base| holds(base) >= waiting.len()).unwrap_or(1);
    let mut rows = vec![Row::new(); MOST_ROWS];
    while !waiting.is_empty() {
        if let Some(Groove { row, place, under }) = lowest_groove(&rows).filter(|_| rows[0].len() >= base) {
            let found = (0..waiting.len().min(GROOVE_CANDIDATES))
                .find_map(|index| Some((index, stack.in_groove(&waiting[index], under)?)));
            rows[row].insert(place, found.as_ref().map(|_| stack.builder.laid.len()));
            if let Some((index, balanced)) = found {
                waiting.remove(index);
                stack.builder.keep(balanced);
            }
            continue;
        }
        // The bottom row grows at each end in turn, so that it stays centred on the spot.
        let first_side = if rows[0].len().is_multiple_of(2) { 1 } else { -1 };
        let mut extend = |side: i64| {
            let end = if side > 0 { rows[0].last_key_value() } else { rows[0].first_key_value() };
            let balanced = stack.at_end(&waiting[0], end.and_then(|(_, member)| *member), side as f64)?;
            Ok::<_, Misfit>((end.map_or(0, |(place, _)| place + side), balanced))
        };
        let (place, balanced) = extend(first_side).or_else(|_| extend(-first_side))?;
        rows[0].insert(place, Some(stack.builder.laid.len()));
        waiting.remove(0);
        stack.builder.keep(balanced);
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

impl<'a> Stack<'_, 'a> {
    /// A member's faces, starting from one of its own, and the way that its length runs: either end may be to the wall.
    fn poses(
        &self,
        newcomer: &Newcomer<'a>,
        stream: &mut Stream,
    ) -> impl Iterator<Item = (&'a StableFace, DVec2)> + use<'a> {
        let (before, after) = newcomer.faces.split_at(stream.below(newcomer.faces.len()));
        let length = if stream.unit() < 0.5 { self.along.perp() } else { -self.along.perp() };
        after.iter().chain(before).take(MOST_FACES).map(move |face| (face, length))
    }

    /// Puts a body's end at its wall, or else its middle in line with the first member's. It fails to hug a wall that bends away.
    fn line_up(&self, body: &mut Body, stream: &mut Stream) -> Result<(), Misfit> {
        let (toward, first) = (self.along.perp(), self.builder.laid.first());
        let in_line =
            first.map_or(DVec2::ZERO, |first| toward * (first.body.centre - body.centre).dot(lift(toward, 0.0)));
        body.shift(lift(in_line, 0.0));
        if let Some(walls) = self.walls {
            let to_wall = walls.way_to_wall(body, self.along);
            let lengths = first.map_or(f64::MAX, |first| (first.body.reach() - body.reach()).abs());
            match to_wall.length() - lengths {
                off if off <= WALL_TOLERANCE => body.shift(lift(to_wall, 0.0)),
                off if walls.rules.hugs_wall => return Err(Misfit::by(Reason::NoWall, off)),
                _ => {}
            }
        }
        body.shift(lift(-toward * stream.between([0.0, WALL_GAP[1] - WALL_GAP[0]]), 0.0));
        Ok(())
    }

    /// Lays a member on the ground, beyond `end` on one `side` of the row.
    fn at_end(&mut self, newcomer: &Newcomer<'a>, end: Option<usize>, side: f64) -> Result<Balanced<'a>, Misfit> {
        let (mut stream, mut outcome) = (Address(newcomer.member.id).stream(), Err(Reason::Unstable.into()));
        for (face, length) in self.poses(newcomer, &mut stream) {
            let (mut body, outward) =
                (self.builder.body(newcomer, face, length, DVec2::ZERO), lift(self.along * side, 0.0));
            if let Some(end) = end {
                let [near, far] = body.span(outward);
                body.shift(outward * (self.builder.laid[end].body.span(outward)[1] - near + ROW_GAP * (far - near)));
            }
            self.line_up(&mut body, &mut stream)?;
            outcome = self.builder.set_on_ground(&mut body).and_then(|()| self.builder.lay_flat(newcomer, face, body));
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    fn in_groove(&mut self, newcomer: &Newcomer<'a>, under: [usize; 2]) -> Option<Balanced<'a>> {
        let [left, right] = under.map(|index| plan(self.builder.laid[index].body.centre));
        let mut stream = Address(newcomer.member.id).stream();
        for nudge in NUDGES {
            for (face, length) in self.poses(newcomer, &mut stream) {
                let mut body = self.builder.body(newcomer, face, length, left.lerp(right, 0.5 + nudge));
                self.line_up(&mut body, &mut stream).ok()?;
                let Ok(true) = self.builder.drop_on_members(&mut body) else { continue };
                let Ok(supports) = self.builder.settle(newcomer, &mut body, FRICTION, &|_, _| false) else { continue };
                let axis = body.rotation * (face.rotation.conjugate() * DVec3::X);
                let is_in_line = plan(axis).normalize_or_zero().dot(length).abs() >= IN_LINE;
                let is_between =
                    (plan(body.centre) - left).dot(self.along) * (plan(body.centre) - right).dot(self.along) < 0.0;
                let Ok(laid) = self.builder.admit(newcomer, body, supports) else { continue };
                if is_in_line
                    && is_between
                    && under.iter().any(|&member| laid.rests_on(member))
                    && let Ok(balanced) = self.builder.balanced(newcomer, laid)
                {
                    return Some(balanced);
                }
            }
        }
        None
    }
}
