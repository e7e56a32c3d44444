//! Which of the surfaces in a column is a prop's ground.

use crate::{body::Body, tolerance::VISIBLE};
use glam::DVec3;
use std::{cell::RefCell, f64::consts::PI};
use strew_geometry::{Facet, Ground, Hit, Patch, Rect, TriangleTree, heading, lift, plan};

/// A surface this far over a planted prop's foot is overhead, however tall the prop.
const FOOT_ROOM: f64 = 1.5;
/// A prop on the wrong surface, with its own ground this near over it, has sunk through that ground.
const SHALLOW: f64 = 0.25;
/// Surfaces nearer in height than this coincide.
const COINCIDENT: f64 = 1e-4;
/// The sides of a crack are looked for along this many lines, at this many steps of `VISIBLE` each way.
const CRACK_LINES: u32 = 4;
const CRACK_STEPS: u32 = 10;

pub(crate) struct GroundFinder<'a> {
    body: &'a Body<'a>,
    ground: &'a Ground,
    patch: Patch<'a>,
    /// An underside higher than this is a roof; a lower one may be that of a mat which the prop is bedded into.
    pub mid_height: f64,
    /// Surfaces up to this height pass through the prop or under it.
    pub ceiling: f64,
    /// Kept to spare allocations.
    column: RefCell<Vec<Hit>>,
}

impl<'a> GroundFinder<'a> {
    #[inline]
    pub fn of(body: &'a Body<'a>) -> Self {
        let foot_room = if body.is_planted() { body.bottom + FOOT_ROOM + body.sink() } else { f64::MAX };
        Self {
            body,
            ground: &body.context.terrain.ground,
            patch: Patch::whole(&body.context.terrain.ground),
            mid_height: ((body.bottom + body.top) / 2.0).min(foot_room),
            ceiling: body.top.min(foot_room) + VISIBLE,
            column: RefCell::default(),
        }
    }

    /// The same, for many points under the prop.
    #[inline]
    pub fn for_probes_of(body: &'a Body<'a>) -> Self {
        /// In metres. A corner of the footprint may be outside its box by rounding.
        const ROUNDING: f64 = 1e-6;
        Self { patch: Patch::new(&body.context.terrain.ground, body.bounds.grown(ROUNDING)), ..Self::of(body) }
    }

    /// The ground that a point of the prop is over, or buried in.
    #[inline(always)]
    pub fn under(&self, point: DVec3) -> Option<Hit> {
        if let ([height_field], true) = (self.ground.height_fields(), self.ground.has_no_mesh()) {
            let (y, rise) = height_field.sample(plan(point))?;
            return Some(Hit { y, cross: DVec3::new(-rise.x, 1.0, -rise.y), surface: height_field.surface });
        }
        self.among_storeys(point)
    }

    /// The ground under the centre, if the whole footprint is over one triangle of a height field and nothing else.
    #[inline]
    pub fn one_plane(&self) -> Option<Hit> {
        let ([height_field], true) = (self.ground.height_fields(), self.ground.has_no_mesh()) else { return None };
        height_field.is_one_plane(self.body.bounds).then(|| self.under(lift(self.body.centre(), self.body.bottom)))?
    }

    /// The level's triangle at the footprint, if it has only one there and that faces up. `under` can find no other.
    #[inline]
    pub fn only_facet(&self) -> Option<&'a Facet> {
        self.patch.only_facet().filter(|facet| facet.cross().y > 0.0)
    }

    /// Whether there is ground close by on two opposite sides of a point, at most `drop` below it.
    #[cold]
    pub fn is_crack(&self, point: DVec3, drop: f64) -> bool {
        let has_side = |way: DVec3| {
            (1..=CRACK_STEPS).any(|step| {
                self.under(point + way * VISIBLE * f64::from(step)).is_some_and(|hit| point.y - hit.y <= drop)
            })
        };
        let mut ways = (0..CRACK_LINES).map(|line| lift(heading(PI * f64::from(line) / f64::from(CRACK_LINES)), 0.0));
        ways.any(|way| has_side(way) && has_side(-way))
    }

    /// Whether `under` gave the cover over a point, such as a roof or a frond. One that is in a bank has that between it
    /// and the prop's middle.
    #[inline]
    pub fn is_only_covered(&self, point: DVec3, hit: &Hit) -> bool {
        let may_be_cover = hit.y > self.body.top || (hit.y > point.y && !self.body.context.belongs_on(hit.surface));
        may_be_cover && !self.body.rules().open_sky && self.is_in_sight_of_middle(point, hit.surface)
    }

    #[cold]
    fn is_in_sight_of_middle(&self, point: DVec3, bank: u32) -> bool {
        let (middle, mut between) = (lift(self.body.centre(), point.y), Vec::new());
        // A hump of its own ground makes no bank of a frond.
        let is_alike = |surface: u32| self.body.context.belongs_on(surface) == self.body.context.belongs_on(bank);
        self.ground
            .visit_facets_of(Rect::of([plan(middle), plan(point)]), &is_alike, |facet| between.push(facet.corners));
        !TriangleTree::new(between).is_blocked(middle, point - middle, 1.0)
    }

    /// The centre of the footprint, on the ground.
    pub fn spot(&self) -> DVec3 {
        let centre = lift(self.body.centre(), self.body.bottom);
        self.under(centre).map_or(centre, |hit| centre.with_y(hit.y))
    }

    fn among_storeys(&self, point: DVec3) -> Option<Hit> {
        let clear = point.y + 2.0 * VISIBLE;
        let (mut roof, mut column, mut last) = (f64::INFINITY, self.column.borrow_mut(), None);
        column.clear();
        self.patch.visit_column(plan(point), |hit| {
            if hit.cross.y < 0.0 && hit.y > self.mid_height.max(clear.min(self.body.top)) {
                roof = roof.min(hit.y);
            }
            // Most columns have one surface, and so need no allocation.
            last.replace(hit).into_iter().for_each(|earlier| column.push(earlier));
        });
        if column.is_empty() {
            return last.filter(|hit| hit.y < roof);
        }
        column.extend(last);
        let is_own = |hit: &Hit| self.body.context.belongs_on(hit.surface);
        // Of surfaces that coincide, the prop's own ground wins.
        let rank = |hit: &Hit| (hit.y + if is_own(hit) { COINCIDENT } else { 0.0 }, std::cmp::Reverse(hit.surface));
        // Where cover is allowed, another surface may lie just over a prop, as water does in the shallows.
        let is_overhead = |hit: &Hit| !self.body.rules().open_sky && hit.y > self.body.top && !is_own(hit);
        // The high side of a tilted foot may be sunk in ground that is over all of the prop's foot.
        let sunk = if self.body.is_planted() { self.body.shape.size.y * self.body.scale() / 2.0 } else { 0.0 };
        let highest =
            |hit: &Hit| self.ceiling.max(clear).max(point.y + if is_own(hit) { sunk.min(FOOT_ROOM) } else { 0.0 });
        let (mut below, mut above): (Option<Hit>, Option<Hit>) = (None, None);
        for &hit in column.iter().filter(|hit| hit.y < roof) {
            if hit.y <= highest(&hit) && !is_overhead(&hit) {
                below = below.filter(|best| rank(best) >= rank(&hit)).or(Some(hit));
            } else {
                above = above.filter(|best| (best.y, best.surface) <= (hit.y, hit.surface)).or(Some(hit));
            }
        }
        let (Some(below), Some(above)) = (below, above) else { return below.or(above) };
        let (rise, drop) = (above.y - self.ceiling, self.body.bottom - below.y);
        let has_sunk = is_own(&above) && ((drop > VISIBLE && rise < drop) || (!is_own(&below) && rise < SHALLOW));
        Some(if has_sunk { above } else { below })
    }
}
