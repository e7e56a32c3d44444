use super::{Control, Verdict};
use crate::Rules;
use glam::DVec2;
use strew_geometry::floor;
use strew_model::{Address, Purpose, Reason};

pub(super) fn noises(rules: &Rules) -> impl Iterator<Item = Control<'_>> {
    rules.controls.noise.iter().map(|noise| {
        let address = rules.world.purpose(Purpose::Noise).with(noise.seed);
        // The fade is centred on the limit and kept inside 0 to 1, so the mean weight is the coverage.
        let fade = noise.fade.min(2.0 * noise.coverage.min(1.0 - noise.coverage)).max(1e-9);
        Control::new(Reason::Noise, move |probe| {
            let open = ((noise.coverage - level(address, probe.at / noise.size)) / fade + 0.5).clamp(0.0, 1.0);
            Verdict::weighing(if noise.invert { 1.0 - open } else { open })
        })
    })
}

/// A smooth field that is spread evenly from 0 to 1, so a threshold on it is a share of the ground.
fn level(address: Address, point: DVec2) -> f64 {
    // The octaves are turned against each other and the world, so that no grid shows.
    let broad = octave(address.with(0), DVec2::new(0.8, 0.6).rotate(point));
    let fine = octave(address.with(1), DVec2::new(0.28, -0.96).rotate(point) * 2.3);
    0.5 + 0.5 * libm::erf((0.92 * broad + 0.392 * fine) * std::f64::consts::FRAC_1_SQRT_2)
}

/// Value noise with unit variance at every point.
fn octave(address: Address, point: DVec2) -> f64 {
    let (column, row) = (floor(point.x), floor(point.y));
    let within = point - DVec2::new(column as f64, row as f64);
    let eased = within * within * (3.0 - 2.0 * within);
    let (mut sum, mut power) = (0.0, 0.0);
    for (x, z) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let weight = [1.0 - eased.x, eased.x][x] * [1.0 - eased.y, eased.y][z];
        // Eight uniform bytes add up to a bell curve with mean 1020 and deviation 209.
        let bytes = address.cell(column + x as i64, row + z as i64).0.to_le_bytes();
        sum += weight * (bytes.iter().map(|&byte| f64::from(byte)).sum::<f64>() - 1020.0) / 209.0;
        power += weight * weight;
    }
    sum / power.sqrt()
}
