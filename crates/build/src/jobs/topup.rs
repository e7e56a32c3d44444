//! The top-up stage's jobs, but for cover.

use crate::{
    job::{
        explanation::Wording::{Amount, Key, Says},
        field::borrowed,
        settings::{NEARBY_PROPS, TILE_SIZE, TILES, WINDOW},
    },
    jobs::{
        merged::MergedFootprints,
        neighbours::{NeighbourKind, Neighbours, with_occupants},
    },
};
use std::cell::LazyCell;
use strew_geometry::{Rect, plan};
use strew_model::{
    Catalogue, GatedSpots, KeepOut, Occupants, PackedSeated, Placed, Seated, Seats, SizedTile, Spot, settings::Rest,
};
use strew_runner::Artifact;
use strew_topup::{Allocation, CandidateCounts, Halo, NodeCount, RankLimits, Selection, Survivors, Verdicts};

jobs! {
    "topup.wanted": Wanted { spots: Artifact<GatedSpots>, full: Artifact<RankLimits> } -> GatedSpots, transient,
    |inputs| strew_topup::still_wanted(&*inputs.get(*spots)?, &*inputs.get(*full)?);

    "topup.refusals": Refusals { spots: Artifact<GatedSpots>, seats: Artifact<Seats> } -> CandidateCounts,
    |inputs| CandidateCounts::before_thinning(&*inputs.get(*spots)?, &*inputs.get(*seats)?);

    /// A change inside `inner` then reruns nothing on other tiles.
    "topup.border": Border { seats: Artifact<Seats>, inner: Rect } -> Seats, transient,
    |inputs| strew_topup::border(&*inputs.get(*seats)?, *inner);

    /// A change outside `window` then thins nothing again, which would need this tile's own seats.
    "topup.halo": FindHalo {
        window: Rect => WINDOW,
        around: Vec<Artifact<Seats>> => NEARBY_PROPS,
        reach: f64 => Says("the size of the props changed"),
        spacing: f64,
        earlier: Vec<Vec<Artifact<PackedSeated>>> => NEARBY_PROPS,
    } -> Halo, transient,
    |inputs| {
        let earlier: Vec<_> = earlier.iter().map(|tiles| inputs.all(tiles)).collect::<Result<_, _>>()?;
        let earlier = Vec::from_iter(earlier.iter().map(|tiles| Vec::from_iter(tiles.iter().map(|tile| tile.as_slice()))));
        Halo::of(*window, &borrowed(&inputs.all(around)?), *reach, *spacing, &earlier)
    };

    "topup.thin": Thin {
        square: SizedTile => TILE_SIZE,
        seats: Artifact<Seats>,
        halo: Artifact<Halo> => NEARBY_PROPS,
        assets: Artifact<Catalogue>,
        rest: Rest,
        spacing: f64,
        keep_out: KeepOut => Key("collide"),
        radius: f64 => Says("the size of the props changed"),
        earlier: Vec<NeighbourKind> => NEARBY_PROPS,
        merged: Vec<MergedFootprints> => NEARBY_PROPS,
        deleted: Vec<u64> => Says("the hand edits changed"),
    } -> Verdicts,
    |inputs| {
        let (seats, halo, catalogue) = (inputs.get(*seats)?, inputs.get(*halo)?, inputs.get(*assets)?);
        let own = Occupants { seated: &seats.seated, catalogue: &catalogue, rest: *rest, spacing: *spacing, keep_out: *keep_out };
        let catalogues = inputs.all(&Vec::from_iter(earlier.iter().map(|kind| kind.catalogue)))?;
        let earlier = earlier.iter().zip(&catalogues).zip(halo.earlier());
        let mut earlier = Vec::from_iter(earlier.map(|((kind, catalogue), seated)| kind.occupants(catalogue, seated)));
        let boxes = LazyCell::new(|| strew_topup::tested_boxes(&own, &halo.around));
        let found: Vec<_> = merged.iter().map(|block| block.reaching(inputs, &boxes)).collect::<Result<_, _>>()?;
        earlier.extend(found.iter().flatten().map(|found| found.occupants()));
        strew_topup::thin(*square, &own, &[&halo.around], &earlier, *radius, deleted)
    };

    "topup.standings": Rank { seats: Artifact<Seats>, verdicts: Artifact<Verdicts> } -> Survivors,
    |inputs| strew_topup::survivors(&*inputs.get(*seats)?, &*inputs.get(*verdicts)?);

    "topup.count": Count { tiles: Vec<Artifact<Survivors>> => TILES, count: Vec<NodeCount> => Amount } -> Allocation,
    |inputs| strew_topup::allocate(&borrowed(&inputs.all(tiles)?), count);

    "topup.select": Select {
        seats: Artifact<Seats>,
        verdicts: Option<Artifact<Verdicts>>,
        cut: Option<RankLimits> => Says("the layer takes other props from this tile"),
    } -> Selection,
    |inputs| strew_topup::select(&*inputs.get(*seats)?, inputs.maybe(*verdicts)?.as_deref(), cut.as_ref());

    /// What later layers see of a tile. It leaves out bed-in, so that changing that does not disturb them.
    "topup.footprints": Footprints { seats: Artifact<Seats>, selection: Artifact<Selection> } -> PackedSeated,
    |inputs| PackedSeated(inputs.get(*selection)?.of(&*inputs.get(*seats)?).copied().collect());

    /// The finished props outside `inner`, so that the audit of the tiles around need not read them all.
    "topup.edge": Edge { placed: Artifact<Placed>, inner: Rect } -> Placed, transient,
    |inputs| {
        let props = Vec::from_iter(inputs.get(*placed)?.props.iter().filter(|prop| !inner.contains(plan(prop.spot))).copied());
        Placed { props, ..Placed::default() }
    };

    "topup.centres": Centres { spots: Vec<Artifact<GatedSpots>> => TILES, spacing: f64 } -> Vec<Spot>,
    |inputs| strew_topup::spaced_spots(inputs.all(spots)?.iter().flat_map(|tile| tile.spots.clone()).collect(), *spacing);

    "topup.gather": Gather { square: SizedTile => TILE_SIZE, groups: Vec<Artifact<Seats>> => TILES } -> Seats,
    |inputs| strew_topup::owned_by(*square, &borrowed(&inputs.all(groups)?));

    /// For props that have left their spots for a wall, which may have taken them over a tile's border.
    "topup.arrivals": Arrivals { square: SizedTile => TILE_SIZE, seats: Artifact<Seats>, around: Vec<Artifact<Seats>> => NEARBY_PROPS } -> Seats,
    |inputs| strew_topup::arrived(*square, &*inputs.get(*seats)?, &borrowed(&inputs.all(around)?));

    "topup.entry": Entry { fill: Artifact<Vec<Seats>>, entry: usize } -> Seats,
    |inputs| inputs.get(*fill)?[*entry].clone();

    "topup.removed": Removed { seats: Artifact<Seats>, left: Artifact<Seats> } -> Verdicts,
    |inputs| strew_topup::removed(&*inputs.get(*seats)?, &*inputs.get(*left)?);

    "topup.find": Find { seats: Artifact<Seats>, selection: Artifact<Selection>, edited: Vec<u64> } -> Vec<Seated>,
    |inputs| {
        let (seats, selection) = (inputs.get(*seats)?, inputs.get(*selection)?);
        selection.of(&seats).filter(|seated| edited.binary_search(&seated.prop.id).is_ok()).copied().collect()
    };

    "topup.room": MakeRoom {
        seats: Artifact<Seats>,
        verdicts: Artifact<Verdicts>,
        assets: Artifact<Catalogue>,
        rest: Rest,
        held: Vec<Neighbours>,
        edited: Vec<u64>,
    } -> Verdicts,
    |inputs| {
        let (seats, verdicts, catalogue) = (inputs.get(*seats)?, inputs.get(*verdicts)?, inputs.get(*assets)?);
        let own = Occupants { seated: &seats.seated, catalogue: &catalogue, rest: *rest, spacing: 0.0, keep_out: KeepOut::Footprint };
        with_occupants(inputs, held, |held| strew_topup::make_room(&own, &verdicts, held, edited))?
    };
}
