//! How a prop meets one other thing: the level, or another prop.

use super::{FoundScene, size::FAR_LARGER};
use crate::{
    batch_context::is_steep,
    contact::{Obstacle, Pair, Parting, PosedMesh, is_hidden_in},
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use strew_geometry::{Facet, plan};

/// Of the normals of the walls that a prop crosses, this many are tried as the way out.
const MOST_WAYS_OUT: usize = 8;
/// The sine of 30 degrees. A way out that rises more is no way out of a wall.
const MOST_SIDEWAYS_RISE: f64 = 0.5;
/// A search for the ground under a prop starts at its height, and goes this many times as far at each try.
const SEARCH_GROWTH: f64 = 4.0;
/// The parts of one prop are less than this many metres apart. A move goes this far past a touch to cross the next.
const LOOSE_PARTS: f64 = 0.1;
const PAST_TOUCHING: f64 = 1e-5;
/// In metres. A player can see under things in anything wider, such as a sandpit.
const WIDEST_TRAY: f64 = 1.0;
/// In metres, inside.
const WIDEST_VASE: f64 = 0.15;
/// In metres.
const THICKEST_SKIRTING: f64 = 0.08;
/// A search gives up after this many metres.
const FARTHEST_DROP: f64 = 1e4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Other {
    Level,
    Prop(usize),
}

/// One way in which a prop touches one thing.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub other: Other,
    /// If `other` is the level.
    pub surface: u32,
    pub at: DVec3,
    pub touch: Touch,
    /// Whether it crosses nothing because it is under the level.
    pub is_wholly_under: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Touch {
    /// It is borne from below. The gap is negative where it has sunk in.
    Rests {
        gap: f64,
    },
    /// It cuts into the side of the other, or passes through it.
    Cuts {
        way_out: DVec3,
        is_out_of_front: bool,
    },
    /// It is beside or under the other, and joined to it if their triangles cross.
    Beside {
        is_joined: bool,
    },
    Hidden,
    /// The other is the same shape in the same place.
    Copy,
}

impl Link {
    pub fn gap(&self) -> Option<f64> {
        if let Touch::Rests { gap } = self.touch { Some(gap) } else { None }
    }

    /// Whether their triangles cross anywhere but underneath, as at a joint.
    pub fn is_crossing(&self) -> bool {
        matches!(self.touch, Touch::Cuts { .. } | Touch::Beside { is_joined: true })
    }
}

/// A prop's mesh, and one thing that it may touch.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub scene: &'a FoundScene<'a>,
    pub own: PosedMesh<'a>,
    pub other: Other,
}

/// The ways out of something whose triangles a prop crosses.
pub(super) struct WaysOut {
    pub up: Parting,
    /// The way up out of those of its faces that could bear the prop. Any more of `up` is a slide along a wall.
    pub sinking: Option<Parting>,
    pub aside: Option<Aside>,
}

pub(super) struct Aside {
    pub parting: Parting,
    /// Whether it leads out of the solid, and not into it.
    pub is_out_of_front: bool,
    /// What it then rests on, of the same thing.
    pub rest: Option<Link>,
}

impl<'a> Meeting<'a> {
    /// Calls `query` with the other's triangles that pass a test. Water stops nothing, so it is left out.
    pub fn with<T>(&self, is_wanted: impl Fn(&Facet) -> bool, query: impl FnOnce(Pair) -> T) -> T {
        let is_solid = |facet: &Facet| !self.scene.is_water[facet.surface as usize] && is_wanted(facet);
        let obstacle = match self.other {
            Other::Level => Obstacle::Level(&self.scene.terrain.ground, &is_solid),
            Other::Prop(index) => Obstacle::PartOf(self.scene.mesh(index), &is_wanted),
        };
        query(Pair::new(self.own, obstacle))
    }

    /// Whether a face could bear the prop. One that is overhead cannot, so no way out leads to another storey.
    pub fn is_beneath(&self, facet: &Facet) -> bool {
        let (bounds, [low, _]) = (self.own.bounds, facet.span());
        let is_ceiling = facet.cross().y < 0.0 && !is_steep(facet) && low > bounds.centre().y;
        low < bounds.high.y && !is_ceiling
    }

    /// Whether a face could be in the way of a slide. The sides of the floorboards that it is `sinking` into are not.
    pub fn is_wall(&self, facet: &Facet, sinking: f64) -> bool {
        is_steep(facet) && facet.span()[1] > self.own.bounds.low.y + VISIBLE + sinking
    }

    pub fn link(&self, at: DVec3, surface: u32, touch: Touch) -> Link {
        Link { other: self.other, surface, at, touch, is_wholly_under: false }
    }

    /// The link of a prop that would rest after a move up or down.
    pub fn rest_after(&self, way: Parting) -> Link {
        self.link(way.at, way.surface, Touch::Rests { gap: -way.direction.y * way.distance })
    }

    /// What it would come down on within `most`, once moved by `start`.
    pub fn rest_within(&self, start: DVec3, most: f64) -> Option<Link> {
        let way = self.with(|facet| self.is_beneath(facet), |pair| pair.way_to(start, DVec3::NEG_Y, most))?;
        Some(self.rest_after(way))
    }

    /// What it would come down on, however far. Walls are passed over, since it may be touching one.
    pub fn landing(&self, start: DVec3) -> Option<Link> {
        let bottom = match self.other {
            Other::Level => self.own.bounds.low.y - FARTHEST_DROP,
            Other::Prop(index) => self.scene.sizes[index].bounds.low.y,
        };
        let (first, farthest) = (self.own.bounds.size().y.max(VISIBLE), self.own.bounds.high.y - bottom);
        let mut tries = std::iter::successors(Some(first), |&most| (most < farthest).then_some(SEARCH_GROWTH * most));
        let is_floor = |facet: &Facet| self.is_beneath(facet) && facet.normal().y.abs() > VISIBLE;
        let way = tries.find_map(|most| self.with(is_floor, |pair| pair.way_to(start, DVec3::NEG_Y, most)))?;
        Some(self.rest_after(way))
    }

    /// How it touches something that is not beneath it.
    pub fn beside(&self, reach: f64) -> Option<Link> {
        let surface = self.with(|_| true, |pair| pair.surface_within(reach))?;
        let is_joined = self.with(|_| true, |pair| pair.crosses());
        Some(self.link(self.own.bounds.centre(), surface, Touch::Beside { is_joined }))
    }

    pub fn hidden(&self) -> Option<Link> {
        let Other::Prop(index) = self.other else { return None };
        // A pole whose top is in a shade is not hidden.
        let is_within = self.scene.sizes[index].bounds.low.y < self.own.bounds.centre().y;
        (is_within && is_hidden_in(self.own, DVec3::ZERO, self.scene.mesh(index)))
            .then(|| self.link(self.own.bounds.centre(), 0, Touch::Hidden))
    }

    /// Whether its upper half goes into the underside of the other, as a stilt does into its deck.
    pub fn has_head_in(&self) -> bool {
        self.with(|facet| !self.is_beneath(facet) && facet.cross().y < 0.0, |pair| pair.crosses())
    }

    /// Whether the other is a narrow thing that surrounds it, as a pot does a stem, and so hides any gap under it.
    pub fn is_potted(&self) -> bool {
        let Other::Prop(index) = self.other else { return false };
        let pot = self.scene.sizes[index].bounds;
        let across = pot.in_plan().size().max_element();
        across < self.own.bounds.size().max_element()
            && (pot.low.y..pot.high.y).contains(&self.own.bounds.low.y)
            && self.is_hemmed_in(DVec3::ZERO, across)
    }

    /// Whether the other is close all round it, as a vase is round a stem. The vase may be a part of a larger mesh.
    pub fn is_in_a_vase(&self) -> bool {
        self.is_hemmed_in(DVec3::ZERO, WIDEST_VASE)
    }

    /// Whether the other is all round it and nearer than it is wide, as a lantern is round its flame.
    pub fn is_cased(&self) -> bool {
        self.is_hemmed_in(DVec3::ZERO, self.own.bounds.in_plan().size().max_element())
    }

    /// Whether the other has a rim all round it, as a keyboard has round its keys, and so hides any gap under it.
    pub fn is_in_tray(&self) -> bool {
        let Other::Prop(index) = self.other else { return false };
        let (tray, own) = (self.scene.sizes[index].bounds, self.own.bounds);
        let across = tray.in_plan().size();
        across.min_element() < WIDEST_TRAY
            && (own.low.y..own.high.y).contains(&tray.high.y)
            && self.is_hemmed_in(DVec3::ZERO, across.length())
    }

    /// Whether it goes round the top of the other, as a shade does its lamp, or would if it were `slack` lower.
    pub fn is_capping(&self, slack: f64) -> bool {
        let Other::Prop(index) = self.other else { return false };
        let (own, top) = (self.own.bounds, self.scene.sizes[index].bounds.high.y);
        let down = DVec3::NEG_Y * if top > own.low.y { 0.0 } else { own.low.y - top + VISIBLE };
        let is_clear = || self.with(|_| true, |pair| pair.way_to(DVec3::ZERO, DVec3::NEG_Y, -down.y)).is_none();
        let theirs = self.scene.sizes[index].bounds;
        // What it carries, such as a book on a shelf, does not come up into it from below.
        (own.low.y - slack..own.high.y).contains(&top)
            && theirs.low.y < own.low.y
            && (top > own.low.y || is_clear())
            && self.is_hemmed_in(down, own.in_plan().size().max_element())
    }

    /// Whether it would meet the other within `most`, whichever way it slid after a move by `start`.
    fn is_hemmed_in(&self, start: DVec3, most: f64) -> bool {
        let is_blocked =
            |way: DVec3| self.with(|_| true, |pair| pair.way_to(start, way, most)).is_some_and(|to| to.distance > 0.0);
        [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].into_iter().all(is_blocked)
    }

    /// The way up out of all that is beneath it.
    pub fn way_up(&self, start: DVec3) -> Option<Parting> {
        self.way_up_among(start, |_| true)
    }

    /// The same out of the faces that could bear it.
    fn sinking(&self, start: DVec3) -> Option<Parting> {
        self.way_up_among(start, |facet| !is_steep(facet))
    }

    fn way_up_among(&self, start: DVec3, counts: impl Fn(&Facet) -> bool) -> Option<Parting> {
        let way = self.way_up_from_floors(start, &counts)?;
        // The search strides where the way is long, so it may have gone too far.
        let is_floor = |facet: &Facet| self.is_beneath(facet) && counts(facet);
        let back = || self.with(is_floor, |pair| pair.way_to(start + way.clear_move(), DVec3::NEG_Y, way.distance));
        let too_far = (way.distance > VISIBLE).then(back).flatten().map_or(0.0, |back| back.distance);
        let way = Parting { distance: way.distance - if too_far > BEARING { too_far } else { 0.0 }, ..way };
        // A slab may be modelled inside out. Its top then passes for a ceiling, until the prop is out of its underside.
        let middle = self.own.bounds.centre().y;
        let is_top = |facet: &Facet| !self.is_beneath(facet) && facet.span()[0] < middle + way.distance;
        let rest = || self.with(is_top, |pair| pair.way_out(start + way.clear_move(), DVec3::Y, VISIBLE, f64::MAX));
        let more = (way.distance > VISIBLE && way.distance < self.own.bounds.size().y / 2.0).then(rest).flatten();
        Some(more.map_or(way, |more| Parting { distance: way.distance + more.distance, ..more }))
    }

    fn way_up_from_floors(&self, start: DVec3, counts: &impl Fn(&Facet) -> bool) -> Option<Parting> {
        self.with(
            |facet| self.is_beneath(facet) && counts(facet),
            |pair| {
                let mut way = pair.way_out(start, DVec3::Y, VISIBLE, f64::MAX)?;
                if self.other != Other::Level {
                    return Some(way);
                }
                // A floor may pass between two loose parts, such as the rings of a barrel, with more of them under it.
                loop {
                    let (clear, under) = (start + way.clear_move(), way.at.y - self.own.bounds.low.y);
                    let next =
                        (under > VISIBLE).then(|| pair.way_to(clear, DVec3::Y, under.min(LOOSE_PARTS))).flatten();
                    let Some(gone) = next.map(|next| way.distance + next.distance + PAST_TOUCHING) else { break };
                    let Some(more) = pair.way_out(start + DVec3::Y * gone, DVec3::Y, VISIBLE, f64::MAX) else { break };
                    way = Parting { distance: gone + more.distance, ..more };
                }
                Some(way)
            },
        )
    }

    /// None if it crosses nothing beneath it. `reach` is the gap that counts as touching, and a sinking of
    /// under `shallow` does not show.
    pub fn ways_out(&self, reach: f64, shallow: f64) -> Option<WaysOut> {
        let up = self.way_up(DVec3::ZERO)?;
        if up.distance <= VISIBLE {
            return Some(WaysOut { up, sinking: Some(up), aside: None });
        }
        let sinking = self.sinking(DVec3::ZERO);
        let (bounds, mut bedded_by) = (self.own.bounds, sinking.map(|way| way.distance).filter(|&it| it < reach));
        // A tall prop may be deeper in its floor than that, and still not seem sunk.
        if self.other == Other::Level {
            self.scene.terrain.ground.visit_column(plan(bounds.centre()), |hit| {
                let depth = hit.y - bounds.low.y;
                bedded_by = Some(depth).filter(|it| (bedded_by.unwrap_or(0.0)..shallow).contains(it)).or(bedded_by);
            });
        }
        let bedded_by = bedded_by.unwrap_or(0.0);
        Some(WaysOut { up, sinking, aside: self.way_aside(reach, bedded_by) })
    }

    /// Whether the other is a prop that is as furniture to it.
    fn is_far_smaller(&self) -> bool {
        let length = self.own.bounds.size().max_element();
        matches!(self.other, Other::Prop(index) if self.scene.sizes[index].height() > FAR_LARGER * length)
    }

    /// A leg that has just come out of a wall may be inside the skirting, and would seem to have sunk into that.
    fn past_a_skirting(&self, way: Parting, bedded_by: f64) -> Parting {
        let floor = self.own.bounds.low.y + VISIBLE + bedded_by;
        let is_raised = |facet: &Facet| self.is_beneath(facet) && facet.span()[1] > floor;
        let more =
            self.with(is_raised, |pair| pair.way_out(way.clear_move(), way.direction, VISIBLE, THICKEST_SKIRTING));
        let more = more.map(|more| more.distance).filter(|&more| more < THICKEST_SKIRTING.min(way.distance));
        Parting { distance: way.distance + more.unwrap_or(0.0), ..way }
    }

    fn way_aside(&self, reach: f64, bedded_by: f64) -> Option<Aside> {
        let bounds = self.own.bounds;
        let is_wall = |facet: &Facet| self.is_wall(facet, bedded_by) && self.is_beneath(facet);
        let (parting, is_out_of_front) = self.with(is_wall, |walls| {
            let mut directions = walls.directions_out(DVec3::ZERO);
            directions.retain(|direction| direction.y.abs() < MOST_SIDEWAYS_RISE);
            directions.truncate(MOST_WAYS_OUT);
            directions.iter_mut().for_each(|direction| *direction = direction.with_y(0.0).normalize());
            // The way out of a corner is along neither of its walls' normals.
            if let [a, _, b, _, ..] = directions[..] {
                directions.extend([a + b, a - b, b - a, -a - b].into_iter().filter_map(DVec3::try_normalize));
            }
            let most = bounds.in_plan().size().length();
            let parting = walls.shortest_way_out(DVec3::ZERO, &directions, [reach, most], |_| true)?;
            let faces_it = walls.seam().iter().any(|point| point.normal.dot(parting.direction) > MOST_SIDEWAYS_RISE);
            Some((parting, faces_it))
        })?;
        let parting = self.past_a_skirting(parting, bedded_by);
        let moved = parting.clear_move();
        // It now touches the wall, which bears nothing however it is slanted, unless they were made to fit.
        let is_floor = |facet: &Facet| self.is_beneath(facet) && (!is_steep(facet) || parting.distance <= VISIBLE);
        let floor_within =
            |start| Some(self.rest_after(self.with(is_floor, |pair| pair.way_to(start, DVec3::NEG_Y, reach))?));
        let rest = self.sinking(moved).map(|up| self.rest_after(up)).or_else(|| floor_within(moved));
        // A plate that is most of the way through the side of its cupboard is still on the shelf.
        let is_on_a_shelf =
            || self.is_far_smaller() && self.sinking(DVec3::ZERO).is_none_or(|up| up.distance <= VISIBLE);
        let rest = rest.or_else(|| is_on_a_shelf().then(|| floor_within(DVec3::ZERO)).flatten());
        // Walls are often modelled facing the wrong way. The back of a top face overhead shows a solid more surely.
        let (centre, mut hits) = (bounds.centre() + moved, Vec::new());
        self.scene.terrain.ground.column(plan(centre), &mut hits);
        let is_in_solid = hits.iter().rfind(|hit| hit.y > centre.y).is_some_and(|hit| hit.cross.y > 0.0);
        Some(Aside { parting, is_out_of_front: is_out_of_front || (self.other == Other::Level && !is_in_solid), rest })
    }
}

impl FoundScene<'_> {
    pub(super) fn mesh(&self, index: usize) -> PosedMesh<'_> {
        let found = &self.props[index];
        PosedMesh::new(&self.shapes[found.shape].triangles, found.prop.transform(), self.sizes[index].bounds)
    }
}
