//! One build, from files to outputs.

use crate::{
    Report, Result, Stage,
    baseline::Baseline,
    bundle,
    context::{Context, both, gather},
    family::Stock,
    layer::{self, Dressed, World},
    level::Level,
    narrow,
    output::{self, Outputs},
    page, wording,
};
use std::collections::{BTreeMap, BTreeSet};
use strew_model::Severity;
use strew_runner::{Error, Tally};

/// Reads the level, the families in use and the masks, and reports all that is wrong with them at once.
pub(crate) fn load(context: &Context) -> Result<(Level, Vec<Stock>)> {
    narrow::check(context)?;
    let layers = &context.settings.layers;
    let used: BTreeSet<&String> = layers.iter().flat_map(|layer| &layer.mix).map(|entry| &entry.family).collect();
    let level = Level::load(context).and_then(|level| {
        // The only errors noted so far are of lines that the level lacks.
        let lines =
            context.notes().into_iter().filter(|note| note.severity == Severity::Error).map(|note| Err(note.into()));
        gather((0..layers.len()).map(|index| layer::check_names(context, &level, index)).chain(lines)).map(|_| level)
    });
    let stocks = gather(
        used.into_iter().map(|name| Stock::load(context, name).and_then(|stock| stock.check(context).map(|()| stock))),
    );
    let masks = gather((0..layers.len()).map(|index| layer::masks(context, index)));
    let ((level, mut stocks), _) = both(both(level, stocks), masks)?;
    crate::edits::widen(context, &mut stocks)?;
    Ok((level, stocks))
}

/// Places and audits every layer in order.
pub(crate) fn dress<'a>(context: &'a Context, level: &'a Level, stocks: &'a [Stock]) -> Result<Vec<Dressed<'a>>> {
    let mut layers: Vec<Dressed> = Vec::new();
    for index in 0..context.options.narrowing.layer_count(&context.settings.layers) {
        context.journal.turn_to(Some(index));
        match layer::dress(World { context, level, stocks }, &layers, index) {
            Err(Error::Cancelled) if context.is_halting() => break,
            dressed => layers.push(dressed?),
        }
    }
    context.journal.turn_to(None);
    Ok(layers)
}

/// The baseline that the command line names, or else the pipeline.
fn baseline(context: &Context) -> Result<Option<Baseline>> {
    let files = &context.options.baseline;
    match &context.settings.audit.baseline {
        Some(name) if files.read.is_none() && files.write.is_none() => {
            let baseline = Baseline::parse(name, context.files.read(name));
            Ok(Some(baseline.map_err(|error| error.at(context.place("audit.baseline")))?))
        }
        _ => Ok(files.open()?),
    }
}

/// The runner's tallies, summed by stage. Every stage has an entry, whether or not it had work.
pub(crate) fn stages(context: &Context, export: Option<Tally>) -> BTreeMap<&'static str, Tally> {
    let mut stages: BTreeMap<&str, Tally> = Stage::ALL.map(|stage| (stage.name(), Tally::default())).into();
    for (job, tally) in context.runner.tallies().into_iter().chain(export.map(|tally| ("export", tally))) {
        tracing::debug!("{job}: {} ran in {:.1} ms, {} cached", tally.ran, tally.busy_ms, tally.cached);
        let stage = stages.entry(job.split('.').next().unwrap_or(job)).or_default();
        *stage = Tally {
            ran: stage.ran + tally.ran,
            cached: stage.cached + tally.cached,
            busy_ms: stage.busy_ms + tally.busy_ms,
        };
    }
    stages
}

pub(crate) fn build(context: &Context) -> Result<Report> {
    let Some(folder) = &context.options.bundle else { return make(context) };
    context.journal.open();
    match make(context) {
        Ok(report) => Ok(Report { bundled: Some(bundle::save(context, folder, &report.findings)?), ..report }),
        Err(error @ Error::Failed(_)) => {
            let saved = bundle::save(context, folder, &[]);
            Err(gather([Err(error), saved]).err().unwrap_or(Error::Cancelled))
        }
        Err(error) => Err(error),
    }
}

/// The layer of each finding's id, and where that layer was typed.
fn origins(context: &Context, layers: &[Dressed]) -> BTreeMap<String, (String, Option<strew_model::Place>)> {
    let mut origins = BTreeMap::new();
    for Dressed { layer, findings, .. } in layers {
        let index = context.settings.layers.iter().position(|other| other.name == layer.name);
        let place = index.and_then(|index| context.place(&format!("layer.{index}.name")));
        origins.extend(findings.iter().map(|finding| (finding.id.clone(), (layer.name.clone(), place.cloned()))));
    }
    origins
}

fn make(context: &Context) -> Result<Report> {
    let (options, narrowing) = (context.options, &context.options.narrowing);
    let baseline = baseline(context)?;
    let (level, stocks) = load(context)?;
    let mut layers = if narrowing.reaches(Stage::Gate) { dress(context, &level, &stocks)? } else { Vec::new() };
    narrow::trim(context, &mut layers)?;
    let is_exported = narrowing.is_whole() || (narrowing.reaches(Stage::Export) && options.out.is_some());
    let outputs = if is_exported { output::stage(context, &layers)? } else { Outputs::default() };
    let mut report = Report {
        layers: layers.iter().map(|layer| layer.report.clone()).collect(),
        stages: stages(context, Some(outputs.tally)),
        findings: layers.iter().flat_map(|layer| layer.findings.clone()).collect(),
        coordinates: context.settings.coordinates,
        diagnostics: context.notes(),
        stale: outputs.stale.clone(),
        reruns: wording::name_amounts(context.runner.reruns(), &context.settings.layers),
        narrowed: narrow::remark(options, &layers),
        origins: origins(context, &layers),
        ..Report::default()
    };
    context.files.check_unchanged()?;
    report.baseline = options.baseline.apply(baseline, &mut report.findings)?;
    // A narrowed build cannot tell that an entry is stale.
    report.baseline.iter_mut().filter(|_| !narrowing.is_whole()).for_each(|baseline| baseline.stale.clear());
    report.conclude();
    let files = outputs.publish(context, || page::page(context, &level, &layers, &report))?;
    Ok(Report { written: files.written, unchanged: files.unchanged, removed: files.removed, ..report })
}
