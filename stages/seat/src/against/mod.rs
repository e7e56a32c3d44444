//! Seats props at the walls that `against` names. Each leaves its spot for the nearest wall, and passes the gate again there.

mod backing;
mod leaning;
mod wall;

use crate::{Gate, OrientedProps, Rules, Surroundings, local_ground::LocalGround, ways};
use strew_model::{
    AGAINST_REACH, Seats, Spot,
    settings::{Range, Rest},
};
use wall::Walls;

/// How far from its spot a prop of this radius looks for a wall. The gate measures to a disc around an earlier prop,
/// whose sides may be farther.
fn search_distance(radius: f64) -> f64 {
    2.0 * AGAINST_REACH + radius
}

/// How far from its first spot any part of a prop may end, if it reaches `prop_reach` from its own centre.
pub fn reach_against(prop_reach: f64) -> f64 {
    search_distance(prop_reach) + 2.0 * prop_reach
}

/// As [`crate::seat`], but a prop's `spot` is where it ends, which may be on another tile. `lean` is its family's.
pub fn seat_against(props: OrientedProps, rules: &Rules, lean: Range, around: Surroundings, gate: Gate) -> Seats {
    let mut local = LocalGround::new(around, &rules.site);
    let (walls, mut way) = (Walls::new(around.terrain, &local.is_wall), ways::of(rules, &local));
    ways::each_prop(props, 0..props.gated.spots.len(), around.terrain, |request, first| {
        let (spot, seating) = match rules.rest {
            Rest::Leaning => leaning::seat(request, lean, &walls, &mut local, gate)?,
            rest => backing::seat(request, rest, &mut *way, &walls, &mut local, gate)?,
        };
        Ok((Spot { home: spot.home, ..*first }, seating))
    })
}
