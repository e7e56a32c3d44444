//! How a layer's props are divided among the families of its mix.

use strew_model::settings::{Layer, MixEntry};

/// A share that should be a whole number of props still is, whatever rounding did to it.
const ROUNDING_TOLERANCE: f64 = 1e-9;

/// Each entry's share: by weight, with what is over a `max_share` passed to the others.
pub fn shares(mix: &[MixEntry]) -> Vec<f64> {
    let mut is_capped = vec![false; mix.len()];
    loop {
        let entries = || mix.iter().zip(&is_capped);
        let left = 1.0 - entries().filter(|entry| *entry.1).map(|entry| entry.0.max_share).sum::<f64>();
        let weight: f64 = entries().filter(|entry| !*entry.1).map(|entry| entry.0.weight).sum();
        let share = |(entry, &is_capped): (&MixEntry, &bool)| match is_capped {
            true => entry.max_share,
            false if weight > 0.0 => left * entry.weight / weight,
            false => 0.0,
        };
        let shares: Vec<f64> = entries().map(share).collect();
        match (0..mix.len()).find(|&index| shares[index] > mix[index].max_share) {
            Some(index) => is_capped[index] = true,
            None => return shares,
        }
    }
}

/// The shares by which an arrangement offers its places to `entry`. Where fields decide, it is offered them all.
pub fn shares_of_places(layer: &Layer, entry: usize) -> Vec<f64> {
    if layer.is_blended() {
        (0..layer.mix.len()).map(|other| f64::from(other == entry)).collect()
    } else {
        shares(&layer.mix)
    }
}

/// Whole numbers that add up to `count`, by the largest remainder method.
///
/// None is over its `max_share` unless rounding leaves no other way.
pub(crate) fn quotas(mix: &[MixEntry], count: u64) -> Vec<u64> {
    let exact: Vec<f64> = shares(mix).iter().map(|share| share * count as f64).collect();
    let mut quotas: Vec<u64> = exact.iter().map(|value| (value + ROUNDING_TOLERANCE) as u64).collect();
    for _ in quotas.iter().sum()..count {
        let has_room =
            |index: usize| (quotas[index] + 1) as f64 <= mix[index].max_share * count as f64 + ROUNDING_TOLERANCE;
        let priority = |index: usize| (mix[index].weight > 0.0, has_room(index), exact[index] - quotas[index] as f64);
        let first_in_line =
            (0..mix.len()).rev().max_by(|&a, &b| priority(a).partial_cmp(&priority(b)).unwrap_or(a.cmp(&b)));
        first_in_line.into_iter().for_each(|index| quotas[index] += 1);
    }
    quotas
}

/// `count` in `parts` whole shares that differ by one at most, the larger first.
pub(crate) fn split_evenly(count: u64, parts: u64) -> impl Iterator<Item = u64> {
    (0..parts).map(move |part| count / parts + u64::from(part < count % parts))
}

/// The entry of a mix that a uniform `draw` lands on.
pub(crate) fn entry_at(shares: &[f64], mut draw: f64) -> usize {
    let is_drawn = |share: &f64| {
        draw -= share;
        draw < 0.0
    };
    shares.iter().position(is_drawn).or_else(|| shares.iter().rposition(|&share| share > 0.0)).unwrap_or(0)
}
