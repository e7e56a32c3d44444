//! Traces the outline, in plan, of what a rule measures distances from.

use crate::shore;
use glam::DVec3;
use std::cell::LazyCell;
use strew_geometry::{Facet, Outline, OutlinePiece, Rect, plan, rim};
use strew_model::{Pick, Seated, Surface, Terrain, picked};

fn piece(corners: [DVec3; 3]) -> OutlinePiece {
    let [a, b, c] = corners.map(|corner| corner.y);
    OutlinePiece { corners: corners.map(plan), pad: 0.0, span: [a.min(b).min(c), a.max(b).max(c)], is_wall: false }
}

/// The things that `picks` names inside `window`, as seen from above.
///
/// `on` is the layer's ground, for `ground:edge`, and `props` are the earlier props that `picks` names. `sheets`
/// are sorted, and count only where that ground does not cover them.
pub fn outline(
    terrain: &Terrain,
    picks: &[Pick],
    on: &[Pick],
    props: &[&[Seated]],
    sheets: &[Surface],
    window: Rect,
) -> Outline {
    let (mut pieces, is_ground) = (Vec::new(), LazyCell::new(|| picked(on, &terrain.surfaces)));
    let is_picked = picked(picks, &terrain.surfaces);
    let (ground, surface_at) = (&terrain.ground, |surface: u32| &terrain.surfaces[surface as usize]);
    let is_traced = |surface: u32| is_picked[surface as usize] && surface_at(surface).layer.is_none();
    let is_sheet = |surface: u32| sheets.binary_search(surface_at(surface)).is_ok();
    let trace = |facet: Facet, pieces: &mut Vec<OutlinePiece>| match facet.meets(window) {
        true if is_sheet(facet.surface) => {
            pieces.extend(shore::showing(facet, ground, &is_ground, window).into_iter().map(piece))
        }
        true => pieces.push(OutlinePiece::of(&facet)),
        false => {}
    };
    for field in ground.height_fields().iter().filter(|field| is_traced(field.surface)) {
        field.visit_facets(window, |facet| trace(facet, &mut pieces));
    }
    let instances = ground
        .instances()
        .with(ground.instances().near(window).copied().filter(|it| is_traced(it.surface) && !is_sheet(it.surface)));
    let is_instance = |surface: u32| instances.list().binary_search_by_key(&surface, |it| it.surface).is_ok();
    let (of_fields, mut surfaces) = (pieces.len(), Vec::new());
    if is_picked.contains(&true) {
        ground.visit_loose_facets_of(window, &|surface| is_traced(surface) && !is_instance(surface), |facet| {
            trace(facet, &mut pieces);
            surfaces.resize(pieces.len() - of_fields, facet.surface);
        });
    }
    if picks.contains(&Pick::Edge) {
        let edges = rim(&terrain.ground, &is_ground, window);
        pieces.extend(edges.into_iter().map(|[a, b]| piece([a, b, b])));
    }
    for seated in props.iter().copied().flatten() {
        let spot = seated.prop.spot;
        let span = [spot.y, spot.y + f64::from(seated.height)];
        let disc = OutlinePiece { pad: f64::from(seated.radius), span, ..piece([spot; 3]) };
        pieces.extend(Some(disc).filter(|disc| disc.bounds().overlaps(window)));
    }
    let place = |surface: u32| of_fields + surfaces.partition_point(|&other| other < surface);
    if instances.list().is_empty() {
        Outline::new(pieces)
    } else {
        Outline::new(pieces).with_instances(instances, window, place)
    }
}
