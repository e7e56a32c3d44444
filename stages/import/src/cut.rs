//! Cuts out the part of a level that one job sees, in a form whose bytes depend on nothing else.

use crate::{bake::baked, instancing::stays_an_instance};
use glam::DAffine3;
use strew_geometry::{Facet, Ground, HeightField, Rect};
use strew_model::{Mesh, Surface, Terrain};

/// The whole triangles and the height samples that meet `window`, with only the surfaces that they use.
pub fn cut(level: &Terrain, window: Rect) -> Terrain {
    let (all, mut facets) = (level.ground.instances(), Vec::new());
    let kept = all.with(all.near(window).copied().filter(|instance| stays_an_instance(all, instance, window)));
    let is_baked = |surface: u32| kept.list().binary_search_by_key(&surface, |instance| instance.surface).is_err();
    level.ground.visit_tile_of(window, &is_baked, |facet| {
        let facet = facet.canonical();
        if facet.meets(window) {
            facets.push(facet);
        }
    });
    let mut fields: Vec<HeightField> =
        level.ground.height_fields().iter().filter_map(|field| field.window(window)).collect();
    facets.sort_by_key(|facet| facet.surface);
    let of_facets = facets.chunk_by(|a, b| a.surface == b.surface).map(|same| same[0].surface);
    let mut used: Vec<u32> = of_facets.chain(fields.iter().map(|field| field.surface)).collect();
    used.extend(kept.list().iter().map(|instance| instance.surface));
    used.sort_unstable();
    used.dedup();
    let number = |surface: u32| used.partition_point(|&old| old < surface) as u32;
    facets.iter_mut().for_each(|facet| facet.surface = number(facet.surface));
    fields.iter_mut().for_each(|field| field.surface = number(field.surface));
    let surfaces = used.iter().map(|&old| level.surfaces[old as usize].clone()).collect();
    Terrain { ground: ordered_ground(window, facets, fields).with_instances(kept.renumbered(number)), surfaces }
}

/// A cut terrain less the surfaces that are marked.
pub fn without(terrain: &Terrain, is_left_out: &[bool]) -> Terrain {
    let ground = terrain.ground.of_surfaces(|surface| !is_left_out[surface as usize]);
    cut(&Terrain { ground, surfaces: terrain.surfaces.clone() }, terrain.ground.window())
}

/// A prop of an earlier layer that is to serve as ground.
#[derive(Clone, Debug)]
pub struct Platform<'a> {
    pub layer: &'a str,
    pub name: String,
    pub mesh: &'a Mesh,
    pub transform: DAffine3,
}

/// A cut terrain with those triangles of `props` that meet its window. Each prop is a surface of its own.
pub fn with_platforms(terrain: &Terrain, props: &[Platform]) -> Terrain {
    let window = terrain.ground.window();
    let (mut facets, mut fields) = (terrain.ground.baked_facets().to_vec(), terrain.ground.height_fields().to_vec());
    let mut surfaces = terrain.surfaces.clone();
    for prop in props {
        let before = facets.len();
        facets.extend(baked(prop.mesh, prop.transform, surfaces.len() as u32).filter(|facet| facet.meets(window)));
        if facets.len() > before {
            surfaces.push(Surface {
                path: vec![prop.name.clone()],
                layer: Some(prop.layer.into()),
                ..Surface::default()
            });
        }
    }
    let count = surfaces.len();
    let (surfaces, numbers) = sorted_surfaces(surfaces.into_iter().enumerate(), count);
    facets.iter_mut().for_each(|facet| facet.surface = numbers[facet.surface as usize]);
    fields.iter_mut().for_each(|field| field.surface = numbers[field.surface as usize]);
    let instances = terrain.ground.instances().renumbered(|surface| numbers[surface as usize]);
    Terrain { ground: ordered_ground(window, facets, fields).with_instances(instances), surfaces }
}

/// A terrain that is one prop and nothing else.
pub fn alone(mesh: &Mesh, name: &str, transform: DAffine3) -> Terrain {
    let nothing = Terrain { ground: Ground::new(Vec::new(), Vec::new()), surfaces: Vec::new() };
    with_platforms(&nothing, &[Platform { layer: name, name: name.into(), mesh, transform }])
}

fn ordered_ground(window: Rect, mut facets: Vec<Facet>, mut fields: Vec<HeightField>) -> Ground {
    Facet::sort(&mut facets);
    facets.dedup();
    fields.sort_by_key(|field| field.surface);
    Ground::within(window, facets, fields)
}

/// Sorts numbered surfaces and joins equal ones. Also gives the new number for each old one below `count`.
pub(crate) fn sorted_surfaces(
    numbered: impl Iterator<Item = (usize, Surface)>,
    count: usize,
) -> (Vec<Surface>, Vec<u32>) {
    let mut numbered: Vec<(usize, Surface)> = numbered.collect();
    numbered.sort_unstable_by(|a, b| a.1.cmp(&b.1));
    let (mut surfaces, mut numbers) = (Vec::new(), vec![0; count]);
    for (old, surface) in numbered {
        if surfaces.last() != Some(&surface) {
            surfaces.push(surface);
        }
        numbers[old] = surfaces.len() as u32 - 1;
    }
    (surfaces, numbers)
}
