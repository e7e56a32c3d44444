//! A further pass of a top-up seats only the spots that the last pass did not have.

use crate::OrientedProps;
use std::collections::BTreeMap;
use strew_model::{GatedSpots, Refusal, Seated, Seats};

/// What `seat` would give for all of `props`. It is given only the spots that are new since `spots` gave `seats`.
pub fn seat_again<E>(
    props: OrientedProps,
    (spots, seats): (&GatedSpots, &Seats),
    seat: impl FnOnce(OrientedProps) -> Result<Seats, E>,
) -> Result<Seats, E> {
    let (all, before) = (&props.gated.spots, BTreeMap::from_iter(spots.spots.iter().map(|spot| (spot.id, spot))));
    let new = Vec::from_iter((0..all.len()).filter(|&row| before.get(&all[row].id) != Some(&&all[row])));
    let gated = GatedSpots { spots: new.iter().map(|&row| all[row]).collect(), ..GatedSpots::default() };
    let (draws, attitudes) = new.iter().map(|&row| (props.draws[row], props.attitudes[row])).unzip();
    let new_props = OrientedProps { gated: &gated, draws: &draws, attitudes: &attitudes, ..props };
    let fresh = if new.is_empty() { Seats::default() } else { seat(new_props)? };
    let (old, mut new, mut merged) =
        (BTreeMap::from_iter(outcomes(seats)), new.into_iter().peekable(), Seats::default());
    // Both lists of the new spots' outcomes are in the spots' order.
    let (mut seated, mut refused) = (fresh.seated.into_iter().peekable(), fresh.refused.into_iter());
    for (row, spot) in all.iter().enumerate() {
        if new.next_if_eq(&row).is_none() {
            match old[&spot.id] {
                Ok(seated) => merged.seated.push(*seated),
                Err(refusal) => merged.refused.push(refusal.clone()),
            }
        } else if let Some(seated) = seated.next_if(|seated| seated.prop.id == spot.id) {
            merged.seated.push(seated);
        } else {
            merged.refused.extend(refused.next());
        }
    }
    Ok(merged)
}

fn outcomes(seats: &Seats) -> impl Iterator<Item = (u64, Result<&Seated, &Refusal>)> {
    let refused = seats.refused.iter().map(|refusal| (refusal.id, Err(refusal)));
    seats.seated.iter().map(|seated| (seated.prop.id, Ok(seated))).chain(refused)
}
