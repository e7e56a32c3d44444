//! One triangle of the level.

use crate::{Hit, Rect, plan};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// A triangle with less than this of twice its area in plan is upright, and has no one height.
const UPRIGHT_AREA: f64 = 1e-14;
/// Boxes are grown by this many metres, so that rounding loses no triangle that only touches one.
const ROUNDING: f64 = 1e-6;

/// A triangle, wound anticlockwise seen from outside, with the index of the surface that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facet {
    pub corners: [DVec3; 3],
    pub surface: u32,
}

crate::packed_fields!(Facet { corners: [DVec3; 3], surface: u32 });

impl Facet {
    /// A mesh's triangle from its corners in the world: canonical, and still facing outward. None if it has no area.
    #[inline]
    pub fn baked([a, b, c]: [DVec3; 3], is_mirrored: bool, surface: u32) -> Option<Self> {
        let facet = Self { corners: if is_mirrored { [a, c, b] } else { [a, b, c] }, surface }.canonical();
        (facet.cross() != DVec3::ZERO).then_some(facet)
    }

    /// The outward normal, as long as twice the area.
    #[inline]
    pub fn cross(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.cross().normalize_or_zero()
    }

    #[inline]
    pub fn in_plan(&self) -> [DVec2; 3] {
        let [a, b, c] = self.corners;
        [plan(a), plan(b), plan(c)]
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        let [a, b, c] = self.in_plan();
        Rect { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// The heights of the lowest and highest corner.
    #[inline]
    pub fn span(&self) -> [f64; 2] {
        let [a, b, c] = self.corners;
        [a.min(b).min(c).y, a.max(b).max(c).y]
    }

    /// The height of the triangle over `point`, by barycentric weights, if it holds it in plan.
    ///
    /// Watertight: two triangles that share an edge get exactly opposite values for it, so no point slips between.
    #[inline]
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        let [a, b, c] = self.in_plan();
        let (a, b, c) = (a - point, b - point, c - point);
        let (at_a, at_b, at_c) = (b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let inside = ((at_a >= 0.0) & (at_b >= 0.0) & (at_c >= 0.0)) | ((at_a <= 0.0) & (at_b <= 0.0) & (at_c <= 0.0));
        let whole = at_a + at_b + at_c;
        if !inside || whole.abs() < UPRIGHT_AREA {
            return None;
        }
        let [a, b, c] = [self.corners[0].y, self.corners[1].y, self.corners[2].y];
        Some(a + (at_b * (b - a) + at_c * (c - a)) / whole)
    }

    #[inline]
    pub(crate) fn hit(&self, point: DVec2) -> Option<Hit> {
        Some(Hit { y: self.height_at(point)?, cross: self.cross(), surface: self.surface })
    }

    /// Whether the triangle reaches into `rect` in plan, by the separating axis theorem.
    #[inline]
    pub fn meets(&self, rect: Rect) -> bool {
        rect.contains(plan(self.corners[0])) || self.reaches_into(rect)
    }

    fn reaches_into(&self, rect: Rect) -> bool {
        let shared = self.bounds().intersection(rect);
        if shared.is_empty() {
            return false;
        }
        let corners = self.in_plan();
        let sign = -self.cross().y.signum();
        let window = shared.grown(ROUNDING).corners();
        crate::polygon::sides(&corners).all(|(a, b)| window.iter().any(|&p| sign * (b - a).perp_dot(p - a) >= 0.0))
    }

    /// The same triangle starting from its least corner, so that equal triangles are equal bytes.
    #[inline]
    pub fn canonical(self) -> Self {
        // Adding zero turns -0.0 into 0.0.
        let [a, b, c] = self.corners;
        let (a, b, c) = (a + 0.0, b + 0.0, c + 0.0);
        let is_before = |one: DVec3, other: DVec3| (one.x, one.y, one.z) < (other.x, other.y, other.z);
        let corners = if is_before(b, a) { [b, c, a] } else { [a, b, c] };
        Self { corners: if is_before(c, corners[0]) { [c, a, b] } else { corners }, ..self }
    }

    /// Sorts into `order`, surface by surface, since most come in order and many are sorted already.
    pub fn sort(facets: &mut [Self]) {
        if !facets.is_sorted_by_key(|facet| facet.surface) {
            facets.sort_by_key(|facet| facet.surface);
        }
        for same in facets.chunk_by_mut(|a, b| a.surface == b.surface) {
            if !same.is_sorted_by(|a, b| a.order(b).is_le()) {
                Self::sort_roughly(same);
                let is_tied = |a: &Self, b: &Self| a.corners[0].x as f32 == b.corners[0].x as f32;
                same.chunk_by_mut(is_tied).for_each(Self::sort_nearly_sorted);
            }
        }
    }

    /// Sorts by the first corner's X and Y, rounded. They share one number with the place, which is far quicker to sort.
    fn sort_roughly(facets: &mut [Self]) {
        // With the sign flipped, and a negative number's other bits too, the bits sort as the numbers do.
        let bits = |value: f64| match value as f32 + 0.0 {
            rounded if rounded < 0.0 => u64::from(!rounded.to_bits()),
            rounded => u64::from(rounded.to_bits() | 1 << 31),
        };
        let places = facets.len().next_power_of_two() as u64 - 1;
        let key = |(place, it): (u64, &Self)| (bits(it.corners[0].x) << 32 | bits(it.corners[0].y)) & !places | place;
        let mut keys = Vec::from_iter((0..).zip(facets.iter()).map(key));
        keys.sort_unstable();
        let sorted = Vec::from_iter(keys.into_iter().map(|key| facets[(key & places) as usize]));
        facets.copy_from_slice(&sorted);
    }

    /// Insertion sort, which gives way to a full sort if that would be quicker.
    fn sort_nearly_sorted(facets: &mut [Self]) {
        let mut moves = 0;
        for next in 1..facets.len() {
            let mut place = next;
            while place > 0 && facets[place].order(&facets[place - 1]).is_lt() {
                facets.swap(place, place - 1);
                (place, moves) = (place - 1, moves + 1);
            }
            if moves > 4 * facets.len() {
                return facets.sort_unstable_by(Self::order);
            }
        }
    }

    /// A total order over finite triangles: by surface, then by corners.
    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        self.surface.cmp(&other.surface).then_with(|| {
            for (own, other) in self.corners.iter().zip(&other.corners) {
                if let Some(axis) = (0..3).find(|&axis| own[axis] != other[axis]) {
                    return if own[axis] < other[axis] { Ordering::Less } else { Ordering::Greater };
                }
            }
            Ordering::Equal
        })
    }
}
