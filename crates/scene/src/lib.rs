//! Audits and mends the props that a scene already has, with no pipeline file.

mod attempts;
mod changes;
mod files;
mod inspection;
mod mender;
mod page;
mod reseat;

pub use changes::Change;
pub use reseat::{Reseated, Unmended, reseat};
pub use strew_import::Choice;

use inspection::Inspection;
use serde::Serialize;
use std::{
    path::{Path, PathBuf},
    time::Instant,
};
use strew_files::{Accepted, BaselineFiles, check_replaceable, write_whole};
use strew_model::{Diagnostic, Finding, Severity, settings};

/// A scene, and what to hold its props to.
#[derive(Clone, Debug)]
pub struct Request {
    pub level: PathBuf,
    pub choice: Choice,
    /// Props need this much room overhead, in place of open sky.
    pub headroom: Option<f64>,
    pub checks: settings::Audit,
}

/// Its serialised form is the line that `--json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Audited {
    pub ok: bool,
    pub props: usize,
    /// Worst first.
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Accepted>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Writes an HTML page to `report`, if there is one.
pub fn audit(request: &Request, files: &BaselineFiles, report: Option<&Path>) -> Result<Audited, Diagnostic> {
    let opened = files.open()?;
    report.iter().try_for_each(|path| check_replaceable(path, strew_export::SIGNATURE, "--report"))?;
    let started = Instant::now();
    let inspection = Inspection::of(&files::read_level(&request.level)?, request)?;
    let reading_time = started.elapsed();
    let (findings, readings) = inspection.measure_all();
    let mut findings = findings.into_iter().map(|(_, finding)| finding).collect();
    let baseline = files.apply(opened, &mut findings)?;
    findings.sort_by(Finding::order);
    let ok = findings.iter().all(|finding| finding.severity != Severity::Error);
    let diagnostics = inspection.dressing.warnings.clone();
    let audited = Audited { ok, props: inspection.props.len(), findings, baseline, diagnostics };
    if let Some(path) = report {
        let timings = [("import", reading_time), ("audit", started.elapsed() - reading_time)];
        write_whole(path, &page::page(&inspection, &readings, &audited, timings))?;
    }
    Ok(audited)
}
