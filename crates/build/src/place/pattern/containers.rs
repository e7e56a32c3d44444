//! Asks for each container to be filled. Every part of a mix asks for the same jobs, and takes its own family's props.

use crate::{
    failure::Result,
    jobs::{
        seat::{FillContainer, FillEntry},
        topup,
    },
    load::family::LoadedFamily,
    place::{
        groups::{self, Group},
        nodes,
        part_driver::PartDriver,
    },
    placed::PlacedPart,
};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_features::pattern::fill::{self, Turn};
use strew_geometry::Rect;
use strew_model::Tile;
use strew_seat::Container;
use strew_topup::CandidateCounts;

struct Filled {
    /// One for each entry of the mix.
    groups: Vec<Group>,
    refused: CandidateCounts,
    is_empty: bool,
}

struct FillJobs<'a> {
    part: &'a PartDriver<'a>,
    share: f64,
    families: Vec<&'a LoadedFamily>,
    /// No prop reaches farther than this from its own centre.
    member_reach: f64,
}

pub fn place(part: &PartDriver, share: f64) -> Result<PlacedPart> {
    let (layer, context) = (part.layer, part.layer.context);
    context.runner.in_sequence(|| {
        let families: Vec<&LoadedFamily> =
            layer.layer.mix.iter().map(|entry| &**layer.project.family(&entry.family)).collect();
        let member_reach = families.iter().map(|family| family.size.reach).fold(0.0, f64::max);
        let jobs = FillJobs { part, share, families, member_reach };
        let container = |(home, nodes::Node { name, bounds })| Container {
            name,
            home,
            bounds,
            group: fill::group(layer.setup.address, home),
        };
        let containers: Vec<Container> = nodes::named_by_on(layer)?.into_iter().map(container).collect();
        let mut filled: BTreeMap<usize, Filled> = BTreeMap::new();
        for wave in fill::waves(&Vec::from_iter(containers.iter().map(|it| jobs.extent(it).grown(layer.layer.spacing))))
        {
            let fill = |Turn { container, after }: &Turn| {
                let earlier: Vec<&Filled> = after.iter().map(|other| &filled[other]).collect();
                Ok((*container, jobs.fill(&containers[*container], &earlier)?))
            };
            let done = context.each(&part.plan.name, &wave, fill)?;
            filled.extend(done);
        }
        let own: Vec<Group> = filled.values().map(|filled| filled.groups[part.plan.entry]).collect();
        let mut placed = groups::share_among_tiles(part, Role::Fill, &own)?;
        placed.parents = containers.iter().map(|container| (container.group, container.name.clone())).collect();
        // What is said of the containers is said once, by the first part.
        if part.plan.entry > 0 {
            return Ok(placed);
        }
        filled.values().for_each(|filled| placed.counts.absorb(&filled.refused));
        let empty = filled.iter().filter(|(_, filled)| filled.is_empty);
        let empty: Vec<_> =
            empty.map(|(&number, filled)| (containers[number].name.as_str(), &filled.refused)).collect();
        Ok(part.conclude(placed, |delivery| delivery.of_fill(containers.len(), &empty)))
    })
}

impl FillJobs<'_> {
    /// Holds all of a container's props.
    fn extent(&self, container: &Container) -> Rect {
        container.bounds.grown(self.member_reach)
    }

    fn job(&self, container: &Container, tile: Tile, earlier: &[&Filled]) -> Result<FillContainer> {
        let (part, layer, reach) = (self.part, self.part.layer, container.reach(self.member_reach));
        let held = part.jobs.siblings.iter().copied().filter(|sibling| sibling.role != Role::Fill);
        let mut neighbours = part.jobs.shapes_near(self.extent(container), held);
        for (entry, family) in self.families.iter().enumerate() {
            neighbours.push(groups::as_neighbours(part, family, earlier.iter().map(|filled| filled.groups[entry]))?);
        }
        let entry = |(family, share): (&&LoadedFamily, f64)| FillEntry {
            share,
            assets: family.catalogue,
            pool: family.pool.clone(),
            rest: family.settings.rest,
            keep_up: family.settings.keep_up,
        };
        Ok(FillContainer {
            container: container.clone(),
            fill: self.share,
            mix: self.families.iter().zip(fill::shares(layer.layer)).map(entry).collect(),
            member_reach: self.member_reach,
            ground: layer.ground(tile, reach)?,
            avoid: layer.avoided(&layer.layer.site.avoid, tile, reach)?,
            gate: part.jobs.area.gate_beyond(tile, reach)?,
            neighbours,
            deleted: Vec::new(),
        })
    }

    fn fill(&self, container: &Container, earlier: &[&Filled]) -> Result<Filled> {
        let (layer, context) = (self.part.layer, self.part.layer.context);
        let (tile, subject) = (
            Tile::of(container.bounds.centre(), layer.tile_size()),
            format!("{} in {}", layer.layer.id, container.name),
        );
        let run = |job: &FillContainer| {
            context.run(&subject, Some(tile), job).map_err(|error| crate::failure::blame(error, layer.place("fill")))
        };
        let job = self.job(container, tile, earlier)?;
        let all = run(&job)?;
        let built = context.load(all)?;
        let deleted = groups::deleted_among(self.part, &built);
        let left = if deleted.is_empty() { all } else { run(&FillContainer { deleted, ..job })? };
        let group = |entry| {
            let of = |fill| context.run(&subject, Some(tile), &topup::Entry { fill, entry });
            Ok(Group { seats: of(all)?, left: of(left)?, bounds: self.extent(container) })
        };
        Ok(Filled {
            groups: (0..built.len()).map(group).collect::<Result<_>>()?,
            refused: CandidateCounts::of_refusals(built.iter().flat_map(|seats| &seats.refused)),
            is_empty: built.iter().all(|seats| seats.seated.is_empty()),
        })
    }
}
