//! Audits every prop of a layer, and holds the audit's census against the generator's.

use super::{ground::Stage, part::Part};
use crate::{
    Result,
    jobs::audit::{Check, Nearby, Props},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use strew_audit::{Role, Rules};
use strew_model::{Census, Diagnostic, Finding, Pose, Reading, Spread, Tile, settings::Layer};
use strew_runner::Artifact;

/// The two censuses may differ by this much in their least and greatest gap...
const GAP_TOLERANCE: f64 = 0.003;
/// ...and by this share of a prop's width, since the generator simplifies a detailed hull and the audit does not.
const HULL_TOLERANCE: f64 = 0.005;

/// What the audit measured of a layer.
#[derive(Default)]
pub(crate) struct Measured {
    pub spread: Spread,
    /// Empty for a layer too large for the report to show prop by prop.
    pub readings: Vec<Reading>,
    /// Each tile's job, for the live preview alone.
    pub checks: BTreeMap<Tile, Check>,
}

struct Audited<'p> {
    layer: &'p Layer,
    part: &'p Part<'p>,
    rules: Arc<Rules>,
}

impl<'p> Audited<'p> {
    fn new(layer: &'p Layer, part: &'p Part<'p>) -> Self {
        let (site, family) = (&layer.site, &part.stock.family);
        let rules = Rules {
            rest: family.rest,
            on: site.on.clone(),
            open_sky: site.open_sky,
            headroom: site.headroom,
            spacing: layer.spacing,
            settle: family.settle,
            bed_in: family.bed_in,
            sink: family.sink,
            role: part.role,
        };
        Self { layer, part, rules: Arc::new(rules) }
    }

    fn props(&self, placed: impl Iterator<Item = Artifact<strew_model::Placed>>) -> Option<Props> {
        let props = Props {
            layer: self.layer.id.clone(),
            rules: self.rules.clone(),
            assets: self.part.stock.specimens,
            placed: placed.collect(),
        };
        (!props.placed.is_empty()).then_some(props)
    }
}

pub(super) fn audit(stage: &Stage, parts: &[Part]) -> Result<(Vec<Finding>, Census, Measured)> {
    let (context, layer, tile_size) = (stage.context, stage.layer, stage.context.settings.tile_size);
    let own: Vec<Audited> = parts.iter().map(|part| Audited::new(layer, part)).collect();
    let earlier: Vec<Audited> = stage.obstacles().map(|(layer, part)| Audited::new(layer, part)).collect();
    let occupied = parts.iter().flat_map(|part| &part.kept).filter(|(_, kept)| kept.count > 0);
    let mut tiles: Vec<Tile> = occupied.map(|(tile, _)| *tile).collect::<BTreeSet<_>>().into_iter().collect();
    let narrowing = &context.options.narrowing;
    tiles.retain(|&tile| narrowing.audits(layer) && narrowing.meets(tile, tile_size, 0.0));
    // A member of a pile may be borne by a chain of others.
    let reach_of = |part: &Part| part.stock.reach * if part.role == Role::Pile { 8.0 } else { 1.0 };
    let reach = parts.iter().map(reach_of).fold(0.0, f64::max);
    // A prop that was moved by hand may lie outside the layer's regions.
    let bounds = parts.iter().fold(stage.coverage.bounds, |all, part| all.union(part.bounds));
    let settings = Arc::new(strew_model::settings::Audit { baseline: None, ..context.settings.audit.clone() });
    let itemised = parts.iter().map(|part| part.account.kept).sum::<u64>() <= strew_export::report::MOST_DOTS;
    let verdicts = context.each(&format!("{}: audit", layer.name), &tiles, |&tile| {
        let here =
            |audited: &Audited| audited.part.kept.get(&tile).filter(|kept| kept.count > 0).map(|kept| kept.placed);
        let beyond = |audited: &Audited, spacing: f64| {
            let own_rect = tile.rect(tile_size).intersection(bounds);
            let window = own_rect.grown(spacing.max(reach + audited.part.stock.reach) + 0.1);
            let placed = audited.part.kept_in(window, tile_size).map(|kept| kept.placed);
            let placed: Vec<_> =
                placed.filter(|placed| Some(placed.digest()) != here(audited).map(Artifact::digest)).collect();
            let subject = format!("{} near {}", audited.part.name, layer.id);
            (!placed.is_empty()).then(|| context.run(&subject, Some(tile), &Nearby { placed, window })).transpose()
        };
        let mut neighbours = Vec::new();
        for audited in &own {
            neighbours.extend(audited.props(beyond(audited, layer.spacing)?.into_iter()));
        }
        for audited in &earlier {
            neighbours.extend(audited.props(here(audited).into_iter().chain(beyond(audited, 0.0)?)));
        }
        let job = Check {
            ground: stage.ground(tile, reach)?,
            props: own.iter().filter_map(|audited| audited.props(here(audited).into_iter())).collect(),
            neighbours,
            audit: settings.clone(),
            itemised,
        };
        Ok((context.get(&layer.id, Some(tile), &job)?, context.options.is_previewed.then_some((tile, job))))
    })?;
    let (verdicts, checks): (Vec<_>, Vec<_>) = verdicts.into_iter().unzip();
    let (mut measured, mut claimed) = (Census::default(), Census::default());
    let mut figures = Measured { checks: checks.into_iter().flatten().collect(), ..Measured::default() };
    for audited in &verdicts {
        figures.spread.absorb(&audited.spread);
        figures.readings.extend(&audited.verdict.readings);
        measured.absorb(&audited.verdict.census);
        claimed.absorb(&audited.claimed);
    }
    let widest = parts.iter().map(|part| part.stock.radius * std::f64::consts::SQRT_2).fold(0.0, f64::max);
    if let Some(difference) = disagreement(&claimed, &measured, GAP_TOLERANCE + HULL_TOLERANCE * widest) {
        let message = format!("the generator and the audit disagree about `{}`: {difference}", layer.name);
        context.note(stage.at(
            "name",
            Diagnostic::error(message).help("this is a fault in strew; please report it with the pipeline"),
        ));
    }
    Ok((verdicts.iter().flat_map(|audited| audited.verdict.findings.clone()).collect(), measured, figures))
}

fn disagreement(claimed: &Census, measured: &Census, tolerance: f64) -> Option<String> {
    let count = |census: &Census, poses: &[Pose]| poses.iter().filter_map(|pose| census.poses.get(pose)).sum::<u64>();
    // A member at the rim of a heap may be just within or just beyond touching, so lying and piled count together.
    let kinds: [&[Pose]; 3] = [&[Pose::Resting, Pose::Placed, Pose::Piled], &[Pose::Standing], &[Pose::Planted]];
    if let Some(poses) = kinds.into_iter().find(|poses| count(claimed, poses) != count(measured, poses)) {
        return Some(format!("{} {} against {}", count(claimed, poses), poses[0].name(), count(measured, poses)));
    }
    let (ours, theirs) = claimed.gaps.zip(measured.gaps).filter(|_| claimed.poses == measured.poses)?;
    let differs = (0..2).any(|end| (ours[end] - theirs[end]).abs() > tolerance);
    differs
        .then(|| format!("gaps from {:.4} to {:.4} m against {:.4} to {:.4} m", ours[0], ours[1], theirs[0], theirs[1]))
}
