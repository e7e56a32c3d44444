//! Applies transforms to meshes.

use glam::{DAffine3, DMat3, DVec3};
use rayon::{ThreadPoolBuilder, prelude::*};
use std::sync::atomic::{AtomicBool, Ordering};
use strew_geometry::{Bounds, Facet};
use strew_model::{Mesh, mirrors, settings::Axes};

/// From a file's space to metres with Y up.
pub fn to_metres(axes: Axes) -> DAffine3 {
    // A quarter turn's matrix holds only whole numbers, and rounding keeps level ground exactly level.
    let turn = DMat3::from_cols_array(&DMat3::from_quat(axes.rotation()).to_cols_array().map(f64::round));
    DAffine3::from_mat3(turn * axes.unit)
}

/// A mesh with fewer triangles is baked before a second thread could start.
const FEWEST_FOR_THREADS: usize = 50_000;

/// Adds a mesh's `baked` triangles to `facets`, and gives the box around them.
pub(crate) fn bake_into(facets: &mut Vec<Facet>, mesh: &Mesh, transform: DAffine3, surface: u32) -> Bounds {
    let first = facets.len();
    let pool = || ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok();
    let Some(pool) = (mesh.triangles.len() >= FEWEST_FOR_THREADS).then(pool).flatten() else {
        facets.reserve(mesh.triangles.len());
        facets.extend(baked(mesh, transform, surface));
        return around(&facets[first..]);
    };
    let work = || {
        bake_side_by_side(facets, mesh, transform, surface);
        facets[first..].par_chunks(FEWEST_FOR_THREADS).map(around).collect::<Vec<_>>()
    };
    // A thread of the build that waited on a pool would take up other jobs, and one of those may wait for this level.
    let boxes = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    boxes.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).into_iter().fold(Bounds::EMPTY, Bounds::union)
}

fn around(facets: &[Facet]) -> Bounds {
    facets.iter().fold(Bounds::EMPTY, |all, facet| all.union(Bounds::of(facet.corners)))
}

/// Each triangle gets its place, so that threads can fill the list. Those with no area are taken out afterwards.
fn bake_side_by_side(facets: &mut Vec<Facet>, mesh: &Mesh, transform: DAffine3, surface: u32) {
    let (first, lacks_area, mirrored) = (facets.len(), AtomicBool::new(false), mirrors(transform));
    facets.par_extend(mesh.triangles.par_iter().map(|&[a, b, c]| {
        let corner = |vertex: u32| transform.transform_point3(mesh.vertices[vertex as usize]);
        Facet::baked([corner(a), corner(b), corner(c)], mirrored, surface).unwrap_or_else(|| {
            lacks_area.store(true, Ordering::Relaxed);
            Facet { corners: [DVec3::ZERO; 3], surface }
        })
    }));
    if lacks_area.into_inner() {
        facets.extract_if(first.., |facet| facet.cross() == DVec3::ZERO).for_each(drop);
    }
}

/// A mesh's triangles under `transform`: canonical, still facing outward, and without those that have no area.
pub(crate) fn baked(mesh: &Mesh, transform: DAffine3, surface: u32) -> impl Iterator<Item = Facet> {
    let vertices: Vec<DVec3> = mesh.vertices.iter().map(|&vertex| transform.transform_point3(vertex)).collect();
    let mirrored = mirrors(transform);
    let corners = move |&[a, b, c]: &[u32; 3]| [vertices[a as usize], vertices[b as usize], vertices[c as usize]];
    mesh.triangles.iter().filter_map(move |triangle| Facet::baked(corners(triangle), mirrored, surface))
}
