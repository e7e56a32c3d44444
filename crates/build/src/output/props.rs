//! A build's props in their output order: by layer, then by a fixed cell of the world, then by id.

use crate::{
    context::Context,
    failure::Result,
    jobs::import::Look,
    load::looks,
    output::rows::{ExtraColumns, Rows},
    placed::PlacedPart,
    snapshot::{BuiltLayer, Snapshot},
};
use rayon::prelude::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use strew_export::{Item, Kind};
use strew_geometry::{Rect, plan};
use strew_model::{Code, Prop, StatedRest, Tile};
use strew_runner::Digest;

/// The order must not depend on `tile_size`, so it has a cell of its own.
const CELL: f64 = 64.0;
const MOST_SQUARES: usize = 200_000;

/// One part's assets, which are the kinds from `first_kind` on.
struct Section<'a> {
    layer: usize,
    part: &'a PlacedPart,
    first_kind: u32,
    looks: Vec<Arc<Look>>,
    rest: StatedRest,
    /// Covers the text that is written for its props, and that with their appearance.
    digests: [Digest; 2],
}

pub struct PropList<'a> {
    context: &'a Context<'a>,
    layers: &'a [BuiltLayer],
    sections: Vec<Section<'a>>,
    pub(crate) columns: ExtraColumns<'a>,
}

impl<'a> PropList<'a> {
    pub fn new(context: &'a Context<'a>, snapshot: &'a Snapshot, with_looks: bool) -> Result<Self> {
        let (mut sections, mut first_kind) = (Vec::new(), 0);
        for (layer, BuiltLayer { placed, .. }) in snapshot.layers.iter().enumerate() {
            let rests = Vec::from_iter(placed.parts.iter().map(|part| part.family.settings.rest));
            for part in &placed.parts {
                let family = &part.family;
                let artifacts = if with_looks { looks::of_family(context, family)? } else { Vec::new() };
                let looks: Vec<Arc<Look>> = artifacts.iter().map(|&look| context.load(look)).collect::<Result<_>>()?;
                looks.iter().flat_map(|look| &look.1).for_each(|warning| context.note(warning.clone()));
                let names = family.assets.iter().map(|asset| (&asset.path, &asset.species)).collect::<Vec<_>>();
                let attributes = Vec::from_iter(placed.settings.variation.attributes.iter().map(|(name, _)| name));
                let text = format!(
                    "{:?}",
                    (&placed.settings.name, &placed.settings.id, &family.name, family.settings.axes, names, attributes)
                );
                let in_godot = Vec::from_iter(family.files.iter().map(|file| &file.in_godot));
                let centres = Vec::from_iter(family.measures.assets.iter().map(|measure| measure.centre_of_mass));
                let rest = StatedRest::of(&family.settings, &placed.settings, &rests);
                let for_engines = format!(
                    "{:?}",
                    (placed.settings.in_game, in_godot, centres, rest, context.settings.output.share_textures)
                );
                let plain = Digest::of(text.as_bytes()).and(for_engines.as_bytes());
                let digests = [plain, artifacts.iter().fold(plain, |all, look| all.then(look.digest()))];
                sections.push(Section { layer, part, first_kind, looks, rest, digests });
                first_kind += family.assets.len() as u32;
            }
        }
        Ok(Self { context, layers: &snapshot.layers, sections, columns: ExtraColumns::of(&snapshot.settings.layers) })
    }

    pub fn kinds(&self) -> Vec<Kind<'_>> {
        let kinds = self.sections.iter().flat_map(|section| {
            let (layer, family) = (&self.layers[section.layer].placed.settings, &section.part.family);
            family.assets.iter().enumerate().map(move |(index, asset)| Kind {
                layer: &layer.name,
                layer_id: &layer.id,
                family: &family.name,
                asset: &asset.path,
                species: &asset.species,
                axes: family.settings.axes,
                appearance: section.looks.get(index).map(|look| &look.0),
                has_texture_files: self.context.settings.output.share_textures,
                centre_of_mass: family.measures.assets[index].centre_of_mass,
                in_game: layer.in_game,
                rest: section.rest,
                in_godot: family.files[index].in_godot.as_ref(),
            })
        });
        kinds.collect()
    }

    fn tile_size(&self) -> f64 {
        self.context.settings.tile_size
    }

    /// The boxes that a section's props lie in, one for each tile.
    fn boxes(&self, section: &Section<'a>) -> impl Iterator<Item = Rect> + use<'a> {
        let (part, size) = (section.part, self.tile_size());
        part.occupied().map(move |(tile, _)| open_rect(tile, size).intersection(part.bounds))
    }

    /// The squares of this size that may hold a prop.
    pub(crate) fn squares(&self, size: f64) -> Result<BTreeSet<Tile>> {
        let mut squares = BTreeSet::new();
        for square in
            self.sections.iter().flat_map(|section| self.boxes(section)).flat_map(|rect| Tile::covering(rect, size))
        {
            if squares.insert(square) && squares.len() > MOST_SQUARES {
                let mistake =
                    Code::PastLimit.error(format!("the world has more than {MOST_SQUARES} squares of {size} m"));
                return Err(mistake.help("raise `split_size`").at(self.context.place("output.split_size")).into());
            }
        }
        Ok(squares)
    }

    /// Adds to `digest` everything that the props of a square, or of the world, depend on.
    pub(crate) fn digest(&self, mut digest: Digest, square: Option<(Tile, f64)>, with_looks: bool) -> Digest {
        digest = digest
            .and(&square.map_or(0.0, |square| square.1).to_le_bytes())
            .and(self.columns.names().join(",").as_bytes());
        let rect = square.map_or(Rect::EVERYWHERE, |(tile, size)| open_rect(tile, size));
        for section in &self.sections {
            for kept in section.part.kept_in(rect, self.tile_size()) {
                digest = digest.then(section.digests[usize::from(with_looks)]).then(kept.placed.digest());
                digest = kept.values.map_or(digest, |values| digest.then(values.digest()));
            }
        }
        digest
    }

    fn collect(&self, layer: usize, rect: Rect, is_wanted: impl Fn(&Prop) -> bool, rows: &mut Rows<'a>) -> Result<()> {
        let mut tiles = Vec::new();
        for section in self.sections.iter().filter(|section| section.layer == layer) {
            for kept in section.part.kept_in(rect, self.tile_size()) {
                let values = kept.values.map(|values| self.context.load(values)).transpose()?;
                tiles.push((section.first_kind, self.context.load(kept.placed)?, values));
            }
        }
        // Each prop is its id, its tile and its row, packed so that they sort as one number.
        let mut cells: BTreeMap<Tile, Vec<u128>> = BTreeMap::new();
        for (tile, (_, placed, _)) in (0..).zip(&tiles) {
            let (mut current, mut found) = (Tile::default(), Vec::with_capacity(placed.props.len()));
            for (row, prop) in (0..).zip(&placed.props).filter(|(_, prop)| is_wanted(prop)) {
                let cell = Tile::of(plan(prop.spot), CELL);
                if cell != current {
                    cells.entry(std::mem::replace(&mut current, cell)).or_default().append(&mut found);
                }
                found.push(u128::from(prop.id) << 64 | tile << 32 | row);
            }
            cells.entry(current).or_default().append(&mut found);
        }
        cells.values_mut().for_each(|cell| cell.sort_unstable());
        rows.items.reserve(cells.values().map(Vec::len).sum());
        for cell in cells.values() {
            let props = cell.iter().map(|&packed| (&tiles[(packed >> 32) as u32 as usize], packed as u32 as usize));
            // A loop that does nothing else can wait for many props from memory at once.
            rows.items.extend(props.clone().map(|((first_kind, placed, _), row)| Item {
                kind: first_kind + u32::from(placed.props[row].asset),
                prop: placed.props[row],
            }));
            let values = props.map(|((.., values), row)| (values.as_deref(), row));
            rows.fill_columns(&self.columns, &self.layers[layer].placed, values);
        }
        Ok(())
    }

    /// The props of one square, or of the world.
    pub fn rows(&self, square: Option<(Tile, f64)>) -> Result<Rows<'a>> {
        let rect = square.map_or(Rect::EVERYWHERE, |(tile, size)| open_rect(tile, size));
        let is_inside = |prop: &Prop| square.is_none_or(|(tile, size)| Tile::of(plan(prop.spot), size) == tile);
        let mut rows = Rows::default();
        (0..self.layers.len()).try_for_each(|layer| self.collect(layer, rect, is_inside, &mut rows))?;
        Ok(rows)
    }

    /// Formats the world a row of cells at a time, so that it never has to be in memory whole.
    pub(crate) fn stream<T: Send>(
        &self,
        format: impl Fn(&Rows) -> T + Sync,
        mut put: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut rows = BTreeSet::new();
        for section in &self.sections {
            for rect in self.boxes(section) {
                rows.extend((Tile::of(rect.min, CELL).z..=Tile::of(rect.max, CELL).z).map(|row| (section.layer, row)));
            }
        }
        let one_row = |&(layer, z): &(usize, i64)| {
            let (mut rect, mut found) = (open_rect(Tile { z, x: 0 }, CELL), Rows::default());
            (rect.min.x, rect.max.x) = (Rect::EVERYWHERE.min.x, Rect::EVERYWHERE.max.x);
            self.collect(layer, rect, |prop| Tile::of(plan(prop.spot), CELL).z == z, &mut found)
                .map(|()| format(&found))
        };
        for batch in Vec::from_iter(rows).chunks(2 * rayon::current_num_threads()) {
            batch.par_iter().map(one_row).collect::<Vec<_>>().into_iter().try_for_each(|row| put(row?))?;
        }
        Ok(())
    }
}

/// A tile without its far edges, which belong to the next.
fn open_rect(tile: Tile, size: f64) -> Rect {
    let rect = tile.rect(size);
    Rect { min: rect.min, max: rect.max.map(|edge| if edge == 0.0 { -1e-300 } else { edge.next_down() }) }
}
