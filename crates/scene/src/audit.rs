//! `strew audit --level`: audits a scene, applies the baseline and writes the report.

use crate::{audited::Audited, auditor::SceneAuditor, files, page, request::Request};
use std::{path::Path, time::Instant};
use strew_files::{BaselineFiles, check_replaceable, write_whole};
use strew_model::{Diagnostic, Finding, Severity};

/// Writes an HTML page to `report`, if there is one.
pub fn audit(request: &Request, files: &BaselineFiles, report: Option<&Path>) -> Result<Audited, Diagnostic> {
    let opened = files.open()?;
    report.iter().try_for_each(|path| check_replaceable(path, strew_export::SIGNATURE, "--report"))?;
    let started = Instant::now();
    let auditor = SceneAuditor::of(&files::read_level(&request.level)?, request)?;
    let reading_time = started.elapsed();
    let (findings, readings) = auditor.measure_all();
    let mut findings = findings.into_iter().map(|found| found.finding).collect();
    let baseline = files.apply(opened, &mut findings)?;
    findings.sort_by(Finding::order);
    let ok = findings.iter().all(|finding| finding.severity != Severity::Error);
    let diagnostics = auditor.dressing.warnings.clone();
    let audited = Audited { ok, props: auditor.props.len(), findings, baseline, diagnostics };
    if let Some(path) = report {
        let timings = [("import", reading_time), ("audit", started.elapsed() - reading_time)];
        write_whole(path, &page::page(&auditor, &readings, &audited, timings))?;
    }
    Ok(audited)
}
