//! Finds a site for each of a band's piles, and builds it there.

use super::{
    centres::Centres,
    chain::{Pitch, Plan},
    part::Part,
    pattern::{Pattern, Turn},
    shortfall,
};
use crate::{
    Result,
    jobs::{Neighbours, seat, topup},
};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_features::{draw_one, split_evenly};
use strew_geometry::{Rect, plan as in_plan};
use strew_model::{
    Address, Diagnostic, Seats, Spot, Tile,
    settings::{Band, PileKind},
};
use strew_runner::Artifact;
use strew_seat::{Member, PileRules, pile_reach};
use strew_topup::Account;

/// How many sites a pile tries, first with a wall behind all of it and then without.
const TRIES: usize = 24;

/// A pile that has been built, with the box around it.
type Built = (Artifact<Seats>, Rect);

pub(super) struct Piles<'a>(pub &'a Band);

impl Pattern for Piles<'_> {
    fn place<'a>(&self, plan: &Plan<'a, '_>) -> Result<Part<'a>> {
        plan.context.undivided(|| place(plan, self.0))
    }

    fn why_empty(&self) -> &'static str {
        "props go only at the sites of piles"
    }

    fn turn(&self) -> Turn {
        Turn::Piles
    }
}

fn place<'a>(plan: &Plan<'a, '_>, band: &Band) -> Result<Part<'a>> {
    let (stage, recipe, context) = (plan.stage, plan.recipe, plan.context);
    let count = recipe.target.nominal(0.0);
    let sizes: Vec<u64> = split_evenly(count, count.div_ceil(band.pile_size)).collect();
    let (subject, [near, far]) = (format!("{}/sites", recipe.name), band.distance);
    // A stack goes as close to its wall as its members' length allows; other piles need room on both sides.
    let inset = match band.pile {
        PileKind::Stacked => (near.max(0.5 * plan.stock.width + 0.08) - near + 0.03).min(0.5 * (far - near)),
        _ => (0.35 * plan.stock.width * (sizes[0] as f64).sqrt()).min(0.4 * (far - near)),
    };
    let outer = if band.pile == PileKind::Stacked { far.min(near + inset + 0.35) } else { far - inset };
    let pitch = Pitch::band(stage, &subject, &band.around, [near + inset, outer])?;
    let centres = Centres { stage, pitch: &pitch, subject, address: recipe.address };
    let (mut sites, mut account) = centres.by_count((TRIES + 4 * sizes.len()) as u64, 0.0)?;
    let mut piles: Vec<Built> = Vec::new();
    for &size in &sizes {
        let mut best: Option<(usize, usize, Built)> = None;
        let hugging: &[bool] = if band.pile == PileKind::Stacked { &[true, false] } else { &[false] };
        let attempts = hugging.iter().flat_map(|&hugs| (0..TRIES).map(move |index| (hugs, index)));
        for (hugs_wall, index) in attempts.filter(|attempt| attempt.1 < sites.len()) {
            let rules = PileRules { kind: band.pile, band: band.distance, hugs_wall };
            let built = build(plan, band, &sites[index], size, rules, &piles)?;
            let seats = context.load(built.0)?;
            account.absorb(&Account::of_refusals(seats.refused.iter()));
            if seats.seated.len() > best.map_or(0, |best| best.0) {
                best = Some((seats.seated.len(), index, built));
            }
            if seats.seated.len() as u64 == size {
                break;
            }
        }
        let Some((members, index, built)) = best else { break };
        // The sites before it have failed a pile of this size already.
        let can_spare_them = members as u64 == size && sites.len() > index + TRIES / 2;
        let first_spent = if can_spare_them { 0 } else { index };
        sites.drain(first_spent..=index);
        piles.push(built);
        if members == 1 {
            let message = format!("a pile of `{}` has one member, so it is not a pile", recipe.name);
            let key = format!("mix.{}.bands", recipe.entry);
            context.note(
                stage.at(
                    &key,
                    Diagnostic::warning(message).help("raise `pile_share`, or the family's share of the layer"),
                ),
            );
        }
    }
    let mut part = gather(plan, &piles)?;
    part.account.absorb(&account);
    part.requested = count;
    shortfall::of_count(plan, &part, &[(None, count - part.account.kept)]);
    Ok(part)
}

fn build(plan: &Plan, band: &Band, site: &Spot, size: u64, pile: PileRules, piles: &[Built]) -> Result<Built> {
    let (stage, stock) = (plan.stage, plan.stock);
    let ids = (0..size).map(|number| Address(site.id).named("member").with(number).0);
    let members: Vec<Member> = ids.filter_map(|id| Some(Member { id, draw: draw_one(id, &stock.menu)? })).collect();
    let reach = pile_reach(members.len(), 2.0 * stock.reach);
    let (tile, rect) =
        (Tile::of(in_plan(site.at), plan.context.settings.tile_size), Rect::around(in_plan(site.at), reach));
    let near = piles.iter().filter(|pile| pile.1.grown(stage.layer.spacing).overlaps(rect));
    let footprints = near.map(|&(seats, _)| {
        let selection =
            plan.context.run(&plan.recipe.name, None, &topup::Select { seats, verdicts: None, cut: None })?;
        plan.context.run(&plan.recipe.name, None, &topup::Footprints { seats, selection })
    });
    let (footprints, spacing) = (footprints.collect::<Result<_>>()?, stage.layer.spacing);
    let mut neighbours = plan.neighbours(rect);
    neighbours.push(Neighbours { footprints, catalogue: stock.catalogue, rest: stock.family.rest, spacing });
    let job = seat::BuildPile {
        site: *site,
        members,
        pile,
        assets: stock.catalogue,
        rules: plan.seat_rules.clone(),
        ground: stage.ground(tile, 2.0 * reach)?,
        avoid: stage.avoided(tile, reach)?,
        around: stage.structure(&band.around, tile, band.distance[1] + reach)?,
        neighbours,
    };
    Ok((plan.context.run(&format!("{} at {:016x}", plan.recipe.name, site.id), Some(tile), &job)?, rect))
}

/// Hands each member to the tile that owns it.
fn gather<'a>(plan: &Plan<'a, '_>, piles: &[Built]) -> Result<Part<'a>> {
    let mut by_tile: BTreeMap<Tile, Vec<Artifact<Seats>>> = BTreeMap::new();
    for &(seats, rect) in piles {
        Tile::covering(rect, plan.context.settings.tile_size)
            .for_each(|tile| by_tile.entry(tile).or_default().push(seats));
    }
    let keep = |(tile, groups)| {
        let seats = plan.run(tile, &topup::Gather { square: plan.context.square(tile), groups })?;
        Ok((tile, plan.keep(tile, seats, None, None)?))
    };
    plan.part(Role::Pile, BTreeMap::new(), by_tile.into_iter().map(keep).collect::<Result<Vec<_>>>()?)
}
