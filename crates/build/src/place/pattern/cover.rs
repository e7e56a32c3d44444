//! Asks for a survey of what shows, and then for passes on each seam until it needs no more.

use crate::{
    failure::{Result, blame},
    jobs::{cover, topup},
    place::{part_driver::PartDriver, tile_jobs::TileJobs},
    placed::{CoverTry, PlacedPart},
};
use std::{collections::BTreeMap, sync::Arc};
use strew_audit::Role;
use strew_geometry::{Rect, plan};
use strew_model::{Proposal, Seats, Tile, settings::Hide};
use strew_topup::{
    CandidateCounts,
    cover::{CoverSize, Seam, check_trial, outcome, trial},
};

/// A seam after its last pass.
struct CoveredSeam {
    seam: Arc<Seam>,
    /// Of the spots that got no prop.
    counts: CandidateCounts,
    tries: Vec<CoverTry>,
}

pub fn place(part: &PartDriver, hide: &Hide) -> Result<PlacedPart> {
    let (layer, context, family, name) = (part.layer, part.layer.context, part.jobs.family, &part.plan.name);
    let (layer_name, coordinates) = (&layer.layer.name, context.settings.coordinates);
    context.runner.in_sequence(|| {
        let sizes =
            CoverSize::of(family.pool.choices.iter().map(|choice| (family.measure(choice.asset), choice.scale)));
        let survey = cover::Survey { ground: layer.project.level.in_sight(context, name, hide)?, hide: hide.clone() };
        let seams = context
            .run(name, None, &survey)
            .and_then(|showing| context.get(name, None, &cover::Seams { showing, sizes }));
        let seams = seams.map_err(|error| blame(error, layer.place("hide")))?;
        if let Some(bare) = trial(&seams, sizes, part.plan.address) {
            let covered = cover_seam(part, &format!("{name} trial"), &bare, sizes)?.seam;
            check_trial(layer_name, &bare, &covered, coordinates).map_err(|refusal| layer.fail(refusal))?;
        }
        let covered =
            context.each(&format!("{layer_name}: cover"), &seams, |seam| cover_seam(part, name, seam, sizes))?;
        let mut placed = share_among_tiles(part, &covered)?;
        let (report, messages) =
            outcome(layer_name, &Vec::from_iter(covered.iter().map(|done| &*done.seam)), coordinates);
        layer.note(messages);
        placed.cover = Some(report);
        Ok(placed)
    })
}

fn cover_seam(part: &PartDriver, subject: &str, bare: &Seam, sizes: CoverSize) -> Result<CoveredSeam> {
    let (context, family, seed) = (part.layer.context, part.jobs.family, part.plan.address);
    let start = bare.showing.first().map(|piece| piece.bounds().min).unwrap_or_default();
    let mut seam = context.runner.lend_value("the seam", bare.clone());
    let mut done = CoveredSeam { seam: context.load(seam)?, counts: CandidateCounts::default(), tries: Vec::new() };
    let mut proposed = 0;
    while done.seam.needs_a_pass() {
        let mut jobs = part.jobs.clone();
        jobs.name = format!("{subject} at {:.0},{:.0} pass {}", start.x, start.y, done.seam.passes.len() + 1);
        let proposals = context.get(&jobs.name, None, &cover::Propose { seam, seed, sizes })?;
        proposed += proposals.len() as u64;
        let by_tile = Tile::sort_into(proposals.iter().copied(), part.layer.tile_size(), |proposal| proposal.at);
        let tries = by_tile.into_iter().map(|(tile, proposals)| try_tile(&jobs, tile, proposals, &mut done.counts));
        let tries: Vec<CoverTry> = tries.collect::<Result<_>>()?;
        let job = cover::Cover {
            seam,
            spots: tries.iter().map(|tile| tile.spots).collect(),
            seats: tries.iter().map(|tile| tile.seats).collect(),
            meshes: family.meshes.clone(),
            assets: family.addresses.clone(),
            sizes,
            bed_in: family.settings.bed_in,
            spacing: part.conditions.spacing,
            seed,
        };
        seam = context.run(&jobs.name, None, &job)?;
        done.seam = context.load(seam)?;
        done.tries.extend(tries);
    }
    done.counts.spare = proposed - done.counts.candidates() - done.seam.placed.len() as u64;
    Ok(done)
}

/// Seats one pass's proposals on a tile, and adds those that fail to `counts`.
fn try_tile(jobs: &TileJobs, tile: Tile, proposals: Vec<Proposal>, counts: &mut CandidateCounts) -> Result<CoverTry> {
    let (context, assets, rest) = (jobs.layer.context, jobs.family.catalogue, jobs.family.settings.rest);
    // Cover asks for no number of props, so it is not among the sparse layers, which search blocks.
    let (_, earlier) = jobs.neighbours(Rect::of(proposals.iter().map(|proposal| proposal.at)));
    let spots = jobs.admit(tile, context.runner.lend_value("the spots to try", proposals))?;
    let seats = jobs.run(tile, &cover::Vacant { seats: jobs.try_spots(tile, spots)?.seats, assets, rest, earlier })?;
    counts.absorb(&*context.get(&format!("{} vacant", jobs.name), Some(tile), &topup::Refusals { spots, seats })?);
    Ok(CoverTry { spots, seats })
}

/// Hands each prop to the tile that owns it.
fn share_among_tiles(part: &PartDriver, covered: &[CoveredSeam]) -> Result<PlacedPart> {
    let seated = covered.iter().flat_map(|done| &done.seam.placed).copied();
    let keep = |(tile, seated)| {
        let seats = part.layer.context.runner.lend_value("the cover", Seats { seated, refused: Vec::new() });
        part.jobs.keep(tile, seats, None, None)
    };
    let by_tile = Tile::sort_into(seated, part.layer.tile_size(), |seated| plan(seated.prop.spot));
    let mut placed =
        part.jobs.finish(Role::Cover, BTreeMap::new(), by_tile.into_iter().map(keep).collect::<Result<_>>()?)?;
    for done in covered {
        placed.counts.absorb(&done.counts);
        placed.cover_tries.extend(&done.tries);
    }
    Ok(placed)
}
