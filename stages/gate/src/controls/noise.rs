//! The control that thins props out by two octaves of value noise.

use super::{Control, Weighting};
use crate::Rules;
use glam::DVec2;
use strew_geometry::floor;
use strew_model::{Address, Purpose, Reason};

/// The cosine and sine of each octave's turn. They differ from each other and the world's, so that no grid shows.
const BROAD_ROTATION: DVec2 = DVec2::new(0.8, 0.6);
const FINE_ROTATION: DVec2 = DVec2::new(0.28, -0.96);
/// Not a whole number, so that the two lattices do not line up.
const FINE_FREQUENCY: f64 = 2.3;
/// Their squares add up to 1, so the sum of the octaves keeps unit variance.
const BROAD_AMPLITUDE: f64 = 0.92;
const FINE_AMPLITUDE: f64 = 0.392;
/// The sum of eight uniform bytes is about normal, with this mean and standard deviation.
const BYTE_SUM_MEAN: f64 = 1020.0;
const BYTE_SUM_DEVIATION: f64 = 209.0;
/// A hard edge has this fade, so that it can be divided by.
const LEAST_FADE: f64 = 1e-9;

pub(super) fn noises(rules: &Rules) -> impl Iterator<Item = Control<'_>> {
    rules.controls.noise.iter().map(|noise| {
        let address = address(rules.world, noise.seed);
        // The fade is centred on the limit and kept inside 0 to 1, so the mean weight is the coverage.
        let fade = noise.fade.min(2.0 * noise.coverage.min(1.0 - noise.coverage)).max(LEAST_FADE);
        Control::new(Reason::Noise, move |point| {
            let weight = ((noise.coverage - level(address, point.at / noise.size)) / fade + 0.5).clamp(0.0, 1.0);
            Weighting::of(if noise.invert { 1.0 - weight } else { weight })
        })
    })
}

pub(crate) fn address(world: Address, seed: u64) -> Address {
    world.purpose(Purpose::Noise).with(seed)
}

/// Smooth noise that is uniform from 0 to 1, so a threshold on it is a share of the ground.
///
/// The sum of the octaves is about normal, and the normal distribution function makes that uniform.
pub(crate) fn level(address: Address, point: DVec2) -> f64 {
    let broad = octave(address.with(0), BROAD_ROTATION.rotate(point));
    let fine = octave(address.with(1), FINE_ROTATION.rotate(point) * FINE_FREQUENCY);
    0.5 + 0.5 * libm::erf((BROAD_AMPLITUDE * broad + FINE_AMPLITUDE * fine) * std::f64::consts::FRAC_1_SQRT_2)
}

/// Value noise with unit variance at every point.
fn octave(address: Address, point: DVec2) -> f64 {
    let (column, row) = (floor(point.x), floor(point.y));
    let within = point - DVec2::new(column as f64, row as f64);
    let eased = within * within * (3.0 - 2.0 * within);
    let (mut sum, mut variance) = (0.0, 0.0);
    for (x, z) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let weight = [1.0 - eased.x, eased.x][x] * [1.0 - eased.y, eased.y][z];
        let bytes = address.cell(column + x as i64, row + z as i64).0.to_le_bytes();
        sum += weight * (f64::from(bytes.map(u32::from).iter().sum::<u32>()) - BYTE_SUM_MEAN) / BYTE_SUM_DEVIATION;
        variance += weight * weight;
    }
    sum / variance.sqrt()
}
