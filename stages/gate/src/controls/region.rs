//! The controls for a layer's `within` and `without` regions.

use super::{Control, Weighting};
use strew_model::{Reason, settings::Site};

pub(super) fn within(site: &Site) -> Option<Control<'_>> {
    let control = Control::new(Reason::OutsideRegion, |point| {
        let weightings = site.within.iter().map(|region| Weighting::inside(region.shape.depth(point.at), region.fade));
        weightings
            .max_by(|a, b| (a.weight - a.missed_by).total_cmp(&(b.weight - b.missed_by)))
            .unwrap_or(Weighting::NEUTRAL)
    });
    (!site.within.is_empty()).then_some(control)
}

pub(super) fn without(site: &Site) -> impl Iterator<Item = Control<'_>> {
    site.without.iter().map(|region| {
        let reach = region.shape.bounds().grown(region.fade);
        Control::new(Reason::Excluded, move |point| {
            if reach.contains(point.at) {
                Weighting::inside(-region.shape.depth(point.at), region.fade)
            } else {
                Weighting::NEUTRAL
            }
        })
    })
}
