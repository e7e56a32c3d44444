//! Takes off all that is above a height, as a floor plan does.

use crate::{Scene, scene::Ray};
use glam::{DVec3, Vec3};

/// In metres. The far side of a wall is sought within this distance.
const THICKEST_WALL: f32 = 1.0;
/// In metres. Walls are sought this far below the cut, so that rounding cannot put the search above it.
const BELOW_CUT: f64 = 1e-3;

impl Scene {
    /// The distances between which a ray is below the cut, if it ever is.
    #[inline]
    pub(crate) fn stretch_below_ceiling(&self, ray: Ray, reach: f32) -> Option<(f32, f32)> {
        let Some(ceiling) = self.ceiling else { return Some((0.0, reach)) };
        let (room, rise) = ((ceiling - ray.origin.y) as f32, ray.direction.y);
        if room >= 0.0 {
            Some((0.0, if rise > 0.0 { reach.min(room / rise) } else { reach }))
        } else {
            (rise < 0.0 && room / rise < reach).then_some((room / rise, reach))
        }
    }

    /// Whether a ray comes down through the cut in a wall of the level, or within `pixel(distance)` of one.
    ///
    /// Meshes are hollow, so unless these places are filled in, a wall that is cut would not show from above.
    pub(crate) fn meets_section(&self, ray: Ray, pixel: impl Fn(f32) -> f32) -> bool {
        let Some((start, _)) = self.stretch_below_ceiling(ray, f32::MAX).filter(|(start, _)| *start > 0.0) else {
            return false;
        };
        let origin = ray.at(start) - DVec3::Y * BELOW_CUT;
        let wall = |direction: Vec3| {
            let ray = Ray { origin, direction };
            let hit = self.first_hit_among(ray, |instance| !self.props.contains(&instance))?;
            Some((hit.on_model.distance, self.surface(ray, hit).is_inside))
        };
        [Vec3::X, Vec3::Z].into_iter().any(|axis| {
            let sides = [wall(axis), wall(-axis)];
            let is_within =
                |side: &Option<(f32, bool)>| side.is_some_and(|(far, is_back)| is_back && far < THICKEST_WALL);
            sides.iter().all(is_within) || sides.iter().flatten().any(|&(far, _)| far < pixel(start))
        })
    }
}
