//! The control for a layer's brush strokes.

use super::{Control, Weighting};
use strew_geometry::Rect;
use strew_model::{Reason, settings::Stroke};

/// Each stroke is composited over those before it, so painting twice does not compound.
pub(super) fn painted(strokes: &[Stroke]) -> Option<Control<'_>> {
    let bounds: Vec<Rect> = strokes.iter().map(|stroke| stroke.shape.bounds()).collect();
    let control = Control::new(Reason::Painted, move |point| {
        let near = strokes.iter().zip(&bounds).filter(|(_, bounds)| bounds.contains(point.at));
        Weighting::of(near.fold(1.0, |under, (stroke, _)| {
            let cover = Weighting::inside(stroke.shape.depth(point.at), stroke.fade).weight;
            under * (1.0 - cover) + stroke.times * cover
        }))
    });
    (!strokes.is_empty()).then_some(control)
}
