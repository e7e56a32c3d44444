//! Asks for the sites of a band's piles, and for a pile on each site that the search tries.

use crate::{
    failure::Result,
    jobs::{neighbours::Neighbours, seat, topup},
    place::{centres::CentreJobs, part_driver::PartDriver, spawn_area::SpawnArea},
    placed::PlacedPart,
};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_features::pattern::piles::{Attempt, BuiltPile, PilePlan};
use strew_geometry::{Rect, plan as in_plan};
use strew_model::{Seats, Tile, settings::Band};
use strew_runner::Artifact;
use strew_seat::{Member, PileReach, PileRules};
use strew_topup::{CandidateCounts, NodeCount};

#[derive(Clone, Copy)]
struct Pile {
    seats: Artifact<Seats>,
    bounds: Rect,
}

pub fn place(part: &PartDriver, band: &Band) -> Result<PlacedPart> {
    let (layer, context) = (part.layer, part.layer.context);
    context.runner.in_sequence(|| {
        let (plan, name) =
            (PilePlan::new(part.plan, band, &part.conditions.props), &format!("{}/sites", part.plan.name));
        let area = &SpawnArea::band(layer, name, &band.around, plan.site_distance)?;
        let sites =
            CentreJobs { context, area, name }.search(plan.site_search(&area.conditions(part.conditions.props)))?;
        let (mut search, mut refused) = (plan.search(sites.spots), sites.shortfall.unwrap_or_default());
        while let Some(attempt) = search.attempt() {
            let pile = build(part, band, attempt, search.piles())?;
            let seats = context.load(pile.seats)?;
            refused.absorb(&CandidateCounts::of_refusals(seats.refused.iter()));
            search.record(pile, seats.seated.len() as u64);
        }
        layer.note(search.warning(part.plan));
        let mut placed = share_among_tiles(part, search.piles())?;
        placed.counts.absorb(&refused);
        let (target, count) = (&part.plan.target, part.plan.target.count());
        let missing = [NodeCount { home: None, count: count - placed.counts.kept }];
        Ok(part.conclude(placed, |delivery| delivery.of_count(target, count, &missing)))
    })
}

fn build(part: &PartDriver, band: &Band, attempt: Attempt, earlier: &[BuiltPile<Pile>]) -> Result<Pile> {
    let (layer, context, family, name) = (part.layer, part.layer.context, part.jobs.family, &part.plan.name);
    let members: Vec<Member> = attempt.members(&family.pool).map(|(id, draw)| Member { id, draw }).collect();
    let (reach, at) = (PileReach::new(members.len(), family.size.reach), in_plan(attempt.site.at));
    let (tile, bounds, spacing) =
        (Tile::of(at, layer.tile_size()), Rect::around(at, reach.members), layer.layer.spacing);
    let near = earlier.iter().map(|built| built.handle).filter(|pile| pile.bounds.grown(spacing).overlaps(bounds));
    let footprints = near.map(|Pile { seats, .. }| {
        let selection = context.run(name, None, &topup::Select { seats, verdicts: None, cut: None })?;
        context.run(name, None, &topup::Footprints { seats, selection })
    });
    let footprints = footprints.collect::<Result<_>>()?;
    let mut neighbours = part.jobs.neighbours(bounds);
    neighbours.push(Neighbours { footprints, catalogue: family.catalogue, rest: family.settings.rest, spacing });
    let job = seat::BuildPile {
        site: attempt.site,
        members,
        pile: PileRules { kind: band.pile, band: band.distance, hugs_wall: attempt.hugs_wall },
        assets: family.catalogue,
        rules: part.jobs.seat_rules.clone(),
        ground: layer.ground(tile, reach.ground)?,
        avoid: layer.avoided(&layer.layer.site.avoid, tile, reach.members)?,
        around: layer.structure(&band.around, tile, band.distance[1] + reach.members)?,
        neighbours,
    };
    Ok(Pile { seats: context.run(&format!("{name} at {:016x}", attempt.site.id), Some(tile), &job)?, bounds })
}

/// Hands each member to the tile that owns it.
fn share_among_tiles(part: &PartDriver, piles: &[BuiltPile<Pile>]) -> Result<PlacedPart> {
    let mut by_tile: BTreeMap<Tile, Vec<Artifact<Seats>>> = BTreeMap::new();
    for Pile { seats, bounds } in piles.iter().map(|built| built.handle) {
        Tile::covering(bounds, part.layer.tile_size()).for_each(|tile| by_tile.entry(tile).or_default().push(seats));
    }
    let keep = |(tile, groups)| {
        let seats = part.jobs.run(tile, &topup::Gather { square: part.layer.context.square(tile), groups })?;
        part.jobs.keep(tile, seats, None, None)
    };
    part.jobs.finish(Role::Pile, BTreeMap::new(), by_tile.into_iter().map(keep).collect::<Result<_>>()?)
}
