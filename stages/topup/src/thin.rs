//! Spacing and overlap, decided among props that have seated, so that a spot which failed excludes no other.

use crate::rounds;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use strew_geometry::{PlanGrid, Rect, packed, plan};
use strew_model::{
    CLEARANCE, KeepOut, MergedProps, Occupants, Reason, Refusal, Seated, Seats, SizedTile, Spot, settings::Rest,
};

/// A drop is blamed on `spacing` if that is this many of the prop's radii or more, and otherwise on overlap. The rule
/// that excludes more ground is the one to loosen.
const SPACING_BLAME_RADII: f64 = 1.5;

/// For each of a tile's seated props, why it was dropped.
pub type Verdicts = Vec<Option<Reason>>;

/// Two props whose footprints have these radii cannot be in each other's way from farther apart than this.
pub fn conflict_reach(spacing: f64, radius: f64, other_radius: f64) -> f64 {
    spacing.max(radius + other_radius + CLEARANCE)
}

/// How far beyond a tile `thin` must see props of its own part, none of them wider than `radius`.
pub fn thinning_reach(spacing: f64, radius: f64) -> f64 {
    rounds::LONGEST_CHAIN * conflict_reach(spacing, radius, radius)
}

/// The part of a tile that thinning on no other tile can see. It may be empty.
pub fn inner_rect(square: SizedTile, thinning_reach: f64) -> Rect {
    /// In metres, so that rounding loses no prop at the very edge.
    const MARGIN: f64 = 1e-3;
    square.rect().grown(-thinning_reach - MARGIN)
}

/// A tile's seated props outside `inner`.
pub fn border(seats: &Seats, inner: Rect) -> Seats {
    let seated = seats.seated.iter().filter(|seated| !inner.contains(plan(seated.prop.spot)));
    Seats { seated: seated.copied().collect(), refused: Vec::new() }
}

/// The props that thinning on one tile can see, other than its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Halo {
    /// Of its own part, on the tiles around.
    #[serde(with = "packed")]
    pub around: Vec<Seated>,
    /// Of the earlier parts, one after another.
    #[serde(with = "packed")]
    earlier: Vec<Seated>,
    /// Where each part's end.
    ends: Vec<usize>,
}

impl Halo {
    /// `window` holds the spots of all that are thinned, and no part of one is farther than `reach` from its spot.
    pub fn of(window: Rect, around: &[&Seats], reach: f64, spacing: f64, earlier: &[Vec<&[Seated]>]) -> Self {
        let around = around.iter().flat_map(|tile| &tile.seated).filter(|it| window.contains(plan(it.prop.spot)));
        let mut halo = Self { around: around.copied().collect(), ..Self::default() };
        let is_near = |it: &&Seated| {
            window.grown(conflict_reach(spacing, reach, f64::from(it.radius))).contains(plan(it.prop.spot))
        };
        for tiles in earlier {
            tiles.iter().for_each(|tile| halo.earlier.extend(tile.iter().filter(is_near)));
            halo.ends.push(halo.earlier.len());
        }
        halo
    }

    /// The props of each earlier part.
    pub fn earlier(&self) -> impl Iterator<Item = &[Seated]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.earlier[std::mem::replace(start, end)..end]))
    }
}

/// The footprints of several earlier parts on one tile, each list with a number to know it by.
pub fn merge<'a>(parts: impl Iterator<Item = (usize, &'a [Seated])> + Clone) -> MergedProps<Seated> {
    MergedProps::new(parts.map(|(number, seated)| (number, widest(seated.iter()), seated)))
}

/// The box of each prop that `thin` tests. A merged prop of an earlier layer matters only if it reaches into one.
pub fn tested_boxes(own: &Occupants, around: &[Seated]) -> Vec<Rect> {
    let tested = || own.seated.iter().chain(around);
    let crown = if own.rest == Rest::Planted { widest_crown(tested(), own) } else { 0.0 };
    // Twice the clearance, so that rounding loses none.
    let reach = widest(tested()).max(crown) + 2.0 * CLEARANCE;
    tested().map(|seated| Rect::around(plan(seated.prop.spot), reach)).collect()
}

/// One tile's share of props that were seated in groups, such as piles.
pub fn owned_by(square: SizedTile, groups: &[&Seats]) -> Seats {
    let seated = groups.iter().flat_map(|group| &group.seated).filter(|seated| square.owns(plan(seated.prop.spot)));
    Seats { seated: seated.copied().collect(), refused: Vec::new() }
}

/// A tile's own refusals, with its share of props that have left their spots on it and on the tiles `around`.
pub fn arrived(square: SizedTile, own: &Seats, around: &[&Seats]) -> Seats {
    Seats { refused: own.refused.clone(), ..owned_by(square, &[&[own], around].concat()) }
}

/// Marks as deleted those of `seats` that are not among those `left`.
pub fn removed(seats: &Seats, left: &Seats) -> Verdicts {
    let left: std::collections::BTreeSet<u64> = left.seated.iter().map(|seated| seated.prop.id).collect();
    seats.seated.iter().map(|seated| (!left.contains(&seated.prop.id)).then_some(Reason::Deleted)).collect()
}

fn widest<'a>(seated: impl Iterator<Item = &'a Seated>) -> f64 {
    f64::from(seated.map(|seated| seated.radius).fold(0.0, f32::max))
}

/// No part of any of `seated`, which are of the family of `own`, is farther than this from its spot in plan.
fn widest_crown<'a>(seated: impl Iterator<Item = &'a Seated>, own: &Occupants) -> f64 {
    seated.map(|seated| seated.reach(own.catalogue)).fold(0.0, f64::max)
}

/// Props that keep their places, in a uniform grid.
struct EarlierProps<'a> {
    props: Vec<(&'a Seated, &'a Occupants<'a>)>,
    /// Each one's spot, and the distance beyond which it is in no tested prop's way.
    circles: Vec<(DVec2, f64)>,
    grid: PlanGrid,
}

impl<'a> EarlierProps<'a> {
    /// `tested` are of the family of `own`, and are all in `window`.
    fn new<'t>(
        earlier: &'a [Occupants<'a>],
        window: Rect,
        own: &Occupants,
        tested: impl Iterator<Item = &'t Seated> + Clone,
    ) -> Self {
        let (foot, crown) = (widest(tested.clone()), LazyCell::new(|| widest_crown(tested, own)));
        let circle = |(seated, group): (&Seated, &Occupants)| {
            let radius = if own.has_crown_among(group) { crown.max(foot) } else { foot };
            (plan(seated.prop.spot), conflict_reach(group.spacing, f64::from(seated.radius), radius))
        };
        let square = |(centre, radius): (DVec2, f64)| Rect::around(centre, radius);
        let all = earlier.iter().flat_map(|group| group.seated.iter().map(move |seated| (seated, group)));
        let near = all.map(|prop| (prop, circle(prop))).filter(|&(_, circle)| square(circle).overlaps(window));
        let (props, circles): (Vec<_>, Vec<_>) = near.unzip();
        Self { grid: PlanGrid::new(props.len(), window, |index| square(circles[index])), props, circles }
    }

    #[inline]
    fn conflict(&self, seated: &Seated, own: &Occupants) -> Option<Reason> {
        let at = plan(seated.prop.spot);
        let is_near = |&&index: &&u32| {
            let (centre, radius) = self.circles[index as usize];
            (centre - at).abs().max_element() <= radius
        };
        let near = self.grid.at(at).iter().filter(is_near).map(|&index| self.props[index as usize]);
        near.clone().next()?;
        let near = || near.clone();
        if near().any(|(other, group)| seated.crowds(other, group.spacing)) {
            return Some(Reason::Spacing);
        }
        near().any(|(other, group)| own.overlaps(seated, group, other)).then_some(Reason::Occupied)
    }
}

/// What is blamed when a prop yields to another of its own part, whose props are `own`.
pub(crate) fn reason_among_own(seated: &Seated, own: &Occupants) -> Reason {
    if own.keep_out == KeepOut::Nothing || own.spacing >= SPACING_BLAME_RADII * f64::from(seated.radius) {
        Reason::Spacing
    } else {
        Reason::Overlap
    }
}

/// Thins the props `own` of one tile. `around` are those of the same part on the tiles within `thinning_reach`,
/// `earlier` are props that keep their places, and `deleted` are sorted ids that take part but are not kept.
pub fn thin(
    square: SizedTile,
    own: &Occupants,
    around: &[&[Seated]],
    earlier: &[Occupants],
    radius: f64,
    deleted: &[u64],
) -> Verdicts {
    let window = square.rect().grown(thinning_reach(own.spacing, radius));
    let halo = around.iter().copied().flatten().filter(|seated| window.contains(plan(seated.prop.spot)));
    let all: Vec<&Seated> = own.seated.iter().chain(halo).collect();
    let may_overlap = own.keep_out == KeepOut::Nothing;
    let radius = if may_overlap { 0.0 } else { widest(all.iter().copied()) };
    let earlier_props = EarlierProps::new(earlier, window, own, all.iter().copied());
    let mut verdicts: Verdicts = all.iter().map(|seated| earlier_props.conflict(seated, own)).collect();
    let contenders = if may_overlap && own.spacing == 0.0 { 0 } else { all.len() };
    let free: Vec<usize> = (0..contenders).filter(|&index| verdicts[index].is_none()).collect();
    let points: Vec<DVec2> = free.iter().map(|&index| plan(all[index].prop.spot)).collect();
    let order = |point: usize| (all[free[point]].rank, all[free[point]].prop.id);
    let conflict = |ahead: usize, behind: usize| {
        let (ahead, behind) = (all[free[ahead]], all[free[behind]]);
        ahead.crowds(behind, own.spacing) || own.overlaps(behind, own, ahead)
    };
    let reach = conflict_reach(own.spacing, radius, radius);
    let is_dropped = rounds::dropped_points(&points, reach, |a, b| order(a) < order(b), conflict);
    verdicts.truncate(own.seated.len());
    for (&index, _) in
        free.iter().zip(is_dropped).filter(|(index, is_dropped)| **index < own.seated.len() && *is_dropped)
    {
        verdicts[index] = Some(reason_among_own(&own.seated[index], own));
    }
    for (verdict, seated) in verdicts.iter_mut().zip(own.seated).filter(|_| !deleted.is_empty()) {
        *verdict = verdict.or(deleted.binary_search(&seated.prop.id).ok().map(|_| Reason::Deleted));
    }
    verdicts
}

/// Refuses those of `own` that `earlier` props leave no room for. They are not tested against each other.
pub fn vacant(own: &Occupants, earlier: &[Occupants]) -> Seats {
    let window = Rect::of(own.seated.iter().map(|seated| plan(seated.prop.spot)));
    let (earlier_props, mut seats) = (EarlierProps::new(earlier, window, own, own.seated.iter()), Seats::default());
    for seated in own.seated {
        let (id, at, rank) = (seated.prop.id, seated.prop.spot, seated.rank);
        match earlier_props.conflict(seated, own) {
            Some(reason) => seats.refused.push(Refusal { id, at, rank, reason, by: 0.0, node: None }),
            None => seats.seated.push(*seated),
        }
    }
    seats
}

/// Drops the survivors that were `edited`, which are sorted ids, and those in the way of props `held` by hand.
pub fn make_room(own: &Occupants, verdicts: &Verdicts, held: &[Occupants], edited: &[u64]) -> Verdicts {
    let window = Rect::of(own.seated.iter().map(|seated| plan(seated.prop.spot)));
    let earlier_props = EarlierProps::new(held, window, own, own.seated.iter());
    let amended = |(seated, verdict): (&Seated, &Option<Reason>)| {
        let is_edited = edited.binary_search(&seated.prop.id).is_ok();
        verdict.or(is_edited.then_some(Reason::Edited)).or_else(|| earlier_props.conflict(seated, own))
    };
    own.seated.iter().zip(verdicts).map(amended).collect()
}

/// The spots that keep `spacing` from each other, first to last: the centres of groups.
pub fn spaced_spots(mut spots: Vec<Spot>, spacing: f64) -> Vec<Spot> {
    spots.sort_by(|a, b| a.rank.total_cmp(&b.rank).then(a.id.cmp(&b.id)));
    let points: Vec<DVec2> = spots.iter().map(|spot| plan(spot.at)).collect();
    let share_a_storey = |a: usize, b: usize| (spots[a].at.y - spots[b].at.y).abs() < spacing;
    let is_dropped = rounds::dropped_points(&points, spacing, |a, b| a < b, share_a_storey);
    spots.into_iter().zip(is_dropped).filter(|(_, is_dropped)| !is_dropped).map(|(spot, _)| spot).collect()
}
