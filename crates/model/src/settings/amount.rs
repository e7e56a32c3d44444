//! How many props a layer asks for: a number, an arrangement, or enough to hide or to fill something.

use super::{Disorder, Grid, Rows, Run, Slots};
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
    Grid(Grid),
    Slots(Slots),
    Rows(Rows),
    Run(Run),
}

impl Amount {
    /// Whether each of its props belongs to a node or an earlier prop, and takes its id from that.
    pub fn makes_children(&self) -> bool {
        matches!(self, Self::Fill(_) | Self::Slots(_) | Self::Rows(_))
    }

    /// Whether it names the very places that its props go.
    pub fn is_arranged(&self) -> bool {
        matches!(self, Self::Stations(_) | Self::Grid(_) | Self::Slots(_) | Self::Rows(_) | Self::Run(_))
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
            Self::Grid(_) => "grid",
            Self::Slots(_) => "slots",
            Self::Rows(_) => "rows",
            Self::Run(_) => "run",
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
    pub disorder: Disorder,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Course {
    Paths(Vec<Vec<DVec2>>),
    /// The rim of these surfaces; `Pick::Edge` stands for the layer's own ground.
    EdgeOf(Vec<Pick>),
}

impl Course {
    /// What it is the rim of, with `ground:edge` spelt out as `on`.
    pub fn picks(&self, on: &[Pick]) -> Vec<Pick> {
        match self {
            Self::Paths(_) => Vec::new(),
            Self::EdgeOf(picks) if picks.contains(&Pick::Edge) => {
                picks.iter().filter(|pick| **pick != Pick::Edge).chain(on).cloned().collect()
            }
            Self::EdgeOf(picks) => picks.clone(),
        }
    }
}

/// Where a prop's front points at a station.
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
