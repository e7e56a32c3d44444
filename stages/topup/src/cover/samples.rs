//! Sample points that stand for what shows while props are chosen. The exact survey decides what they really hide.

use super::{CoverSize, shadow::Shadow};
use crate::survey::{Piece, area_of};
use glam::{DAffine3, DVec2, DVec3};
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
/// In metres, so that a radius can be divided by.
pub(super) const LEAST_RADIUS: f64 = 1e-6;

#[derive(Clone, Copy)]
struct Sample {
    point: DVec3,
    view: View,
}

pub(super) struct Samples {
    points: Vec<Sample>,
    is_showing: Vec<bool>,
    grid: PlanGrid,
    /// A prop hides a sample only with this much to spare, so that it hides what lies between samples too.
    margin: f64,
    /// Samples this near to a prop's footprint are its neighbours.
    neighbour_reach: f64,
}

/// What a prop would do.
pub(super) struct Effect {
    pub hidden: Vec<usize>,
    /// Whether it leaves no neighbouring sample for another prop to hide.
    pub finishes: bool,
    /// From the middle of the hidden samples to the prop, in radii.
    pub offset: DVec2,
}

/// A sample, and its place among all that the grid gives for one prop.
#[derive(Clone, Copy)]
struct Near {
    place: u32,
    sample: usize,
}

/// A bit for each of those places, which says whether the prop hides that sample.
#[derive(Default)]
pub(super) struct Hides(Vec<u64>);

impl Hides {
    #[inline]
    fn set(&mut self, place: u32, is_hidden: bool) {
        let word = (place / u64::BITS) as usize;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= u64::from(is_hidden) << (place % u64::BITS);
    }

    fn has(&self, place: u32) -> bool {
        self.0.get((place / u64::BITS) as usize).is_some_and(|word| word >> (place % u64::BITS) & 1 == 1)
    }
}

impl Samples {
    pub fn new(pieces: &[Piece], prop_size: CoverSize) -> Self {
        let step = (prop_size.usual / STEPS_PER_RADIUS).max((area_of(pieces) / MOST_SAMPLES).sqrt());
        let (mut points, mut views, mut taken) = (Vec::new(), Vec::new(), BTreeSet::new());
        for piece in pieces {
            let view = views.iter().position(|&view| view == piece.view).unwrap_or_else(|| {
                views.push(piece.view);
                views.len() - 1
            });
            // A point is often in the cell of the last, which is far quicker to tell than to look up.
            let mut last = None;
            piece.visit_points(step / 2.0, |point| {
                let cell = (point / step).to_array().map(floor);
                if last.replace(cell) != Some(cell) && taken.insert((cell, view)) {
                    points.push(Sample { point, view: piece.view });
                }
            });
        }
        let grid = PlanGrid::new(points.len(), Rect::EVERYWHERE, |index| Rect::around(plan(points[index].point), 0.0));
        let margin = (MARGIN_STEPS * step).min(prop_size.usual * MOST_MARGIN_RADII);
        Self {
            is_showing: vec![true; points.len()],
            points,
            grid,
            margin,
            neighbour_reach: prop_size.usual * NEIGHBOUR_RADII,
        }
    }

    /// Which of the samples that show a prop would hide, and what that would do. `transform` takes its `mesh`, which has
    /// the `tree`, from its asset's space into the world.
    pub fn measure(&self, seated: &Seated, transform: DAffine3, mesh: &Mesh, tree: &TriangleTree) -> (Hides, Effect) {
        let (top, to_asset) = (seated.prop.spot.y + f64::from(seated.height), transform.inverse());
        let (mut last_blocker, mut shadow) = (0, LazyCell::new(|| Shadow::of(mesh, transform)));
        let mut hides = Hides::default();
        let effect = self.effect_of(seated, |Near { place, sample }, point| {
            let Sample { point: on_piece, view } = self.points[sample];
            if view == View::Above && on_piece.y > top {
                return false;
            }
            let from_above = if view == View::Above { shadow.as_mut().map(|shadow| shadow.hides(point)) } else { None };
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
        self.effect_of(seated, |near, _| hides.has(near.place))
    }

    /// `hides` is given each neighbouring sample that shows, and its point with the margin.
    #[inline]
    fn effect_of(&self, seated: &Seated, mut hides: impl FnMut(Near, DVec3) -> bool) -> Effect {
        let (centre, radius) = (seated.prop.spot, f64::from(seated.radius));
        let (reach, mut places) = (radius + self.neighbour_reach, 0..);
        let mut effect = Effect { hidden: Vec::new(), finishes: true, offset: DVec2::ZERO };
        self.grid.visit(Rect::around(plan(centre), reach), |sample| {
            let near = Near { place: places.next().unwrap_or_default(), sample };
            if !self.is_showing[sample] || plan(self.points[sample].point - centre).length() > reach {
                return;
            }
            let point = self.points[sample].point;
            let point = point + (point - centre).normalize_or_zero() * self.margin;
            if hides(near, point) {
                effect.hidden.push(sample);
                effect.offset += plan(centre - point);
            } else {
                effect.finishes = false;
            }
        });
        effect.offset /= radius.max(LEAST_RADIUS) * effect.hidden.len().max(1) as f64;
        effect
    }

    pub fn hide(&mut self, samples: &[usize]) {
        samples.iter().for_each(|&sample| self.is_showing[sample] = false);
    }
}
