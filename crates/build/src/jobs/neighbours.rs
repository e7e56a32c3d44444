//! Props that are already in place, as an input of the jobs that keep out of them.

use crate::{
    failure::Result,
    job::{explanation::Wording::Key, settings::NEARBY_PROPS},
};
use strew_model::{Catalogue, KeepOut, Occupants, PackedSeated, Seated, settings::Rest};
use strew_runner::{Artifact, Inputs};

job_struct! {
    /// One part's props on some tiles, before bed-in.
    Neighbours {
        footprints: Vec<Artifact<PackedSeated>> => NEARBY_PROPS,
        kind: NeighbourKind,
    }
}

job_struct! {
    /// What those props are, and what a newcomer must keep from them.
    NeighbourKind { catalogue: Artifact<Catalogue>, rest: Rest, spacing: f64, keep_out: KeepOut => Key("collide") }
}

impl NeighbourKind {
    pub fn occupants<'a>(&self, catalogue: &'a Catalogue, seated: &'a [Seated]) -> Occupants<'a> {
        Occupants { seated, catalogue, rest: self.rest, spacing: self.spacing, keep_out: self.keep_out }
    }
}

/// Loads `neighbours` and hands them to `work`.
pub fn with_occupants<T>(
    inputs: &Inputs,
    neighbours: &[Neighbours],
    work: impl FnOnce(&[Occupants]) -> T,
) -> Result<T> {
    let load = |group: &Neighbours| Ok((inputs.all(&group.footprints)?, inputs.get(group.kind.catalogue)?));
    let loaded: Vec<_> = neighbours.iter().map(load).collect::<Result<_>>()?;
    let occupants = neighbours.iter().zip(&loaded).flat_map(|(group, (tiles, catalogue))| {
        tiles.iter().map(move |seated| group.kind.occupants(catalogue, seated))
    });
    Ok(work(&occupants.collect::<Vec<_>>()))
}
