//! The fixed lighting: one sun, a sky gradient and hemispheric ambient light. Colours are linear.

use glam::Vec3;

/// The unit vector toward the sun.
pub(crate) const SUN: Vec3 = Vec3::new(-0.6, 0.64, 0.48);
pub(crate) const SUNLIGHT: Vec3 = Vec3::new(1.0, 0.9, 0.72);
const SKYLIGHT: Vec3 = Vec3::new(0.36, 0.43, 0.56);
const BOUNCED: Vec3 = Vec3::new(0.36, 0.34, 0.28);
pub(crate) const HAZE: Vec3 = Vec3::new(0.78, 0.85, 0.91);
const ZENITH: Vec3 = Vec3::new(0.2, 0.42, 0.85);

/// The sky turns blue quickly above the horizon. The gain is one more than this, so that it ends at `ZENITH`.
const SKY_HALFWAY_RISE: f32 = 0.2;
const SKY_GAIN: f32 = 1.2;

/// The light on a surface in shade that has nothing near it.
pub(crate) fn ambient(normal: Vec3) -> Vec3 {
    BOUNCED.lerp(SKYLIGHT, 0.5 + 0.5 * normal.y)
}

pub(crate) fn sky(direction: Vec3) -> Vec3 {
    let rise = direction.y.max(0.0);
    HAZE.lerp(ZENITH, SKY_GAIN * rise / (rise + SKY_HALFWAY_RISE))
}
