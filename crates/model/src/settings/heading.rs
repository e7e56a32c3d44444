//! A layer's `facing`: which way its props' fronts point.

use super::Course;
use crate::Pick;
use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// Without one, props face as their stations or slots say.
    pub aim: Option<Aim>,
    /// Each prop is turned by up to this many degrees either way.
    pub jitter: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    /// In degrees from +Z toward +X.
    Angle(f64),
    Toward(Landmark),
    Away(Landmark),
    Along(Course),
    Downhill,
    Uphill,
}

/// A point in plan, or some nodes and earlier props.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Landmark {
    Point(DVec2),
    Picks(Vec<Pick>),
}

impl Landmark {
    pub fn picks(&self) -> &[Pick] {
        match self {
            Self::Point(_) => &[],
            Self::Picks(picks) => picks,
        }
    }
}
