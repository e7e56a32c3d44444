//! A build's summary for people.

use super::{Table, findings, grouped, paragraphs, survey::passes};
use std::{collections::BTreeMap, path::Path};
use strew_model::Severity;
use strew_pipeline::{FamilyReport, LayerReport, Report, Rerun, Shard};

const MOST_REASONS: usize = 3;

pub fn render(report: &Report, out: &Path) -> String {
    let sections = [
        reruns(&report.reruns),
        layers(&report.layers),
        passes(&report.layers),
        findings::table(&report.findings, findings::FEW, report.coordinates),
        findings::baseline(report.baseline.as_ref()),
        verdict(report, out),
    ];
    paragraphs(sections)
}

pub fn render_shard(shard: Shard, report: &Report) -> String {
    let (state, next) = match report.complete {
        Some(true) => ("is complete", "When all are, gather them by building without --shard"),
        _ => ("needs another round", "Run it again after the other shards, or build without --shard to finish"),
    };
    let (seconds, ran) = (report.elapsed_ms as f64 / 1e3, report.stages.values().map(|stage| stage.ran).sum());
    format!(
        "{}Shard {shard} {state} after {seconds:.2} s ({} jobs ran).\n{next}.\n",
        reruns(&report.reruns),
        grouped(ran)
    )
}

fn nearest(family: &FamilyReport) -> [String; 2] {
    [family.nearest, family.uniform_nearest]
        .map(|metres| metres.map(|metres| format!("{metres:.2} m")).unwrap_or_default())
}

fn refusals(layer: &LayerReport) -> String {
    let mut reasons: Vec<_> = layer.rejected.iter().filter(|(reason, _)| **reason != LayerReport::NOT_NEEDED).collect();
    reasons.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let shown = reasons.iter().take(3).map(|(reason, count)| format!("{} {reason}", grouped(**count)));
    shown.chain((reasons.len() > 3).then(|| "…".into())).collect::<Vec<_>>().join(", ")
}

fn layers(layers: &[LayerReport]) -> String {
    let mut table = Table::new(&["layer", ">placed", ">wanted", ">share", ">nearest", ">uniform", "refused"]);
    for layer in layers {
        let alone = layer.families.values().next().filter(|_| layer.families.len() == 1);
        let [own, uniform] = alone.map(nearest).unwrap_or_default();
        table.row([
            layer.name.clone(),
            grouped(layer.placed),
            grouped(layer.requested),
            String::new(),
            own,
            uniform,
            refusals(layer),
        ]);
        for (name, family) in layer.families.iter().filter(|_| alone.is_none()) {
            let [own, uniform] = nearest(family);
            table.row([
                format!("  {name}"),
                grouped(family.placed),
                String::new(),
                format!("{:.0}%", 100.0 * family.share),
                own,
                uniform,
            ]);
        }
    }
    if layers.is_empty() { String::new() } else { table.to_string() }
}

/// A job's reasons without its own subject and tile, which have their columns.
fn reasons(rerun: &Rerun) -> String {
    let tile = rerun.tile.map(|[x, z]| format!(" tile {x},{z}")).unwrap_or_default();
    let shorten = |reason: &String| {
        let reason = reason.replace(&format!(" for {}{tile} changed", rerun.subject), " changed");
        reason.replace(&format!("{tile} changed"), " changed")
    };
    let mut reasons: Vec<String> = rerun.reasons.iter().map(shorten).collect();
    // The nearest causes are enough: what the user typed, or else the job's own tile.
    let distance = |reason: &String| (reason.starts_with("the result"), reason.contains(" tile "));
    let nearest = reasons.iter().map(distance).min();
    reasons.retain(|reason| Some(distance(reason)) == nearest);
    if reasons.len() > MOST_REASONS {
        let more = reasons.split_off(MOST_REASONS).len();
        reasons.push(format!("and {more} more"));
    }
    reasons.join("; ")
}

/// Jobs that ran for the same reason on several tiles share a line.
fn reruns(reruns: &[Rerun]) -> String {
    let mut lines: Vec<(_, Vec<[i64; 2]>)> = Vec::new();
    let mut places = BTreeMap::new();
    for rerun in reruns {
        let key = (rerun.job, rerun.subject.as_str(), reasons(rerun));
        let place = *places.entry(key.clone()).or_insert(lines.len());
        lines.extend((place == lines.len()).then(|| (key, Vec::new())));
        lines[place].1.extend(rerun.tile);
    }
    let mut table = Table::new(&["job", "for", "tiles", "ran because"]);
    for ((job, subject, reasons), mut tiles) in lines {
        tiles.sort_unstable();
        tiles.dedup();
        let listed = || tiles.iter().map(|[x, z]| format!("{x},{z}")).collect::<Vec<_>>().join(" ");
        table.row([
            job.into(),
            subject.into(),
            if tiles.len() > 4 { format!("{} tiles", tiles.len()) } else { listed() },
            reasons,
        ]);
    }
    if reruns.is_empty() { String::new() } else { table.to_string() }
}

fn some_files(names: &[String]) -> String {
    if names.len() <= 4 { names.join(", ") } else { format!("{} files", names.len()) }
}

fn verdict(report: &Report, out: &Path) -> String {
    let props = grouped(report.layers.iter().map(|layer| layer.placed).sum());
    let faults = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let state = match faults {
        0 if report.ok && report.narrowed.is_some() => format!("Done: {props} props placed"),
        0 if !report.stale.is_empty() => format!("Stale: {props} props placed and audited"),
        0 if report.ok && !(report.findings.is_empty() && report.diagnostics.is_empty()) => {
            format!("Passed, with warnings: {props} props placed and audited")
        }
        0 if report.ok => format!("Clean: {props} props placed and audited"),
        0 => format!("Fell short: {props} props placed and audited"),
        _ => format!("Faulty: {props} props placed, with {faults} audit finding{}", if faults == 1 { "" } else { "s" }),
    };
    let (ran, cached) =
        report.stages.values().fold((0, 0), |(ran, cached), stage| (ran + stage.ran, cached + stage.cached));
    let files = match report.written.len() {
        _ if !report.stale.is_empty() => format!("{} is out of date", out.display()),
        0 => format!("{} is up to date", out.display()),
        _ => format!("Wrote {} in {}", some_files(&report.written), out.display()),
    };
    let mut files = report.narrowed.clone().unwrap_or(files);
    if !report.removed.is_empty() {
        files += &format!(".\nRemoved {}, which this build does not make", some_files(&report.removed));
    }
    if let Some(count) = report.bundled.filter(|&count| count > 0) {
        files += &format!(".\nThe bundle holds {count} of the jobs, for `strew stage` to replay");
    }
    format!(
        "{state} in {:.2} s ({} jobs ran, {} cached).\n{files}.\n",
        report.elapsed_ms as f64 / 1e3,
        grouped(ran),
        grouped(cached)
    )
}
