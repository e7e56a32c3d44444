//! Asks for the sites of a part's piles, and for a pile on each site that the search tries.

use crate::{
    failure::Result,
    jobs::seat,
    place::{
        centres::CentreJobs,
        groups::{self, Group},
        nodes,
        part_driver::PartDriver,
        spawn_area::SpawnArea,
    },
    placed::PlacedPart,
};
use strew_audit::Role;
use strew_features::pattern::piles::{Attempt, PilePlan, Piling};
use strew_geometry::{Rect, plan as in_plan};
use strew_model::{Seats, Target, Tile};
use strew_runner::Artifact;
use strew_seat::{Member, PileReach, PileRules};
use strew_topup::{CandidateCounts, NodeCount};

#[derive(Clone, Copy)]
struct Pile {
    group: Group,
    /// Holds the footprints of its members, and no more.
    extent: Rect,
}

/// What the searches for a part's piles have come to.
#[derive(Default)]
struct Found {
    piles: Vec<Pile>,
    missing: Vec<NodeCount>,
    /// What kept piles from being whole, and what the gate refused on the way to those that are.
    causes: CandidateCounts,
    other_refusals: CandidateCounts,
}

pub fn place(part: &PartDriver, piling: &Piling) -> Result<PlacedPart> {
    part.layer.context.runner.in_sequence(|| {
        let (target, mut found) = (&part.plan.target, Found::default());
        if let Target::Each(targets) = target {
            for (home, node) in nodes::named_by_on(part.layer)? {
                search(
                    part,
                    piling,
                    NodeCount { home: Some(home), count: targets[&home].wanted },
                    node.bounds,
                    &mut found,
                )?;
            }
        } else {
            search(part, piling, NodeCount { home: None, count: target.count() }, Rect::EVERYWHERE, &mut found)?;
        }
        let mut placed =
            groups::share_among_tiles(part, Role::Pile, &Vec::from_iter(found.piles.iter().map(|pile| pile.group)))?;
        placed.counts.absorb(&found.causes);
        let mut placed = part.conclude(placed, |delivery| delivery.of_count(target, target.count(), &found.missing));
        placed.counts.absorb(&found.other_refusals);
        Ok(placed)
    })
}

/// Looks inside `window` for the piles of one node, or of the whole part.
fn search(part: &PartDriver, piling: &Piling, wanted: NodeCount, window: Rect, found: &mut Found) -> Result<()> {
    let (layer, context, name) = (part.layer, part.layer.context, &format!("{}/sites", part.plan.name));
    let plan = PilePlan::new(part.plan, piling, wanted.count, &part.conditions.props);
    let area = match piling.band.as_ref().zip(plan.site_distance) {
        Some((band, distance)) => SpawnArea::band(layer, name, &band.around, distance)?,
        None => part.jobs.area.inside(name, window)?,
    };
    let mut sites =
        CentreJobs { context, area: &area, name }.search(plan.site_search(&area.conditions(part.conditions.props)))?;
    sites.spots.retain(|site| site.home == wanted.home);
    if sites.is_short || sites.spots.is_empty() { &mut found.causes } else { &mut found.other_refusals }
        .absorb(&sites.refused);
    let (mut search, before) = (plan.search(sites.spots), found.piles.len());
    // Each pile is built as if it were the only one, so that they can be built at once. One that then meets another is
    // built again among them.
    context.each(&part.plan.name, &search.likely_attempts(), |&attempt| {
        run(part, &job(part, piling, attempt, &[])?, "")
    })?;
    while let Some(attempt) = search.attempt() {
        let build = |earlier: &[Pile], kind: &str| -> Result<_> {
            let job = job(part, piling, attempt, earlier)?;
            let seats = run(part, &job, kind)?;
            Ok((job, seats, context.load(seats)?))
        };
        let alone = build(&[], "")?;
        let room = alone.2.extent().grown(layer.layer.spacing.max(strew_model::CLEARANCE));
        let meets_another = found.piles.iter().any(|pile| pile.extent.overlaps(room));
        let (job, seats, built) = if meets_another { build(&found.piles, " among others")? } else { alone };
        let is_whole = built.seated.len() as u64 == attempt.size;
        let refused = CandidateCounts::of_refusals(built.refused.iter());
        if is_whole { &mut found.other_refusals } else { &mut found.causes }.absorb(&refused);
        let (deleted, bounds) = (groups::deleted_among(part, std::slice::from_ref(&built)), bounds(part, attempt));
        let left =
            if deleted.is_empty() { seats } else { run(part, &seat::BuildPile { deleted, ..job }, " after edits")? };
        search.record(Pile { group: Group { seats, left, bounds }, extent: built.extent() }, built.seated.len() as u64);
        found.piles.extend(search.piles()[found.piles.len() - before..].iter().map(|pile| pile.handle));
    }
    layer.note(search.warning(part.plan, piling));
    found.missing.push(NodeCount {
        count: wanted.count - search.piles().iter().map(|pile| pile.members).sum::<u64>(),
        ..wanted
    });
    Ok(())
}

fn run(part: &PartDriver, job: &seat::BuildPile, kind: &str) -> Result<Artifact<Seats>> {
    let tile = Tile::of(in_plan(job.site.at), part.layer.tile_size());
    part.layer.context.run(&format!("{} at {:016x}{kind}", part.plan.name, job.site.id), Some(tile), job)
}

fn reach(part: &PartDriver, attempt: Attempt) -> PileReach {
    PileReach::new(attempt.size as usize, part.jobs.family.size.reach)
}

fn bounds(part: &PartDriver, attempt: Attempt) -> Rect {
    Rect::around(in_plan(attempt.site.at), reach(part, attempt).members)
}

fn job(part: &PartDriver, piling: &Piling, attempt: Attempt, earlier: &[Pile]) -> Result<seat::BuildPile> {
    let (layer, family, site) = (part.layer, part.jobs.family, &part.layer.layer.site);
    let (reach, bounds) = (reach(part, attempt), bounds(part, attempt));
    let tile = Tile::of(in_plan(attempt.site.at), layer.tile_size());
    let near =
        earlier.iter().map(|pile| pile.group).filter(|pile| pile.bounds.grown(layer.layer.spacing).overlaps(bounds));
    let mut neighbours = part.jobs.shapes_near(bounds, part.jobs.siblings.iter().copied());
    neighbours.push(groups::as_neighbours(part, family, near)?);
    let walls = piling.walls(site);
    Ok(seat::BuildPile {
        site: attempt.site,
        members: attempt.members(&family.pool).map(|(id, draw)| Member { id, draw }).collect(),
        pile: PileRules {
            kind: piling.kind,
            from_wall: walls.map_or(0.0, |(_, [near, _])| near),
            hugs_wall: attempt.hugs_wall,
            keep_up: family.settings.keep_up,
        },
        assets: family.catalogue,
        rules: part.jobs.seat_rules.clone(),
        ground: layer.ground(tile, reach.ground)?,
        avoid: layer.avoided(&site.avoid, tile, reach.members)?,
        around: walls.map(|(picks, [_, far])| layer.structure(picks, tile, far + reach.members)).transpose()?,
        gate: part.jobs.area.gate_beyond(tile, reach.members)?,
        neighbours,
        deleted: Vec::new(),
    })
}
