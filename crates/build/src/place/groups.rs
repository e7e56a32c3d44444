//! What piles and fills share: their props are seated a group at a time, and then handed to their tiles.

use crate::{
    failure::Result,
    jobs::{
        neighbours::{NeighbourKind, Neighbours},
        topup,
    },
    load::family::LoadedFamily,
    place::part_driver::PartDriver,
    placed::PlacedPart,
};
use serde::Serialize;
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_geometry::Rect;
use strew_model::{KeepOut, Seats, Tile};
use strew_runner::{Artifact, Digest};

#[derive(Clone, Copy, Serialize)]
pub struct Group {
    pub seats: Artifact<Seats>,
    /// Those of `seats` that stay after hand edits.
    pub left: Artifact<Seats>,
    /// Holds all of its props.
    pub bounds: Rect,
}

/// Groups of one family that a later one of the same layer must keep out of.
pub fn as_neighbours(
    part: &PartDriver,
    family: &LoadedFamily,
    groups: impl Iterator<Item = Group>,
) -> Result<Neighbours> {
    let (context, name) = (part.layer.context, &part.plan.name);
    let footprints = groups.map(|Group { seats, .. }| {
        let selection = context.run(name, None, &topup::Select { seats, verdicts: None, cut: None })?;
        context.run(name, None, &topup::Footprints { seats, selection })
    });
    let (catalogue, rest, spacing) = (family.catalogue, family.settings.rest, part.layer.layer.spacing);
    let kind = NeighbourKind { catalogue, rest, spacing, keep_out: KeepOut::Shape };
    Ok(Neighbours { footprints: footprints.collect::<Result<_>>()?, kind })
}

/// The sorted ids of those of `seats` that are deleted by hand.
pub fn deleted_among(part: &PartDriver, seats: &[Seats]) -> Vec<u64> {
    let ids = seats.iter().flat_map(|seats| &seats.seated).map(|seated| seated.prop.id);
    let mut deleted: Vec<u64> = ids.filter(|&id| part.is_deleted(id)).collect();
    deleted.sort_unstable();
    deleted
}

/// Hands each prop to the tile that owns it.
pub fn share_among_tiles(part: &PartDriver, role: Role, groups: &[Group]) -> Result<PlacedPart> {
    let mut by_tile: BTreeMap<Tile, Vec<Group>> = BTreeMap::new();
    for &group in groups {
        Tile::covering(group.bounds, part.layer.tile_size())
            .for_each(|tile| by_tile.entry(tile).or_default().push(group));
    }
    let keep = |&(&tile, groups): &(&Tile, &Vec<Group>)| {
        let square = part.layer.context.square(tile);
        let gather = |of: fn(&Group) -> Artifact<Seats>| {
            part.jobs.run(tile, &topup::Gather { square, groups: groups.iter().map(of).collect() })
        };
        let seats = gather(|group| group.seats)?;
        let is_edited = groups.iter().any(|group| group.left.digest() != group.seats.digest());
        let verdicts =
            is_edited.then(|| part.jobs.run(tile, &topup::Removed { seats, left: gather(|group| group.left)? }));
        part.jobs.keep(tile, seats, verdicts.transpose()?, None)
    };
    let about = |&(&tile, groups): &(&Tile, &Vec<Group>)| (tile, Digest::of_value(groups));
    let kept = part.jobs.steps("gather", &Vec::from_iter(&by_tile), about, keep)?;
    let placed = part.jobs.finish(role, BTreeMap::new(), kept)?;
    Ok(PlacedPart { bounds: groups.iter().fold(placed.bounds, |all, group| all.union(group.bounds)), ..placed })
}
