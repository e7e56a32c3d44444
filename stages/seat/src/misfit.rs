//! Why a prop cannot go where it was asked to.

use strew_model::{Reason, Refusal, Spot, Terrain};

/// A [`Refusal`] without its spot, which is cheap to pass back through the tests that a prop must pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Misfit {
    pub reason: Reason,
    /// By how many metres it missed; zero when there is no such measure.
    pub by: f64,
    /// The surface in the way.
    pub surface: Option<u32>,
}

impl From<Reason> for Misfit {
    fn from(reason: Reason) -> Self {
        Self::by(reason, 0.0)
    }
}

impl From<Refusal> for Misfit {
    fn from(refusal: Refusal) -> Self {
        Self::by(refusal.reason, f64::from(refusal.by))
    }
}

impl Misfit {
    pub fn by(reason: Reason, by: f64) -> Self {
        Self { reason, by, surface: None }
    }

    pub fn refusal(self, spot: &Spot, terrain: &Terrain) -> Refusal {
        let node = self.surface.map(|surface| terrain.surfaces[surface as usize].name().into());
        Refusal { by: self.by as f32, node, ..Refusal::of(spot, self.reason) }
    }
}
