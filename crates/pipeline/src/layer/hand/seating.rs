//! Seats held props. They need sound ground and room, but no region or soft rule refuses them.

use super::wish::Wish;
use crate::{
    Result,
    jobs::{gate, orient, seat, topup},
    layer::{
        chain::Plan,
        fill::Even,
        ground::Stage,
        obstacle::{Obstacle, in_the_way},
        part::{Part, Tried},
        pattern::Turn,
        recipe::{Recipe, Target},
    },
};
use std::{collections::BTreeMap, sync::Arc};
use strew_audit::Role;
use strew_geometry::Rect;
use strew_model::{
    Diagnostic, Draws, Seats, Tile,
    settings::{Controls, Site},
};

/// One part for each family and each part that the originals are in. Those that fail go in `unmet`.
pub(super) fn seat<'a>(
    stage: &Stage<'a, '_>,
    wishes: &[Wish<'a>],
    unmet: &mut BTreeMap<u64, Diagnostic>,
) -> Result<Vec<(Option<usize>, Part<'a>)>> {
    let mut groups: BTreeMap<(Option<usize>, &str), Vec<&Wish<'a>>> = BTreeMap::new();
    wishes.iter().for_each(|wish| groups.entry((wish.from, wish.stock.name.as_str())).or_default().push(wish));
    let mut parts = Vec::new();
    for (&(from, family), wishes) in &groups {
        let name = format!("{}/edited-{}/{family}", stage.layer.id, from.map_or(0, |part| part + 1));
        let (stock, address) = (wishes[0].stock, stage.address);
        let recipe = Recipe {
            name,
            entry: 0,
            stock,
            address,
            pattern: Box::new(Even(Turn::Last)),
            band: None,
            target: Target::All,
            woodland: None,
        };
        let mut plan = Plan::new(stage, &recipe, &parts, false)?;
        loosen(&mut plan);
        plan.pitch.coverage.bounds = Rect::of(wishes.iter().map(|wish| wish.proposal.at)).grown(0.01);
        let part = seat_part(&plan, wishes)?;
        parts.push(part);
    }
    for part in &parts {
        for (id, obstacle) in failures(stage, &parts, part)? {
            let help = "move it elsewhere with `strew edit move`, or remove the edit with `strew edit clear`";
            unmet.insert(id, Diagnostic::warning(format!("it is refused as {obstacle}")).help(help));
        }
    }
    Ok(groups.keys().map(|key| key.0).zip(parts).collect())
}

/// Leaves only the rules that the audit holds a prop to.
fn loosen(plan: &mut Plan) {
    let site = Site { within: Vec::new(), without: Vec::new(), avoid: Vec::new(), ..plan.stage.layer.site.clone() };
    let rules = Arc::make_mut(&mut plan.pitch.rules);
    rules.controls = Controls::default();
    (rules.site, rules.window) = (site.clone(), Rect::EVERYWHERE);
    Arc::make_mut(&mut plan.seat_rules).site = site;
}

fn seat_part<'a>(plan: &Plan<'a, '_>, wishes: &[&Wish]) -> Result<Part<'a>> {
    let mut by_tile: BTreeMap<Tile, Vec<&Wish>> = BTreeMap::new();
    for &wish in wishes {
        let at = wish.as_built.map_or(wish.proposal.at, |seated| strew_geometry::plan(seated.prop.spot));
        by_tile.entry(Tile::of(at, plan.context.settings.tile_size)).or_default().push(wish);
    }
    let (name, tiles) = (&plan.recipe.name, Vec::from_iter(by_tile.keys().copied()));
    let tried = plan.context.each(name, &tiles, |&tile| Ok((tile, try_wishes(plan, tile, &by_tile[&tile])?)))?;
    let tried = BTreeMap::from_iter(tried);
    let kept = plan.context.each(name, &tiles, |&tile| {
        Ok((tile, plan.keep(tile, tried[&tile].seats, Some(plan.thin(tile, &tried)?), None)?))
    })?;
    let part = plan.part(Role::Scattered, tried, kept)?;
    Ok(Part { requested: part.account.kept, ..part })
}

fn try_wishes(plan: &Plan, tile: Tile, wishes: &[&Wish]) -> Result<Tried> {
    let (context, stock, assets) = (plan.context, plan.stock, plan.stock.catalogue);
    let fresh: BTreeMap<u64, &Wish> =
        wishes.iter().filter(|wish| wish.as_built.is_none()).map(|&wish| (wish.proposal.id, wish)).collect();
    let proposals = context.runner.lend_value("the edits", Vec::from_iter(fresh.values().map(|wish| wish.proposal)));
    let ground = plan.stage.ground(tile, stock.reach)?;
    let around = gate::Around { ground, avoid: None, around: None, near: vec![], away: vec![], masks: vec![] };
    let spots = plan.run(tile, &gate::Admit { proposals, rules: plan.pitch.rules.clone(), around })?;
    let admitted: Vec<&Wish> = context.load(spots)?.spots.iter().map(|spot| fresh[&spot.id]).collect();
    let draws = context.runner.lend_value("the edits", Draws::from_iter(admitted.iter().map(|wish| Some(wish.draw))));
    let rotations = admitted.iter().map(|wish| wish.rotation).collect();
    let attitudes = plan.run(tile, &orient::Hold { spots, draws, rotations, assets, rules: stock.orient })?;
    let job = seat::Seat { spots, draws, attitudes, assets, rules: plan.seat_rules.clone(), ground, avoid: None };
    let mut all = Seats::clone(&*context.load(plan.run(tile, &job)?)?);
    all.seated.extend(wishes.iter().filter_map(|wish| wish.as_built));
    let seats = context.runner.lend_value("the edits", all);
    Ok(Tried {
        offers: spots,
        draws,
        attitudes,
        seats,
        border: seats,
        refusals: plan.run(tile, &topup::Refusals { spots, seats })?,
    })
}

fn failures(stage: &Stage, parts: &[Part], part: &Part) -> Result<Vec<(u64, Obstacle)>> {
    let (context, mut failures) = (stage.context, Vec::new());
    for (tile, tried) in &part.tried {
        let (offers, seats) = (context.load(tried.offers)?, context.load(tried.seats)?);
        failures
            .extend(offers.refused.iter().chain(&seats.refused).map(|refusal| (refusal.id, Obstacle::from(refusal))));
        let verdicts = part.kept[tile].verdicts.map(|verdicts| context.load(verdicts)).transpose()?.unwrap_or_default();
        for (seated, rule) in seats.seated.iter().zip(&*verdicts).filter_map(|(seated, rule)| Some((seated, (*rule)?)))
        {
            let obstacle = in_the_way(stage, &Vec::from_iter(parts), part.stock, seated)?;
            failures.push((seated.prop.id, obstacle.unwrap_or(Obstacle { rule, by: None, blocker: None })));
        }
    }
    Ok(failures)
}
