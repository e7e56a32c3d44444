//! Loosens the places of a regular pattern, each by its own id, and shares them among the entries of a mix.

use crate::shares::entry_at;
use strew_geometry::heading;
use strew_model::{Address, Proposal, Purpose, settings::Disorder};

/// The place after its jitter, which is uniform over a disc, unless chance leaves it empty.
pub(crate) fn loosened(place: Proposal, Disorder { jitter, chance }: Disorder) -> Option<Proposal> {
    let mut stream = Address(place.id).purpose(Purpose::Disorder).stream();
    let (is_used, shift) = (stream.unit() < chance, heading(stream.angle()) * jitter * stream.unit().sqrt());
    is_used.then(|| Proposal { at: if jitter > 0.0 { place.at + shift } else { place.at }, ..place })
}

/// The entry of the mix that the place with this id gets.
pub(crate) fn entry_of(id: u64, shares: &[f64]) -> usize {
    entry_at(shares, Address(id).purpose(Purpose::Mix).stream().unit())
}
