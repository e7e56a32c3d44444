//! Saves the jobs at fault in a build, and replays them without the project.

use crate::{
    Failure, Result, Stage, Steps,
    context::Context,
    failure::cannot_write,
    jobs::kinds::{KINDS, Kind},
    journal::Entry,
};
use serde::Serialize;
use std::{collections::BTreeSet, path::Path};
use strew_model::{Diagnostic, Finding, Severity};
use strew_runner::{Bundle, Error, Record, write_whole};

type LayerAndTile = (Option<usize>, Option<[i64; 2]>);

/// The layers and tiles whose audit gave one of `findings` that is an error.
fn faulty_places(context: &Context, entries: &[Entry], findings: &[Finding]) -> Result<BTreeSet<LayerAndTile>> {
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
    let (faults, mut places) = (BTreeSet::from_iter(errors.map(|fault| (&fault.id, fault.check))), BTreeSet::new());
    let is_audit = |entry: &&Entry| Stage::of(entry.record.name) == Stage::Audit && !entry.has_failed;
    for Entry { layer, record, .. } in entries.iter().filter(is_audit).filter(|_| !faults.is_empty()) {
        let output = (Kind::named(record.name).output)(context.runner, record)?;
        if output.findings().iter().any(|finding| faults.contains(&(&finding.id, finding.check))) {
            places.insert((*layer, record.tile));
        }
    }
    Ok(places)
}

/// Saves the jobs of the stage that the build stopped at, or else those at fault. Says how many there are.
pub(crate) fn save(context: &Context, folder: &Path, findings: &[Finding]) -> Result<usize> {
    let (narrowing, entries) = (&context.options.narrowing, context.journal.entries());
    let faulty = faulty_places(context, &entries, findings)?;
    let is_wanted = |entry: &&Entry| {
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
    let records: BTreeSet<&Record> = entries.iter().filter(is_wanted).map(|entry| &entry.record).collect();
    let bundle = Bundle { folder: folder.to_owned() };
    bundle.clear().map_err(|error| cannot_write(folder, error))?;
    for record in &records {
        (Kind::named(record.name).save)(context.runner, record, &bundle).map_err(|error| match error {
            Error::Failed(error) => cannot_write(folder, error).into(),
            other => other,
        })?;
    }
    Ok(records.len())
}

#[derive(Default, Serialize)]
pub struct Replayed {
    pub ok: bool,
    pub jobs: Vec<ReplayedJob>,
    pub findings: Vec<Finding>,
    /// The errors of jobs that failed.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct ReplayedJob {
    pub job: &'static str,
    pub subject: String,
    /// Its output is in this file with `.bin` and `.json` added, unless it failed.
    pub file: Option<String>,
    /// Whether it gave what it gave when it was saved.
    pub matches: bool,
}

/// Runs the saved jobs of `steps` in the bundle at `from`, and writes their outputs in `to`.
pub fn replay(steps: &Steps, from: &Path, to: &Path) -> std::result::Result<Replayed, Failure> {
    let (bundle, mut replayed, mut present) = (Bundle { folder: from.to_owned() }, Replayed::default(), Vec::new());
    for kind in KINDS {
        let names = bundle.jobs(kind.name);
        present.extend((!names.is_empty()).then_some(kind.name));
        for name in names.into_iter().filter(|_| steps.include(kind.name)) {
            let replay = (kind.replay)(&bundle, &name).map_err(Failure::of)?;
            let file = match replay.output {
                Ok((output, bytes)) => {
                    let json = format!("{:#}\n", output.json().map_err(Failure::of)?);
                    for (extension, bytes) in [("bin", &bytes[..]), ("json", json.as_bytes())] {
                        let path = to.join(format!("{name}.{extension}"));
                        write_whole(&path, bytes).map_err(|error| cannot_write(&path, error))?;
                    }
                    replayed.findings.extend_from_slice(output.findings());
                    Some(name)
                }
                Err(error) => {
                    replayed.diagnostics.extend(Failure::of(error).0);
                    None
                }
            };
            let (subject, matches) = (replay.description, replay.matches);
            replayed.jobs.push(ReplayedJob { job: kind.name, subject, file, matches });
        }
    }
    if replayed.jobs.is_empty() {
        let help = match present.join(", ") {
            names if names.is_empty() => "`strew build --bundle DIR` makes a bundle".into(),
            names => format!("it holds {names}"),
        };
        return Err(Diagnostic::error(format!("{} holds no `{steps}` job", from.display())).help(help).into());
    }
    replayed.findings.sort_by(Finding::order);
    replayed.ok = replayed.jobs.iter().all(|job| job.matches && job.file.is_some())
        && replayed.findings.iter().all(|finding| finding.severity != Severity::Error);
    Ok(replayed)
}
