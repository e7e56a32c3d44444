//! What the audit expects of each way of resting. It decides this for itself, from the family's settings alone.

use crate::Rules;
use strew_model::settings::Rest;

#[derive(Clone, Copy)]
pub(crate) struct Expectation {
    /// Whether every sole must be in the ground, with the rest of the hull free to overhang. Otherwise it lies on its contacts.
    pub is_planted: bool,
    pub up: Up,
    /// Whether its contacts must be able to hold it still.
    pub must_balance: bool,
    /// Whether, when it is alone, its weight is over its contacts with the ground.
    pub is_borne_from_below: bool,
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
        let lying =
            Self { is_planted: false, up: Up::ShortAxis, must_balance: rules.settle, is_borne_from_below: true };
        match rules.rest {
            Rest::Fallen => lying,
            Rest::Placed => Self { up: Up::Modelled, ..lying },
            Rest::Planted => Self { is_planted: true, up: Up::Any, must_balance: false, ..lying },
            Rest::Attached => Self { up: Up::Any, must_balance: false, is_borne_from_below: false, ..lying },
            Rest::Leaning => Self { up: Up::Any, must_balance: true, is_borne_from_below: false, ..lying },
        }
    }
}
