//! Finds the parts of a sheet, such as a sea, that the ground does not cover.
//!
//! The sheet is divided into the cells of a grid, and each is clipped against the ground's triangles there.

use glam::DVec3;
use strew_geometry::{Facet, Ground, Rect, lift, plan, polygon};
use strew_model::Tile;

/// In metres. The ground is known this far beyond any window, so every cell that meets one can be judged whole.
const CELL: f64 = crate::reach::RIM_INSET;
/// A cell that the edge of the ground crosses is quartered down to this size, and then counts as showing.
const LEAST_CELL: f64 = 0.125;
/// Ground must be this many metres over a sheet to cover it, so that a road which is flush with it still shows.
const LEAST_COVER: f64 = 1e-3;
/// Ground over this share of a cell is over all of it, but for rounding.
const WHOLE_SHARE: f64 = 1.0 - 1e-6;

struct Shore<'a> {
    sheet: Facet,
    normal: DVec3,
    ground: &'a Ground,
    is_ground: &'a [bool],
}

/// The triangles of `sheet` inside `window` that show. An upright one is the side of a slab, and shows no more than its top.
pub(crate) fn showing(sheet: Facet, ground: &Ground, is_ground: &[bool], window: Rect) -> Vec<[DVec3; 3]> {
    /// A face steeper than about 84 degrees is upright.
    const LEAST_NORMAL_Y: f64 = 0.1;
    let (shore, rect) =
        (Shore { sheet, normal: sheet.normal(), ground, is_ground }, sheet.bounds().intersection(window));
    if shore.normal.y.abs() < LEAST_NORMAL_Y {
        return Vec::new();
    }
    if !shore.ground_in(rect).iter().flatten().any(|&corner| shore.cover(corner) > 0.0) {
        return vec![sheet.corners];
    }
    let mut parts = Vec::new();
    let cells = Tile::covering(rect, CELL).map(|cell| cell.rect(CELL));
    cells.filter(|&cell| sheet.meets(cell)).for_each(|cell| shore.add_showing(cell, &mut parts));
    parts.iter().flat_map(|part| (2..part.len()).map(|last| [part[0], part[last - 1], part[last]])).collect()
}

impl Shore<'_> {
    /// By how much a point is over the height at which ground covers the sheet.
    fn cover(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.sheet.corners[0]) / self.normal.y - LEAST_COVER
    }

    /// The ground's upward faces, clipped to `rect`.
    fn ground_in(&self, rect: Rect) -> Vec<Vec<DVec3>> {
        let mut faces = Vec::new();
        self.ground.visit_facets(rect, |facet| {
            if self.is_ground[facet.surface as usize] && facet.surface != self.sheet.surface && facet.cross().y > 0.0 {
                faces.push(clipped(facet.corners.to_vec(), rect));
            }
        });
        faces
    }

    fn add_showing(&self, cell: Rect, parts: &mut Vec<Vec<DVec3>>) {
        let faces = self.ground_in(cell);
        let area: f64 = faces.iter().map(|face| polygon::plan_area(face).abs()).sum();
        let is_all_ground = area >= WHOLE_SHARE * cell.size().element_product();
        let is_any_covered = faces.iter().flatten().any(|&corner| self.cover(corner) > 0.0);
        if is_any_covered && is_all_ground {
            let outline = polygon::convex_hull(self.sheet.in_plan());
            for mut face in faces {
                polygon::clip(&mut face, |corner| -self.cover(corner));
                polygon::clip_to_plan(&mut face, &outline);
                parts.push(face.into_iter().map(|it| lift(plan(it), it.y - self.cover(it) - LEAST_COVER)).collect());
            }
        } else if is_any_covered && cell.size().x > LEAST_CELL {
            cell.corners().into_iter().for_each(|corner| self.add_showing(Rect::of([corner, cell.centre()]), parts));
        } else {
            parts.push(clipped(self.sheet.corners.to_vec(), cell));
        }
    }
}

fn clipped(mut corners: Vec<DVec3>, rect: Rect) -> Vec<DVec3> {
    polygon::clip_to_plan(&mut corners, &rect.corners());
    corners
}
