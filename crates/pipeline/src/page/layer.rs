//! One layer's share of the report.

use crate::{
    Result,
    context::Context,
    jobs::page::{BinProps, BinRefusals},
    layer::{Dressed, Part},
};
use std::collections::BTreeMap;
use strew_export::report::{Budget, Curve, Dot, Family, Funnel, Layer};
use strew_geometry::Rect;
use strew_model::{prop_name, settings::Amount};
use strew_topup::Account;

pub(super) fn section<'a>(context: &Context, dressed: &'a Dressed, frame: Rect, budget: Budget) -> Result<Layer<'a>> {
    let (report, mut account) = (&dressed.report, Account::default());
    dressed.parts.iter().for_each(|part| account.absorb(&part.account));
    let families = report.families.iter().map(|(name, family)| Family {
        name,
        placed: family.placed,
        nearest: family.nearest.zip(family.uniform_nearest),
    });
    let mut layer = Layer {
        name: &dressed.layer.name,
        bounds: dressed.bounds(),
        families: families.collect(),
        spread: dressed.measured.spread.clone(),
        curves: curves(dressed),
        ..Layer::default()
    };
    let readings: BTreeMap<u64, _> = dressed.measured.readings.iter().map(|reading| (reading.id, *reading)).collect();
    let side = budget.side(account.refused.values().sum());
    for part in &dressed.parts {
        let refusals = context.each("report", &Vec::from_iter(&part.tried), |&(&tile, tried)| {
            let verdicts = part.kept.get(&tile).and_then(|kept| kept.verdicts);
            let job = BinRefusals { spots: tried.offers, seats: tried.seats, verdicts, frame, side };
            context.get(&part.name, Some(tile), &job)
        })?;
        let of_passes = context.each("report", &part.passes, |&(spots, seats)| {
            context.get(&part.name, None, &BinRefusals { spots, seats, verdicts: None, frame, side })
        })?;
        refusals.iter().chain(&of_passes).for_each(|tile| layer.refused.absorb(tile));

        let family = report.families.keys().position(|name| *name == part.stock.name).unwrap_or_default();
        let kept: Vec<_> = part.kept.iter().filter(|(_, kept)| kept.count > 0).collect();
        if report.placed > budget.dots {
            let side = budget.side(report.placed);
            let crowds = context.each("report", &kept, |&(&tile, kept)| {
                context.get(&part.name, Some(tile), &BinProps { placed: kept.placed, family, frame, side })
            })?;
            crowds.iter().for_each(|tile| layer.crowd.absorb(tile));
            continue;
        }
        for (_, kept) in kept {
            layer.dots.extend(context.load(kept.placed)?.props.iter().map(|prop| Dot {
                id: prop_name(&dressed.layer.id, prop.id),
                family,
                asset: &part.stock.assets[usize::from(prop.asset)].path,
                at: prop.spot,
                scale: prop.scale,
                reading: readings.get(&prop.id).copied(),
            }));
        }
    }
    let is_promised = report.placed == 0 || !matches!(dressed.layer.amount, Amount::Density(_));
    let (requested, fell_short) = (report.requested, is_promised && report.placed < report.requested);
    layer.funnel = Some(Funnel { requested, fell_short, refused: account.refused, spare: account.spare });
    Ok(layer)
}

fn curves(dressed: &Dressed) -> Vec<Curve> {
    let count = |part: &Part| Curve {
        name: part.stock.name.clone(),
        first_pass: 0,
        values: part.lacking.iter().map(|&props| props as f64).collect(),
        unit: "props to place",
    };
    let cover = dressed.report.cover.iter().filter(|cover| !cover.passes.is_empty()).map(|cover| Curve {
        name: dressed.layer.name.clone(),
        first_pass: 1,
        values: cover.passes.iter().map(|pass| pass.showing.length).collect(),
        unit: "metres showing",
    });
    dressed.parts.iter().filter(|part| !part.lacking.is_empty()).map(count).chain(cover).collect()
}
