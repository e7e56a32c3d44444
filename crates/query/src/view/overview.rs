//! Lists everything in a build that the page may ask for.

use super::{
    chunk::{MOST_CANDIDATES, PartArtifacts},
    edit_list::{ListedEdit, list_edits},
    field_piece::FieldPiece,
    jobs::{CutHeightmaps, CutPieces, ListPieces},
    pieces::{Listing, MeshEntry},
    source::PieceSource,
    wire::key,
};
use crate::fields::{FIELD_COLOURS, FieldMap};
use glam::{DAffine3, DVec3};
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use strew_build::{
    BuiltLayer, Context, Result, Snapshot,
    jobs::{audit::Check, import::Look},
    load::{level::Level, looks},
};
use strew_geometry::{Rect, lift, plan};
use strew_model::{
    Diagnostic, Pick, Tile, linear_colour,
    settings::{Amount, Range},
};
use strew_runner::{Artifact, Digest};

/// A level's meshes are cut into squares of this many metres: few requests, yet a save resends little.
const SQUARE_SIZE: f64 = 128.0;
/// Exact bounds mean loading every prop, which a large layer is spared.
const MOST_PROPS_FOR_EXACT_BOUNDS: u64 = 20_000;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    tile_size: f64,
    /// A tile with more candidates shows a sample of them.
    most_candidates: u64,
    scenery: Vec<Scenery>,
    fields: Vec<Field>,
    layers: Vec<Layer>,
    edits: Vec<ListedEdit>,
}

#[derive(Debug, Serialize)]
struct Field {
    name: String,
    /// The values that the first and the last of `colours` stand for, which are linear.
    range: Range,
    colours: Vec<[f32; 3]>,
    /// The level in those colours.
    scenery: Vec<Scenery>,
}

#[derive(Debug, Serialize)]
struct Scenery {
    /// Stays the same when its content changes.
    slot: String,
    key: String,
    low: DVec3,
    high: DVec3,
    /// For a block of a heightmap, the distance between its samples.
    step: Option<f64>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    name: String,
    id: String,
    /// The key that sets its amount.
    amount: &'static str,
    /// Whether it has spots to spare, and so can be painted thicker.
    is_scattered: bool,
    /// Whether it is a run that returns to its start.
    is_loop: bool,
    /// Whether its ground includes other props.
    on_props: bool,
    /// No part of a prop is farther from its spot.
    reach: f64,
    /// The least and greatest X and Z of any spot.
    bounds: Option<[f64; 4]>,
    kinds: Vec<Kind>,
    tiles: Vec<TileEntry>,
}

#[derive(Debug, Serialize)]
struct Kind {
    family: String,
    species: String,
    asset: String,
    /// Absent for an asset with nothing to draw.
    mesh: Option<MeshEntry>,
}

/// The last three are the keys of its finished props, of those with the audit's gaps, and of its earlier stages.
#[derive(Debug, Serialize)]
struct TileEntry {
    x: i64,
    z: i64,
    count: u64,
    candidates: u64,
    finished: String,
    measured: String,
    stages: String,
}

pub(super) struct Lister<'a> {
    context: &'a Context<'a>,
    /// By the keys that the overview gives out.
    pub sources: BTreeMap<String, PieceSource>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) fn list<'a>(snapshot: &Snapshot, context: &'a Context<'a>) -> Result<(Overview, Lister<'a>)> {
    let mut lister = Lister { context, sources: BTreeMap::new(), warnings: Vec::new() };
    let scenery = lister.scenery(&snapshot.project.level)?;
    let fields =
        snapshot.settings.fields.iter().map(|field| lister.field(snapshot, &field.name)).collect::<Result<_>>()?;
    let layers = snapshot.layers.iter().map(|built| lister.layer(built)).collect::<Result<_>>()?;
    let (tile_size, edits) = (snapshot.settings.tile_size, list_edits(snapshot, context)?);
    Ok((Overview { tile_size, most_candidates: MOST_CANDIDATES, scenery, fields, layers, edits }, lister))
}

impl Lister<'_> {
    fn add(&mut self, content: Digest, source: PieceSource) -> String {
        self.sources.insert(key(content), source);
        key(content)
    }

    fn pieces(
        &mut self,
        name: &str,
        look: Artifact<Look>,
        placement: DAffine3,
        square: Option<f64>,
    ) -> Result<Arc<Listing>> {
        let pieces = self.context.run(name, None, &CutPieces { look, placement, square })?;
        let listing = self.context.get(name, None, &ListPieces { pieces })?;
        let keys = listing.meshes.iter().map(|mesh| &mesh.key).chain(&listing.textures);
        self.sources.extend(keys.map(|key| (key.clone(), PieceSource::Mesh(pieces))));
        for warning in &listing.warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
        Ok(listing)
    }

    fn scenery(&mut self, level: &Level) -> Result<Vec<Scenery>> {
        let (context, mut scenery) = (self.context, Vec::new());
        for (index, entry) in looks::of_level(context)?.into_iter().enumerate() {
            let listing = self.pieces(&entry.file, entry.look, entry.placement, Some(SQUARE_SIZE))?;
            for MeshEntry { key, square, low, high } in listing.meshes.iter().cloned() {
                scenery.push(Scenery { slot: format!("file {index} {square}"), key, low, high, step: None });
            }
        }
        if !context.settings.level.heightmaps.is_empty() {
            for block in context.get("the level", None, &CutHeightmaps { level: level.whole })?.iter() {
                let (slot, key) = (format!("field {} {:?}", block.heightmap, block.span), block.key.clone());
                self.sources.insert(key.clone(), PieceSource::Heights { level: level.whole, block: block.clone() });
                scenery.push(Scenery { slot, key, low: block.low, high: block.high, step: Some(block.step) });
            }
        }
        Ok(scenery)
    }

    fn field(&mut self, snapshot: &Snapshot, name: &str) -> Result<Field> {
        let (context, level, mut scenery) = (self.context, &snapshot.project.level, Vec::new());
        let FieldMap { range, on, tiles, .. } = FieldMap::of(snapshot, context, name)?;
        let (bounds, y) = (level.bounds(&on), level.picked(&on).map(|(_, it)| it.low.y).fold(f64::MAX, f64::min));
        for (tile, field) in tiles {
            let rect = tile.rect(snapshot.settings.tile_size).intersection(bounds);
            let piece = FieldPiece { ground: level.ground(context, tile, 0.0)?, rect, field, on: on.clone(), range };
            let key = self.add(Digest::of(&serde_json::to_vec(&piece)?), PieceSource::Field(Box::new(piece)));
            let (low, high) = (lift(rect.min, y), lift(rect.max, y));
            scenery.push(Scenery { slot: format!("coloured {tile}"), key, low, high, step: None });
        }
        Ok(Field { name: name.into(), range, colours: FIELD_COLOURS.map(linear_colour).into(), scenery })
    }

    fn layer(&mut self, built: &BuiltLayer) -> Result<Layer> {
        let (mut kinds, mut first_kinds) = (Vec::new(), BTreeMap::new());
        for family in built.placed.parts.iter().map(|part| &part.family) {
            if first_kinds.contains_key(&family.name) {
                continue;
            }
            first_kinds.insert(&family.name, kinds.len() as u32);
            for (asset, look) in family.assets.iter().zip(looks::of_family(self.context, family)?) {
                let listing = self.pieces(&asset.path, look, strew_import::to_metres(family.settings.axes), None)?;
                let mesh = listing.meshes.first().cloned();
                kinds.push(Kind {
                    family: family.name.clone(),
                    species: asset.species.clone(),
                    asset: asset.path.clone(),
                    mesh,
                });
            }
        }
        let visited: BTreeSet<Tile> =
            built.placed.parts.iter().flat_map(|part| part.tried.keys().chain(part.kept.keys())).copied().collect();
        let tiles = visited.into_iter().map(|tile| {
            let parts = built.placed.parts.iter().map(|part| PartArtifacts {
                first_kind: first_kinds[&part.family.name],
                tried: part.tried.get(&tile).copied(),
                kept: part.kept.get(&tile).copied(),
            });
            self.tile(tile, parts.collect(), built.checked.audit_jobs.get(&tile).map(Arc::as_ref))
        });
        let (tiles, bounds) = (tiles.collect::<Result<_>>()?, self.bounds(built)?);
        Ok(Layer {
            name: built.placed.settings.name.clone(),
            id: built.placed.settings.id.clone(),
            amount: built.placed.settings.amount.key(),
            is_scattered: built.placed.planned.iter().any(|part| part.plan.pattern.goes_anywhere()),
            is_loop: matches!(&built.placed.settings.amount, Amount::Run(run) if run.closed),
            on_props: built.placed.settings.site.on.iter().any(|pick| matches!(pick, Pick::Layer(_))),
            reach: built.placed.parts.iter().map(|part| part.family.size.reach).fold(0.0, f64::max),
            bounds: (!bounds.is_empty()).then_some([bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]),
            kinds,
            tiles,
        })
    }

    /// Where its props are; for a large or empty layer, where they could be.
    fn bounds(&self, built: &BuiltLayer) -> Result<Rect> {
        if !(1..=MOST_PROPS_FOR_EXACT_BOUNDS).contains(&built.checked.report.placed) {
            return Ok(built.placed.bounds());
        }
        built.placed.parts.iter().flat_map(|part| part.kept.values()).try_fold(Rect::EMPTY, |all, kept| {
            Ok(Rect::of(self.context.load(kept.placed)?.props.iter().map(|prop| plan(prop.spot))).union(all))
        })
    }

    fn tile(&mut self, tile: Tile, parts: Arc<[PartArtifacts]>, audit: Option<&Check>) -> Result<TileEntry> {
        let mut candidates = 0;
        let (mut finished, mut stages) = (Digest::of(b"finished"), Digest::of(b"stages"));
        for part in parts.iter() {
            candidates += part.candidates(&self.context.runner)?;
            if let Some(kept) = part.kept.filter(|kept| kept.count > 0) {
                finished = finished.and(&part.first_kind.to_le_bytes()).then(kept.placed.digest());
            }
            let tried = part.tried.map(|it| [it.gated.digest(), it.draws.digest(), it.attitudes.digest()]);
            let kept = part.kept.map(|it| [it.seats.digest(), it.placed.digest()]);
            let verdicts = part.kept.and_then(|kept| kept.verdicts).map(|verdicts| verdicts.digest());
            let digests = tried.into_iter().flatten().chain(kept.into_iter().flatten()).chain(verdicts);
            stages = digests.fold(stages.and(&part.first_kind.to_le_bytes()), Digest::then);
        }
        let measured = audit.map_or(finished, |check| {
            check.props.iter().fold(finished.then(check.ground.digest()), |all, part| all.then(part.assets.digest()))
        });
        let itemised = audit.map(|check| Check { itemised: true, ..check.clone() });
        Ok(TileEntry {
            x: tile.x,
            z: tile.z,
            count: parts.iter().filter_map(|part| part.kept).map(|kept| kept.count).sum(),
            candidates,
            measured: self.add(measured, PieceSource::Finished { parts: parts.clone(), audit: itemised }),
            finished: self.add(finished, PieceSource::Finished { parts: parts.clone(), audit: None }),
            stages: self.add(stages, PieceSource::Stages { parts, candidates }),
        })
    }
}
