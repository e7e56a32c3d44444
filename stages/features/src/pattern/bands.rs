//! Props within some distance of a structure. Each band is two parts: its piles, and the rest, scattered evenly.

use crate::{PartPlan, Pattern, pattern::piles::Piling, shares::split_evenly};
use strew_model::{Purpose, Target, settings::Band};

/// Shares the props of `whole` equally among its bands. A density is taken over `layer_area`, not over the bands.
pub(crate) fn divide(whole: &PartPlan, bands: &[Band], layer_area: f64) -> Vec<PartPlan> {
    let counts = split_evenly(whole.target.on_area(layer_area), bands.len() as u64);
    let mut parts = Vec::new();
    for ((band, count), number) in bands.iter().zip(counts).zip(0..) {
        let name = format!("{}/band-{}", whole.name, number + 1);
        let address = whole.address.purpose(Purpose::Band).with(number);
        let piled = (band.pile_share * count as f64).round() as u64;
        parts.push(PartPlan {
            name: format!("{name}/piles"),
            address: address.purpose(Purpose::Piles),
            pattern: Pattern::Piles(Piling::in_band(band)),
            target: Target::Count(piled),
            ..whole.clone()
        });
        let (pattern, target) = (Pattern::Band(band.clone()), Target::Count(count - piled));
        parts.push(PartPlan { name, address, pattern, target, ..whole.clone() });
    }
    parts
}
