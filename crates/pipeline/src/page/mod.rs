//! Gathers what a build's `report.html` shows. Its pictures and binned maps are jobs, so a rebuild reuses them.

mod layer;
pub(crate) mod pictures;

use crate::{
    Report, Result,
    context::Context,
    jobs::page::{Backdrop, CloseUp, Nearby},
    layer::{Dressed, Part},
    level::Level,
};
use std::collections::BTreeSet;
use strew_export::report::{Budget, Limits, MOST_CLOSE_UPS, Page, Stage, html};
use strew_geometry::{Rect, plan};
use strew_model::{Finding, split_prop_name};

pub(crate) fn page(context: &Context, level: &Level, layers: &[Dressed], report: &Report) -> Result<Vec<u8>> {
    let budget = Budget::among(layers.len());
    // Findings that a baseline accepts are in the layers but not in the report.
    let standing: BTreeSet<_> = report.findings.iter().map(|finding| (finding.id.as_str(), finding.check)).collect();
    let (mut views, mut sections) = (Vec::<(Rect, f64)>::new(), Vec::new());
    for dressed in layers {
        let view = view(level, dressed);
        let backdrop = views.iter().position(|known| *known == view).unwrap_or(views.len());
        views.extend((backdrop == views.len()).then_some(view));
        let faults = dressed.findings.iter().filter(|finding| standing.contains(&(finding.id.as_str(), finding.check)));
        let faults = faults.map(|finding| finding.at).collect();
        sections.push(strew_export::report::Layer {
            backdrop,
            faults,
            ..layer::section(context, dressed, view.0, budget)?
        });
    }
    let backdrops = context.each("report", &views, |&(frame, ceiling)| {
        let job = Backdrop { level: level.whole, frame, ceiling, side: budget.backdrop };
        Ok((frame, context.get(&format!("the map of {frame:?} below {ceiling:e}"), None, &job)?.to_vec()))
    })?;
    let worst = &report.findings[..report.findings.len().min(MOST_CLOSE_UPS)];
    let stages = crate::Stage::ALL.map(crate::Stage::name).into_iter().filter_map(|name| {
        report.stages.get(name).map(|tally| Stage {
            name,
            ran: tally.ran,
            cached: tally.cached,
            busy_ms: tally.busy_ms,
        })
    });
    Ok(html(&Page {
        title: &context.options.pipeline.file_name().unwrap_or_default().to_string_lossy(),
        ok: report.ok,
        coordinates: report.coordinates,
        findings: &report.findings,
        close_ups: context.each("report", worst, |finding| close_up(context, level, layers, finding))?,
        diagnostics: &report.diagnostics,
        backdrops,
        layers: sections,
        stages: stages.collect(),
        limits: limits(&context.settings.audit),
    }))
}

/// The square that a layer's map shows, and the height above which roofs are taken off.
fn view(level: &Level, dressed: &Dressed) -> (Rect, f64) {
    let site = &dressed.layer.site;
    let highest = level.picked(&site.on).map(|(_, extent)| extent.high.y).reduce(f64::max);
    (pictures::frame(dressed.bounds()), highest.filter(|_| !site.open_sky).map_or(f64::MAX, |highest| highest + 1.0))
}

fn close_up(context: &Context, level: &Level, layers: &[Dressed], finding: &Finding) -> Result<Vec<u8>> {
    let nearby = |(dressed, part): (&Dressed, &Part)| {
        let window = Rect::around(plan(finding.at), pictures::SURROUNDINGS + part.stock.reach);
        let placed: Vec<_> = part.kept_in(window, context.settings.tile_size).map(|kept| kept.placed).collect();
        let meshes = part.stock.assets.iter().map(|asset| asset.mesh).collect();
        let culprit = split_prop_name(&finding.id).filter(|(layer, _)| *layer == dressed.layer.id).map(|(_, id)| id);
        (!placed.is_empty()).then_some(Nearby { meshes, placed, culprit })
    };
    let parts = layers.iter().flat_map(|dressed| dressed.parts.iter().map(move |part| (dressed, part)));
    let job = CloseUp { level: level.whole, at: finding.at, props: parts.filter_map(nearby).collect() };
    Ok(context.get(&finding.id, None, &job)?.to_vec())
}

pub(crate) fn limits(audit: &strew_model::settings::Audit) -> Limits {
    let of = |check| strew_audit::threshold(audit, check);
    Limits { floating: of(strew_model::Check::Floating), propped: of(strew_model::Check::Propped) }
}
