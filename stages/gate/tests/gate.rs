//! The gate, on level squares of ground.

use glam::{DVec2, DVec3};
use std::collections::BTreeSet;
use strew_gate::{Rules, Surroundings, admit, scatter};
use strew_geometry::{Facet, Ground, Rect};
use strew_model::{
    Address, GatedSpots, Pick, Proposal, Reason, SizedTile, Surface, Terrain, Tile,
    settings::{Controls, Site, SoftBand},
};

/// Level squares, each a name, a half-width and a height.
fn sheets(sheets: &[(&str, f64, f64)]) -> Terrain {
    let facets = sheets.iter().zip(0..).flat_map(|(&(_, half, y), surface)| {
        let [a, b, c, d] = Rect::around(DVec2::ZERO, half).corners().map(|corner| DVec3::new(corner.x, y, corner.y));
        [[a, c, b], [a, d, c]].map(|corners| Facet { corners, surface })
    });
    let surfaces = sheets.iter().map(|sheet| Surface { path: vec![sheet.0.into()], ..Surface::default() }).collect();
    Terrain { ground: Ground::new(facets.collect(), Vec::new()), surfaces }
}

fn rules(open_sky: bool, headroom: f64) -> Rules {
    let on = vec![Pick::parse("floor*")];
    let site = Site { on, open_sky, headroom, ..Site::default() };
    let slope = SoftBand { range: [0.0, 45.0], fade: 0.0 };
    let controls = Controls { slope, ..Controls::default() };
    Rules {
        blend: None,
        site,
        controls,
        world: Address(1),
        window: Rect::EVERYWHERE,
        band: None,
        per_node: false,
        storeys: strew_gate::Storeys::Nearest,
        bridges_cracks: false,
    }
}

fn around(terrain: &Terrain) -> Surroundings<'_> {
    Surroundings {
        fields: Vec::new(),
        terrain,
        enclosed: &[],
        avoid: None,
        structure: None,
        against: None,
        near: vec![],
        away: vec![],
        masks: vec![],
    }
}

fn gated(terrain: &Terrain, rules: &Rules, density: f64, size: f64) -> GatedSpots {
    let request = strew_model::CandidateRequest {
        address: Address(7),
        rate: strew_model::SpacingYield { spacing: 0.0, taken: 0.0 },
        density,
        tries: density,
    };
    let mut all = GatedSpots::default();
    for tile in Tile::covering(Rect::around(DVec2::ZERO, 16.0), size) {
        let found = scatter(SizedTile { tile, size }, &request, rules, &around(terrain));
        all.spots.extend(found.spots);
        all.refused.extend(found.refused);
    }
    all.spots.sort_by_key(|spot| spot.id);
    all
}

#[test]
fn tiles_only_divide_the_work() {
    let terrain = sheets(&[("Floor", 16.0, 0.0)]);
    let whole = gated(&terrain, &rules(true, 0.0), 2.0, 100.0).spots;
    assert!(whole.len().abs_diff(2048) < 40, "{}", whole.len());
    assert_eq!(gated(&terrain, &rules(true, 0.0), 2.0, 3.7).spots, whole);
}

#[test]
fn asking_for_more_moves_nothing() {
    let terrain = sheets(&[("Floor", 16.0, 0.0)]);
    let [few, many] = [0.3, 5.0].map(|density| gated(&terrain, &rules(true, 0.0), density, 64.0).spots);
    assert_eq!(Vec::from_iter(many.into_iter().filter(|spot| spot.rank <= 0.3)), few);
}

#[test]
fn a_refusal_names_what_is_overhead_and_the_missing_room() {
    let terrain = sheets(&[("Floor", 16.0, 0.0), ("Shelf", 2.0, 0.8)]);
    let under = [Proposal { id: 1, at: DVec2::ONE, rank: 0.0, height: None, group: None, yaw: None, choice: None }];
    let refusal = &admit(&under, &rules(false, 1.0), &around(&terrain)).refused[0];
    assert_eq!((refusal.reason, refusal.node.as_deref()), (Reason::UnderCover, Some("Shelf")));
    assert!((refusal.by - 0.2).abs() < 1e-6);
    assert_eq!(admit(&under, &rules(false, 0.7), &around(&terrain)).spots.len(), 1);
}

#[test]
fn each_storey_gets_spots_of_its_own() {
    let terrain = sheets(&[("Floor_0", 16.0, 0.0), ("Floor_1", 16.0, 3.0)]);
    let spots = gated(&terrain, &rules(false, 2.0), 1.0, 64.0).spots;
    let upstairs = spots.iter().filter(|spot| spot.at.y == 3.0).count();
    assert!(upstairs.abs_diff(1024) < 40 && spots.len().abs_diff(2048) < 60);
    assert_eq!(BTreeSet::from_iter(spots.iter().map(|spot| spot.at.x.to_bits())).len(), spots.len());
}
