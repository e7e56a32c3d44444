//! The top-up loop: ask for more candidates until enough have seated, then take from the top.
//!
//! A prop's fate depends only on candidates ahead of it, so how many more were asked for never shows in the result.

use super::{
    chain::Plan,
    limits::{check_reach, check_size},
    narrow,
    part::{Part, Tried},
    pattern::{Pattern, Turn},
    recipe::Target,
    rung, shortfall,
};
use crate::{Result, jobs::topup};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_gate::{Field, Yield};
use strew_model::{Offers, Tile};
use strew_runner::Artifact;
use strew_topup::Cut;

/// Trying this many candidates per squared spacing gives 96% of all that could ever fit; four times as many, 99%.
pub(super) const JAMMED: f64 = 16.0;
/// No count is given up before it has had this many spots.
const PLENTY: u64 = 20_000;
/// Tiles are seated and thinned in batches of this many, so that each is used again while it is still in memory.
const BATCH: usize = 32;

/// A tile's spots at some effort, which grows from pass to pass.
pub(super) type Supply<'s> = &'s (dyn Fn(Tile, f64) -> Result<Artifact<Offers>> + Sync);

/// The most candidates worth trying per square metre for `count` props.
pub(super) fn most_tries(spacing: f64, count: u64, area: f64) -> f64 {
    rung((4.0 * JAMMED / (spacing * spacing)).min((20.0 * count as f64).max(1e6) / area.max(1e-6)), 1.0)
}

/// The request for `tries` candidates per square metre, when what matters is their order and not their density.
pub(super) fn field_for(
    address: strew_model::Address,
    rate: Yield,
    tries: f64,
    most: f64,
    greatest_weight: f64,
) -> Field {
    let density = if tries >= most { f64::from(f32::MAX) } else { rate.delivered(tries) / greatest_weight };
    Field { address, rate, density, tries }
}

/// Scatters a part evenly over its pitch, in this turn.
pub(super) struct Even(pub Turn);

impl Pattern for Even {
    fn place<'a>(&self, plan: &Plan<'a, '_>) -> Result<Part<'a>> {
        even(plan)
    }

    fn why_empty(&self) -> &'static str {
        "chance put none there, and a higher count or density may"
    }

    fn turn(&self) -> Turn {
        self.0
    }
}

fn even<'a>(plan: &Plan<'a, '_>) -> Result<Part<'a>> {
    let (pitch, recipe, spacing) = (&plan.pitch, plan.recipe, plan.stage.layer.spacing);
    let (address, weight, tiles) = (recipe.address, pitch.rules.greatest_weight(), &pitch.coverage.tiles);
    if let Target::Density { density, taken } = recipe.target {
        let rate = Yield { spacing, taken };
        let jammed = JAMMED / (spacing * spacing);
        let field = Field { address, rate, density, tries: rate.tried(density * weight).min(jammed) };
        check_size(plan, &pitch.coverage, field.tries)?;
        let tiles = &narrow::deciding_tiles(plan, tiles);
        let mut part = take_all(plan, tiles, &|tile| pitch.scatter(plan.stage, &recipe.name, tile, &field))?;
        part.requested = (part.account.promise + 500_000) / 1_000_000;
        shortfall::of_density(plan, &part, (rate.tried(density) > jammed).then(|| taken + rate.delivered(jammed)));
        return Ok(part);
    }
    let (rate, count, area) =
        (Yield { spacing, taken: 0.0 }, recipe.target.nominal(0.0), pitch.coverage.area.max(1e-6));
    let most = most_tries(spacing, count, area);
    let generous = (1.05 * count as f64 + 4.0 * (count as f64).sqrt() + 4.0) / area;
    let first = rate.tried(generous).min(4.0 * generous) * weight;
    let supply = |tile, tries| {
        check_size(plan, &pitch.coverage, tries)?;
        pitch.scatter(plan.stage, &recipe.name, tile, &field_for(address, rate, tries, most, weight))
    };
    top_up(plan, tiles, [first, most], &supply)
}

/// Seats every spot of `offers`, thins them, and does `then` with each tile's verdicts.
fn pass<T: Send>(
    plan: &Plan,
    tiles: &[Tile],
    offers: &(dyn Fn(Tile) -> Result<Artifact<Offers>> + Sync),
    then: impl Fn(Tile, &Tried, Artifact<strew_topup::Verdicts>) -> Result<T> + Sync,
) -> Result<(BTreeMap<Tile, Tried>, Vec<T>)> {
    check_reach(plan, tiles.len())?;
    plan.context.journal.supersede(&plan.recipe.name);
    narrow::stop_early(plan, tiles, offers)?;
    let (mut tried, mut results) = (BTreeMap::new(), Vec::new());
    let lag = (plan.thinning_reach() / plan.context.settings.tile_size) as i64 + 1;
    let phase = plan.context.phase(&plan.recipe.name, 2 * tiles.len());
    for batch in tiles.chunks(BATCH * rayon::current_num_threads().div_ceil(2)) {
        tried.extend(phase.each(batch, |&tile| Ok((tile, plan.try_spots(tile, offers(tile)?)?)))?);
        let is_ready =
            |tile: &Tile| tiles.get(tried.len()).is_none_or(|next| Tile { z: tile.z + lag, x: tile.x + lag } < *next);
        let waiting = &tiles[results.len()..tried.len()];
        let ready = &waiting[..waiting.partition_point(is_ready)];
        results.extend(phase.each(ready, |&tile| then(tile, &tried[&tile], plan.thin(tile, &tried)?))?);
    }
    Ok((tried, results))
}

/// Keeps every prop that seats and survives thinning.
pub(super) fn take_all<'a>(
    plan: &Plan<'a, '_>,
    tiles: &[Tile],
    offers: &(dyn Fn(Tile) -> Result<Artifact<Offers>> + Sync),
) -> Result<Part<'a>> {
    let (tried, kept) = pass(plan, tiles, offers, |tile, tried, verdicts| {
        Ok((tile, plan.keep(tile, tried.seats, Some(verdicts), None)?))
    })?;
    plan.part(Role::Scattered, tried, kept)
}

/// Meets the part's count, raising the effort from the first of `efforts` to at most the second.
pub(super) fn top_up<'a>(
    plan: &Plan<'a, '_>,
    tiles: &[Tile],
    [first, most]: [f64; 2],
    supply: Supply,
) -> Result<Part<'a>> {
    let (context, recipe) = (plan.context, plan.recipe);
    let mut count: BTreeMap<Option<u64>, u64> = match &recipe.target {
        Target::Each(portions) => portions.iter().map(|(home, portion)| (Some(*home), portion.wanted)).collect(),
        target => [(None, target.nominal(0.0))].into(),
    };
    for (home, count) in &mut count {
        *count = count.saturating_sub(plan.stage.hand.credit(plan.number(), *home));
    }
    let total: u64 = count.values().sum();
    // Large jobs take fine steps, where waste would be felt; small ones take coarse steps, which edits rarely cross.
    let steps = if total > 50_000 { 4.0 } else { 1.0 };
    let mut effort = rung(first, steps).min(most);
    let mut lacking = vec![total];
    // Nodes that have all their props, each with its last. They take no part in the effort that others still need.
    let mut full = Cut::new();
    let mut last_effort = effort;
    for number in 1.. {
        let rank = |tile, tried: &Tried, verdicts| {
            Ok((verdicts, plan.run(tile, &topup::Rank { seats: tried.seats, verdicts })?))
        };
        let offers = |tile| match supply(tile, effort)? {
            spots if full.is_empty() => Ok(spots),
            spots => plan.run(tile, &topup::Wanted { spots, full: full.clone() }),
        };
        let (tried, ranked) = pass(plan, tiles, &offers, rank)?;
        let job = topup::Count {
            tiles: ranked.iter().map(|tile| tile.1).collect(),
            count: count.clone().into_iter().collect(),
        };
        let shares = context.get(&recipe.name, None, &job)?;
        let short: u64 = shares.missing.iter().map(|m| m.1).sum();
        lacking.push(short);
        tracing::info!("{}: pass {number} had {} spots, and is {short} short", recipe.name, shares.offered);
        // Far short, and twice the effort or more gained under a tenth: the ground is full.
        let [before, now] = [lacking[number - 1], short].map(|short| (total - short) as f64);
        let is_jammed = matches!(recipe.target, Target::Count(_))
            && effort >= 2.0 * last_effort
            && now < (1.1 * before).min(0.5 * total as f64);
        let enough = PLENTY + if is_jammed { 0 } else { 60 * total };
        if shares.missing.is_empty() || effort >= most || shares.offered > enough {
            let indices: Vec<usize> = (0..tiles.len()).collect();
            let kept = context.each(&recipe.name, &indices, |&index| {
                let tile = tiles[index];
                Ok((
                    tile,
                    plan.keep(tile, tried[&tile].seats, Some(ranked[index].0), Some(shares.cuts[index].clone()))?,
                ))
            })?;
            let mut part = plan.part(Role::Scattered, tried, kept)?;
            part.requested = total - shortfall::of_count(plan, &part, &shares.missing);
            return Ok(Part { lacking, ..part });
        }
        last_effort = effort;
        full = strew_topup::full_nodes(&shares.cuts, &shares.missing);
        let lack =
            |&(home, missing): &(Option<u64>, u64)| count[&home] as f64 / ((count[&home] - missing) as f64).max(0.25);
        let worst = shares.missing.iter().map(lack).fold(1.0, f64::max);
        effort = rung(effort * growth(worst, number), steps).min(most);
    }
    unreachable!("the effort grows until it reaches its limit")
}

/// How much more effort to make after pass `number`, when a node wants `lack` times the props that it has.
fn growth(lack: f64, number: usize) -> f64 {
    // Each further prop costs more than the last. A count that is still short after two passes is near jamming.
    let least = if number > 2 { 2.0 } else { 1.1 };
    (lack * lack * 1.05).clamp(least, (1.5 * lack).clamp(2.0, 16.0))
}
