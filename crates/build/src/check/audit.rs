//! Asks for the audit of every prop of a layer.

use crate::{
    failure::Result,
    jobs::{
        audit::{Check, Enclosed, Extents, Merged, Named, Nearby, Props, Spread},
        cover::Exposure,
    },
    place::layer_driver::{EarlierPart, LayerDriver},
    placed::{KeptTile, PlacedLayer, PlacedPart},
    reuse,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use strew_audit::{Role, Roofed, Rules, Siting, compare_censuses, reach};
use strew_geometry::Rect;
use strew_model::{
    Census, Diagnostic, Finding, MOST_ITEMISED, Placed, Reading, ReadingCounts, Tile,
    settings::{Amount, Audit, Layer, Rest},
};
use strew_runner::{Artifact, Digest};

#[derive(Default)]
pub struct LayerAudit {
    pub findings: Vec<Finding>,
    pub census: Census,
    pub reading_counts: ReadingCounts,
    pub readings: Vec<Reading>,
    pub jobs: BTreeMap<Tile, Arc<Check>>,
    /// Says so if the generator counted other poses or gaps.
    pub miscount: Option<Diagnostic>,
}

/// A part, with the rules that its props are held to.
struct AuditedPart<'a> {
    layer: &'a Layer,
    part: &'a PlacedPart,
    rules: Arc<Rules>,
}

impl<'a> AuditedPart<'a> {
    /// As a neighbour.
    fn new(EarlierPart { layer, part }: EarlierPart<'a>) -> Self {
        Self { layer, part, rules: Arc::new(part.audit_rules(layer)) }
    }

    /// A prop that is held by hand may be anywhere, though one that leans still needs something to lean on.
    fn subject(layer: &'a Layer, part: &'a PlacedPart, is_held: bool, has_lost_any: bool) -> Self {
        let needs_wall = match part.family.settings.rest {
            Rest::Leaning => true,
            Rest::Placed | Rest::Planted => !is_held && part.role == Role::Scattered,
            Rest::Fallen | Rest::Attached => false,
        };
        let against = if needs_wall { layer.site.against.clone() } else { Vec::new() };
        let siting = if is_held { Siting::default() } else { Siting::of(layer) };
        let rules = Rules { role: part.role.after_losses(has_lost_any), siting, against, ..part.audit_rules(layer) };
        Self { layer, part, rules: Arc::new(rules) }
    }

    fn on(&self, tile: Tile) -> Option<Artifact<Placed>> {
        self.part.kept.get(&tile).filter(|kept| kept.count > 0).map(|kept| kept.placed)
    }

    fn props(&self, placed: impl IntoIterator<Item = Artifact<Placed>>) -> Option<Props> {
        let (layer, rules, assets) = (self.layer.id.clone(), self.rules.clone(), self.part.family.for_audit);
        Some(Props { layer, rules, assets, placed: placed.into_iter().collect() })
            .filter(|props| !props.placed.is_empty())
    }
}

/// What all of a layer's audit jobs share.
struct AuditJobs<'a> {
    layer: &'a LayerDriver<'a>,
    own: Vec<AuditedPart<'a>>,
    /// Those that are in none of the layer's blocks.
    earlier: Vec<AuditedPart<'a>>,
    /// The earlier parts that `avoid` and `away` name.
    named: Vec<AuditedPart<'a>>,
    /// How far from a prop's spot the audit looks for what bears it, and for what it must keep from.
    reach: f64,
    landmark_reach: f64,
    /// Holds the centre of every prop. One that was moved by hand may lie outside the layer's regions.
    bounds: Rect,
    settings: Arc<Audit>,
    itemised: bool,
    /// Whether any of the layer's candidates was refused.
    has_lost_any: bool,
}

/// How far the groups of some parts spread.
fn spread<'p>(layer: &LayerDriver, parts: impl Iterator<Item = &'p PlacedPart>) -> Result<f64> {
    let members =
        Vec::from_iter(parts.flat_map(|part| part.occupied().map(move |(tile, kept)| (part, tile, kept.placed))));
    if members.is_empty() {
        return Ok(0.0);
    }
    let (context, key) = (layer.context, Digest::of_value(&("extents", layer.setup.index)));
    let extents = context.steps(
        &layer.layer.name,
        key,
        &members,
        |&(_, tile, placed)| (tile, placed.digest()),
        |&(part, tile, placed)| context.run(&part.name, Some(tile), &Extents { placed }),
    )?;
    Ok(*context.get(&layer.layer.id, None, &Spread { extents })?)
}

impl<'a> AuditJobs<'a> {
    fn new(layer: &'a LayerDriver<'a>, placed: &'a PlacedLayer) -> Result<Self> {
        let (parts, siting) = (&placed.parts, Siting::of(layer.layer));
        let prop_reach = parts.iter().map(|part| part.family.size.reach).fold(0.0, f64::max);
        let grouped = parts.iter().filter(|part| matches!(part.role, Role::Pile | Role::Fill));
        let spread = spread(layer, grouped)?;
        let has_lost_any = parts.iter().any(|part| !part.counts.refused.is_empty());
        let subject = |(index, part)| AuditedPart::subject(layer.layer, part, index < placed.held_parts, has_lost_any);
        Ok(Self {
            layer,
            own: parts.iter().enumerate().map(subject).collect(),
            earlier: layer.unmerged.iter().map(|&(earlier, _)| AuditedPart::new(earlier)).collect(),
            named: layer.parts_named(&siting.picks()).map(AuditedPart::new).collect(),
            reach: prop_reach + spread,
            landmark_reach: reach::of_landmarks(&siting, prop_reach),
            bounds: parts.iter().fold(layer.setup.ground.bounds, |all, part| all.union(part.bounds)),
            settings: Arc::new(Audit { baseline: None, ..layer.context.settings.audit.clone() }),
            itemised: parts.iter().map(|part| part.counts.kept).sum::<u64>() <= MOST_ITEMISED,
            has_lost_any,
        })
    }

    /// Covers all that `check` reads, but for the settings, the files and the props.
    fn digest(&self) -> Digest {
        let families = BTreeSet::from_iter(self.own.iter().map(|audited| &audited.part.family.name));
        let own = (families, self.reach, self.landmark_reach, self.bounds, self.itemised, self.has_lost_any);
        Digest::of_value(&("audit", self.layer.digest(), own))
    }

    fn check(&self, tile: Tile) -> Result<Check> {
        let (mut neighbours, mut named) = (Vec::new(), Vec::new());
        reuse::look_at(tile.rect(self.layer.tile_size()));
        for audited in &self.own {
            neighbours.extend(audited.props(self.beyond(audited, tile, audited.layer.spacing, self.reach)?));
        }
        let around = |audited: &AuditedPart, reach: f64| -> Result<_> {
            Ok(audited.props(audited.on(tile).into_iter().chain(self.beyond(audited, tile, 0.0, reach)?)))
        };
        for audited in &self.earlier {
            neighbours.extend(around(audited, self.reach)?);
        }
        for audited in &self.named {
            named.extend(
                around(audited, self.landmark_reach)?.map(|props| Named { name: audited.layer.name.clone(), props }),
            );
        }
        let (tile_size, reach) = (self.layer.tile_size(), self.reach);
        let blocks = Vec::from_iter(self.layer.blocks.iter().filter_map(|block| {
            let margin = reach::of_neighbours(0.0, reach, block.reach);
            block.neighbours(tile.rect(tile_size).intersection(self.bounds).grown(margin), tile_size)
        }));
        Ok(Check {
            ground: self.layer.ground(tile, self.reach.max(self.landmark_reach))?,
            props: self.own.iter().filter_map(|audited| audited.props(audited.on(tile))).collect(),
            neighbours,
            merged: (!blocks.is_empty()).then_some(Merged { blocks, reach }),
            named,
            audit: self.settings.clone(),
            itemised: self.itemised,
        })
    }

    /// A part's props on other tiles that could matter to those on `tile`.
    fn beyond(&self, audited: &AuditedPart, tile: Tile, spacing: f64, reach: f64) -> Result<Option<Artifact<Placed>>> {
        let (part, tile_size) = (audited.part, self.layer.tile_size());
        let margin = reach::of_neighbours(spacing, reach, part.family.size.reach);
        let window = tile.rect(tile_size).intersection(self.bounds).grown(margin);
        let is_elsewhere = |kept: &&KeptTile| Some(kept.placed.digest()) != audited.on(tile).map(Artifact::digest);
        let placed: Vec<_> =
            part.kept_in(window, tile_size).filter(is_elsewhere).map(|kept| kept.placed_in(window)).collect();
        if placed.is_empty() {
            return Ok(None);
        }
        let subject = format!("{} near {}", part.name, self.layer.layer.id);
        let nearby = self.layer.context.run(&subject, Some(tile), &Nearby { placed, window })?;
        // The check reads it next, and nothing else does.
        self.layer.context.runner.release(nearby);
        Ok(Some(nearby))
    }

    /// Which of the props that have the back of a face over them are inside a solid.
    fn enclosure(&self, roofed: Vec<Roofed>) -> Result<Vec<Finding>> {
        if roofed.is_empty() {
            return Ok(Vec::new());
        }
        let job = Enclosed { level: self.layer.project.level.whole, roofed, audit: self.settings.clone() };
        Ok(self.layer.context.get(&self.layer.layer.id, None, &job)?.to_vec())
    }

    /// What still shows of the meshes that a `hide` layer hides.
    fn exposure(&self) -> Result<Vec<Finding>> {
        let (context, layer) = (self.layer.context, self.layer.layer);
        let (Amount::Hide(hide), Some(AuditedPart { part, .. })) = (&layer.amount, self.own.last()) else {
            return Ok(Vec::new());
        };
        let job = Exposure {
            ground: self.layer.project.level.in_sight(context, &part.name, hide)?,
            hide: hide.clone(),
            layer: layer.name.clone(),
            meshes: part.family.meshes.clone(),
            placed: part.kept.values().map(|kept| kept.placed).collect(),
            audit: self.settings.clone(),
        };
        Ok(context.get(&layer.id, None, &job)?.to_vec())
    }
}

pub fn audit(layer: &LayerDriver, placed: &PlacedLayer) -> Result<LayerAudit> {
    let (context, settings, parts) = (layer.context, layer.layer, &placed.parts);
    let (narrowing, mut all) = (&context.options.narrowing, LayerAudit::default());
    if !narrowing.audits(settings) {
        return Ok(all);
    }
    let jobs = AuditJobs::new(layer, placed)?;
    let exposed = jobs.exposure()?;
    let occupied: BTreeSet<Tile> = parts.iter().flat_map(PlacedPart::occupied).map(|(tile, _)| tile).collect();
    let tiles = Vec::from_iter(occupied.into_iter().filter(|&tile| narrowing.meets(tile, layer.tile_size(), 0.0)));
    let check = |&tile: &Tile| {
        let job = jobs.check(tile)?;
        Ok((context.get(&settings.id, Some(tile), &job)?, context.options.is_previewed.then(|| (tile, Arc::new(job)))))
    };
    let (key, name) = (jobs.digest(), format!("{}: audit", settings.name));
    let audited = context.phase(&name, tiles.len()).backward().steps(key, &tiles, |&tile| (tile, key), check)?;
    let (mut claimed, mut recount, mut roofed) = (Census::default(), Census::default(), Vec::new());
    for (tile, job) in audited {
        all.findings.extend_from_slice(&tile.verdict.findings);
        all.census.absorb(&tile.verdict.census);
        all.reading_counts.absorb(&tile.reading_counts);
        all.readings.extend(&tile.verdict.readings);
        all.jobs.extend(job);
        claimed.absorb(&tile.claimed);
        recount.absorb(&tile.verdict.recount);
        roofed.extend_from_slice(&tile.verdict.roofed);
    }
    all.findings.extend(jobs.enclosure(roofed)?);
    all.findings.extend(exposed);
    let widest = parts.iter().map(|part| part.family.size.radius).fold(0.0, f64::max);
    all.miscount = compare_censuses(&settings.name, &claimed, &recount, widest).err().map(|it| layer.locate(it));
    Ok(all)
}
