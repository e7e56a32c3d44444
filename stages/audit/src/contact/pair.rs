//! Finds the triangles of a prop and of an obstacle that are near each other, by descending their trees.

use super::{
    PosedMesh,
    triangle_pair::{are_parted, between},
};
use glam::{DAffine3, DMat3, DVec3};
use parry3d_f64::partitioning::BvhNode;
use strew_geometry::{Bounds, Facet, Ground};

/// Boxes are grown by this many metres, so that rounding loses no pair that only touches.
const ROUNDING: f64 = 1e-7;

#[derive(Clone, Copy)]
pub(crate) enum Obstacle<'a> {
    /// Those triangles of the level that pass the test.
    Level(&'a Ground, &'a dyn Fn(&Facet) -> bool),
    Prop(PosedMesh<'a>),
    /// Those triangles of a prop that pass the test.
    PartOf(PosedMesh<'a>, &'a dyn Fn(&Facet) -> bool),
}

/// A prop, which queries move about, and an obstacle, which stays.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(super) own: PosedMesh<'a>,
    pub(super) obstacle: Obstacle<'a>,
}

/// A box, as its centre and half its size.
type Centred = (DVec3, DVec3);

#[inline]
fn centred(node: &BvhNode) -> Centred {
    (node.center(), (node.maxs() - node.mins()) / 2.0)
}

/// Of the inverse of a rotation with a scale for each axis.
fn greatest_scale(inverse: DMat3) -> f64 {
    (0..3).map(|axis| inverse.row(axis).length()).fold(0.0, f64::max)
}

/// Tests boxes of one mesh against those of another, along the axes of the other.
struct BoxTest {
    transform: DAffine3,
    spread: DMat3,
    spare: DVec3,
}

impl BoxTest {
    /// `from` may move by `sweep`, and must come within `margin`.
    fn new(from: DAffine3, into: DAffine3, sweep: DVec3, margin: f64) -> Self {
        let inverse = into.matrix3.inverse();
        let translation = inverse * (from.translation - into.translation + sweep / 2.0);
        let transform = DAffine3 { matrix3: inverse * from.matrix3, translation };
        let spare = (inverse * sweep).abs() / 2.0 + margin * greatest_scale(inverse);
        Self { transform, spread: transform.matrix3.abs(), spare }
    }

    #[inline]
    fn meets(&self, from: Centred, into: Centred) -> bool {
        (self.transform.transform_point3(from.0) - into.0).abs().cmple(self.spread * from.1 + into.1 + self.spare).all()
    }
}

impl<'a> Pair<'a> {
    pub fn new(own: PosedMesh<'a>, obstacle: Obstacle<'a>) -> Self {
        Self { own: own.shrunk(), obstacle }
    }

    /// Visits at least the pairs that come within `margin` as the prop moves from `start` by `sweep`. The prop's triangle
    /// is given at `start`, and another prop's has surface zero.
    pub(super) fn visit(&self, start: DVec3, sweep: DVec3, margin: f64, mut visit: impl FnMut([DVec3; 3], &Facet)) {
        self.any(start, sweep, margin, |own, other| {
            visit(own, other);
            false
        });
    }

    /// Visits the same pairs until one passes `test`, and says whether one did.
    pub(super) fn any(
        &self,
        start: DVec3,
        sweep: DVec3,
        margin: f64,
        mut test: impl FnMut([DVec3; 3], &Facet) -> bool,
    ) -> bool {
        let (own, margin) = (self.own.moved(start), margin + ROUNDING);
        let swept = own.bounds.union(own.moved(sweep).bounds);
        let swept = Bounds { low: swept.low - margin, high: swept.high + margin };
        let is_near = |other: Bounds| other.low.cmple(swept.high).all() && swept.low.cmple(other.high).all();
        let reach = margin + sweep.length();
        // The trees' boxes lie along each mesh's own axes, and those along the world's part many more pairs.
        let mut passes = |corners @ [a, b, c]: [DVec3; 3], facet: &Facet| {
            let [d, e, f] = facet.corners;
            let (ahead, behind) = (d.min(e).min(f) - a.max(b).max(c), d.max(e).max(f) - a.min(b).min(c));
            ahead.cmple(sweep.max(DVec3::ZERO) + margin).all()
                && behind.cmpge(sweep.min(DVec3::ZERO) - margin).all()
                && !are_parted(corners, facet.corners, between(corners, facet.corners), reach)
                && test(corners, facet)
        };
        match self.obstacle {
            Obstacle::Prop(other) | Obstacle::PartOf(other, _) if is_near(other.bounds) => {
                let forward = BoxTest::new(own.transform, other.transform, sweep, margin);
                let backward = BoxTest::new(other.transform, own.transform, -sweep, margin);
                let meets = |a: &BvhNode, b: &BvhNode| {
                    let (a, b) = (centred(a), centred(b));
                    forward.meets(a, b) && backward.meets(b, a)
                };
                // Round props touch where this line passes, and fall away from each other on all sides.
                let across = other.bounds.centre() - own.bounds.centre();
                own.triangles.tree().leaf_pairs(other.triangles.tree(), meets).any(|(a, b)| {
                    let (corners, facet) = (own.corners(a), Facet { corners: other.corners(b), surface: 0 });
                    !are_parted(corners, facet.corners, across, reach)
                        && !matches!(self.obstacle, Obstacle::PartOf(_, is_wanted) if !is_wanted(&facet))
                        && passes(corners, &facet)
                })
            }
            Obstacle::Prop(_) | Obstacle::PartOf(..) => false,
            Obstacle::Level(ground, is_wanted) => {
                let inverse = own.transform.matrix3.inverse();
                let (origin, half_sweep) = (own.transform.translation + sweep / 2.0, inverse * sweep / 2.0);
                let (margin, mut has_passed) = (margin * greatest_scale(inverse), false);
                ground.visit_facets_between(swept.in_plan(), [swept.low.y, swept.high.y], |facet| {
                    if has_passed
                        || !is_near(Bounds::of(facet.corners))
                        || !is_wanted(&facet)
                        || !facet.meets(swept.in_plan())
                    {
                        return;
                    }
                    let [a, b, c] = facet.corners;
                    let local @ [a, b, c] = [inverse * (a - origin), inverse * (b - origin), inverse * (c - origin)];
                    let (bounds, normal) = (Bounds::of(local), (b - a).cross(c - a).normalize_or_zero());
                    let (middle, around) = (bounds.centre(), bounds.size() / 2.0 + half_sweep.abs() + margin);
                    let thickness = normal.dot(half_sweep).abs() + margin;
                    // The mesh's sphere parts a round prop from most of the triangles that its box meets.
                    let (centre, radius) = own.triangles.sphere();
                    if normal.dot(centre - a).abs() > radius + thickness
                        || ((centre - middle).abs() - around).max(DVec3::ZERO).length_squared() > radius * radius
                    {
                        return;
                    }
                    // A large triangle's box holds the whole prop, so its plane does most of the pruning.
                    let meets = |node: &BvhNode| {
                        let (centre, half) = centred(node);
                        (centre - middle).abs().cmple(half + around).all()
                            && normal.dot(centre - a).abs() <= normal.abs().dot(half) + thickness
                    };
                    has_passed = own.triangles.tree().leaves(meets).any(|it| passes(own.corners(it), &facet));
                });
                has_passed
            }
        }
    }
}
