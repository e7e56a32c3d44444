//! Lengths on the ground, for the two grids whose cells are not: degrees, and Mercator's.

use glam::DVec2;

/// WGS 84's radius at the equator in metres, and the square of its eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// The metres in a degree to the east and to the north, at a latitude in degrees.
pub fn metres_per_degree(latitude: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(latitude.to_radians());
    let squashing = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    let across = RADIUS / squashing.sqrt();
    DVec2::new(across * cosine, across * (1.0 - ECCENTRICITY_SQUARED) / squashing) * 1f64.to_radians()
}

/// The metres on the ground in a metre of Web Mercator, so far north on that map.
pub fn metres_per_mercator_metre(northing: f64) -> DVec2 {
    let latitude = libm::atan(libm::sinh(northing / RADIUS));
    metres_per_degree(latitude.to_degrees())
        / (RADIUS * 1f64.to_radians() * DVec2::new(1.0, libm::cos(latitude).recip()))
}

/// The same in World Mercator, which maps the ellipsoid and so has one scale each way.
pub fn metres_per_world_mercator_metre(northing: f64) -> DVec2 {
    // The first term of the series from conformal latitude to geodetic is good to a few parts in a million.
    let conformal = libm::atan(libm::sinh(northing / RADIUS));
    let latitude = conformal + ECCENTRICITY_SQUARED / 2.0 * libm::sin(2.0 * conformal);
    DVec2::splat(metres_per_degree(latitude.to_degrees()).x / (RADIUS * 1f64.to_radians()))
}
