//! Controls that measure how far a spot is from something.

use super::{Control, Weighting};
use crate::{Rules, Surroundings, reach::BAND_SEARCH_MARGIN};
use strew_model::{AGAINST_REACH, Reason};

/// A distance query stops at its limit, so it looks this many metres past the last distance that matters.
const SEARCH_MARGIN: f64 = 1e-3;

pub(super) fn avoid<'a>(rules: &'a Rules, around: &'a Surroundings) -> Option<Control<'a>> {
    let outline = around.avoid?;
    Some(Control::new(Reason::Avoided, move |point| {
        let is_on = outline.distance(point.at, rules.site.storey(point.y), SEARCH_MARGIN) == 0.0;
        // Indoors, everything is between walls.
        Weighting::of(if is_on || (rules.site.open_sky && outline.encloses(point.at)) { 0.0 } else { 1.0 })
    }))
}

pub(super) fn band<'a>(rules: &'a Rules, around: &'a Surroundings) -> Option<Control<'a>> {
    let ([low, high], outline) = (rules.band?, around.structure?);
    Some(Control::new(Reason::OutsideBand, move |point| {
        let distance = outline.distance(point.at, rules.site.storey(point.y), high + BAND_SEARCH_MARGIN);
        let weighting = Weighting::inside((distance - low).min(high - distance), 0.0);
        let is_inside = || distance == 0.0 || (rules.site.open_sky && outline.encloses(point.at));
        if weighting.weight > 0.0 && is_inside() { Weighting::of(0.0) } else { weighting }
    }))
}

pub(super) fn against<'a>(rules: &'a Rules, around: &'a Surroundings) -> Option<Control<'a>> {
    let outline = around.against?;
    Some(Control::new(Reason::FarFromWall, move |point| {
        let distance = outline.distance(point.at, rules.site.storey(point.y), AGAINST_REACH + SEARCH_MARGIN);
        Weighting::of(if distance <= AGAINST_REACH { 1.0 } else { 0.0 })
    }))
}

pub(super) fn away<'a>(rules: &'a Rules, around: &'a Surroundings) -> impl Iterator<Item = Control<'a>> {
    rules.controls.away.iter().zip(&around.away).map(move |(away, outline)| {
        Control::new(Reason::KeptAway, move |point| {
            let distance =
                outline.distance(point.at, rules.site.storey(point.y), away.distance + away.fade + SEARCH_MARGIN);
            if distance == 0.0 {
                Weighting { weight: 0.0, missed_by: away.distance }
            } else {
                Weighting::inside(distance - away.distance, away.fade)
            }
        })
    })
}

pub(super) fn near<'a>(rules: &'a Rules, around: &'a Surroundings) -> impl Iterator<Item = Control<'a>> {
    rules.controls.near.iter().zip(&around.near).map(move |(near, outline)| {
        let (reach, elsewhere) = (near.distance + near.fade, if near.only { 0.0 } else { 1.0 });
        Control::new(Reason::OutsideBand, move |point| {
            let distance = outline.distance(point.at, rules.site.storey(point.y), reach + SEARCH_MARGIN);
            let attraction = Weighting::inside(reach - distance, near.fade).weight;
            Weighting::of(elsewhere + (near.strength - elsewhere) * attraction)
        })
    })
}
