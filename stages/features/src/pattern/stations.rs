//! Evenly spaced places along a path or the rim of a surface.

use crate::shares::{entry_at, shares};
use glam::{DVec2, DVec3};
use std::collections::{BTreeMap, BTreeSet};
use strew_geometry::{Rect, lift, plan};
use strew_model::{
    Address, Code, LayerDiagnostic, Pick, Proposal, Purpose, Tile,
    settings::{Course, Facing, Layer, Stations},
};

/// All of a layer's stations are listed in memory at once.
const MOST_STATIONS: f64 = 1e7;
/// A rim is traced this many metres beyond the box of its surfaces, so that none of it lies on the window's edge.
const RIM_MARGIN: f64 = 1.0;
/// The cosine of the turn (35 degrees) at which a rim breaks into separate runs.
const CORNER_COSINE: f64 = 0.82;
/// A line that is a whole number of spacings long keeps its last station, whatever rounding did to its length.
const COUNT_TOLERANCE: f64 = 1e-6;

/// Where a layer's stations run.
#[derive(Clone, Debug)]
pub struct StationPlan {
    /// With `ground:edge` spelt out as the layer's ground.
    pub stations: Stations,
    /// The part of the level that holds the rim, if they follow one.
    pub rim_window: Option<Rect>,
}

impl StationPlan {
    /// `bounds_of` gives the box around some of the level's nodes.
    pub fn new(layer: &Layer, stations: &Stations, bounds_of: impl Fn(&[Pick]) -> Rect) -> Self {
        let mut stations = stations.clone();
        let Course::EdgeOf(picks) = &mut stations.along else { return Self { stations, rim_window: None } };
        if picks.contains(&Pick::Edge) {
            picks.extend(layer.site.on.iter().cloned());
        }
        Self { rim_window: Some(bounds_of(picks).grown(RIM_MARGIN)), stations }
    }

    /// Refuses too many stations, or a line over more than `most_tiles`. A rim is taken to be as long as its box's.
    pub fn check_size(&self, layer: &Layer, tile_size: f64, most_tiles: i64) -> Result<(), LayerDiagnostic> {
        let length: f64 = match &self.stations.along {
            Course::Paths(paths) => {
                paths.iter().flat_map(|path| path.windows(2)).map(|ends| ends[0].distance(ends[1])).sum()
            }
            Course::EdgeOf(_) => self.rim_window.map_or(0.0, |window| 2.0 * window.size().element_sum()),
        };
        let (name, count) = (&layer.name, length / self.stations.spacing);
        let refusal = if count > MOST_STATIONS {
            let message = format!("`{name}` would have {count:.0} stations, and the most is {MOST_STATIONS}");
            Code::PastLimit.error(message).help("raise their `spacing`")
        } else if length / self.stations.spacing.max(tile_size) > most_tiles as f64 {
            let message = format!("the stations of `{name}` run for {length:.0} m, over more than {most_tiles} tiles");
            Code::PastLimit.error(message).help("check `along`, or raise `tile_size`")
        } else {
            return Ok(());
        };
        Err(refusal.about("stations"))
    }
}

/// The stations that draw one entry of the layer's mix, by tile.
pub fn of_entry(all: &[Proposal], layer: &Layer, entry: usize, tile_size: f64) -> BTreeMap<Tile, Vec<Proposal>> {
    let shares = shares(&layer.mix);
    let drawn = |station: &Proposal| entry_at(&shares, Address(station.id).purpose(Purpose::Mix).stream().unit());
    Tile::sort_into(all.iter().copied().filter(|station| drawn(station) == entry), tile_size, |station| station.at)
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
        // With Y up and Z toward the viewer, left is the other way round from a plane's usual perpendicular.
        let left = -ahead.perp();
        let facing = match settings.facing {
            Facing::Along => Some(ahead),
            Facing::Inward => Some(left),
            Facing::Outward => Some(-left),
            Facing::Random => None,
        };
        let millimetres = (on_line * 1e3).round();
        let id = address.cell(millimetres.x as i64, millimetres.z as i64).with(millimetres.y as i64 as u64).0;
        let yaw = facing.map(|way| (libm::atan2(way.x, way.y) + settings.turn.to_radians()) as f32);
        let at = plan(on_line) + left * settings.offset;
        stations.push(Proposal { id, at, rank: 0.0, height: Some(on_line.y), group: None, yaw });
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
    runs(rim).into_iter().flat_map(stations_on).collect()
}

/// Joins segments end to end, as long as they carry on in about the same direction.
fn runs(segments: &[[DVec3; 2]]) -> Vec<Vec<DVec3>> {
    /// Separate meshes meet only to within rounding, so ends are matched by the centimetre cell that they are in.
    const CELLS_PER_METRE: f64 = 100.0;
    /// Keeps the borders of the cells off the round numbers where modellers put vertices.
    const CELL_OFFSET: f64 = 0.37;
    let key = |point: DVec3| (point * CELLS_PER_METRE + CELL_OFFSET).floor().to_array().map(|value| value as i64);
    let direction = |index: usize| plan(segments[index][1] - segments[index][0]).normalize();
    let mut starting: BTreeMap<[i64; 3], Vec<usize>> = BTreeMap::new();
    segments.iter().enumerate().for_each(|(index, ends)| starting.entry(key(ends[0])).or_default().push(index));
    let successor = |index: usize| {
        let carries_on = |other: &&usize| **other != index && direction(**other).dot(direction(index)) > CORNER_COSINE;
        starting.get(&key(segments[index][1]))?.iter().find(carries_on).copied()
    };
    let next: Vec<Option<usize>> = (0..segments.len()).map(successor).collect();
    let mut has_predecessor = vec![false; segments.len()];
    next.iter().flatten().for_each(|&index| has_predecessor[index] = true);
    let (mut is_used, mut runs) = (vec![false; segments.len()], Vec::new());
    // Open runs first, from their starts; what is left is loops.
    for first in (0..segments.len()).filter(|&index| !has_predecessor[index]).chain(0..segments.len()) {
        let chain = std::iter::successors(Some(first), |&index| next[index]);
        let ends =
            chain.take_while(|&index| !std::mem::replace(&mut is_used[index], true)).map(|index| segments[index][1]);
        let run: Vec<DVec3> = [segments[first][0]].into_iter().chain(ends).collect();
        runs.extend(Some(run).filter(|run| run.len() > 1));
    }
    runs
}
