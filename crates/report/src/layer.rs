//! Gathers what the report shows of one layer of a build.

use crate::{
    html::{Budget, Curve, Dot, Family, Funnel, Layer, NearestNeighbour},
    jobs::{BinProps, BinRefusals},
};
use std::collections::BTreeMap;
use strew_build::{BuiltLayer, Context, PlacedPart, Result};
use strew_geometry::Rect;
use strew_model::{prop_name, settings::Amount};

pub(crate) fn section<'a>(context: &Context, built: &'a BuiltLayer, frame: Rect, budget: Budget) -> Result<Layer<'a>> {
    let BuiltLayer { placed, checked } = built;
    let (report, counts) = (&checked.report, placed.counts());
    let families = report.families.iter().map(|(name, family)| Family {
        name,
        placed: family.placed,
        nearest: family
            .nearest
            .zip(family.uniform_nearest)
            .map(|(median, if_uniform)| NearestNeighbour { median, if_uniform }),
    });
    let mut layer = Layer {
        name: &placed.settings.name,
        bounds: placed.bounds(),
        families: families.collect(),
        reading_counts: checked.reading_counts.clone(),
        curves: curves(built),
        ..Layer::default()
    };
    let readings: BTreeMap<u64, _> = checked.readings.iter().map(|reading| (reading.id, *reading)).collect();
    let side = budget.side(counts.refused.values().sum());
    for part in &placed.parts {
        let refusals = context.each("report", &Vec::from_iter(&part.tried), |&(&tile, tried)| {
            let verdicts = part.kept.get(&tile).and_then(|kept| kept.verdicts);
            let job = BinRefusals { spots: tried.gated, seats: tried.seats, verdicts, frame, side };
            context.get(&part.name, Some(tile), &job)
        })?;
        let of_passes = context.each("report", &part.cover_tries, |tried| {
            context.get(
                &part.name,
                None,
                &BinRefusals { spots: tried.spots, seats: tried.seats, verdicts: None, frame, side },
            )
        })?;
        refusals.iter().chain(&of_passes).for_each(|tile| layer.refused.absorb(tile));

        let family = report.families.keys().position(|name| *name == part.family.name).unwrap_or_default();
        let kept: Vec<_> = part.occupied().collect();
        if report.placed > budget.dots {
            let side = budget.side(report.placed);
            let binned = context.each("report", &kept, |&(tile, kept)| {
                context.get(&part.name, Some(tile), &BinProps { placed: kept.placed, family, frame, side })
            })?;
            binned.iter().for_each(|tile| layer.binned_props.absorb(tile));
            continue;
        }
        for (_, kept) in kept {
            layer.dots.extend(context.load(kept.placed)?.props.iter().map(|prop| Dot {
                id: prop_name(&placed.settings.id, prop.id),
                family,
                asset: &part.family.asset(prop.asset).path,
                at: prop.spot,
                scale: prop.scale,
                reading: readings.get(&prop.id).copied(),
            }));
        }
    }
    layer.dots.sort_by(|a, b| a.id.cmp(&b.id));
    let is_promised = report.placed == 0 || !matches!(placed.settings.amount, Amount::Density(_));
    let (requested, fell_short) = (report.requested, is_promised && report.placed < report.requested);
    layer.funnel = Some(Funnel { requested, fell_short, refused: counts.refused, spare: counts.spare });
    Ok(layer)
}

fn curves(BuiltLayer { placed, checked }: &BuiltLayer) -> Vec<Curve> {
    let count = |part: &PlacedPart| Curve {
        name: part.family.name.clone(),
        first_pass: 0,
        values: part.lacking.iter().map(|&props| props as f64).collect(),
        unit: "props to place",
    };
    let cover = checked.report.cover.iter().filter(|cover| !cover.passes.is_empty()).map(|cover| Curve {
        name: placed.settings.name.clone(),
        first_pass: 1,
        values: cover.passes.iter().map(|pass| pass.showing.length).collect(),
        unit: "metres showing",
    });
    placed.parts.iter().filter(|part| !part.lacking.is_empty()).map(count).chain(cover).collect()
}
