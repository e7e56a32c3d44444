//! How many props a layer asks for: a number, stations, or enough to hide or to fill something.

use crate::Pick;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amount {
    Count(u64),
    Density(f64),
    CountEach([u64; 2]),
    Stations(Stations),
    Hide(Hide),
    /// Fills each container that `on` names to this share of its depth.
    Fill(f64),
}

impl Amount {
    /// Whether each of its props belongs to a node or an earlier prop, and takes its id from that.
    pub fn makes_children(&self) -> bool {
        matches!(self, Self::Fill(_))
    }

    /// The layer's key that sets it.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Count(_) => "count",
            Self::Density(_) => "density",
            Self::CountEach(_) => "count_each",
            Self::Stations(_) => "stations",
            Self::Hide(_) => "hide",
            Self::Fill(_) => "fill",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stations {
    pub along: Course,
    pub spacing: f64,
    /// To the left of a path, or into the surface from an edge.
    pub offset: f64,
    pub facing: Facing,
    /// Added to the facing, about +Y.
    pub turn: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Course {
    Paths(Vec<Vec<DVec2>>),
    /// The rim of these surfaces; `Pick::Edge` stands for the layer's own ground.
    EdgeOf(Vec<Pick>),
}

/// Where an asset's +Z points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facing {
    Along,
    /// To the left of a path, or into the surface from an edge.
    Inward,
    Outward,
    Random,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hide {
    pub meshes: Vec<Pick>,
    /// Never empty: `[View::Above]` unless the pipeline says otherwise.
    pub views: Vec<View>,
}

/// Where something must be hidden from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum View {
    Above,
    Eye(DVec3),
    /// The unit vector toward a distant viewer.
    Toward(DVec3),
}

impl View {
    /// From afar: `azimuth` degrees from +Z toward +X, and `elevation` degrees above the horizon.
    pub fn at_angles(azimuth: f64, elevation: f64) -> Self {
        let ((x, z), (y, level)) = (libm::sincos(azimuth.to_radians()), libm::sincos(elevation.to_radians()));
        Self::Toward(DVec3::new(x * level, y, z * level))
    }

    /// The unit vector from `point` toward the viewer, and the distance to them.
    pub fn from(self, point: DVec3) -> (DVec3, f64) {
        match self {
            Self::Above => (DVec3::Y, f64::INFINITY),
            Self::Toward(direction) => (direction, f64::INFINITY),
            Self::Eye(eye) => ((eye - point).normalize_or(DVec3::Y), eye.distance(point)),
        }
    }
}
