//! Asks for a layer's figures, and notes the rules that had no effect.

use crate::{
    failure::Result,
    jobs::summary::{MeasureNearest, Uniform},
    place::{layer_driver::LayerDriver, spawn_area::SpawnArea},
    placed::{PlacedLayer, PlacedPart},
    report::{FamilyReport, LayerReport},
};
use std::collections::BTreeMap;
use strew_features::spacing_report::{Nearest, is_compared, sample, uniform_request};
use strew_gate::Rules;
use strew_model::{Census, Diagnostic, Severity};
use strew_runner::Digest;
use strew_topup::shortfall;

pub fn summarise(
    layer: &LayerDriver,
    placed: &PlacedLayer,
    census: Census,
    notes: &mut Vec<Diagnostic>,
) -> Result<LayerReport> {
    let (settings, counts) = (layer.layer, placed.counts());
    let (mut families, is_judged) = (BTreeMap::new(), layer.context.options.narrowing.judges(settings));
    for (entry, mix) in settings.mix.iter().enumerate() {
        let own: Vec<&PlacedPart> = placed.parts.iter().filter(|part| part.family.name == mix.family).collect();
        let count: u64 = own.iter().map(|part| part.counts.kept).sum();
        let has_pairs = is_judged && count >= 2;
        let nearest = if has_pairs { measure_nearest(layer, &mix.family, &own, count)? } else { Nearest::default() };
        notes.extend(nearest.warning(settings, entry, count).map(|warning| layer.locate(warning)));
        let share = count as f64 / counts.kept.max(1) as f64;
        let report = FamilyReport { placed: count, share, nearest: nearest.props, uniform_nearest: nearest.uniform };
        families.insert(mix.family.clone(), report);
    }
    let mut rejected = BTreeMap::from_iter(counts.refused.iter().map(|(reason, count)| (reason.name(), *count)));
    rejected.extend((counts.spare > 0).then_some((LayerReport::NOT_NEEDED, counts.spare)));
    Ok(LayerReport {
        name: settings.name.clone(),
        requested: placed.parts.iter().map(|part| part.requested).sum(),
        placed: counts.kept,
        candidates: counts.candidates(),
        rejected,
        families,
        poses: census.poses,
        gaps: census.gaps,
        cover: placed.parts.iter().rev().find_map(|part| part.cover.clone()),
    })
}

fn measure_nearest(layer: &LayerDriver, family: &str, parts: &[&PlacedPart], count: u64) -> Result<Nearest> {
    let (context, setup) = (layer.context, &layer.setup);
    let on = |tile| parts.iter().filter_map(move |part| part.kept.get(&tile)).filter(|kept| kept.count > 0);
    let tiles = sample(&setup.ground.tiles, |tile| on(tile).map(|kept| kept.count).sum());
    let area = SpawnArea::whole(layer).under(Rules::without_attraction);
    let (request, subject) =
        (uniform_request(setup.address, count, setup.ground.area), format!("{}/{family}/uniform", layer.layer.id));
    let compared = if is_compared(layer.layer) { tiles } else { &[] };
    let key = Digest::of_value(&(layer.digest(), &subject, &request));
    let uniform = context.steps(
        &subject,
        key,
        compared,
        |&tile| (tile, key),
        |&tile| context.run(&subject, Some(tile), &Uniform { draw: area.scatter_job(tile, request.clone())? }),
    )?;
    let placed = tiles.iter().flat_map(|&tile| on(tile)).map(|kept| kept.placed).collect();
    Ok(*context.get(&subject, None, &MeasureNearest { placed, uniform })?)
}

/// The rules that had no effect, or else why the layer is empty.
pub fn idle_rules(layer: &LayerDriver, placed: &PlacedLayer, earlier_notes: &[Diagnostic]) -> Vec<Diagnostic> {
    if !layer.context.options.narrowing.judges(layer.layer) {
        return Vec::new();
    }
    let counts = placed.counts();
    if counts.kept > 0 {
        let (rules, has_refused) = (&layer.setup.rules, |reason| counts.refused.contains_key(&reason));
        let bounds_of = |picks: &_| layer.bounds_of(picks);
        let idle =
            rules.without_effect(layer.layer, has_refused, (layer.setup.ground.bounds, counts.candidates()), bounds_of);
        return idle.into_iter().map(|rule| layer.locate(rule)).collect();
    }
    let empty = shortfall::of_empty_layer(layer.layer, &counts).map(|empty| layer.locate(empty));
    // A missed count has said so already.
    let is_known =
        |empty: &Diagnostic| earlier_notes.iter().any(|it| it.severity == Severity::Error && it.place == empty.place);
    Vec::from_iter(empty.filter(|empty| !is_known(empty)))
}
