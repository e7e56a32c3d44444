//! Seats the spots of one tile on several threads, for a pass that has too few tiles to keep them busy.

use crate::{OrientedProps, Rules, Surroundings, seat};
use rayon::prelude::*;
use strew_model::{GatedSpots, Seats};

/// So many spots take about half a millisecond.
const BATCH: usize = 128;

/// Gives just what `seat` does.
pub fn seat_side_by_side(props: OrientedProps, rules: &Rules, around: Surroundings) -> Seats {
    let seat_batch = |(number, spots): (usize, &[_])| {
        let rows = number * BATCH..number * BATCH + spots.len();
        let gated = GatedSpots { spots: spots.to_vec(), ..GatedSpots::default() };
        let (draws, attitudes) = (props.draws[rows.clone()].to_vec(), props.attitudes[rows].to_vec());
        seat(OrientedProps { gated: &gated, draws: &draws, attitudes: &attitudes, ..props }, rules, around)
    };
    let mut all = Seats { seated: Vec::with_capacity(props.gated.spots.len()), refused: Vec::new() };
    for Seats { seated, refused } in props.gated.spots.par_chunks(BATCH).enumerate().map(seat_batch).collect::<Vec<_>>()
    {
        all.seated.extend(seated);
        all.refused.extend(refused);
    }
    all
}
