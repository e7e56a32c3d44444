//! The jobs of a `hide` layer.

use crate::{
    job::{
        explanation::Wording::Key,
        field::borrowed,
        settings::{ASSETS, NEARBY_PROPS, SEED, SIZES, TILES},
    },
    jobs::neighbours::{Neighbours, with_occupants},
};
use std::sync::Arc;
use strew_model::{
    Address, Catalogue, Finding, GatedSpots, Mesh, Occupants, Pick, Placed, Proposal, Seats, Terrain, picked,
    settings::{Audit, Hide, Rest},
};
use strew_runner::Artifact;
use strew_topup::{
    cover::{CoverFamily, CoverSize, Seam},
    survey::Piece,
};

jobs! {
    /// The mesh to hide is neither ground nor an obstacle to its cover.
    "import.without": Without { ground: Artifact<Terrain>, hide: Vec<Pick> => Key("hide") } -> Terrain, transient,
    |inputs| {
        let terrain = inputs.get(*ground)?;
        strew_import::without(&terrain, &picked(hide, &terrain.surfaces))
    };

    "topup.survey": Survey { ground: Artifact<Terrain>, hide: Hide => Key("hide") } -> Vec<Piece>,
    |inputs| strew_topup::survey::exact(&*inputs.get(*ground)?, hide)?;

    "topup.seams": Seams { showing: Artifact<Vec<Piece>>, sizes: CoverSize => SIZES } -> Vec<Seam>,
    |inputs| strew_topup::cover::seams(&inputs.get(*showing)?, *sizes)?;

    "topup.propose": Propose { seam: Artifact<Seam>, seed: Address => SEED, sizes: CoverSize => SIZES } -> Vec<Proposal>,
    |inputs| strew_topup::cover::propose(&*inputs.get(*seam)?, *seed, *sizes);

    "topup.vacant": Vacant {
        seats: Artifact<Seats>,
        assets: Artifact<Catalogue>,
        rest: Rest,
        earlier: Vec<Neighbours> => NEARBY_PROPS,
    } -> Seats,
    |inputs| {
        let (seats, catalogue) = (inputs.get(*seats)?, inputs.get(*assets)?);
        let own = Occupants { seated: &seats.seated, catalogue: &catalogue, rest: *rest, spacing: 0.0, keep_out: strew_model::KeepOut::Footprint };
        let mut vacant = with_occupants(inputs, earlier, |earlier| strew_topup::vacant(&own, earlier))?;
        vacant.refused.extend_from_slice(&seats.refused);
        vacant
    };

    /// One pass on one seam.
    "topup.cover": Cover {
        seam: Artifact<Seam>,
        spots: Vec<Artifact<GatedSpots>> => TILES,
        seats: Vec<Artifact<Seats>>,
        meshes: Vec<Artifact<Mesh>>,
        assets: Vec<Address> => ASSETS,
        sizes: CoverSize => SIZES,
        bed_in: f64,
        spacing: f64,
        seed: Address => SEED,
    } -> Seam,
    |inputs| {
        let (spots, seats, meshes) = (inputs.all(spots)?, inputs.all(seats)?, inputs.all(meshes)?);
        let candidates = strew_topup::cover::pooled(borrowed(&spots).into_iter().zip(borrowed(&seats)));
        let family = CoverFamily { meshes: &borrowed(&meshes), assets, prop_size: *sizes, bed_in: *bed_in, address: *seed };
        inputs.get(*seam)?.tightened(&candidates, &family, *spacing)
    };

    "audit.exposure": Exposure {
        ground: Artifact<Terrain>,
        hide: Hide => Key("hide"),
        layer: String,
        meshes: Vec<Artifact<Mesh>>,
        placed: Vec<Artifact<Placed>> => NEARBY_PROPS,
        audit: Arc<Audit> => Key("audit"),
    } -> Vec<Finding>,
    |inputs| {
        let (meshes, placed) = (inputs.all(meshes)?, inputs.all(placed)?);
        let props = placed.iter().flat_map(|tile| &tile.props);
        let cover: Vec<_> = props.map(|prop| (&*meshes[usize::from(prop.asset)], prop.transform())).collect();
        strew_audit::exposure(&*inputs.get(*ground)?, hide, layer, &cover, audit)
    };
}
