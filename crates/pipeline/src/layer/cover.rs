//! Hides a mesh: survey, place props on what shows, and go round again at a tighter spacing.

use super::{
    chain::Plan,
    fill::Even,
    ground::Stage,
    part::Part,
    pattern::{Pattern, Turn},
    recipe::{Recipe, Target},
};
use crate::{
    CoverReport, Result, Showing,
    context::blame,
    family::Stock,
    jobs::{cover, topup},
    survey::in_sight,
};
use glam::DVec2;
use std::{collections::BTreeMap, sync::Arc};
use strew_audit::Role;
use strew_geometry::plan as in_plan;
use strew_model::{
    Address, Diagnostic, Finding, Mesh, Offers, Seats, Tile, Words,
    settings::{Audit, Hide},
};
use strew_runner::Artifact;
use strew_topup::{
    Account,
    cover::{Cause, Grain, Leftover, Seam, combined, is_hopeless, trial},
};

/// How many of the places that still show are spelled out.
const MOST_TOLD: usize = 5;

impl Pattern for &Hide {
    fn place<'a>(&self, plan: &Plan<'a, '_>) -> Result<Part<'a>> {
        plan.context.undivided(|| {
            let (part, report) = place(plan, self)?;
            Ok(Part { covered: Some((report, exposure(plan.stage, self, &part)?)), ..part })
        })
    }

    fn why_empty(&self) -> &'static str {
        "cover goes only where the hidden mesh shows"
    }
}

fn place<'a>(plan: &Plan<'a, '_>, hide: &Hide) -> Result<(Part<'a>, CoverReport)> {
    let (stage, context, name) = (plan.stage, plan.context, &plan.recipe.name);
    let catalogue = context.load(plan.stock.catalogue)?;
    let choices = plan.stock.menu.choices.iter();
    let sizes = Grain::of(choices.map(|choice| (&catalogue.assets[usize::from(choice.asset)], choice.scale)));
    let survey = cover::Survey { ground: in_sight(context, stage.level, name, hide)?, hide: hide.clone() };
    let seams =
        context.run(name, None, &survey).and_then(|showing| context.get(name, None, &cover::Seams { showing, sizes }));
    let seams = seams.map_err(|error| blame(error, context.place(&format!("{}.hide", stage.key))))?;
    try_first(plan, &seams, sizes)?;
    let covered =
        context.each(&format!("{}: cover", stage.layer.name), &seams, |seam| cover_seam(plan, name, seam, sizes))?;

    let seams: Vec<&Seam> = covered.iter().map(|work| &*work.seam).collect();
    let tiles = by_tile(plan, seams.iter().flat_map(|seam| &seam.placed), |seated| in_plan(seated.prop.spot));
    let keep = |(tile, seated)| {
        let seats = context.runner.lend_value("the cover", Seats { seated, refused: Vec::new() });
        Ok((tile, plan.keep(tile, seats, None, None)?))
    };
    let mut part = plan.part(Role::Cover, BTreeMap::new(), tiles.into_iter().map(keep).collect::<Result<Vec<_>>>()?)?;
    for work in &covered {
        part.account.absorb(&work.account);
        part.passes.extend(&work.passes);
    }
    part.requested = part.account.kept;
    Ok((part, report(stage, &seams)))
}

/// Refuses a large job if nearly nothing of a sample of it can be hidden.
fn try_first(plan: &Plan, seams: &[Seam], sizes: Grain) -> Result<()> {
    let Some(bare) = trial(seams, sizes, plan.recipe.address) else { return Ok(()) };
    let tried = cover_seam(plan, &format!("{} trial", plan.recipe.name), &bare, sizes)?.seam;
    let Some(worst) = tried.left.first().filter(|_| is_hopeless(&bare, &tried)) else { return Ok(()) };
    let (stage, (cause, mend)) = (plan.stage, blame_spots(&worst.cause));
    let place = stage.context.settings.coordinates.show(worst.run.at);
    let message = format!("`{}` cannot hide most of what shows: in a trial at {place}, {cause}", stage.layer.name);
    Err(stage.at("hide", Diagnostic::error(message).help(mend)).into())
}

fn by_tile<'i, T: Copy + 'i>(
    plan: &Plan,
    items: impl IntoIterator<Item = &'i T>,
    at: impl Fn(&T) -> DVec2,
) -> BTreeMap<Tile, Vec<T>> {
    let mut tiles: BTreeMap<Tile, Vec<T>> = BTreeMap::new();
    for item in items {
        tiles.entry(Tile::of(at(item), plan.context.settings.tile_size)).or_default().push(*item);
    }
    tiles
}

fn meshes(stock: &Stock) -> Vec<Artifact<Mesh>> {
    stock.assets.iter().map(|asset| asset.mesh).collect()
}

struct SeamWork {
    seam: Arc<Seam>,
    /// Of the spots that got no prop.
    account: Account,
    passes: Vec<(Artifact<Offers>, Artifact<Seats>)>,
}

/// Runs passes on one seam until it needs no more.
fn cover_seam(whole: &Plan, subject: &str, bare: &Seam, sizes: Grain) -> Result<SeamWork> {
    let (stage, context, stock, seed) = (whole.stage, whole.context, whole.stock, whole.recipe.address);
    let start = bare.showing.first().map(|piece| piece.bounds().min).unwrap_or_default();
    let (mut seam, mut account, mut tried) =
        (context.runner.lend_value("the seam", bare.clone()), Account::default(), 0);
    let (mut state, mut passes) = (context.load(seam)?, Vec::new());
    while state.needs_a_pass() {
        let name = format!("{subject} at {:.0},{:.0} pass {}", start.x, start.y, state.passes.len() + 1);
        let recipe = Recipe { name, pattern: Box::new(Even(Turn::Last)), target: Target::All, ..*whole.recipe };
        let plan = Plan::new(stage, &recipe, &[], false)?;
        let proposals = context.get(&recipe.name, None, &cover::Propose { seam, seed, sizes })?;
        tried += proposals.len() as u64;
        let (mut spots, mut seats) = (Vec::new(), Vec::new());
        for (tile, proposals) in by_tile(&plan, proposals.iter(), |proposal| proposal.at) {
            let earlier = plan.neighbours(strew_geometry::Rect::of(proposals.iter().map(|proposal| proposal.at)));
            let offers = plan.admit(tile, context.runner.lend_value("the spots to try", proposals))?;
            let seated = plan.try_spots(tile, offers)?.seats;
            let vacant = plan.run(
                tile,
                &cover::Vacant { seats: seated, assets: stock.catalogue, rest: stock.family.rest, earlier },
            )?;
            account.absorb(&*context.get(
                &format!("{} vacant", recipe.name),
                Some(tile),
                &topup::Refusals { spots: offers, seats: vacant },
            )?);
            spots.push(offers);
            seats.push(vacant);
            passes.push((offers, vacant));
        }
        let assets = stock.assets.iter().map(|asset| Address::of(&asset.path)).collect();
        let (bed_in, spacing) = (stock.family.bed_in, stage.layer.spacing);
        let job = cover::Cover { seam, spots, seats, meshes: meshes(stock), assets, sizes, bed_in, spacing, seed };
        seam = context.run(&recipe.name, None, &job)?;
        state = context.load(seam)?;
    }
    account.spare = tried - account.candidates() - state.placed.len() as u64;
    Ok(SeamWork { seam: state, account, passes })
}

fn report(stage: &Stage, seams: &[&Seam]) -> CoverReport {
    let name = &stage.layer.name;
    if seams.is_empty() {
        let warning = Diagnostic::warning(format!("`{name}` had no effect: nothing that `hide` names shows"));
        stage.context.note(stage.at("hide", warning.help("check `hide` and `hide_from`, or remove the layer")));
    }
    let mut left: Vec<(&Seam, &Leftover)> =
        seams.iter().flat_map(|&seam| seam.left.iter().map(move |left| (seam, left))).collect();
    left.sort_by(|a, b| b.1.run.length.total_cmp(&a.1.run.length));
    for (number, &(seam, leftover)) in left.iter().enumerate().take(MOST_TOLD) {
        let mut failure = failure(stage, seam, leftover);
        if number + 1 == MOST_TOLD && left.len() > MOST_TOLD {
            failure.message += &format!("; --json lists {} more places", left.len() - MOST_TOLD);
        }
        stage.context.note(stage.at("hide", failure));
    }
    let showing = left.iter().map(|(_, left)| Showing { run: left.run.clone(), cause: left.cause.words().name });
    CoverReport { passes: combined(seams), showing: showing.collect() }
}

fn failure(stage: &Stage, seam: &Seam, Leftover { run, cause }: &Leftover) -> Diagnostic {
    let (layer, coordinates) = (&stage.layer.name, stage.context.settings.coordinates);
    let ending = match seam.passes.last() {
        Some(last) if last.stalled => format!("stalled in pass {}", seam.passes.len()),
        _ => format!("gave up after {} passes", seam.passes.len()),
    };
    let (cause, mend) = blame_spots(cause);
    let place = format!("{:.2} m still shows at {}", run.length, coordinates.show(run.at));
    Diagnostic::error(format!("`{layer}` {ending}: {place}, where {cause}")).help(mend)
}

/// Why spots failed, and the mend.
fn blame_spots(cause: &Cause) -> (String, &'static str) {
    let Words { name, meaning, mend } = cause.words();
    let blocker =
        if let Cause::Refused(_, Some(node)) = cause { format!(", most often `{node}`") } else { String::new() };
    (format!("most spots failed as `{name}` ({meaning}{blocker})"), mend)
}

/// The audit's own measure of what shows once `part` is in place.
fn exposure(stage: &Stage, hide: &Hide, part: &Part) -> Result<Vec<Finding>> {
    if !stage.context.options.narrowing.audits(stage.layer) {
        return Ok(Vec::new());
    }
    let (context, layer) = (stage.context, stage.layer);
    let job = cover::Exposure {
        ground: in_sight(context, stage.level, &part.name, hide)?,
        hide: hide.clone(),
        layer: layer.name.clone(),
        meshes: meshes(part.stock),
        placed: part.kept.values().map(|kept| kept.placed).collect(),
        audit: Arc::new(Audit { baseline: None, ..context.settings.audit.clone() }),
    };
    Ok(context.get(&layer.id, None, &job)?.to_vec())
}
