//! The jobs that merge the props of several layers, and the inputs by which later jobs search them.

use crate::{
    failure::Result,
    job::settings::{ASSETS, NEARBY_PROPS},
    jobs::neighbours::NeighbourKind,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strew_audit::{AssetShape, Batch, Names, Rules};
use strew_geometry::Rect;
use strew_model::{Catalogue, MergedProps, Occupants, OnSpot, PackedSeated, Placed, Prop, Seated};
use strew_runner::{Artifact, Inputs, Value};

jobs! {
    "topup.merge": MergeFootprints {
        tiles: Vec<Artifact<PackedSeated>> => NEARBY_PROPS,
        families: Vec<usize> => NEARBY_PROPS,
    } -> MergedProps<Seated>, transient,
    |inputs| strew_topup::merge(families.iter().copied().zip(inputs.all(tiles)?.iter().map(|tile| tile.as_slice())));

    "audit.merge": MergePlaced {
        tiles: Vec<Artifact<Placed>> => NEARBY_PROPS,
        parts: Vec<usize> => NEARBY_PROPS,
        reaches: Vec<f64> => NEARBY_PROPS,
    } -> MergedProps<Prop>, transient,
    |inputs| {
        let tiles = inputs.all(tiles)?;
        MergedProps::new(parts.iter().zip(reaches).zip(&tiles).map(|((&part, &reach), tile)| (part, reach, &tile.props[..])))
    };
}

job_struct! {
    /// A block's props on some tiles, before bed-in. Each of `extents` holds all of one tile's.
    MergedFootprints {
        tiles: Vec<Artifact<MergedProps<Seated>>> => NEARBY_PROPS,
        extents: Vec<Rect> => NEARBY_PROPS,
        families: Vec<NeighbourKind> => NEARBY_PROPS,
    }
}

job_struct! {
    /// The same for its finished props.
    MergedNeighbours {
        tiles: Vec<Artifact<MergedProps<Prop>>> => NEARBY_PROPS,
        extents: Vec<Rect> => NEARBY_PROPS,
        parts: Artifact<Vec<NamedPart>> => NEARBY_PROPS,
        families: Vec<Artifact<Vec<AssetShape>>> => ASSETS,
    }
}

/// What the audit must know of one part of a block.
#[derive(Serialize, Deserialize)]
pub struct NamedPart {
    pub layer: String,
    pub rules: Rules,
    /// Its place among the block's families.
    pub family: usize,
}

/// The props that reach into any of `boxes`. Most of the tiles around have none, and are not loaded.
fn reaching<T: OnSpot>(
    inputs: &Inputs,
    (tiles, extents): (&[Artifact<MergedProps<T>>], &[Rect]),
    boxes: &[Rect],
) -> Result<Vec<(usize, Vec<T>)>>
where
    MergedProps<T>: Value,
{
    let mut found = Vec::new();
    for (&tile, &extent) in tiles.iter().zip(extents) {
        if boxes.iter().any(|rect| rect.overlaps(extent)) {
            found.extend(inputs.get(tile)?.reaching(boxes));
        }
    }
    Ok(found)
}

/// Some of a block's footprints, all of one family.
pub(super) struct FoundFootprints<'a>(&'a NeighbourKind, Arc<Catalogue>, Vec<Seated>);

impl MergedFootprints {
    pub(super) fn reaching(&self, inputs: &Inputs, boxes: &[Rect]) -> Result<Vec<FoundFootprints<'_>>> {
        let load = |(family, seated): (usize, _)| {
            Ok(FoundFootprints(&self.families[family], inputs.get(self.families[family].catalogue)?, seated))
        };
        reaching(inputs, (&self.tiles, &self.extents), boxes)?.into_iter().map(load).collect()
    }
}

impl FoundFootprints<'_> {
    pub fn occupants(&self) -> Occupants<'_> {
        self.0.occupants(&self.1, &self.2)
    }
}

/// Some of a block's finished props, all of one part.
pub(super) struct FoundProps {
    parts: Arc<Vec<NamedPart>>,
    part: usize,
    shapes: Arc<Vec<AssetShape>>,
    props: Vec<Prop>,
}

impl MergedNeighbours {
    pub(super) fn reaching(&self, inputs: &Inputs, boxes: &[Rect]) -> Result<Vec<FoundProps>> {
        let load = |(part, props): (usize, _)| {
            let parts = inputs.get(self.parts)?;
            Ok(FoundProps { shapes: inputs.get(self.families[parts[part].family])?, parts, part, props })
        };
        reaching(inputs, (&self.tiles, &self.extents), boxes)?.into_iter().map(load).collect()
    }
}

impl FoundProps {
    pub fn batch(&self) -> Batch<'_> {
        let NamedPart { layer, rules, .. } = &self.parts[self.part];
        Batch { layer, names: Names::Hashed(layer), rules, shapes: &self.shapes, props: &self.props }
    }
}
