//! Sample points that stand for what shows while props are chosen. The exact survey decides what they really hide.

use super::{CoverSize, shadow::Shadow};
use crate::survey::{Piece, area_of};
use glam::{DAffine3, DVec2, DVec3};
use rayon::prelude::*;
use std::{cell::LazyCell, collections::BTreeSet};
use strew_geometry::{PlanGrid, Rect, TriangleTree, floor, plan};
use strew_model::{Mesh, Seated, settings::View};

/// Samples are spread more thinly once a seam would have more than this many.
const MOST_SAMPLES: f64 = 300_000.0;
/// Samples along the radius of a usual prop: enough to tell its outline from its box.
const STEPS_PER_RADIUS: f64 = 14.0;
/// The margin is a little over half a step, which reaches the points midway between samples...
const MARGIN_STEPS: f64 = 0.6;
/// ...but no more than this share of a usual radius, or sparse samples could not be hidden at all.
const MOST_MARGIN_RADII: f64 = 0.125;
/// What shows within this share of a usual radius of a prop is a sliver that would need a prop of its own.
const NEIGHBOUR_RADII: f64 = 0.25;
/// So many cells hold the last row of points across a narrow piece.
const RECENT_CELLS: usize = 8;
/// In metres, so that a radius can be divided by.
pub(super) const LEAST_RADIUS: f64 = 1e-6;

pub(super) struct Samples {
    points: Vec<DVec3>,
    /// For each point, who sees it. It indexes `views`.
    view_of: Vec<u32>,
    views: Vec<View>,
    is_showing: Vec<bool>,
    grid: PlanGrid,
    /// A prop hides a sample only with this much to spare, so that it hides what lies between samples too.
    margin: f64,
    /// Samples this near to a prop's footprint are its neighbours.
    neighbour_reach: f64,
}

/// What a prop would do.
pub(super) struct Effect {
    /// How many samples it hides.
    pub hidden: usize,
    /// Whether it leaves no neighbouring sample for another prop to hide.
    pub finishes: bool,
    /// From the middle of the hidden samples to the prop, in radii.
    pub offset: DVec2,
}

/// Which samples a prop hides: a bit for each that the grid gives for its neighbourhood, by its place among those.
pub(super) struct Hides(Vec<u64>);

impl Hides {
    const BITS: usize = u64::BITS as usize;

    fn none_of(places: usize) -> Self {
        Self(vec![0; places.div_ceil(Self::BITS)])
    }

    #[inline]
    fn set(&mut self, place: usize, is_hidden: bool) {
        self.0[place / Self::BITS] |= u64::from(is_hidden) << (place % Self::BITS);
    }

    #[inline]
    fn has(&self, place: usize) -> bool {
        self.0[place / Self::BITS] >> (place % Self::BITS) & 1 == 1
    }
}

impl Samples {
    pub fn new(pieces: &[Piece], prop_size: CoverSize) -> Self {
        let step = (prop_size.usual / STEPS_PER_RADIUS).max((area_of(pieces) / MOST_SAMPLES).sqrt());
        let (mut points, mut view_of, mut views, mut taken) = (Vec::new(), Vec::new(), Vec::new(), BTreeSet::new());
        let first_in_each_cell = |piece: &Piece| {
            let mut found: Vec<([i64; 3], DVec3)> = Vec::new();
            piece.visit_points(step / 2.0, |point| {
                let cell = (point / step).to_array().map(floor);
                // A point is often in the cell of one just before it, which is far quicker to tell than to look up.
                if !found.iter().rev().take(RECENT_CELLS).any(|known| known.0 == cell) {
                    found.push((cell, point));
                }
            });
            found
        };
        for (piece, found) in pieces.iter().zip(pieces.par_iter().map(first_in_each_cell).collect::<Vec<_>>()) {
            let view = views.iter().position(|&view| view == piece.view).unwrap_or_else(|| {
                views.push(piece.view);
                views.len() - 1
            });
            let new = found.into_iter().filter(|&(cell, _)| taken.insert((cell, view)));
            points.extend(new.map(|(_, point)| point));
            view_of.resize(points.len(), view as u32);
        }
        let grid = PlanGrid::new(points.len(), Rect::EVERYWHERE, |index| Rect::around(plan(points[index]), 0.0));
        let margin = (MARGIN_STEPS * step).min(prop_size.usual * MOST_MARGIN_RADII);
        Self {
            is_showing: vec![true; points.len()],
            points,
            view_of,
            views,
            grid,
            margin,
            neighbour_reach: prop_size.usual * NEIGHBOUR_RADII,
        }
    }

    /// Which samples a prop would hide, and what that would do, while all of them show. `transform` takes its `mesh`,
    /// which has the `tree`, from its asset's space into the world.
    pub fn measure(&self, seated: &Seated, transform: DAffine3, mesh: &Mesh, tree: &TriangleTree) -> (Hides, Effect) {
        let (top, to_asset) = (seated.prop.spot.y + f64::from(seated.height), transform.inverse());
        let (mut last_blocker, mut shadow) = (0, LazyCell::new(|| Shadow::of(mesh, transform)));
        let mut hides = Hides::none_of(self.grid.runs(self.neighbourhood(seated)).map(<[u32]>::len).sum());
        let effect = self.effect_of(seated, |place, sample, point| {
            let view = &self.views[self.view_of[sample] as usize];
            let from_above = match view {
                View::Above if self.points[sample].y > top => Some(false),
                View::Above => shadow.as_mut().map(|shadow| shadow.hides(point)),
                _ => None,
            };
            let is_hidden = from_above.unwrap_or_else(|| {
                let (toward, reach) = view.from(point);
                let (origin, direction) = (to_asset.transform_point3(point), to_asset.transform_vector3(toward));
                tree.is_blocked_like(origin, direction, reach, &mut last_blocker)
            });
            hides.set(place, is_hidden);
            is_hidden
        });
        (hides, effect)
    }

    /// What a prop that has been measured would do, now that fewer samples may show.
    pub fn effect(&self, seated: &Seated, hides: &Hides) -> Effect {
        self.effect_of(seated, |place, _, _| hides.has(place))
    }

    pub fn hide(&mut self, seated: &Seated, hides: &Hides) {
        let near = self.grid.runs(self.neighbourhood(seated)).flatten();
        near.enumerate().for_each(|(place, &sample)| self.is_showing[sample as usize] &= !hides.has(place));
    }

    fn reach(&self, seated: &Seated) -> f64 {
        f64::from(seated.radius) + self.neighbour_reach
    }

    fn neighbourhood(&self, seated: &Seated) -> Rect {
        Rect::around(plan(seated.prop.spot), self.reach(seated))
    }

    /// `hides` is given each neighbouring sample that shows: its place for `Hides`, its number, and its point with the margin.
    #[inline(always)]
    fn effect_of(&self, seated: &Seated, mut hides: impl FnMut(usize, usize, DVec3) -> bool) -> Effect {
        let (centre, reach) = (seated.prop.spot, self.reach(seated));
        let (mut hidden, mut finishes, mut offset, mut first) = (0, true, DVec2::ZERO, 0);
        for run in self.grid.runs(self.neighbourhood(seated)) {
            for (place, sample) in (first..).zip(run.iter().map(|&sample| sample as usize)) {
                if !self.is_showing[sample] || plan(self.points[sample] - centre).length() > reach {
                    continue;
                }
                let point = self.points[sample] + (self.points[sample] - centre).normalize_or_zero() * self.margin;
                if hides(place, sample, point) {
                    hidden += 1;
                    offset += plan(centre - point);
                } else {
                    finishes = false;
                }
            }
            first += run.len();
        }
        Effect {
            hidden,
            finishes,
            offset: offset / (f64::from(seated.radius).max(LEAST_RADIUS) * hidden.max(1) as f64),
        }
    }
}
