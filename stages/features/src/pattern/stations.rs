//! Evenly spaced places along a path or the rim of a surface.

use super::{
    disorder::{entry_of, loosened},
    lines::joined,
};
use crate::shares::shares_of_places;
use glam::{DVec2, DVec3};
use std::collections::{BTreeMap, BTreeSet};
use strew_geometry::{Rect, lift, plan};
use strew_model::{
    Address, Code, LayerDiagnostic, Proposal, Tile, left_of,
    settings::{Course, Facing, Layer, Stations},
    yaw_toward,
};

/// All of a layer's stations are listed in memory at once.
const MOST_STATIONS: f64 = 1e7;
/// The cosine of the turn (35 degrees) at which a rim breaks into separate runs.
const CORNER_COSINE: f64 = 0.82;
/// A line that is a whole number of spacings long keeps its last station, whatever rounding did to its length.
const COUNT_TOLERANCE: f64 = 1e-6;

/// Refuses too many stations, or a line over more than `most_tiles`. A rim is taken to be as long as the box around it.
pub fn check_size(
    layer: &Layer,
    stations: &Stations,
    rim: Rect,
    tile_size: f64,
    most_tiles: i64,
) -> Result<(), LayerDiagnostic> {
    let length: f64 = match &stations.along {
        Course::Paths(paths) => {
            paths.iter().flat_map(|path| path.windows(2)).map(|ends| ends[0].distance(ends[1])).sum()
        }
        Course::EdgeOf(_) => 2.0 * rim.size().element_sum(),
    };
    let (name, count) = (&layer.name, length / stations.spacing);
    let refusal = if count > MOST_STATIONS {
        let message = format!("`{name}` would have {count:.0} stations, and the most is {MOST_STATIONS}");
        Code::PastLimit.error(message).help("raise their `spacing`")
    } else if length / stations.spacing.max(tile_size) > most_tiles as f64 {
        let message = format!("the stations of `{name}` run for {length:.0} m, over more than {most_tiles} tiles");
        Code::PastLimit.error(message).help("check `along`, or raise `tile_size`")
    } else {
        return Ok(());
    };
    Err(refusal.about("stations"))
}

/// The stations that draw one entry of the layer's mix, by tile.
pub fn of_entry(all: &[Proposal], layer: &Layer, entry: usize, tile_size: f64) -> BTreeMap<Tile, Vec<Proposal>> {
    let shares = shares_of_places(layer, entry);
    Tile::sort_into(
        all.iter().copied().filter(|station| entry_of(station.id, &shares) == entry),
        tile_size,
        |station| station.at,
    )
}

fn length(points: &[DVec3]) -> f64 {
    points.windows(2).map(|ends| plan(ends[1] - ends[0]).length()).sum()
}

/// `count` stations, `spacing` apart, the first of them `start` along the line.
fn stations_along(points: &[DVec3], start: f64, count: u64, settings: &Stations, address: Address) -> Vec<Proposal> {
    let legs: Vec<&[DVec3]> = points.windows(2).filter(|ends| plan(ends[0]) != plan(ends[1])).collect();
    let (mut leg, mut behind, mut stations) = (0, 0.0, Vec::new());
    for distance in (0..count).map(|number| start + settings.spacing * number as f64).take_while(|_| !legs.is_empty()) {
        while leg + 1 < legs.len() && distance > behind + length(legs[leg]) {
            behind += length(legs[leg]);
            leg += 1;
        }
        let (from, to) = (legs[leg][0], legs[leg][1]);
        let on_line = from + (to - from) * ((distance - behind) / length(legs[leg]));
        let ahead = plan(to - from).normalize();
        let left = left_of(ahead);
        let facing = match settings.facing {
            Facing::Along => Some(ahead),
            Facing::Inward => Some(left),
            Facing::Outward => Some(-left),
            Facing::Random => None,
        };
        let millimetres = (on_line * 1e3).round();
        let id = address.cell(millimetres.x as i64, millimetres.z as i64).with(millimetres.y as i64 as u64).0;
        let yaw = facing.map(|way| (yaw_toward(way) + settings.turn.to_radians()) as f32);
        let at = plan(on_line) + left * settings.offset;
        let station = Proposal { id, at, height: Some(on_line.y), yaw, ..Proposal::default() };
        stations.extend(loosened(station, settings.disorder));
    }
    stations
}

/// A station at the start of a path and at each `spacing` after it.
fn along_path(path: &[DVec2], settings: &Stations, address: Address) -> Vec<Proposal> {
    let points: Vec<DVec3> = path.iter().map(|&point| lift(point, 0.0)).collect();
    let steps = length(&points) / settings.spacing;
    let is_closed = path.first() == path.last();
    let count = if is_closed { (steps + 0.5) as u64 } else { (steps + COUNT_TOLERANCE) as u64 + 1 };
    let stations = stations_along(&points, 0.0, count, settings, address);
    stations.into_iter().map(|station| Proposal { height: None, ..station }).collect()
}

/// The stations of several paths. Where two meet, they share one.
pub fn along_paths(paths: &[Vec<DVec2>], settings: &Stations, address: Address) -> Vec<Proposal> {
    let mut seen = BTreeSet::new();
    let all = paths.iter().flat_map(|path| along_path(path, settings, address));
    all.filter(|station| seen.insert(station.id)).collect()
}

/// Stations centred on each run of a rim between corners, so that reshaping one run leaves the others alone.
pub fn on_rim(rim: &[[DVec3; 2]], settings: &Stations, address: Address) -> Vec<Proposal> {
    let stations_on = |run: Vec<DVec3>| {
        let count = (length(&run) / settings.spacing + COUNT_TOLERANCE) as u64;
        let start = (length(&run) - settings.spacing * (count as f64 - 1.0)) / 2.0;
        stations_along(&run, start, count, settings, address)
    };
    joined(rim, CORNER_COSINE).into_iter().flat_map(stations_on).collect()
}
