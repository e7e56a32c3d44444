//! Merges sparse layers into blocks, so that the time for many layers does not grow with the square of their number.
//!
//! This is Bentley and Saxe's logarithmic method: the blocks hold 4, 16, 64 or more layers, as the digits of their
//! number do. A layer then searches a few blocks, and each prop is copied a few times. No result depends on it.

use crate::{
    block::{Block, BlockTile},
    context::Context,
    failure::Result,
    jobs::merged::{MergeFootprints, MergePlaced, NamedPart},
    load::family::LoadedFamily,
    placed::{KeptTile, PlacedLayer, PlacedPart},
};
use std::{collections::BTreeMap, sync::Arc};
use strew_geometry::Rect;
use strew_import::GroundTiles;
use strew_model::{
    Tile,
    settings::{Amount, Layer},
};
use strew_runner::Digest;

/// So many layers make a block, and so many blocks a larger one.
const BASE: usize = 4;
/// A layer on fewer tiles is quick to list.
const FEWEST_TILES: usize = 16;
/// With more props on a tile, listing the earlier layers is a small part of the work, and copying these is not.
const MOST_PROPS_ON_A_TILE: f64 = 256.0;

/// How many props a layer asks for on so many square metres, if it says.
fn asked_of(layer: &Layer, area: f64) -> Option<f64> {
    match layer.amount {
        Amount::Count(count) => Some(count as f64),
        Amount::Density(density) => Some(density * area),
        _ => None,
    }
}

/// The blocks for the layer at `index` to search, if it is sparse on its `ground`.
pub(super) fn blocks_before(
    context: &Context,
    earlier: &[&PlacedLayer],
    index: usize,
    ground: &GroundTiles,
) -> Result<Option<Vec<Arc<Block>>>> {
    let (layers, tiles) = (&context.settings.layers, ground.tiles.len());
    let is_few = |asked: f64| asked <= MOST_PROPS_ON_A_TILE * tiles as f64;
    if tiles < FEWEST_TILES || !asked_of(&layers[index], ground.area).is_some_and(is_few) {
        return Ok(None);
    }
    let sparse = Vec::from_iter(earlier.iter().copied().filter(|placed| placed.setup.blocks.is_some()));
    let last = sparse.last().and_then(|placed| placed.setup.blocks.as_deref()).unwrap_or_default();
    let mut blocks = last.to_vec();
    // A block pays for itself with its second reader.
    let has_next = layers[index + 1..].iter().any(|later| asked_of(later, 0.0).is_some());
    if has_next && !sparse.is_empty() && sparse.len().is_multiple_of(BASE) {
        let sizes = std::iter::successors(Some(BASE), |size| Some(size * BASE));
        let size = sizes.take_while(|&size| sparse.len().is_multiple_of(size)).last().unwrap_or(BASE);
        let joined = &sparse[sparse.len() - size..];
        for replaced in blocks.extract_if(.., |block| block.layers[0] >= joined[0].index()) {
            for tile in replaced.tiles.values() {
                context.runner.release(tile.footprints);
                context.runner.release(tile.placed);
            }
        }
        blocks.push(Arc::new(merge(context, joined)?));
    }
    Ok(Some(blocks))
}

fn merge(context: &Context, layers: &[&PlacedLayer]) -> Result<Block> {
    let (mut families, mut named): (Vec<Arc<LoadedFamily>>, _) = (Vec::new(), Vec::new());
    let mut by_tile: BTreeMap<Tile, Vec<(usize, &PlacedPart, &KeptTile)>> = BTreeMap::new();
    for layer in layers {
        for part in &layer.parts[layer.held_parts..] {
            let family = families.iter().position(|known| known.name == part.family.name).unwrap_or_else(|| {
                families.push(part.family.clone());
                families.len() - 1
            });
            part.occupied().for_each(|(tile, kept)| by_tile.entry(tile).or_default().push((named.len(), part, kept)));
            named.push(NamedPart {
                layer: layer.settings.id.clone(),
                rules: part.audit_rules(&layer.settings),
                family,
            });
        }
    }
    let reach_of = |family: &LoadedFamily| family.size.reach.max(family.size.radius);
    let jobs = by_tile.into_iter().map(|(tile, parts)| {
        let footprints = parts.iter().filter_map(|&(number, _, kept)| Some((kept.footprints?, named[number].family)));
        let (tiles, families) = footprints.unzip();
        let placed = MergePlaced {
            tiles: parts.iter().map(|(.., kept)| kept.placed).collect(),
            parts: parts.iter().map(|&(number, ..)| number).collect(),
            reaches: parts.iter().map(|(_, part, _)| reach_of(&part.family)).collect(),
        };
        let bounds = parts.iter().fold(Rect::EMPTY, |all, (.., kept)| all.union(kept.bounds));
        (tile, bounds, MergeFootprints { tiles, families }, placed)
    });
    let subject = format!("{} to {}", layers[0].settings.id, layers[layers.len() - 1].settings.id);
    let tiles = context.steps(
        &subject,
        Digest::of_value(&("merge", &subject)),
        &Vec::from_iter(jobs),
        |jobs| (jobs.0, Digest::of_value(jobs)),
        |(tile, bounds, footprints, placed)| {
            let (subject, on) = (&subject, Some(*tile));
            let (footprints, placed) = (context.run(subject, on, footprints)?, context.run(subject, on, placed)?);
            Ok((*tile, BlockTile { bounds: *bounds, footprints, placed }))
        },
    )?;
    Ok(Block {
        layers: layers.iter().map(|layer| layer.index()).collect(),
        reach: families.iter().map(|family| reach_of(family)).fold(0.0, f64::max),
        families,
        parts: context.runner.lend_value(&format!("the rules of {subject}"), named),
        tiles: BTreeMap::from_iter(tiles),
    })
}
