//! What the audit expects of each way of resting. It decides this for itself, from the family's settings alone.

use crate::Rules;
use strew_model::settings::Rest;

#[derive(Clone, Copy)]
pub(crate) struct Expectation {
    /// Whether every sole must be in the ground, with the rest of the hull free to overhang. Otherwise the hull bears it.
    pub is_planted: bool,
    pub up: Up,
    /// Whether its weight must be over its contacts.
    pub must_balance: bool,
}

/// Which direction of an asset must be along the ground's normal.
#[derive(Clone, Copy)]
pub(crate) enum Up {
    /// A short axis, when it lies; when it stands, that axis is level.
    ShortAxis,
    /// The one that it was modelled with.
    Modelled,
    Any,
}

impl Expectation {
    pub fn of(rules: &Rules) -> Self {
        match rules.rest {
            Rest::Fallen => Self { is_planted: false, up: Up::ShortAxis, must_balance: rules.settle },
            Rest::Placed => Self { is_planted: false, up: Up::Modelled, must_balance: rules.settle },
            Rest::Leaning => Self { is_planted: false, up: Up::Any, must_balance: true },
            Rest::Planted => Self { is_planted: true, up: Up::Any, must_balance: false },
        }
    }
}

impl Up {
    /// The degrees from a prop with this `tilt` to the nearest pose that it may have.
    pub fn askew(self, tilt: f64) -> f64 {
        match self {
            Self::ShortAxis => tilt.min(90.0 - tilt),
            Self::Modelled => tilt,
            Self::Any => 0.0,
        }
    }
}
