//! A stage's artifacts, as a build leaves them.

use crate::{Failure, Progress, Session, Stage, Steps, build, context::Context, jobs::kinds::Kind, journal::Entry};
use serde::Serialize;
use std::collections::BTreeSet;
use strew_geometry::Rect;
use strew_model::{Diagnostic, Tile};

/// Which artifacts to show, of the layers that the options name.
pub struct Inspection {
    pub steps: Steps,
    pub tile: Option<Tile>,
    pub region: Option<Rect>,
}

#[derive(Serialize)]
pub struct Inspected<'a> {
    pub job: &'a str,
    pub subject: &'a str,
    pub tile: Option<[i64; 2]>,
    pub artifact: serde_json::Value,
}

impl Inspection {
    /// The last stage that must run for these artifacts to be final.
    pub fn needs(&self) -> Stage {
        self.steps.stage().max(Stage::Topup)
    }

    fn picks(&self, context: &Context, entry: &Entry) -> bool {
        let (tile, settings) = (entry.record.tile.map(|[x, z]| Tile { x, z }), context.settings);
        let meets = |region: Rect| {
            tile.is_some_and(|tile| settings.coordinates.rect_to_world(region).overlaps(tile.rect(settings.tile_size)))
        };
        self.steps.include(entry.record.name)
            && entry.layer.is_none_or(|index| context.options.narrowing.wants(&settings.layers[index]))
            && self.tile.is_none_or(|wanted| tile == Some(wanted))
            && self.region.is_none_or(meets)
    }
}

impl Session {
    /// Builds without writing, and hands each chosen artifact to `show` until it returns false.
    pub fn inspect(
        &mut self,
        progress: &dyn Progress,
        inspection: &Inspection,
        show: &dyn Fn(&Inspected) -> bool,
    ) -> Result<(), Failure> {
        self.ask(progress, |context| {
            context.journal.open();
            let (level, stocks) = build::load(context)?;
            build::dress(context, &level, &stocks)?;
            let (entries, mut shown) = (context.journal.entries(), BTreeSet::new());
            for Entry { record, .. } in entries.iter().filter(|entry| inspection.picks(context, entry)) {
                if shown.insert(record) {
                    let artifact = (Kind::named(record.name).output)(context.runner, record)?.json()?;
                    if !show(&Inspected { job: record.name, subject: &record.subject, tile: record.tile, artifact }) {
                        break;
                    }
                }
            }
            if shown.is_empty() {
                let size = context.settings.tile_size;
                let help = format!("leave out --layer, --tile or --region; tile X,Z begins at {size} m times X and Z");
                let message = format!("the build has no such `{}` job", inspection.steps);
                return Err(Diagnostic::error(message).help(help).into());
            }
            Ok(())
        })
    }
}
