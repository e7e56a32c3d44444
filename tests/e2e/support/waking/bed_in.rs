//! Lifts bedded props back on to the ground, which would otherwise throw them out.

use super::{ALLOWED_OVERLAP, Prop, box_around, distinct_vertices, meets};
use glam::{DVec3, Vec3Swizzles};
use strew_fixtures::{Mesh, Triangle};

/// Lifts each prop, or each pile as a whole, by its depth in the level. Returns how many props it lifted.
pub fn undo_bed_in(level: &[Triangle], props: &mut [Prop]) -> usize {
    let depth_of = |prop: &Prop| if prop.is_fixed { 0.0 } else { bed_depth(level, &prop.mesh) };
    let depths: Vec<(Option<String>, f64)> = props.iter().map(|prop| (prop.pile.clone(), depth_of(prop))).collect();
    let mut lifted = 0;
    for (prop, (pile, own)) in props.iter_mut().zip(&depths) {
        let members = depths.iter().filter(|(other, _)| pile.is_some() && other == pile);
        let lift = members.map(|(_, depth)| *depth).fold(*own, f64::max);
        if lift >= ALLOWED_OVERLAP {
            prop.mesh = prop.mesh.clone().moved(DVec3::Y * lift);
            lifted += 1;
        }
    }
    lifted
}

/// How far the deepest vertex lies under ground that passes through the prop's box.
fn bed_depth(level: &[Triangle], mesh: &Mesh) -> f64 {
    let reach = box_around(mesh, 0.0);
    let near: Vec<&Triangle> = level.iter().filter(|triangle| meets(&reach, triangle)).collect();
    let depth = |vertex: DVec3| {
        let overhead = near.iter().filter_map(|triangle| Some((height_over(triangle, vertex)?, triangle)));
        let within_box = overhead.filter(|(height, _)| (0.0..reach.maxs.y - vertex.y).contains(height));
        // A vertex whose nearest surface overhead faces down is under a shelf, not in the ground.
        let (height, &&[a, b, c]) = within_box.min_by(|a, b| a.0.total_cmp(&b.0))?;
        ((b - a).cross(c - a).y > 0.0).then_some(height)
    };
    distinct_vertices(mesh).into_iter().filter_map(depth).fold(0.0, f64::max)
}

/// How far over `point` the triangle passes, if it covers it in plan.
fn height_over(triangle: &Triangle, point: DVec3) -> Option<f64> {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let weights = DVec3::new(b.xz().perp_dot(c.xz()), c.xz().perp_dot(a.xz()), a.xz().perp_dot(b.xz()));
    let weights = weights / weights.element_sum();
    weights.cmpge(DVec3::ZERO).all().then(|| weights.dot(DVec3::new(a.y, b.y, c.y)))
}
