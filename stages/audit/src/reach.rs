//! How far around a prop the audit must be able to see, in metres.

use crate::Role;

/// The ground and the props that may bear one which reaches `prop_reach` from its spot.
pub fn of_support(role: Role, prop_reach: f64) -> f64 {
    /// A member of a pile may be borne by a chain of others, which is followed for this many reaches.
    const CHAIN: f64 = 8.0;
    match role {
        Role::Pile | Role::Fill => CHAIN * prop_reach,
        Role::Scattered | Role::Cover | Role::Found => prop_reach,
    }
}

/// The spots of other props, which reach `other_reach`, that could touch one or break its `spacing`.
pub fn of_neighbours(spacing: f64, support_reach: f64, other_reach: f64) -> f64 {
    /// More than any gap that counts as touching.
    const SPARE: f64 = 0.1;
    spacing.max(support_reach + other_reach) + SPARE
}
