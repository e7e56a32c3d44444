//! Traces the outline, in plan, of what a rule measures distances from.

use crate::shore;
use glam::DVec3;
use std::cell::LazyCell;
use strew_geometry::{Outline, OutlinePiece, Rect, plan, rim};
use strew_model::{Pick, Seated, Surface, Terrain, picked};

/// A steep face this tall can enclose a yard; a kerb cannot.
const LOWEST_WALL: f64 = 0.3;
/// A face within about 17 degrees of upright is steep enough, which leaves out banks and most roofs.
const MOST_WALL_NORMAL_Y: f64 = 0.3;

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
    if is_picked.contains(&true) {
        terrain.ground.visit_facets(window, |facet| {
            let found = &terrain.surfaces[facet.surface as usize];
            if !is_picked[facet.surface as usize] || found.layer.is_some() || !facet.meets(window) {
                return;
            }
            if sheets.binary_search(found).is_ok() {
                pieces.extend(shore::showing(facet, &terrain.ground, &is_ground, window).into_iter().map(piece));
            } else {
                let [low, high] = facet.span();
                let is_wall = facet.normal().y.abs() < MOST_WALL_NORMAL_Y && high - low > LOWEST_WALL;
                pieces.push(OutlinePiece { is_wall, ..piece(facet.corners) });
            }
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
    Outline::new(pieces)
}
