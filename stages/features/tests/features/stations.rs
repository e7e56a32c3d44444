//! Planning stations.

use crate::{entry, layer};
use glam::DVec2;
use strew_features::pattern::stations::{along_paths, check_size, of_entry};
use strew_geometry::Rect;
use strew_model::{
    Address, Pick,
    settings::{Amount, Course, Facing, Grouping, Layer, Stations},
};

fn every(spacing: f64, along: Course) -> (Layer, Stations) {
    let stations =
        Stations { along, spacing, offset: 0.0, facing: Facing::Along, turn: 0.0, disorder: Default::default() };
    let mix = vec![entry("lamps", 1.0, Grouping::Even), entry("bins", 1.0, Grouping::Even)];
    (layer(Amount::Stations(stations.clone()), mix), stations)
}

#[test]
fn paths_that_meet_share_a_station_and_each_station_goes_to_one_entry_of_the_mix() {
    let corner = DVec2::new(100.0, 0.0);
    let paths = vec![vec![DVec2::ZERO, corner], vec![corner, DVec2::splat(100.0)]];
    let (layer, stations) = every(2.0, Course::Paths(paths.clone()));
    let all = along_paths(&paths, &stations, Address(1));
    let [lamps, bins] = [0, 1].map(|entry| of_entry(&all, &layer, entry, 32.0).into_values().flatten().count());
    assert_eq!((all.len(), lamps + bins), (101, 101));
    assert!((35..=65).contains(&lamps), "{lamps}");
}

#[test]
fn the_edge_of_the_ground_stands_for_the_layers_own_nodes() {
    let (layer, stations) = every(2.0, Course::EdgeOf(vec![Pick::Edge]));
    assert_eq!(stations.along.picks(&layer.site.on), layer.site.on);
}

#[test]
fn a_line_of_too_many_stations_or_tiles_is_refused() {
    let check = |spacing, length| {
        let (layer, stations) = every(spacing, Course::Paths(vec![vec![DVec2::ZERO, DVec2::new(length, 0.0)]]));
        check_size(&layer, &stations, Rect::EMPTY, 10.0, 1000).map_err(|it| it.diagnostic.message)
    };
    assert_eq!(check(1.0, 9000.0), Ok(()));
    assert!(check(1.0, 11_000.0).unwrap_err().contains("more than 1000 tiles"));
    assert!(check(1e-4, 2000.0).unwrap_err().contains("20000000 stations"));
}
