//! Small operations that must give the same bits on every platform.

use glam::{DVec2, DVec3};

/// A point as seen from above.
#[inline]
pub fn plan(point: DVec3) -> DVec2 {
    DVec2::new(point.x, point.z)
}

/// A point in plan, raised to height `y`.
#[inline]
pub fn lift(point: DVec2, y: f64) -> DVec3 {
    DVec3::new(point.x, y, point.y)
}

/// Rounds down. `f64::floor` is a library call on baseline x86-64, and grid look-ups are hot.
#[inline]
pub fn floor(value: f64) -> i64 {
    const LIMIT: f64 = (1u64 << 50) as f64;
    // Adding this leaves the nearest whole number in the low bits.
    const SHIFT: f64 = (3u64 << 51) as f64;
    if value.abs() >= LIMIT {
        return value.floor() as i64;
    }
    let shifted = value + SHIFT;
    (shifted.to_bits() as i64).wrapping_sub(SHIFT.to_bits() as i64) - i64::from(shifted - SHIFT > value)
}

/// The least and greatest of the values that are numbers. It keeps several of each, so that it is vectorised.
pub fn span_of(values: &[f32]) -> [f32; 2] {
    const LANES: usize = 8;
    let (mut least, mut most) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
    let mut take = |lane: usize, value: f32| {
        least[lane] = if value < least[lane] { value } else { least[lane] };
        most[lane] = if value > most[lane] { value } else { most[lane] };
    };
    let (whole, rest) = values.as_chunks::<LANES>();
    whole.iter().for_each(|values| (0..LANES).for_each(|lane| take(lane, values[lane])));
    rest.iter().for_each(|&value| take(0, value));
    [least.into_iter().fold(f32::INFINITY, f32::min), most.into_iter().fold(f32::NEG_INFINITY, f32::max)]
}

/// The unit vector in plan at `angle` radians from +X toward +Z.
#[inline]
pub fn heading(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

/// The angle between two vectors in radians, accurate near 0 and 180 degrees too.
pub fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}

/// `count` unit vectors spread evenly over the upper half of the sphere: a Fibonacci lattice.
pub fn hemisphere(count: usize) -> impl Iterator<Item = DVec3> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    (0..count).map(move |index| {
        let y = (index as f64 + 0.5) / count as f64;
        lift(heading(GOLDEN_ANGLE * index as f64) * (1.0 - y * y).sqrt(), y)
    })
}
