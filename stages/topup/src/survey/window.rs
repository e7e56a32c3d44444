//! How much of the level a survey needs.

use strew_geometry::{Rect, plan};
use strew_model::settings::{Range, View};

/// In metres, so that nothing is lost to rounding at the window's edge.
const MARGIN: f64 = 1.0;
/// A level line of sight is taken to rise this much, so that it ends.
const LEAST_RISE: f64 = 1e-6;

/// The box around some meshes and all that could lie between them and a viewer.
///
/// `bounds` holds the meshes in plan. `heights` runs from the lowest of them to the top of the level.
pub fn sight_window(bounds: Rect, [bottom, top]: Range, views: &[View]) -> Rect {
    let far_end = |view: &View| match *view {
        View::Above => bounds,
        View::Eye(eye) => Rect::around(plan(eye), 0.0),
        View::Toward(way) => {
            let shift = plan(way) * ((top - bottom) / way.y.max(LEAST_RISE));
            Rect { min: bounds.min + shift, max: bounds.max + shift }
        }
    };
    views.iter().map(far_end).fold(bounds, Rect::union).grown(MARGIN)
}
