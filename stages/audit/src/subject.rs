//! One prop under audit, with all that has been measured of it.

use crate::{
    Role,
    attitude::STANDING_TILT,
    body::Body,
    body_grid::{BodyGrid, Touch},
    checks::{Checks, TypedHeights},
    ground_contact::GroundContact,
    support::SupportGraph,
};
use glam::DVec3;
use strew_model::{Pose, Terrain, settings::Rest};

/// Everything that a check may want to know of one subject.
pub(crate) struct Subject<'a, 'b> {
    pub terrain: &'a Terrain,
    pub checks: &'a Checks,
    pub grid: &'a BodyGrid<'a>,
    pub support: &'a SupportGraph<'b>,
    pub typed_heights: &'a TypedHeights,
    /// Its place among the bodies of `grid`.
    pub index: usize,
    pub body: &'a Body<'a>,
    pub ground_contact: &'a GroundContact,
    /// The props that may be within its spacing.
    pub near: &'a [usize],
    pub touches: &'a [Touch],
    /// The ground's normal.
    pub normal: DVec3,
    /// Degrees from `normal` to what should be up.
    pub tilt: f64,
}

impl Subject<'_, '_> {
    /// The props that it touches and that are not planted.
    pub fn unplanted_touches(&self) -> impl Iterator<Item = (&Touch, &Body<'_>)> {
        let touches = self.touches.iter().map(|touch| (touch, &self.grid.bodies[touch.other]));
        touches.filter(|(_, other)| !other.is_planted())
    }

    fn is_piled(&self) -> bool {
        self.unplanted_touches().any(|(_, other)| self.body.shares_pile_with(other))
    }

    /// Whether other props may hold it at any angle.
    pub fn may_lean(&self) -> bool {
        self.is_piled() || (self.body.is(Role::Found) && self.unplanted_touches().next().is_some())
    }

    pub fn surface_name(&self, surface: u32) -> &str {
        self.terrain.surfaces[surface as usize].name()
    }

    /// The pose that it is seen to have, whatever the generator called it.
    pub fn pose(&self) -> Pose {
        match self.body.rules().rest {
            Rest::Planted => Pose::Planted,
            Rest::Leaning => Pose::Leaning,
            Rest::Fallen | Rest::Placed if self.is_piled() => Pose::Piled,
            Rest::Placed => Pose::Placed,
            Rest::Fallen if self.tilt < STANDING_TILT => Pose::Resting,
            Rest::Fallen => Pose::Standing,
        }
    }
}
