//! The exact survey: each triangle of the meshes, less what the rest of the level occludes.

use super::{
    Piece,
    occlusion::{NEGLIGIBLE_AREA, Occluders},
    surface_area,
};
use glam::DVec3;
use strew_geometry::{Bounds, Facet, Ground, plan, polygon};
use strew_model::{
    Code, Diagnostic, Terrain, picked,
    settings::{Hide, View},
};

/// What stands less than this over the ground is flush with it, and does not show.
pub(super) const FLUSH: f64 = 1e-4;
/// Large triangles are surveyed in fragments of this size, each with few others in its way.
const FRAGMENT_SIZE: f64 = 4.0;
/// Square metres of mesh, and metres along one triangle. Both bound the number of fragments.
const MOST_AREA: f64 = 4e6;
const LONGEST_SIDE: f64 = 1e4;

/// The pieces of the meshes to hide that show, in an order that owes nothing to the files'.
pub fn exact(terrain: &Terrain, hide: &Hide) -> Result<Vec<Piece>, Diagnostic> {
    let is_hidden = picked(&hide.meshes, &terrain.surfaces);
    let occluders = Occluders::new(&terrain.ground, &is_hidden);
    let mut pieces = Vec::new();
    for fragment in targets(terrain, &is_hidden)?.into_iter().flat_map(fragments) {
        let sky = occluders.divide(fragment, View::Above, FLUSH);
        // What has a roof and no floor is buried, even if it could be seen from beyond the level's edge.
        let mut sheltered = Vec::new();
        if hide.views.iter().any(|&view| view != View::Above) {
            let floored = |part| occluders.divide(part, View::Toward(DVec3::NEG_Y), -FLUSH).occluded;
            sheltered.extend(sky.occluded.into_iter().flat_map(floored));
        }
        for &view in &hide.views {
            let seen: Vec<Vec<DVec3>> = if view == View::Above {
                sky.seen.clone()
            } else {
                sky.seen
                    .iter()
                    .chain(&sheltered)
                    .flat_map(|part| occluders.divide(part.clone(), view, 0.0).seen)
                    .collect()
            };
            pieces.extend(seen.into_iter().map(|corners| {
                let heights = corners.iter().map(|&corner| height_over(&terrain.ground, &is_hidden, corner));
                Piece { height: heights.fold(0.0, f64::max), corners, view }
            }));
        }
    }
    Ok(pieces)
}

fn targets(terrain: &Terrain, is_hidden: &[bool]) -> Result<Vec<Facet>, Diagnostic> {
    let (ground, mut facets, mut area, mut too_large) = (&terrain.ground, Vec::new(), 0.0, None);
    let mut take = |facet: Facet| {
        if is_hidden[facet.surface as usize] && too_large.is_none() {
            area += facet.cross().length() / 2.0;
            let Bounds { low, high } = Bounds::of(facet.corners);
            too_large = (area > MOST_AREA || (high - low).max_element() > LONGEST_SIDE).then_some(facet.surface);
            facets.push(facet.canonical());
        }
    };
    for height_field in ground.height_fields().iter().filter(|height_field| is_hidden[height_field.surface as usize]) {
        height_field.visit_facets(height_field.bounds(), &mut take);
    }
    ground.facets_of(|surface| is_hidden[surface as usize]).for_each(take);
    if let Some(surface) = too_large {
        let name = terrain.surfaces[surface as usize].name();
        let message = format!("`{name}` is too large to survey: over 4 square kilometres, or a triangle 10 km long");
        return Err(Code::PastLimit.error(message).help("pick only the meshes that should be hidden"));
    }
    facets.sort_unstable_by(Facet::order);
    Ok(facets)
}

/// Halves a triangle across its longest extent until each part is within `FRAGMENT_SIZE`.
fn fragments(facet: Facet) -> Vec<Vec<DVec3>> {
    let (mut open, mut fragments) = (vec![facet.corners.to_vec()], Vec::new());
    while let Some(corners) = open.pop() {
        let Bounds { low, high } = Bounds::of(corners.iter().copied());
        let axis = (high - low).max_position();
        if surface_area(&corners) <= NEGLIGIBLE_AREA {
            continue;
        }
        if (high - low)[axis] <= FRAGMENT_SIZE {
            fragments.push(corners);
            continue;
        }
        open.extend([-1.0, 1.0].map(|sign| {
            let mut half = corners.clone();
            polygon::clip(&mut half, |point| sign * (point[axis] - (low[axis] + high[axis]) / 2.0));
            half
        }));
    }
    fragments
}

fn height_over(ground: &Ground, is_hidden: &[bool], point: DVec3) -> f64 {
    let mut least = None::<f64>;
    ground.visit_column(plan(point), |hit| {
        if !is_hidden[hit.surface as usize] && hit.y <= point.y + FLUSH {
            least = Some(least.map_or(point.y - hit.y, |least| least.min(point.y - hit.y)));
        }
    });
    least.unwrap_or(0.0)
}
