//! A pinhole or orthographic camera, and the rays through its picture.

use crate::scene::Ray;
use glam::{DVec2, DVec3};

/// In metres. A camera at its own target must still have a scale.
const LEAST_RANGE: f64 = 0.01;
/// What a camera is fitted to fills this share of the picture, which leaves a margin.
const FITTED_SHARE: f64 = 0.94;

#[derive(Clone, Copy)]
pub(crate) struct Camera {
    pub eye: DVec3,
    pub forward: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    /// Half the picture's width and height: one metre ahead, or anywhere if the rays are parallel.
    pub spread: DVec2,
    pub is_parallel: bool,
    /// How far off its subject is, which sets the scale of haze and soft shadows.
    pub range: f64,
}

impl Camera {
    pub fn looking(eye: DVec3, target: DVec3, spread: DVec2) -> Self {
        let forward = (target - eye).normalize_or(DVec3::NEG_Y);
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        let range = eye.distance(target).max(LEAST_RANGE);
        Self { eye, forward, right, up: right.cross(forward), spread, is_parallel: false, range }
    }

    /// The ray through a point of the picture, from -1 to 1 rightward and upward.
    #[inline]
    pub fn ray(&self, at: DVec2) -> Ray {
        let aside = self.right * (at.x * self.spread.x) + self.up * (at.y * self.spread.y);
        if self.is_parallel {
            Ray { origin: self.eye + aside, direction: self.forward.as_vec3() }
        } else {
            Ray { origin: self.eye, direction: (self.forward + aside).normalize().as_vec3() }
        }
    }

    /// Rays through a square grid over the middle `share` of the picture.
    pub fn probes(self, side: u32, share: DVec2) -> impl Iterator<Item = Ray> {
        let place = move |step: u32| (2.0 * f64::from(step) + 1.0) / f64::from(side) - 1.0;
        (0..side * side).map(move |index| self.ray(DVec2::new(place(index % side), place(index / side)) * share))
    }

    /// Moves, without turning, to the nearest place from which all of `points` show.
    pub fn fitted(self, points: &[DVec3]) -> Self {
        let fit = |axis: DVec3, spread: f64| {
            let least = |sign: f64| {
                let room = |point: &DVec3| (self.forward * spread + axis * sign).dot(*point - self.eye);
                points.iter().map(room).fold(f64::MAX, f64::min)
            };
            (axis * (least(1.0) - least(-1.0)) / 2.0, (least(1.0) + least(-1.0)) / (2.0 * spread))
        };
        let ((across, ahead_for_width), (upward, ahead_for_height)) =
            (fit(self.right, FITTED_SHARE * self.spread.x), fit(self.up, FITTED_SHARE * self.spread.y));
        let ahead = ahead_for_width.min(ahead_for_height);
        Self { eye: self.eye + across + upward + self.forward * ahead, range: self.range - ahead, ..self }
    }
}
