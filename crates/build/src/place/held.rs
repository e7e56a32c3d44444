//! Asks for the jobs that seat props which are held by hand.

use crate::{
    failure::Result,
    jobs::{gate, orient, topup},
    place::{
        layer_driver::LayerDriver, obstacle::obstacles, part_driver::HeldPart, spawn_area::SpawnArea,
        tile_jobs::TileJobs,
    },
    placed::{PlacedPart, TriedTile},
};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_features::held::{EditPlan, HeldGroup, HeldProp};
use strew_gate::Rules;
use strew_model::{PackedDraws, Seats, Tile};
use strew_topup::Obstacle;

/// Seats each of the plan's groups, and tells it of the props that fail.
pub fn seat(layer: &LayerDriver, plan: &mut EditPlan) -> Result<Vec<HeldPart>> {
    let mut held: Vec<HeldPart> = Vec::new();
    for group in plan.groups(layer.layer) {
        held.push(HeldPart { from: group.from, placed: seat_group(layer, &group, &held)? });
    }
    let parts: Vec<&PlacedPart> = held.iter().map(|held| &held.placed).collect();
    parts.iter().try_for_each(|part| report_failures(layer, &parts, part, plan))?;
    Ok(held)
}

fn seat_group(layer: &LayerDriver, group: &HeldGroup, before: &[HeldPart]) -> Result<PlacedPart> {
    let area = SpawnArea::whole(layer).under(Rules::for_held_props);
    let mut jobs = TileJobs::new(layer, &group.name, layer.project.family(group.family), area);
    (jobs.bounds, jobs.siblings) = (group.bounds.grown(jobs.drift()), before.iter().map(|held| &held.placed).collect());
    let by_tile = Tile::sort_into(group.props.iter().copied(), layer.tile_size(), |prop| prop.at());
    let (context, tiles) = (layer.context, jobs.tiles_reached(&Vec::from_iter(by_tile.keys().copied())));
    let tried = context.each(&group.name, &tiles, |&tile| {
        Ok((tile, try_props(&jobs, tile, by_tile.get(&tile).map_or(&[], Vec::as_slice))?))
    })?;
    let tried = jobs.hand_over(&BTreeMap::from_iter(tried))?;
    let kept = context.each(&group.name, &tiles, |&tile| {
        jobs.keep(tile, tried[&tile].seats, Some(jobs.thin(tile, &tried, Vec::new())?), None)
    })?;
    jobs.finish(Role::Scattered, tried, kept)
}

fn try_props(jobs: &TileJobs, tile: Tile, props: &[&HeldProp]) -> Result<TriedTile> {
    let (context, family, runner) = (jobs.layer.context, jobs.family, &jobs.layer.context.runner);
    let to_seat: BTreeMap<u64, &HeldProp> =
        props.iter().filter(|prop| prop.as_built.is_none()).map(|&prop| (prop.proposal.id, prop)).collect();
    let proposals = runner.lend_value("the edits", Vec::from_iter(to_seat.values().map(|prop| prop.proposal)));
    let (rules, around) = (jobs.area.rules.clone(), jobs.area.around(tile, family.size.reach)?);
    let spots = jobs.face(tile, jobs.run(tile, &gate::Admit { proposals, rules, around })?)?;
    let admitted: Vec<&HeldProp> = context.load(spots)?.spots.iter().map(|spot| to_seat[&spot.id]).collect();
    let draws =
        runner.lend_value("the edits", PackedDraws::from(Vec::from_iter(admitted.iter().map(|prop| Some(prop.draw)))));
    let rotations = admitted.iter().map(|prop| prop.rotation).collect();
    let job = orient::Hold { spots, draws, rotations, assets: family.catalogue, rules: family.orient };
    let attitudes = jobs.run(tile, &job)?;
    let mut all = Seats::clone(&*context.load(jobs.seat(tile, spots, draws, attitudes, None)?)?);
    all.seated.extend(props.iter().filter_map(|prop| prop.as_built));
    let seats = runner.lend_value("the edits", all);
    let refusals = jobs.run(tile, &topup::Refusals { spots, seats })?;
    Ok(TriedTile { gated: spots, draws, attitudes, seats, border: seats, refusals })
}

fn report_failures(layer: &LayerDriver, all: &[&PlacedPart], part: &PlacedPart, plan: &mut EditPlan) -> Result<()> {
    let context = layer.context;
    for (tile, tried) in &part.tried {
        let (gated, seats) = (context.load(tried.gated)?, context.load(tried.seats)?);
        gated.refused.iter().chain(&seats.refused).for_each(|refusal| plan.refuse(refusal.id, Obstacle::from(refusal)));
        let verdicts = part.kept[tile].verdicts.map(|verdicts| context.load(verdicts)).transpose()?.unwrap_or_default();
        for (seated, &verdict) in seats.seated.iter().zip(&*verdicts) {
            let Some(rule) = verdict else { continue };
            let obstacle =
                obstacles(layer, all, &part.name, &part.family, seated)?.into_iter().find(|it| it.rule == rule);
            plan.refuse(seated.prop.id, obstacle.unwrap_or(Obstacle { rule, by: None, blocker: None }));
        }
    }
    Ok(())
}
