//! Shares the spots of one tile among threads. Cover, and a build after an edit, have too few tiles to keep them busy.

use crate::{OrientedProps, Rules, Surroundings, seat_rows};
use rayon::prelude::*;
use std::ops::Range;
use strew_model::Seats;

/// Fewer spots are seated sooner than another thread wakes.
const FEWEST_TO_SHARE: usize = 256;

/// Gives just what `seat` does.
pub fn seat_side_by_side(props: OrientedProps, rules: &Rules, around: Surroundings) -> Seats {
    let halve = |rows: Range<usize>| {
        let middle = rows.start.midpoint(rows.end);
        if rows.len() < FEWEST_TO_SHARE { (rows, None) } else { (rows.start..middle, Some(middle..rows.end)) }
    };
    let seat = |rows| seat_rows(props, rows, rules, around);
    // Rayon splits a few times, and further only where an idle thread has taken a share.
    let mut shares: Vec<Seats> = rayon::iter::split(0..props.gated.spots.len(), halve).map(seat).collect();
    if shares.len() == 1 {
        return shares.remove(0);
    }
    let mut all = Seats { seated: Vec::with_capacity(props.gated.spots.len()), refused: Vec::new() };
    shares.into_iter().for_each(|share| all.append(share));
    all
}
