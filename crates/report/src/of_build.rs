//! Gathers what a build's `report.html` shows.

use crate::{
    html::{Backdrop, Budget, Layer, Limits, MOST_CLOSE_UPS, Page, StageTiming, html},
    jobs::{CloseUp, DrawBackdrop, Nearby},
    layer, pictures,
};
use std::{collections::BTreeSet, path::Path};
use strew_build::{BuiltLayer, Context, PlacedLayer, PlacedPart, Report, Result, Snapshot, Stage, load::level::Level};
use strew_geometry::{Rect, plan};
use strew_model::{Finding, split_prop_name};

pub fn page(snapshot: &Snapshot, context: &Context, report: &Report) -> Result<Vec<u8>> {
    let (level, layers) = (&snapshot.project.level, &snapshot.layers);
    let budget = Budget::among(layers.len());
    // Findings that a baseline accepts are in the layers but not in the report.
    let standing: BTreeSet<_> = report.findings.iter().map(|finding| (finding.id.as_str(), finding.check)).collect();
    let (mut views, mut sections) = (Vec::<MapView>::new(), Vec::new());
    for built in layers {
        let view = view(level, &built.placed);
        let backdrop = views.iter().position(|known| *known == view).unwrap_or(views.len());
        views.extend((backdrop == views.len()).then_some(view));
        let faults =
            built.checked.findings.iter().filter(|finding| standing.contains(&(finding.id.as_str(), finding.check)));
        let faults = faults.map(|finding| finding.at).collect();
        sections.push(Layer { backdrop, faults, ..layer::section(context, built, view.frame, budget)? });
    }
    let backdrops = context.each("report", &views, |&MapView { frame, ceiling }| {
        let job = DrawBackdrop { level: level.whole, frame, ceiling, side: budget.backdrop };
        let png = context.get(&format!("the map of {frame:?} below {ceiling:e}"), None, &job)?.to_vec();
        Ok(Backdrop { frame, png })
    })?;
    let worst = &report.findings[..report.findings.len().min(MOST_CLOSE_UPS)];
    let stages = Stage::ALL.map(Stage::name).into_iter().filter_map(|name| {
        report.stages.get(name).map(|tally| StageTiming {
            name,
            ran: tally.ran,
            cached: tally.cached,
            busy_ms: tally.busy_ms,
        })
    });
    Ok(html(&Page {
        title: &title(&context.options.pipeline),
        seed: Some(context.settings.seed),
        ok: report.ok,
        coordinates: report.coordinates,
        findings: &report.findings,
        kinds: Vec::new(),
        mends: Vec::new(),
        close_ups: context.each("report", worst, |finding| close_up(context, level, layers, finding))?,
        diagnostics: &report.diagnostics,
        backdrops,
        layers: sections,
        stages: stages.collect(),
        limits: limits(&context.settings.audit),
    }))
}

/// The pipeline's name after that of its folder, since nearly every project has a `pipeline.toml`.
fn title(pipeline: &Path) -> String {
    let folder = Path::new(".").join(pipeline).with_file_name("").canonicalize().unwrap_or_default();
    let names = [folder.file_name(), pipeline.file_name()].into_iter().flatten();
    Vec::from_iter(names.map(|name| name.to_string_lossy())).join("/")
}

/// What a layer's map shows.
#[derive(Clone, Copy, PartialEq)]
struct MapView {
    frame: Rect,
    /// Roofs above this height are taken off.
    ceiling: f64,
}

fn view(level: &Level, placed: &PlacedLayer) -> MapView {
    let site = &placed.settings.site;
    let highest = level.picked(&site.on).map(|(_, extent)| extent.high.y).reduce(f64::max);
    let ceiling = highest.filter(|_| !site.open_sky).map_or(f64::MAX, |highest| highest + pictures::CEILING_CLEARANCE);
    MapView { frame: pictures::frame(placed.bounds()), ceiling }
}

fn close_up(context: &Context, level: &Level, layers: &[BuiltLayer], finding: &Finding) -> Result<Vec<u8>> {
    let nearby = |(layer, part): (&PlacedLayer, &PlacedPart)| {
        let window = Rect::around(plan(finding.at), pictures::SURROUNDINGS + part.family.size.reach);
        let placed: Vec<_> = part.kept_in(window, context.settings.tile_size).map(|kept| kept.placed).collect();
        let meshes = part.family.meshes.clone();
        let culprit = split_prop_name(&finding.id).filter(|(id, _)| *id == layer.settings.id).map(|(_, id)| id);
        (!placed.is_empty()).then_some(Nearby { meshes, placed, culprit })
    };
    let parts = layers.iter().flat_map(|built| built.placed.parts.iter().map(|part| (&built.placed, part)));
    let job = CloseUp { level: level.whole, at: finding.at, props: parts.filter_map(nearby).collect() };
    Ok(context.get(&finding.id, None, &job)?.to_vec())
}

/// The thresholds that the page's plots mark.
pub fn limits(audit: &strew_model::settings::Audit) -> Limits {
    let of = |check| strew_audit::threshold(audit, check);
    Limits { floating: of(strew_model::Check::Floating), propped: of(strew_model::Check::Propped) }
}
