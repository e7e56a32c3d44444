//! Asks for the audit of every prop of a layer.

use crate::{
    failure::Result,
    jobs::{
        audit::{Check, Nearby, Props},
        cover::Exposure,
    },
    place::layer_driver::{EarlierPart, LayerDriver},
    placed::{PlacedLayer, PlacedPart},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use strew_audit::{Rules, compare_censuses, reach};
use strew_geometry::Rect;
use strew_model::{
    Census, Finding, MOST_ITEMISED, Placed, Reading, ReadingCounts, Tile,
    settings::{Amount, Audit, Layer},
};
use strew_runner::Artifact;

#[derive(Default)]
pub struct LayerAudit {
    pub findings: Vec<Finding>,
    pub census: Census,
    pub reading_counts: ReadingCounts,
    pub readings: Vec<Reading>,
    pub jobs: BTreeMap<Tile, Check>,
}

/// A part, with the rules that its props are held to.
struct AuditedPart<'a> {
    layer: &'a Layer,
    part: &'a PlacedPart,
    rules: Arc<Rules>,
}

impl<'a> AuditedPart<'a> {
    fn new(EarlierPart { layer, part }: EarlierPart<'a>) -> Self {
        let (site, family) = (&layer.site, &part.family.settings);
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
    earlier: Vec<AuditedPart<'a>>,
    /// How far from a prop's spot the audit looks.
    reach: f64,
    /// Holds the centre of every prop. One that was moved by hand may lie outside the layer's regions.
    bounds: Rect,
    settings: Arc<Audit>,
    itemised: bool,
}

impl<'a> AuditJobs<'a> {
    fn new(layer: &'a LayerDriver<'a>, parts: &'a [PlacedPart]) -> Self {
        Self {
            layer,
            own: parts.iter().map(|part| AuditedPart::new(EarlierPart { layer: layer.layer, part })).collect(),
            earlier: layer.obstacles().map(AuditedPart::new).collect(),
            reach: parts.iter().map(|part| reach::of_support(part.role, part.family.size.reach)).fold(0.0, f64::max),
            bounds: parts.iter().fold(layer.setup.ground.bounds, |all, part| all.union(part.bounds)),
            settings: Arc::new(Audit { baseline: None, ..layer.context.settings.audit.clone() }),
            itemised: parts.iter().map(|part| part.counts.kept).sum::<u64>() <= MOST_ITEMISED,
        }
    }

    fn check(&self, tile: Tile) -> Result<Check> {
        let mut neighbours = Vec::new();
        for audited in &self.own {
            neighbours.extend(audited.props(self.beyond(audited, tile, audited.layer.spacing)?));
        }
        for audited in &self.earlier {
            neighbours.extend(audited.props(audited.on(tile).into_iter().chain(self.beyond(audited, tile, 0.0)?)));
        }
        Ok(Check {
            ground: self.layer.ground(tile, self.reach)?,
            props: self.own.iter().filter_map(|audited| audited.props(audited.on(tile))).collect(),
            neighbours,
            audit: self.settings.clone(),
            itemised: self.itemised,
        })
    }

    /// A part's props on other tiles that could matter to those on `tile`.
    fn beyond(&self, audited: &AuditedPart, tile: Tile, spacing: f64) -> Result<Option<Artifact<Placed>>> {
        let (part, tile_size) = (audited.part, self.layer.tile_size());
        let margin = reach::of_neighbours(spacing, self.reach, part.family.size.reach);
        let window = tile.rect(tile_size).intersection(self.bounds).grown(margin);
        let is_elsewhere = |placed: &Artifact<Placed>| Some(placed.digest()) != audited.on(tile).map(Artifact::digest);
        let placed: Vec<_> = part.kept_in(window, tile_size).map(|kept| kept.placed).filter(is_elsewhere).collect();
        let subject = format!("{} near {}", part.name, self.layer.layer.id);
        (!placed.is_empty())
            .then(|| self.layer.context.run(&subject, Some(tile), &Nearby { placed, window }))
            .transpose()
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
    let jobs = AuditJobs::new(layer, parts);
    let exposed = jobs.exposure()?;
    let occupied: BTreeSet<Tile> = parts.iter().flat_map(PlacedPart::occupied).map(|(tile, _)| tile).collect();
    let tiles = Vec::from_iter(occupied.into_iter().filter(|&tile| narrowing.meets(tile, layer.tile_size(), 0.0)));
    let audited = context.each(&format!("{}: audit", settings.name), &tiles, |&tile| {
        let job = jobs.check(tile)?;
        Ok((context.get(&settings.id, Some(tile), &job)?, context.options.is_previewed.then_some((tile, job))))
    })?;
    let mut claimed = Census::default();
    for (tile, job) in audited {
        all.findings.extend_from_slice(&tile.verdict.findings);
        all.census.absorb(&tile.verdict.census);
        all.reading_counts.absorb(&tile.reading_counts);
        all.readings.extend(&tile.verdict.readings);
        all.jobs.extend(job);
        claimed.absorb(&tile.claimed);
    }
    all.findings.extend(exposed);
    let widest = parts.iter().map(|part| part.family.size.radius).fold(0.0, f64::max);
    layer.note(compare_censuses(&settings.name, &claimed, &all.census, widest).err());
    Ok(all)
}
