//! The controls that read a weight from fields: a layer's `where`, and that of the entries of its mix.

use super::{Control, GroundPoint, Weighting};
use crate::{Blend, Rules, Surroundings, fields::Sampler};
use strew_model::{Address, Purpose, Reason};

pub(super) fn fields<'a>(rules: &'a Rules, around: &'a Surroundings) -> impl Iterator<Item = Control<'a>> {
    let (own, of_mix) = around.fields.split_at(rules.controls.fields.len());
    let own = own.iter().map(|field| Control::new(Reason::Field, move |point| Weighting::of(field.share(point))));
    let blend =
        |blend| Control::new(Reason::Field, move |point| Weighting::of(blended(blend, of_mix, point, rules.world)));
    own.chain(rules.blend.as_ref().map(blend))
}

/// An entry's share of the mix at a point, over the share that it tried for. So the entries together keep the layer's density.
fn blended(blend: &Blend, fields: &[Sampler], point: &GroundPoint, world: Address) -> f64 {
    let (mut fields, mut before, mut own, mut total) = (fields.iter(), 0.0, 0.0, 0.0);
    for (entry, (share, uses)) in blend.entries.iter().enumerate() {
        let weight = fields.by_ref().take(uses.len()).fold(*share, |weight, field| weight * field.share(point));
        if entry == blend.entry {
            (before, own) = (total, weight);
        }
        total += weight;
    }
    if own == 0.0 {
        0.0
    } else if blend.shares_places {
        let place = world.purpose(Purpose::Mix).with(point.at.x.to_bits()).with(point.at.y.to_bits());
        f64::from((before..before + own).contains(&(place.stream().unit() * total)))
    } else {
        own / total * blend.greatest_weight
    }
}
