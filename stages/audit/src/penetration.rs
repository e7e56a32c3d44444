//! How deep two convex solids are in each other, or how far apart: the expanding polytope algorithm (EPA).
//!
//! They overlap where their Minkowski difference, the set of differences between their points, holds the origin, and
//! by as much as the origin is inside it. A polytope grows inside that set, one support point at a time, toward the part
//! of its surface nearest to the origin. While the origin is outside the polytope, this is the step of the
//! Gilbert-Johnson-Keerthi algorithm (GJK), so one loop gives both distance and depth.

use glam::{DAffine3, DVec3};
use strew_geometry::polygon::sides;

/// The search ends when the depth is known to this many metres, a fortieth of the finest default threshold.
const PRECISION: f64 = 5e-5;
/// Bounds the work on two round solids, where the bounds close slowly. The best direction so far is then the answer.
const MOST_STEPS: usize = 96;
/// The first tetrahedron is so small that where it juts out of a flat difference is lost in `PRECISION`.
const SEED_SIZE: f64 = PRECISION / 8.0;
/// A point this near to a face's plane is on it.
const ON_PLANE: f64 = 1e-9;

/// The shortest move that takes one solid out of another.
#[derive(Clone, Copy)]
pub(crate) struct Penetration {
    /// Negative when they are apart.
    pub depth: f64,
    pub direction: DVec3,
}

/// The hull of some points under a transform, swept upward by `rise`.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub points: &'a [DVec3],
    pub transform: DAffine3,
    pub rise: f64,
}

impl Solid<'_> {
    /// The support function.
    fn farthest(&self, direction: DVec3) -> DVec3 {
        let local = self.transform.matrix3.transpose() * direction;
        let mut best = (f64::MIN, DVec3::ZERO);
        for &point in self.points {
            if point.dot(local) > best.0 {
                best = (point.dot(local), point);
            }
        }
        self.transform.transform_point3(best.1) + DVec3::Y * if direction.y > 0.0 { self.rise } else { 0.0 }
    }

    fn middle(&self) -> DVec3 {
        let mean = self.points.iter().sum::<DVec3>() / self.points.len() as f64;
        self.transform.transform_point3(mean) + DVec3::Y * (self.rise / 2.0)
    }
}

/// The greatest `penetration` of any of `own` with any of `others`.
pub(crate) fn deepest<'a>(
    own: impl Iterator<Item = Solid<'a>>,
    others: impl Iterator<Item = Solid<'a>> + Clone,
    reach: f64,
) -> Option<Penetration> {
    let pairs = own.flat_map(|a| others.clone().filter_map(move |b| penetration(&a, &b, reach)));
    pairs.max_by(|a, b| a.depth.total_cmp(&b.depth))
}

/// Of `a` into `b`, unless they are more than `reach` apart.
fn penetration(a: &Solid, b: &Solid, reach: f64) -> Option<Penetration> {
    let farthest = |direction: DVec3| b.farthest(direction) - a.farthest(-direction);
    let inside = b.middle() - a.middle();
    let mut direction = (-inside).normalize_or(DVec3::Y);
    let mut polytope = Polytope::default();
    let (mut at_least, mut best) = (f64::MIN, Penetration { depth: f64::MAX, direction });
    for _ in 0..MOST_STEPS {
        let point = farthest(direction);
        if point.dot(direction) < best.depth {
            best = Penetration { depth: point.dot(direction), direction };
        }
        if best.depth < -reach {
            return None;
        }
        if best.depth - at_least < PRECISION {
            break;
        }
        if polytope.faces.is_empty() {
            polytope.start_at(inside);
        }
        polytope.add(point);
        Penetration { depth: at_least, direction } = polytope.nearest_to_origin();
    }
    Some(best)
}

#[derive(Default)]
struct Polytope {
    faces: Vec<Face>,
    horizon: Vec<(DVec3, DVec3)>,
}

struct Face {
    corners: [DVec3; 3],
    normal: DVec3,
    offset: f64,
}

impl Face {
    fn new(corners @ [a, b, c]: [DVec3; 3]) -> Self {
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        Self { corners, normal, offset: normal.dot(a) }
    }

    fn nearest_to_origin(&self) -> DVec3 {
        if sides(&self.corners).all(|(a, b)| a.cross(b).dot(self.normal) >= 0.0) {
            return self.normal * self.offset;
        }
        let on_side = |(a, b): (DVec3, DVec3)| a + (b - a) * (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0);
        let points = sides(&self.corners).map(on_side);
        points.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(self.corners[0])
    }
}

impl Polytope {
    /// A tiny tetrahedron, which gives even flat solids an inside.
    fn start_at(&mut self, centre: DVec3) {
        let [a, b, c, d] = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]]
            .map(|corner| centre + DVec3::from_array(corner) * SEED_SIZE);
        self.faces.reserve(32);
        self.faces.extend([[a, b, c], [a, c, d], [a, d, b], [b, d, c]].map(Face::new));
    }

    /// Replaces the faces that can see `point` with a fan from it to their horizon.
    fn add(&mut self, point: DVec3) {
        self.faces.retain(|face| {
            let is_seen = face.normal.dot(point) > face.offset + ON_PLANE;
            for (a, b) in sides(&face.corners).filter(|_| is_seen) {
                match self.horizon.iter().position(|&edge| edge == (b, a)) {
                    Some(shared) => drop(self.horizon.swap_remove(shared)),
                    None => self.horizon.push((a, b)),
                }
            }
            !is_seen
        });
        self.faces.extend(self.horizon.drain(..).map(|(a, b)| Face::new([a, b, point])));
    }

    /// How deep the origin is inside, and the outward direction at the nearest point of the surface.
    fn nearest_to_origin(&self) -> Penetration {
        let Some(face) = self.faces.iter().min_by(|a, b| a.offset.total_cmp(&b.offset)) else {
            return Penetration { depth: f64::MAX, direction: DVec3::Y };
        };
        let facing = self.faces.iter().filter(|face| face.offset < -ON_PLANE).map(Face::nearest_to_origin);
        match facing.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())) {
            Some(point) => Penetration { depth: -point.length(), direction: -point.normalize_or(face.normal) },
            None => Penetration { depth: face.offset, direction: face.normal },
        }
    }
}
