//! Points at multiples of a spacing.

use super::disorder::{entry_of, loosened};
use glam::DVec2;
use strew_geometry::{Rect, heading};
use strew_model::{Address, Proposal, Purpose, SizedTile, settings::Grid};

/// Points to the square metre.
pub fn density(grid: &Grid) -> f64 {
    grid.spacing.element_product().recip()
}

/// The points inside `bounds` that a tile owns, and that draw one `entry` of a mix with these `shares`.
pub fn points(
    grid: &Grid,
    address: Address,
    shares: &[f64],
    entry: usize,
    bounds: Rect,
    square: SizedTile,
) -> Vec<Proposal> {
    let window = square.rect().intersection(bounds);
    if window.is_empty() {
        return Vec::new();
    }
    // A turn about +Y takes +X toward -Z.
    let along = heading(-grid.angle.to_radians());
    let in_cells = |point: DVec2| {
        DVec2::new((point - grid.origin).dot(along), (point - grid.origin).dot(along.perp())) / grid.spacing
    };
    let cells = Rect::of(window.grown(grid.disorder.jitter).corners().map(in_cells));
    let mut found = Vec::new();
    for row in cells.min.y.floor() as i64..=cells.max.y.ceil() as i64 {
        let shift = if row % 2 == 0 { 0.0 } else { grid.stagger };
        for column in (cells.min.x - shift).floor() as i64..=(cells.max.x - shift).ceil() as i64 {
            let at = grid.origin + along.rotate(DVec2::new(column as f64 + shift, row as f64) * grid.spacing);
            let point = Proposal { id: address.purpose(Purpose::Grid).cell(column, row).0, at, ..Proposal::default() };
            let is_wanted =
                |it: &Proposal| square.owns(it.at) && bounds.contains(it.at) && entry_of(it.id, shares) == entry;
            found.extend(loosened(point, grid.disorder).filter(is_wanted));
        }
    }
    found
}
