use super::{chain::Plan, fill, part::Part, pattern::Pattern, recipe::entry_at, shortfall};
use crate::{Result, jobs::features};
use std::collections::BTreeMap;
use strew_geometry::Rect;
use strew_import::MOST_TILES;
use strew_model::{
    Address, Diagnostic, Pick, Proposal, Tile,
    settings::{Course, Stations},
};

const MOST_STATIONS: f64 = 1e7;

impl Pattern for &Stations {
    fn place<'a>(&self, plan: &Plan<'a, '_>) -> Result<Part<'a>> {
        place(plan, self)
    }

    fn why_empty(&self) -> &'static str {
        "props go only at stations"
    }
}

fn place<'a>(plan: &Plan<'a, '_>, stations: &Stations) -> Result<Part<'a>> {
    let (stage, context, layer) = (plan.stage, plan.context, plan.stage.layer);
    let mut job =
        features::Walk { stations: stations.clone(), address: stage.address, level: None, window: Rect::EMPTY };
    let length: f64 = match &mut job.stations.along {
        Course::Paths(paths) => {
            paths.iter().flat_map(|path| path.windows(2)).map(|ends| ends[0].distance(ends[1])).sum()
        }
        Course::EdgeOf(picks) => {
            if picks.contains(&Pick::Edge) {
                picks.extend(layer.site.on.iter().cloned());
            }
            (job.level, job.window) = (Some(stage.level.whole), stage.level.bounds(picks).grown(1.0));
            2.0 * job.window.size().element_sum()
        }
    };
    if length / stations.spacing > MOST_STATIONS {
        let message = format!(
            "`{}` would have {:.0} stations, and the most is {MOST_STATIONS}",
            layer.name,
            length / stations.spacing
        );
        return Err(stage.at("stations", Diagnostic::error(message).help("raise their `spacing`")).into());
    }
    if length / stations.spacing.max(context.settings.tile_size) > MOST_TILES as f64 {
        let message =
            format!("the stations of `{}` run for {length:.0} m, over more than {MOST_TILES} tiles", layer.name);
        return Err(stage
            .at("stations", Diagnostic::error(message).help("check `along`, or raise `tile_size`"))
            .into());
    }
    let shares = strew_features::shares(&layer.mix);
    let is_own =
        |station: &&Proposal| entry_at(&shares, Address(station.id).named("mix").stream().unit()) == plan.recipe.entry;
    let mut by_tile: BTreeMap<Tile, Vec<Proposal>> = BTreeMap::new();
    for station in context.get(&layer.id, None, &job)?.iter().filter(is_own) {
        by_tile.entry(Tile::of(station.at, context.settings.tile_size)).or_default().push(*station);
    }
    let tiles: Vec<Tile> = by_tile.keys().copied().collect();
    let offers = |tile| plan.admit(tile, context.runner.lend_value("the stations", by_tile[&tile].clone()));
    let mut part = fill::take_all(plan, &tiles, &offers)?;
    // A station that the gate refuses is not wanted; one that passes it and gets no prop is a gap in the line.
    let mut gaps = part.account.clone();
    gaps.refused.retain(|reason, _| reason.is_loss());
    part.requested = gaps.candidates();
    if gaps.kept > 0 && gaps.kept < part.requested {
        shortfall::report(plan, format!("`{}` filled {} of {} stations", part.name, gaps.kept, part.requested), &gaps);
    }
    Ok(part)
}
