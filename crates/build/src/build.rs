//! One build, from files to a snapshot and outputs.

use crate::{
    bundle,
    context::Context,
    failure::{Result, gather},
    layers::build_layers,
    load::project::LoadedProject,
    options::Options,
    output::{self, Outputs},
    report::Report,
    snapshot::{BuiltLayer, Snapshot},
    stage::Stage,
};
use std::collections::BTreeMap;
use strew_files::Baseline;
use strew_geometry::{Rect, plan};
use strew_model::{Code, Place, Placed};
use strew_runner::Error;

/// Makes the HTML report of a build.
pub type MakePage<'a> = &'a dyn Fn(&Snapshot, &Context, &Report) -> Result<Vec<u8>>;

/// What a snapshot is to hold, when it is made for a question and not by a build.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// The last layer to place. By default, the last that the options ask for.
    pub last_layer: Option<usize>,
    /// Stands in for the content of the edits file.
    pub edits_file: Option<&'a [u8]>,
    pub lists_jobs: bool,
}

/// Loads, places and audits. No output is written.
pub fn snapshot(context: &Context, scope: Scope) -> Result<Snapshot> {
    if scope.lists_jobs {
        context.journal.open();
    }
    let project = load(context, scope.edits_file)?;
    let layers = build_layers(context, &project, scope.last_layer)?;
    Ok(Snapshot::new(context, project, layers))
}

pub(crate) fn load(context: &Context, edits_file: Option<&[u8]>) -> Result<LoadedProject> {
    let options = &context.options;
    options.narrowing.check_layers(&context.settings.layers)?;
    let real = |path: std::path::PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let usual = Options { pipeline: options.pipeline.clone(), ..Options::default() }.out();
    if !options.narrowing.is_whole() && options.out.is_some() && real(options.out()) == real(usual) {
        let message = format!("a narrowed build would replace the whole outputs in {}", options.out().display());
        return Err(Code::BadArgument.error(message).help("name another folder with --out").into());
    }
    LoadedProject::load(context, edits_file)
}

/// Builds and writes the outputs, and saves a bundle if the options ask for one.
pub(crate) fn build(context: &Context, page: MakePage) -> Result<(Snapshot, Report)> {
    let Some(folder) = &context.options.bundle else { return build_outputs(context, page) };
    context.journal.open();
    match build_outputs(context, page) {
        Ok((snapshot, report)) => {
            Ok((snapshot, Report { bundled: Some(bundle::save(context, folder, &report.findings)?), ..report }))
        }
        Err(error @ Error::Failed(_)) => {
            let saved = bundle::save(context, folder, &[]);
            Err(gather([Err(error), saved]).err().unwrap_or(Error::Cancelled))
        }
        Err(error) => Err(error),
    }
}

fn build_outputs(context: &Context, page: MakePage) -> Result<(Snapshot, Report)> {
    let (options, narrowing) = (&context.options, &context.options.narrowing);
    let baseline = open_baseline(context)?;
    let project = load(context, None)?;
    let mut layers = if narrowing.reaches(Stage::Gate) { build_layers(context, &project, None)? } else { Vec::new() };
    // The layers, props and findings that were only needed on the way are left out.
    layers.retain(|built| narrowing.wants(&built.placed.settings));
    if let Some(region) = narrowing.region {
        layers.iter_mut().try_for_each(|built| trim(context, built, region))?;
    }
    let snapshot = Snapshot::new(context, project, layers);
    let is_exported = narrowing.is_whole() || (narrowing.reaches(Stage::Export) && options.out.is_some());
    let outputs = if is_exported { output::prepare(context, &snapshot)? } else { Outputs::default() };
    let checked = || snapshot.layers.iter().map(|built| &built.checked);
    let mut report = Report {
        layers: checked().map(|layer| layer.report.clone()).collect(),
        stages: context.tallies(Some(outputs.tally)),
        findings: checked().flat_map(|layer| layer.findings.clone()).collect(),
        coordinates: context.settings.coordinates,
        diagnostics: context.notes(),
        stale: outputs.stale.clone(),
        reruns: context.runner.reruns(),
        narrowed: narrowed_remark(&snapshot),
        origins: origins(context, &snapshot),
        ..Report::default()
    };
    context.files.check_unchanged()?;
    report.baseline = options.baseline.apply(baseline, &mut report.findings)?;
    // A narrowed build cannot tell that an entry is stale.
    report.baseline.iter_mut().filter(|_| !narrowing.is_whole()).for_each(|baseline| baseline.stale.clear());
    report.conclude();
    let files = outputs.publish(context, || page(&snapshot, context, &report))?;
    Ok((snapshot, Report { written: files.written, unchanged: files.unchanged, removed: files.removed, ..report }))
}

/// The baseline that the command line names, or else the pipeline.
fn open_baseline(context: &Context) -> Result<Option<Baseline>> {
    let files = &context.options.baseline;
    match &context.settings.audit.baseline {
        Some(name) if files.read.is_none() && files.write.is_none() => {
            let baseline = Baseline::parse(name, context.files.read(name));
            Ok(Some(baseline.map_err(|error| error.at(context.place("audit.baseline")))?))
        }
        _ => Ok(files.open()?),
    }
}

/// Leaves only the props and findings in `region`.
fn trim(context: &Context, BuiltLayer { placed, checked }: &mut BuiltLayer, region: Rect) -> Result<()> {
    checked.findings.retain(|finding| region.contains(plan(finding.at)));
    for part in &mut placed.parts {
        part.kept.retain(|&tile, _| context.options.narrowing.meets(tile, context.settings.tile_size, 0.0));
        for kept in part.kept.values_mut() {
            let mut inside = Placed::clone(&*context.load(kept.placed)?);
            let rows =
                Vec::from_iter((0..inside.props.len()).filter(|&row| region.contains(plan(inside.props[row].spot))));
            inside.props = rows.iter().map(|&row| inside.props[row]).collect();
            if let Some(values) = &mut kept.values {
                *values = context.runner.lend_value("the region", context.load(*values)?.of_rows(&rows));
            }
            (kept.count, kept.edge) = (inside.props.len() as u64, None);
            kept.placed = context.runner.lend_value("the region", inside);
        }
    }
    Ok(())
}

/// Says what a narrowed build did about files.
fn narrowed_remark(Snapshot { options, layers, .. }: &Snapshot) -> Option<String> {
    let tiles = layers.iter().flat_map(|built| &built.placed.parts).flat_map(|part| part.kept.values());
    let props: u64 = tiles.map(|kept| kept.count).sum();
    match options.narrowing.until.filter(|&until| until < Stage::Export) {
        _ if options.narrowing.is_whole() => None,
        Some(until) => Some(format!("Stopped after {}, so no file was written", until.name())),
        None if options.out.is_none() => Some(format!("Narrowed to {props} props; --out DIR would write them")),
        None => Some(format!("Narrowed to {props} props, which are in {}", options.out().display())),
    }
}

/// The layer of each finding's id, and where that layer was typed.
fn origins(context: &Context, snapshot: &Snapshot) -> BTreeMap<String, (String, Option<Place>)> {
    let mut origins = BTreeMap::new();
    for BuiltLayer { placed, checked } in &snapshot.layers {
        let origin = (placed.settings.name.clone(), context.place(&format!("layer.{}.name", placed.index())).cloned());
        origins.extend(checked.findings.iter().map(|finding| (finding.id.clone(), origin.clone())));
    }
    origins
}
