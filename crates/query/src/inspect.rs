//! A stage's artifacts, as a build leaves them.

use crate::steps::Steps;
use serde::Serialize;
use std::collections::BTreeSet;
use strew_build::{Context, JournalEntry, Result, Snapshot, Stage};
use strew_geometry::Rect;
use strew_model::{Code, Tile};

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

    fn picks(&self, snapshot: &Snapshot, entry: &JournalEntry) -> bool {
        let (tile, settings) = (entry.record.tile.map(|[x, z]| Tile { x, z }), &snapshot.settings);
        let meets = |region: Rect| {
            tile.is_some_and(|tile| settings.coordinates.rect_to_world(region).overlaps(tile.rect(settings.tile_size)))
        };
        self.steps.include(entry.record.name)
            && entry.layer.is_none_or(|index| snapshot.options.narrowing.wants(&settings.layers[index]))
            && self.tile.is_none_or(|wanted| tile == Some(wanted))
            && self.region.is_none_or(meets)
    }
}

/// Hands each chosen artifact to `show` until it returns false. The snapshot must list its jobs.
pub fn inspect(
    snapshot: &Snapshot,
    context: &Context,
    inspection: &Inspection,
    show: &dyn Fn(&Inspected) -> bool,
) -> Result<()> {
    let mut shown = BTreeSet::new();
    for JournalEntry { record, kind, .. } in snapshot.jobs.iter().filter(|entry| inspection.picks(snapshot, entry)) {
        if shown.insert(record) {
            let artifact = (kind.output)(&context.runner, record)?.json()?;
            if !show(&Inspected { job: record.name, subject: &record.subject, tile: record.tile, artifact }) {
                break;
            }
        }
    }
    if shown.is_empty() {
        let size = snapshot.settings.tile_size;
        let help = format!("leave out --layer, --tile or --region; tile X,Z begins at {size} m times X and Z");
        return Err(Code::NoMatch.error(format!("the build has no such `{}` job", inspection.steps)).help(help).into());
    }
    Ok(())
}
