//! A place that a question is about.

use glam::{DVec2, DVec3};
use strew_model::Coordinates;

/// A place as a person types it.
#[derive(Clone, Copy, Debug)]
pub enum Point {
    OnGround(DVec2),
    /// The height chooses among storeys.
    InSpace(DVec3),
    /// Pointed at rather than typed, so in the world's space whatever the pipeline's `coordinates`.
    InWorld(DVec3),
}

impl Point {
    /// In metres: far beyond any level, yet small enough that arithmetic on tiles cannot overflow.
    pub const LARGEST_COORDINATE: f64 = 1e9;

    /// Its position in plan, and its height if it has one.
    pub(crate) fn in_world(self, coordinates: Coordinates) -> (DVec2, Option<f64>) {
        match self {
            Self::OnGround(point) => (coordinates.point_to_world(point), None),
            Self::InSpace(typed) => Self::InWorld(coordinates.to_world(typed)).in_world(coordinates),
            Self::InWorld(position) => (strew_geometry::plan(position), Some(position.y)),
        }
    }
}

impl std::str::FromStr for Point {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|number: &f64| number.abs() <= Self::LARGEST_COORDINATE);
        let numbers: Option<Vec<f64>> = text.trim_matches(['[', ']', '(', ')', ' ']).split(',').map(number).collect();
        match numbers.as_deref() {
            Some(&[x, z]) => Ok(Self::OnGround(DVec2::new(x, z))),
            Some(&[x, y, z]) => Ok(Self::InSpace(DVec3::new(x, y, z))),
            _ => Err("write X,Z or X,Y,Z, such as -3.5,12, with no number over a billion"),
        }
    }
}
