//! Saves the jobs at fault in a build, so that they can be replayed without the project.

use crate::{context::Context, failure::Result, jobs::audit::findings_in, journal::JournalEntry, stage::Stage};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};
use strew_files::cannot_write;
use strew_model::{Finding, Severity};
use strew_runner::{Bundle, Error};

type LayerAndTile = (Option<usize>, Option<[i64; 2]>);

/// The layers and tiles whose audit gave one of `findings` that is an error.
fn faulty_places(context: &Context, entries: &[JournalEntry], findings: &[Finding]) -> Result<BTreeSet<LayerAndTile>> {
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
    let (faults, mut places) = (BTreeSet::from_iter(errors.map(|fault| (&fault.id, fault.check))), BTreeSet::new());
    let is_audit = |entry: &&JournalEntry| Stage::of(entry.record.name) == Stage::Audit && !entry.has_failed;
    for JournalEntry { layer, record, kind, .. } in entries.iter().filter(is_audit).filter(|_| !faults.is_empty()) {
        let output = (kind.output)(&context.runner, record)?;
        if findings_in(&*output).iter().any(|finding| faults.contains(&(&finding.id, finding.check))) {
            places.insert((*layer, record.tile));
        }
    }
    Ok(places)
}

/// Saves the jobs of the stage that the build stopped at, or else those at fault. Says how many there are.
pub(crate) fn save(context: &Context, folder: &Path, findings: &[Finding]) -> Result<usize> {
    let (narrowing, entries) = (&context.options.narrowing, context.journal.entries());
    let faulty = faulty_places(context, &entries, findings)?;
    let is_wanted = |entry: &&JournalEntry| {
        let (stage, tile) = (Stage::of(entry.record.name), entry.record.tile);
        let is_near = |[x, z]: [i64; 2]| narrowing.meets(strew_model::Tile { x, z }, context.settings.tile_size, 0.0);
        match narrowing.until.filter(|&until| until < Stage::Export) {
            _ if entry.has_failed => true,
            Some(until) => {
                let is_chosen = entry.layer.is_none_or(|index| narrowing.wants(&context.settings.layers[index]));
                stage == until && is_chosen && tile.is_none_or(is_near)
            }
            // A tile's ground comes along as an input; its import job would bring the whole level.
            None if stage == Stage::Import => false,
            None => {
                entry.layer.is_some_and(|index| context.journal.is_short(index))
                    || [tile, None].iter().any(|&tile| faulty.contains(&(entry.layer, tile)))
            }
        }
    };
    let records = BTreeMap::from_iter(entries.iter().filter(is_wanted).map(|entry| (&entry.record, entry.kind)));
    let bundle = Bundle { folder: folder.to_owned() };
    bundle.clear().map_err(|error| cannot_write(folder, error))?;
    for (record, kind) in &records {
        (kind.save)(&context.runner, record, &bundle).map_err(|error| match error {
            Error::Failed(error) => cannot_write(folder, error).into(),
            other => other,
        })?;
    }
    Ok(records.len())
}
