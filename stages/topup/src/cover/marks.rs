//! Points that stand for what shows while props are chosen. The exact survey has the last word.

use super::CoverSize;
use crate::survey::{Piece, area_of};
use glam::{DAffine3, DVec2, DVec3};
use std::collections::BTreeSet;
use strew_geometry::{PlanGrid, Rect, TriangleTree, floor, plan};
use strew_model::{Seated, settings::View};

/// Marks are spread more thinly once a seam would have more than this many.
const MOST_MARKS: f64 = 300_000.0;

pub(super) struct Marks {
    points: Vec<(DVec3, View)>,
    is_open: Vec<bool>,
    grid: PlanGrid,
    /// A prop hides a mark only with this much to spare, so that it hides what lies between marks too.
    margin: f64,
    /// Marks this near to a prop's footprint are its neighbours.
    beside: f64,
}

/// What a prop would do.
pub(super) struct Effect {
    pub hidden: Vec<usize>,
    /// Whether it leaves no neighbouring mark for another prop to hide.
    pub finishes: bool,
    /// From the middle of the hidden marks to the prop, in radii.
    pub offset: DVec2,
}

impl Marks {
    pub fn new(pieces: &[Piece], prop_size: CoverSize) -> Self {
        let step = (prop_size.usual / 14.0).max((area_of(pieces) / MOST_MARKS).sqrt());
        let (mut points, mut views, mut taken) = (Vec::new(), Vec::new(), BTreeSet::new());
        for piece in pieces {
            let view = views.iter().position(|&view| view == piece.view).unwrap_or_else(|| {
                views.push(piece.view);
                views.len() - 1
            });
            piece.visit_points(step / 2.0, |point| {
                if taken.insert(((point / step).to_array().map(floor), view)) {
                    points.push((point, piece.view));
                }
            });
        }
        let grid = PlanGrid::new(points.len(), Rect::EVERYWHERE, |index| Rect::around(plan(points[index].0), 0.0));
        let margin = (0.6 * step).min(prop_size.usual / 8.0);
        Self { is_open: vec![true; points.len()], points, grid, margin, beside: prop_size.usual / 4.0 }
    }

    /// The effect on the open marks of a prop whose triangles, in its asset's space, `transform` takes into the world.
    pub fn effect(&self, seated: &Seated, transform: DAffine3, triangles: &TriangleTree) -> Effect {
        let (centre, radius, to_asset) = (seated.prop.spot, f64::from(seated.radius), transform.inverse());
        let mut effect = Effect { hidden: Vec::new(), finishes: true, offset: DVec2::ZERO };
        self.grid.visit(Rect::around(plan(centre), radius + self.beside), |index| {
            let (point, view) = self.points[index];
            let apart = plan(point - centre).length();
            if !self.is_open[index] || apart > radius + self.beside {
                return;
            }
            if view == View::Above && point.y > centre.y + f64::from(seated.height) {
                effect.finishes = false;
                return;
            }
            let point = point + (point - centre).normalize_or_zero() * self.margin;
            let (toward, reach) = view.from(point);
            if triangles.is_blocked(to_asset.transform_point3(point), to_asset.transform_vector3(toward), reach) {
                effect.hidden.push(index);
                effect.offset += plan(centre - point);
            } else {
                effect.finishes = false;
            }
        });
        effect.offset /= radius.max(1e-6) * effect.hidden.len().max(1) as f64;
        effect
    }

    pub fn close(&mut self, marks: &[usize]) {
        marks.iter().for_each(|&mark| self.is_open[mark] = false);
    }
}
