//! Exact visibility. The space that a triangle hides from a viewer, its shadow volume, is convex, so it can be
//! clipped out of a polygon one plane at a time.

use super::surface_area;
use glam::DVec3;
use std::rc::Rc;
use strew_geometry::{Bounds, Facet, Ground, Rect, plan, polygon};
use strew_model::settings::View;

/// Shadow volumes are this many metres wider than their triangles, so that rounding leaves no crack between neighbours.
const OVERLAP: f64 = 1e-7;
/// Polygons of fewer square metres are rounding error.
pub(super) const NEGLIGIBLE_AREA: f64 = 1e-12;
/// A slanting line of sight is followed in strides of this many metres, so that the box of each holds few
/// triangles, or in `MOST_STRIDES` longer ones.
const STRIDE_LENGTH: f64 = 2.0;
const MOST_STRIDES: f64 = 4096.0;
/// A triangle whose normal is this near to square with the line of sight is seen edge on.
const EDGE_ON_COSINE: f64 = 1e-9;

/// The side of `point` that `inward` points to.
#[derive(Clone, Copy)]
struct HalfSpace {
    point: DVec3,
    inward: DVec3,
}

impl HalfSpace {
    #[inline]
    fn depth(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.inward) + OVERLAP
    }
}

/// The triangle's own plane, then one through each of its edges.
struct ShadowVolume([HalfSpace; 4]);

/// The part of a polygon inside a shadow volume, and the parts around it.
struct Clipped {
    inside: Vec<DVec3>,
    around: Vec<Vec<DVec3>>,
}

impl ShadowVolume {
    /// What the triangle hides, beginning `lead` in front of it. One that is seen edge on hides nothing.
    fn of([a, b, c]: [DVec3; 3], view: View, lead: f64) -> Option<Self> {
        let (toward, normal) = (view.from(a).0, (b - a).cross(c - a).try_normalize()?);
        let facing = normal.dot(toward);
        if facing.abs() < EDGE_ON_COSINE {
            return None;
        }
        let side = |from: DVec3, to: DVec3| {
            Some(HalfSpace {
                point: from,
                inward: view.from(from).0.cross(to - from).try_normalize()? * facing.signum(),
            })
        };
        let face = HalfSpace { point: a + toward * lead, inward: -normal * facing.signum() };
        Some(Self([face, side(a, b)?, side(b, c)?, side(c, a)?]))
    }

    fn may_reach(&self, corners: &[DVec3]) -> bool {
        self.0.iter().all(|side| corners.iter().any(|&corner| side.depth(corner) > 0.0))
    }

    /// Divides a polygon, if any of it is in this volume.
    fn clip(&self, corners: &[DVec3]) -> Option<Clipped> {
        let (mut inside, mut around) = (corners.to_vec(), Vec::new());
        for side in &self.0 {
            if inside.iter().any(|&corner| side.depth(corner) < 0.0) {
                let mut outside = inside.clone();
                polygon::clip(&mut outside, |corner| -side.depth(corner));
                polygon::clip(&mut inside, |corner| side.depth(corner));
                around.extend((surface_area(&outside) > NEGLIGIBLE_AREA).then_some(outside));
            }
        }
        (surface_area(&inside) > 0.0).then_some(Clipped { inside, around })
    }
}

/// A polygon divided by whether a viewer sees it.
#[derive(Default)]
pub(crate) struct Visibility {
    pub seen: Vec<Vec<DVec3>>,
    pub occluded: Vec<Vec<DVec3>>,
}

/// Triangles that may be in the way.
pub(crate) struct Occluders<'a> {
    ground: &'a Ground,
    /// By surface: whether it is seen through.
    is_transparent: &'a [bool],
    bounds: Rect,
    heights: [f64; 2],
}

impl<'a> Occluders<'a> {
    pub fn new(ground: &'a Ground, is_transparent: &'a [bool]) -> Self {
        let Bounds { low, high } = ground.boxes().fold(Bounds::EMPTY, |all, (_, bounds)| all.union(bounds));
        let (mut bounds, mut heights) = (Rect { min: plan(low), max: plan(high) }, [low.y, high.y]);
        for height_field in ground.height_fields() {
            bounds = bounds.union(height_field.bounds());
            for y in height_field.heights.iter().map(|&height| height_field.base + f64::from(height)) {
                heights = [heights[0].min(y), heights[1].max(y)];
            }
        }
        Self { ground, is_transparent, bounds, heights }
    }

    /// Divides a convex polygon. Each triangle hides what is behind it, or less than `lead` in front.
    pub fn divide(&self, corners: Vec<DVec3>, view: View, lead: f64) -> Visibility {
        let shadows = self.shadows(&corners, view, lead);
        let mut parts = Visibility::default();
        let mut open: Vec<(Vec<DVec3>, Rc<Vec<&ShadowVolume>>)> = vec![(corners, Rc::new(shadows.iter().collect()))];
        while let Some((corners, inherited)) = open.pop() {
            let mut near: Vec<&ShadowVolume> = inherited.iter().copied().filter(|it| it.may_reach(&corners)).collect();
            // Triangles come roughly in order of place, so cutting by the middle one halves the work.
            let mut middles = std::iter::from_fn(|| (!near.is_empty()).then(|| near.remove(near.len() / 2)));
            match middles.find_map(|shadow| shadow.clip(&corners)) {
                None => parts.seen.push(corners),
                Some(Clipped { inside, around }) => {
                    parts.occluded.extend((surface_area(&inside) > NEGLIGIBLE_AREA).then_some(inside));
                    let near = Rc::new(near);
                    open.extend(around.into_iter().map(|part| (part, Rc::clone(&near))));
                }
            }
        }
        parts
    }

    /// The shadows that may fall on a polygon, found by carrying its box toward the viewer.
    fn shadows(&self, corners: &[DVec3], view: View, lead: f64) -> Vec<ShadowVolume> {
        let Bounds { low, high } = Bounds::of(corners.iter().copied());
        let start = [low, high];
        let end = match view {
            View::Eye(eye) => [eye; 2],
            _ => {
                let toward = view.from(start[0]).0;
                start.map(|corner| corner + toward * self.exit_distance(start, toward))
            }
        };
        let travel = plan(end[0] - start[0]).length();
        let strides = (travel / STRIDE_LENGTH).min(MOST_STRIDES) as u32 + 1;
        let shadow =
            |facet: &Facet| ShadowVolume::of(facet.corners, view, lead).filter(|shadow| shadow.may_reach(corners));
        let mut facets = Vec::new();
        for stride in 0..strides {
            let shares = [stride, stride + 1].map(|stride| f64::from(stride) / f64::from(strides));
            let Bounds { low, high } =
                Bounds::of(shares.into_iter().flat_map(|share| [0, 1].map(|i| start[i].lerp(end[i], share))));
            self.ground.visit_facets(Rect { min: plan(low), max: plan(high) }.grown(OVERLAP), |facet| {
                let [bottom, top] = facet.span();
                if !self.is_transparent[facet.surface as usize]
                    && top + lead.abs() >= low.y
                    && bottom - lead.abs() <= high.y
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
    fn exit_distance(&self, [low, high]: [DVec3; 2], direction: DVec3) -> f64 {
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
