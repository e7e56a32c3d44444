//! Joins a level's files and heightmaps into one terrain in world space.

use crate::bake::{bake_into, to_metres};
use crate::cut::sorted_surfaces;
use crate::instancing::SharedMeshes;
use glam::{DAffine3, DMat3, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, ops::Range};
use strew_geometry::{Bounds, Facet, Ground, HeightField, Instances, heading, lift, plan};
use strew_model::{Pick, Scene, Surface, Terrain, settings::LevelFile};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Assembled {
    pub terrain: Terrain,
    /// For each surface, the heading of its node's front.
    pub fronts: Vec<DVec2>,
    /// What `ignore` took out, sorted.
    pub ignored: Vec<Surface>,
    /// The positions in `ignore` of the entries that matched nothing.
    pub idle_ignores: Vec<usize>,
}

/// A node, an instance or a heightmap: what `Surface::copy` counts.
struct LevelObject {
    surfaces: Range<usize>,
    facets: Range<usize>,
    instances: Range<usize>,
    /// The low and the high corner of its box.
    box_corners: [[f64; 3]; 2],
}

/// Puts every file into world space and leaves out what `ignore` picks. Each heightmap comes with its name.
pub fn assemble(files: &[(&Scene, &LevelFile)], heightmaps: &[(&str, &HeightField)], ignore: &[Pick]) -> Assembled {
    let nodes = || {
        files
            .iter()
            .enumerate()
            .flat_map(|(number, &(scene, file))| scene.nodes.iter().map(move |node| (scene, (number, file), node)))
    };
    // At first there is one surface for each primitive of each node, then one for each heightmap.
    let mut surfaces = Vec::new();
    for (scene, _, node) in nodes() {
        let materials = scene.meshes[node.mesh as usize].iter().map(|primitive| primitive.material.clone());
        surfaces.extend(materials.map(|material| Surface { path: node.path.clone(), material, ..Surface::default() }));
    }
    surfaces.extend(heightmaps.iter().map(|&(name, _)| Surface { path: vec![name.into()], ..Surface::default() }));
    let (is_ignored, idle_ignores) = apply_ignores(ignore, &surfaces);

    let (mut facets, mut fields, mut objects) = (Vec::new(), Vec::new(), Vec::new());
    let (mut ignored, mut is_used, mut next) = (Vec::new(), vec![false; surfaces.len()], 0);
    let mut headings = vec![DVec2::Y; surfaces.len()];
    let (mut shared, mut instances) = (SharedMeshes::among(files.iter().map(|file| file.0)), Vec::new());
    for (scene, (number, file), node) in nodes() {
        let (first_surface, first_facet, first_instance, first_ignored) =
            (next, facets.len(), instances.len(), ignored.len());
        let (transform, primitives) = (placement(file) * node.transform, &scene.meshes[node.mesh as usize]);
        let (is_shared, mut bounds) = (shared.holds(number, node.mesh, transform), Bounds::EMPTY);
        for (part, primitive) in primitives.iter().enumerate() {
            let before = facets.len() + instances.len();
            if is_ignored[next] {
                if !ignored[first_ignored..].contains(&surfaces[next]) {
                    ignored.push(surfaces[next].clone());
                }
            } else if is_shared {
                instances.extend(shared.instance((number, node.mesh, part), primitives, transform, next as u32));
            } else {
                bounds = bounds.union(bake_into(&mut facets, &primitive.mesh, transform, next as u32));
            }
            (is_used[next], headings[next]) = (facets.len() + instances.len() > before, front_of(transform));
            next += 1;
        }
        let bounds = instances[first_instance..].iter().fold(bounds, |all, instance| all.union(instance.bounds));
        if !bounds.is_empty() {
            objects.push(LevelObject {
                surfaces: first_surface..next,
                facets: first_facet..facets.len(),
                instances: first_instance..instances.len(),
                box_corners: [bounds.low.to_array(), bounds.high.to_array()],
            });
        }
    }
    for (&(_, field), surface) in heightmaps.iter().zip(next..) {
        if is_ignored[surface] {
            ignored.push(surfaces[surface].clone());
            continue;
        }
        is_used[surface] = true;
        let box_corners = [field.bounds().min, field.bounds().max].map(|corner| lift(corner, field.base).to_array());
        objects.push(LevelObject { surfaces: surface..surface + 1, facets: 0..0, instances: 0..0, box_corners });
        fields.push(HeightField { surface: surface as u32, ..field.clone() });
    }
    let instances = Instances::new(&shared.meshes, instances);
    number_copies(&mut objects, &mut surfaces, &facets, &instances);

    let used = surfaces.into_iter().enumerate().filter(|(index, _)| is_used[*index]);
    let (surfaces, numbers) = sorted_surfaces(used, is_used.len());
    for object in objects.iter().filter(|it| it.surfaces.clone().any(|old| numbers[old] as usize != old)) {
        facets[object.facets.clone()].iter_mut().for_each(|facet| facet.surface = numbers[facet.surface as usize]);
    }
    fields.iter_mut().for_each(|field| field.surface = numbers[field.surface as usize]);
    fields.sort_by_key(|field| field.surface);
    let mut fronts = vec![DVec2::Y; surfaces.len()];
    (0..is_used.len()).filter(|&old| is_used[old]).for_each(|old| fronts[numbers[old] as usize] = headings[old]);
    // Nothing else is kept of an ignored surface, so its copies need only differ.
    ignored.sort_unstable();
    for copies in ignored.chunk_by_mut(|a, b| a == b) {
        copies.iter_mut().zip(0..).for_each(|(surface, copy)| surface.copy = copy);
    }
    ignored.sort_unstable();
    let ground = Ground::new(facets, fields).with_instances(instances.renumbered(|surface| numbers[surface as usize]));
    Assembled { terrain: Terrain { ground, surfaces }, fronts, ignored, idle_ignores }
}

/// A node's +Z in plan, or its -Y if it was modelled with Z up.
fn front_of(transform: DAffine3) -> DVec2 {
    let [z, minus_y] = [DVec3::Z, DVec3::NEG_Y].map(|axis| plan(transform.transform_vector3(axis).normalize_or_zero()));
    (if z.length() >= minus_y.length() { z } else { minus_y }).normalize_or(DVec2::Y)
}

/// From a file's space to the world.
pub fn placement(file: &LevelFile) -> DAffine3 {
    let along = heading(-file.yaw.to_radians());
    let DVec2 { x, y: z } = if file.yaw % 90.0 == 0.0 { along.round() } else { along };
    let turn = DMat3::from_cols(DVec3::new(x, 0.0, z), DVec3::Y, DVec3::new(-z, 0.0, x));
    DAffine3::from_mat3_translation(turn, file.position) * to_metres(file.axes)
}

/// Whether each surface is ignored, and which entries picked none.
fn apply_ignores(ignore: &[Pick], surfaces: &[Surface]) -> (Vec<bool>, Vec<usize>) {
    let (mut is_ignored, mut idle) = (vec![false; surfaces.len()], Vec::new());
    for (index, pick) in ignore.iter().enumerate() {
        let picked = pick.among(surfaces);
        if !picked.contains(&true) {
            idle.push(index);
        }
        is_ignored.iter_mut().zip(picked).for_each(|(any, this)| *any |= this);
    }
    (is_ignored, idle)
}

/// Numbers the objects that share a path by where they are, and those in one place by what they are made of.
fn number_copies(objects: &mut [LevelObject], surfaces: &mut [Surface], facets: &[Facet], instances: &Instances) {
    let path = |object: &LevelObject| &surfaces[object.surfaces.start].path;
    let order = |a: &LevelObject, b: &LevelObject| {
        path(a).cmp(path(b)).then(a.box_corners.partial_cmp(&b.box_corners).unwrap_or(Ordering::Equal))
    };
    objects.sort_by(order);
    for tied in objects.chunk_by_mut(|a, b| order(a, b).is_eq()).filter(|tied| tied.len() > 1) {
        tied.sort_by_cached_key(|object| {
            let bits = |facet: &Facet| facet.corners.map(|corner| corner.to_array().map(f64::to_bits));
            let of_instances = instances.list()[object.instances.clone()].iter().flat_map(|it| instances.bake(it));
            let facets = facets[object.facets.clone()].iter().copied().chain(of_instances);
            let mut content: Vec<_> =
                facets.map(|facet| (bits(&facet), &surfaces[facet.surface as usize].material)).collect();
            content.sort_unstable();
            content
        });
    }
    let copies: Vec<u32> = objects.chunk_by(|a, b| path(a) == path(b)).flat_map(|same| 0..same.len() as u32).collect();
    for (object, copy) in objects.iter().zip(copies) {
        surfaces[object.surfaces.clone()].iter_mut().for_each(|surface| surface.copy = copy);
    }
}
