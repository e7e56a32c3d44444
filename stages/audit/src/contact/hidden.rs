//! Whether a prop is inside another whose triangles it does not cross.

use super::PosedMesh;
use crate::tolerance::VISIBLE;
use glam::DVec3;
use parry3d_f64::query::Ray;
use strew_geometry::hemisphere;

/// Rays to each half of the sphere. They are 13 degrees apart, so one finds the mouth of a jar.
const RAYS: usize = 128;
/// Faces this near along a ray, in the mesh's own metres, are the two sides of one sheet.
const ONE_SHEET: f64 = 1e-9;
/// A ray may pass this share of a triangle outside it, so that none slips through an edge.
const PAST_EDGE: f64 = 1e-9;

/// Whether `inner`, once moved by `moved`, is sealed in `outer`, or sees nothing above it but the backs of faces, as in a
/// solid that was modelled with no underside.
pub(crate) fn is_hidden_in(inner: PosedMesh, moved: DVec3, outer: PosedMesh) -> bool {
    let inner = inner.shrunk().moved(moved);
    // Its foot may be bedded deeper than the other's.
    let low = inner.bounds.low.with_y(inner.bounds.high.y);
    if !(low.cmpge(outer.bounds.low - VISIBLE).all() && inner.bounds.high.cmple(outer.bounds.high + VISIBLE).all()) {
        return false;
    }
    let inverse = outer.transform.inverse();
    let origin = inverse.transform_point3(inner.summit());
    let sees_back = |direction: DVec3| first_face(&outer, Ray::new(origin, inverse.matrix3 * direction));
    let upward = || std::iter::once(DVec3::Y).chain(hemisphere(RAYS));
    upward().all(|up| sees_back(up) == Some(true)) || upward().all(|up| sees_back(up).and(sees_back(-up)).is_some())
}

/// Whether the first face on a ray is seen from behind, with no front face on it.
fn first_face(mesh: &PosedMesh, ray: Ray) -> Option<bool> {
    let facing = |triangle: u32| {
        let [a, b, c] = mesh.triangles.corners(triangle);
        (b - a).cross(c - a).dot(ray.dir)
    };
    // By the signed volumes that the ray makes with each edge.
    let distance = |triangle: u32, _: f64| {
        let ([a, b, c], rate) = (mesh.triangles.corners(triangle).map(|corner| corner - ray.origin), facing(triangle));
        let is_inside =
            [(a, b), (b, c), (c, a)].iter().all(|(from, to)| from.cross(*to).dot(ray.dir) / rate >= -PAST_EDGE);
        let distance = a.dot(b.cross(c)) / rate;
        (is_inside && distance > 0.0).then_some(distance + if rate > 0.0 { ONE_SHEET } else { 0.0 })
    };
    mesh.triangles.tree().cast_ray(&ray, f64::MAX, distance).map(|(triangle, _)| facing(triangle) > 0.0)
}
