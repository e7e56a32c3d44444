//! The seat stage's jobs that fill containers.

use crate::{
    job::{
        explanation::Wording::{self, Says},
        settings::{EDITS, MIX, NEARBY_PROPS, SEED, SIZES},
    },
    jobs::{
        gate::Retest,
        mix::{MixFamily, catalogues},
        neighbours::{Neighbours, with_occupants},
    },
};
use glam::DAffine3;
use std::sync::Arc;
use strew_features::pattern;
use strew_gate::point_tester;
use strew_geometry::Outline;
use strew_model::{Catalogue, Mesh, Occupants, Seats, Terrain};
use strew_runner::Artifact;
use strew_seat::{Container, Fill, FillFamily, Member, Surroundings, fill_pattern};

const CONTAINERS: Wording = Says("a container moved");

jobs! {
    /// The fill of an asset that stands alone at the origin. Its output has one entry for each of the mix.
    "seat.pattern": LayPattern {
        mesh: Artifact<Mesh>,
        name: String,
        scale: f64,
        group: u64 => SEED,
        contents: Contents,
        deleted: Vec<u64> => EDITS,
    } -> Vec<Seats>,
    |inputs| {
        let terrain = strew_import::alone(&*inputs.get(*mesh)?, name, DAffine3::from_scale(glam::DVec3::splat(*scale)));
        let container = Container::alone(&terrain, *group);
        contents.with_fill(&catalogues(inputs, &contents.mix)?, &container, &[], deleted, |fill| strew_seat::fill_alone(fill, &terrain))?
    };

    /// Containers that are too far apart for their props to meet. Its output has one entry for each of the mix.
    "seat.fill": FillContainers {
        containers: Vec<ToFill> => CONTAINERS,
        contents: Contents,
        ground: Artifact<Terrain>,
        avoid: Option<Artifact<Outline>>,
        gate: Retest,
        neighbours: Vec<Neighbours> => NEARBY_PROPS,
        deleted: Vec<u64> => EDITS,
    } -> Vec<Seats>,
    |inputs| {
        let (terrain, avoid, catalogues) = (inputs.get(*ground)?, inputs.maybe(*avoid)?, catalogues(inputs, &contents.mix)?);
        let (around, site) = (Surroundings { terrain: &terrain, avoid: avoid.as_deref() }, &gate.rules.site);
        let patterns = containers.iter().map(|it| inputs.all(&it.patterns)).collect::<Result<Vec<_>, _>>()?;
        let mut all = vec![Seats::default(); contents.mix.len()];
        with_occupants(inputs, neighbours, |neighbours| gate.around.with(inputs, |it| {
            let mut tester = point_tester(&gate.rules, it);
            containers.iter().zip(&patterns).try_for_each(|(ToFill { container, .. }, patterns)| {
                let filled = contents.with_fill(&catalogues, container, neighbours, deleted, |fill| {
                    let set = |pattern: &Arc<Vec<Seats>>| Some(fill_pattern::set_into(pattern, container, container.transform?));
                    match patterns.first().and_then(set) {
                        Some(whole) if fill_pattern::fits(&whole, fill, site, around, &mut tester) => {
                            Ok(patterns.get(1).and_then(set).unwrap_or(whole))
                        }
                        _ => strew_seat::fill(fill, site, around, &mut tester),
                    }
                });
                filled.map(|filled| all.iter_mut().zip(filled).for_each(|(all, seats)| all.append(seats)))
            })
        }))???;
        all
    };
}

job_struct! {
    /// A container. `patterns` are none, or the one to try in it, and then what hand edits leave of that.
    ToFill { container: Container => CONTAINERS, patterns: Vec<Artifact<Vec<Seats>>> }
}

job_struct! {
    /// What a layer puts in each container. No prop reaches farther than `member_reach` from its own centre.
    Contents { fill: f64, mix: Vec<MixFamily> => MIX, member_reach: f64 => SIZES }
}

impl Contents {
    fn with_fill<T>(
        &self,
        catalogues: &[Arc<Catalogue>],
        container: &Container,
        neighbours: &[Occupants],
        deleted: &[u64],
        work: impl FnOnce(&Fill) -> T,
    ) -> T {
        let Self { fill: share, ref mix, member_reach } = *self;
        let families = mix.iter().zip(catalogues).map(|(it, catalogue)| FillFamily {
            catalogue,
            rest: it.rest,
            keep_up: it.keep_up,
        });
        let (shares, pools): (Vec<_>, Vec<_>) = mix.iter().map(|it| (it.share, &*it.pool)).unzip();
        let member = &|number| {
            pattern::fill::member(container.group, number, &shares, &pools)
                .map(|(entry, id, draw)| (entry, Member { id, draw }))
        };
        work(&Fill { container, share, families: &Vec::from_iter(families), member, member_reach, neighbours, deleted })
    }
}
