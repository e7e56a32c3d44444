//! Finds which tiles hold a layer's ground, and how much ground there is.
//!
//! Each triangle is clipped to the window and then to each row of tiles (Sutherland-Hodgman), as in scan conversion.

use crate::plan_area::{AreaSum, FACETS_AT_ONCE, is_vertical, strips};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strew_geometry::polygon::{clip, plan_area};
use strew_geometry::{Facet, Rect, floor, plan};
use strew_model::{Code, Diagnostic, Pick, Terrain, Tile, picked};

/// A tile costs a layer about 10 kB of memory, even with no prop on it.
pub const MOST_TILES: i64 = 250_000;
/// Runs are sorted and joined each time their number doubles, but not for fewer new ones than this.
const LEAST_RUNS_TO_JOIN: usize = 4096;
/// Within this share of a tile of its border, rounding may decide which tile a point is in.
const BORDER_SHARE: f64 = 1e-4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroundTiles {
    /// Sorted. Ground that only touches a tile's border does not count.
    pub tiles: Vec<Tile>,
    /// In plan, of the faces that look up; of those that look down if none does.
    pub area: f64,
    pub bounds: Rect,
}

/// The ground that `on` picks inside `window`. Walls are not ground.
pub fn ground_tiles(level: &Terrain, on: &[Pick], window: Rect, tile_size: f64) -> Result<GroundTiles, Diagnostic> {
    find(level, on, window, tile_size, false)
}

/// The same for every face, walls and ceilings too. The area is that of the faces themselves.
pub fn face_tiles(level: &Terrain, on: &[Pick], window: Rect, tile_size: f64) -> Result<GroundTiles, Diagnostic> {
    find(level, on, window, tile_size, true)
}

fn area_in_space(corners: &[DVec3]) -> f64 {
    corners.windows(2).map(|side| (side[0] - corners[0]).cross(side[1] - corners[0]).length() / 2.0).sum()
}

fn find(level: &Terrain, on: &[Pick], window: Rect, tile_size: f64, any_face: bool) -> Result<GroundTiles, Diagnostic> {
    let (ground, is_picked) = (&level.ground, picked(on, &level.surfaces));
    let is_picked = |surface: u32| is_picked[surface as usize];
    let of_baked = |facets: &[Facet]| {
        Found::among(facets.iter().copied().filter(|facet| is_picked(facet.surface)), window, tile_size, any_face)
    };
    let of_instances = ground.instance_facets_of(is_picked);
    let Found { mut tiles, mut upward, mut downward, mut bounds } =
        Found::among(of_instances, window, tile_size, any_face)?;
    for part in ground.baked_facets().par_chunks(FACETS_AT_ONCE).map(of_baked).collect::<Vec<_>>() {
        let part = part?;
        part.tiles.runs.into_iter().try_for_each(|run| tiles.push(run))?;
        (upward, downward, bounds) =
            (upward.plus(part.upward), downward.plus(part.downward), bounds.union(part.bounds));
    }
    for field in ground.height_fields().iter().filter(|field| is_picked(field.surface)) {
        for rect in strips(field).map(|strip| strip.rect.intersection(window)) {
            let area = rect.size().element_product();
            if area > 0.0 {
                upward.add(area);
                bounds = bounds.union(rect);
                let [first, last] = tiles.reached(rect.min.y, rect.max.y)?;
                (first..=last).try_for_each(|row| tiles.add(row, rect))?;
            }
        }
    }
    let area = if upward.total() > 0.0 { upward } else { downward }.total();
    Ok(GroundTiles { tiles: tiles.into_tiles()?, area, bounds })
}

/// What some of the triangles come to.
struct Found {
    tiles: TileRuns,
    upward: AreaSum,
    downward: AreaSum,
    bounds: Rect,
}

impl Found {
    fn among(
        facets: impl Iterator<Item = Facet>,
        window: Rect,
        tile_size: f64,
        any_face: bool,
    ) -> Result<Self, Diagnostic> {
        let mut tiles = TileRuns { size: tile_size, runs: Vec::new(), joined: 0, latest: Rect::EMPTY };
        let (mut upward, mut downward, mut bounds) = (AreaSum::default(), AreaSum::default(), Rect::EMPTY);
        let (mut polygon, mut band) = (Vec::new(), Vec::new());
        for facet in facets {
            let facet = facet.canonical();
            let (cross, mut rect) = (facet.cross(), facet.bounds());
            if (is_vertical(cross) && !any_face) || !rect.overlaps(window) {
                continue;
            }
            polygon.clear();
            polygon.extend(facet.corners);
            let mut area = cross.y.abs() / 2.0;
            if rect.intersection(window) != rect {
                clip(&mut polygon, |corner| corner.x - window.min.x);
                clip(&mut polygon, |corner| window.max.x - corner.x);
                clip(&mut polygon, |corner| corner.z - window.min.y);
                clip(&mut polygon, |corner| window.max.y - corner.z);
                (area, rect) = (plan_area(&polygon), Rect::of(polygon.iter().copied().map(plan)).intersection(window));
            }
            let area = if any_face { area_in_space(&polygon) } else { area };
            if area == 0.0 || rect.is_empty() {
                continue;
            }
            if cross.y > 0.0 || any_face { &mut upward } else { &mut downward }.add(area);
            bounds = bounds.union(rect);
            if tiles.latest.contains(rect.min) && tiles.latest.contains(rect.max) {
                continue;
            }
            let [first, last] = tiles.reached(rect.min.y, rect.max.y)?;
            if first == last {
                tiles.add(first, rect)?;
                continue;
            }
            for row in first..=last {
                band.clone_from(&polygon);
                clip(&mut band, |corner| corner.z - row as f64 * tile_size);
                clip(&mut band, |corner| (row as f64 + 1.0) * tile_size - corner.z);
                tiles.add(row, Rect::of(band.iter().copied().map(plan)).intersection(rect))?;
            }
        }
        Ok(Self { tiles, upward, downward, bounds })
    }
}

/// Tiles side by side in one row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    row: i64,
    first: i64,
    last: i64,
}

/// A set of tiles held as runs, so that a huge triangle costs its rows and not its area.
struct TileRuns {
    size: f64,
    runs: Vec<Run>,
    /// How many runs there were after the last join.
    joined: usize,
    /// A box just inside the last run to be added. The next triangle is usually in it too.
    latest: Rect,
}

impl TileRuns {
    /// The first and last tile along one axis that the stretch from `low` to `high` reaches into.
    fn reached(&self, low: f64, high: f64) -> Result<[i64; 2], Diagnostic> {
        let first = floor(low / self.size);
        let last = (-1 - floor(-high / self.size)).max(first);
        self.check(last.saturating_sub(first))?;
        Ok([first, last])
    }

    /// Adds the tiles of `row` between the left and right of `rect`.
    fn add(&mut self, row: i64, rect: Rect) -> Result<(), Diagnostic> {
        if rect.is_empty() {
            return Ok(());
        }
        let [first, last] = self.reached(rect.min.x, rect.max.x)?;
        let run = Run { row, first, last };
        let corner = |column: i64, row: i64| DVec2::new(column as f64, row as f64) * self.size;
        self.latest = Rect { min: corner(first, row), max: corner(last + 1, row + 1) }.grown(-BORDER_SHARE * self.size);
        self.push(run)
    }

    fn push(&mut self, run: Run) -> Result<(), Diagnostic> {
        if self.runs.last() != Some(&run) {
            self.runs.push(run);
        }
        if self.runs.len() > 2 * self.joined + LEAST_RUNS_TO_JOIN { self.join() } else { Ok(()) }
    }

    fn join(&mut self) -> Result<(), Diagnostic> {
        self.runs.sort_unstable();
        self.runs.dedup_by(|next, kept| {
            let overlaps = next.row == kept.row && next.first <= kept.last;
            if overlaps {
                kept.last = kept.last.max(next.last);
            }
            overlaps
        });
        self.joined = self.runs.len();
        self.check(self.runs.iter().map(|run| run.last - run.first + 1).sum())
    }

    fn check(&self, count: i64) -> Result<(), Diagnostic> {
        if count <= MOST_TILES {
            return Ok(());
        }
        Err(Code::PastLimit
            .error(format!("the layer's ground covers more than {MOST_TILES} tiles of {} m", self.size))
            .help("raise `tile_size`, narrow the layer with `on` or `within`, or check the level's `unit`"))
    }

    fn into_tiles(mut self) -> Result<Vec<Tile>, Diagnostic> {
        self.join()?;
        Ok(self.runs.iter().flat_map(|run| (run.first..=run.last).map(|x| Tile { x, z: run.row })).collect())
    }
}
