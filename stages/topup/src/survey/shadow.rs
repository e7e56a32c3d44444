//! Exact visibility. The space that a triangle hides from a viewer is convex, so it can be cut out of a polygon.

use super::surface_area;
use glam::DVec3;
use std::rc::Rc;
use strew_geometry::{Bounds, Facet, Ground, Rect, plan, polygon};
use strew_model::settings::View;

/// Shadows are this much wider than their triangles, so that rounding leaves no crack between neighbours.
const OVERLAP: f64 = 1e-7;
/// Polygons of fewer square metres are rounding error.
pub(super) const SPECK: f64 = 1e-12;
/// A slanting line of sight is followed in strides of this length, or in `MOST_STRIDES` longer ones.
const STRIDE: f64 = 2.0;
const MOST_STRIDES: f64 = 4096.0;

/// A half-space: the side of `point` that `inward` points to.
#[derive(Clone, Copy)]
struct Side {
    point: DVec3,
    inward: DVec3,
}

impl Side {
    #[inline]
    fn depth(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.inward) + OVERLAP
    }
}

struct Shadow([Side; 4]);

impl Shadow {
    /// What the triangle hides, beginning `lead` in front of it. One that is seen edge on hides nothing.
    fn of([a, b, c]: [DVec3; 3], view: View, lead: f64) -> Option<Self> {
        let (toward, normal) = (view.from(a).0, (b - a).cross(c - a).try_normalize()?);
        let facing = normal.dot(toward);
        if facing.abs() < 1e-9 {
            return None;
        }
        let side = |from: DVec3, to: DVec3| {
            Some(Side { point: from, inward: view.from(from).0.cross(to - from).try_normalize()? * facing.signum() })
        };
        let face = Side { point: a + toward * lead, inward: -normal * facing.signum() };
        Some(Self([face, side(a, b)?, side(b, c)?, side(c, a)?]))
    }

    fn may_reach(&self, corners: &[DVec3]) -> bool {
        self.0.iter().all(|side| corners.iter().any(|&corner| side.depth(corner) > 0.0))
    }

    /// The part of a polygon in this shadow, if there is one, and the parts around it.
    fn cut(&self, corners: &[DVec3]) -> Option<(Vec<DVec3>, Vec<Vec<DVec3>>)> {
        let (mut inside, mut around) = (corners.to_vec(), Vec::new());
        for side in &self.0 {
            if inside.iter().any(|&corner| side.depth(corner) < 0.0) {
                let mut outside = inside.clone();
                polygon::clip(&mut outside, |corner| -side.depth(corner));
                polygon::clip(&mut inside, |corner| side.depth(corner));
                around.extend((surface_area(&outside) > SPECK).then_some(outside));
            }
        }
        (surface_area(&inside) > 0.0).then_some((inside, around))
    }
}

/// A polygon divided by whether a viewer sees it.
#[derive(Default)]
pub(crate) struct Parts {
    pub seen: Vec<Vec<DVec3>>,
    pub shaded: Vec<Vec<DVec3>>,
}

/// Triangles that may be in the way.
pub(crate) struct Screen<'a> {
    ground: &'a Ground,
    /// By surface: whether it is seen through.
    is_clear: &'a [bool],
    bounds: Rect,
    heights: [f64; 2],
}

impl<'a> Screen<'a> {
    pub fn new(ground: &'a Ground, is_clear: &'a [bool]) -> Self {
        let Bounds { low, high } = Bounds::of(ground.facets().iter().flat_map(|facet| facet.corners));
        let (mut bounds, mut heights) = (Rect { min: plan(low), max: plan(high) }, [low.y, high.y]);
        for field in ground.height_fields() {
            bounds = bounds.union(field.bounds());
            for y in field.heights.iter().map(|&height| field.base + f64::from(height)) {
                heights = [heights[0].min(y), heights[1].max(y)];
            }
        }
        Self { ground, is_clear, bounds, heights }
    }

    /// Divides a convex polygon. Each triangle hides what is behind it, or less than `lead` in front.
    pub fn divide(&self, corners: Vec<DVec3>, view: View, lead: f64) -> Parts {
        let shadows = self.shadows(&corners, view, lead);
        let mut parts = Parts::default();
        let mut open: Vec<(Vec<DVec3>, Rc<Vec<&Shadow>>)> = vec![(corners, Rc::new(shadows.iter().collect()))];
        while let Some((corners, inherited)) = open.pop() {
            let mut near: Vec<&Shadow> = inherited.iter().copied().filter(|it| it.may_reach(&corners)).collect();
            // Triangles come roughly in order of place, so cutting by the middle one halves the work.
            let mut middles = std::iter::from_fn(|| (!near.is_empty()).then(|| near.remove(near.len() / 2)));
            match middles.find_map(|shadow| shadow.cut(&corners)) {
                None => parts.seen.push(corners),
                Some((inside, around)) => {
                    parts.shaded.extend((surface_area(&inside) > SPECK).then_some(inside));
                    let near = Rc::new(near);
                    open.extend(around.into_iter().map(|part| (part, Rc::clone(&near))));
                }
            }
        }
        parts
    }

    /// The shadows that may fall on a polygon, found by carrying its box toward the viewer.
    fn shadows(&self, corners: &[DVec3], view: View, lead: f64) -> Vec<Shadow> {
        let Bounds { low, high } = Bounds::of(corners.iter().copied());
        let start = [low, high];
        let end = match view {
            View::Eye(eye) => [eye; 2],
            _ => {
                let toward = view.from(start[0]).0;
                start.map(|corner| corner + toward * self.way_out(start, toward))
            }
        };
        let travel = plan(end[0] - start[0]).length();
        let strides = (travel / STRIDE).min(MOST_STRIDES) as u32 + 1;
        let shadow = |facet: &Facet| Shadow::of(facet.corners, view, lead).filter(|shadow| shadow.may_reach(corners));
        let mut facets = Vec::new();
        for stride in 0..strides {
            let shares = [stride, stride + 1].map(|stride| f64::from(stride) / f64::from(strides));
            let Bounds { low, high } =
                Bounds::of(shares.into_iter().flat_map(|share| [0, 1].map(|i| start[i].lerp(end[i], share))));
            self.ground.visit_facets(Rect { min: plan(low), max: plan(high) }.grown(OVERLAP), |facet| {
                let [bottom, top] = facet.span();
                if !self.is_clear[facet.surface as usize] && top + lead.abs() >= low.y && bottom - lead.abs() <= high.y
                {
                    facets.extend(shadow(&facet).map(|_| facet));
                }
            });
        }
        // The strides depend on the size of the whole level, and the result must not.
        facets.sort_by(Facet::order);
        facets.dedup();
        facets.iter().filter_map(shadow).collect()
    }

    /// How far a box must go in `direction` to be past every triangle.
    fn way_out(&self, [low, high]: [DVec3; 2], direction: DVec3) -> f64 {
        let least = DVec3::new(self.bounds.min.x, self.heights[0], self.bounds.min.y);
        let most = DVec3::new(self.bounds.max.x, self.heights[1], self.bounds.max.y);
        let along = |axis: usize| match direction[axis] {
            rate if rate > 0.0 => (most[axis] - low[axis]) / rate,
            rate if rate < 0.0 => (least[axis] - high[axis]) / rate,
            _ => f64::MAX,
        };
        along(0).min(along(1)).min(along(2)).max(0.0)
    }
}
