//! `strew why`: answers read from the artifacts of a build. No output is written.

mod place;
mod story;

pub use place::{LayerAnswer, PlaceAnswer};
pub use story::Story;

use super::{World, ground::Stage};
use crate::{Failure, Point, Progress, Session, build, edits};
use glam::DVec3;

impl Session {
    /// What each stage made of one prop, or of a candidate that was refused. Knowing that it is `near` a
    /// point spares a search of the whole layer.
    pub fn why_prop(&mut self, id: &str, near: Option<DVec3>, progress: &dyn Progress) -> Result<Story, Failure> {
        self.ask(progress, |context| {
            let (index, id) = edits::resolve(context.settings, id)?;
            let (level, stocks) = build::load(context)?;
            let world = World { context, level: &level, stocks: &stocks };
            let layers = world.dress_through(index)?;
            story::tell(&Stage::new(world, &layers[..index], index)?, &layers[index], index, id, near)
        })
    }

    /// For each layer, what would become of a prop at one point, and what became of the nearest real candidates.
    pub fn why_place(&mut self, point: Point, progress: &dyn Progress) -> Result<PlaceAnswer, Failure> {
        self.ask(progress, |context| {
            let (at, height) = point.in_world(context.settings.coordinates);
            let (level, stocks) = build::load(context)?;
            let (world, dressed) =
                (World { context, level: &level, stocks: &stocks }, build::dress(context, &level, &stocks)?);
            let answer = |index: usize| {
                place::answer(&Stage::new(world, &dressed[..index], index)?, &dressed[index], at, height)
            };
            Ok(PlaceAnswer { at, height, layers: (0..dressed.len()).map(answer).collect::<crate::Result<_>>()? })
        })
    }
}

/// In degrees, from a unit normal.
fn slope(normal: DVec3) -> f64 {
    strew_geometry::angle_between(normal, DVec3::Y).to_degrees()
}
