//! The flags that report to a CI system.

use crate::show::Console;
use std::path::{Path, PathBuf};
use strew_model::{Code, Diagnostic};
use strew_pipeline::{Failure, JUNIT_MARK, Problem, Report, check_replaceable, github_annotations, junit, write_whole};

/// The suite for what belongs to no one layer.
const GENERAL: &str = "pipeline";

#[derive(clap::Args)]
#[command(next_help_heading = "In CI")]
pub struct Ci {
    /// Write findings and missed targets to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print findings and missed targets as GitHub annotations
    #[arg(long)]
    github: bool,
}

impl Ci {
    /// Comes before the work, so that a mistake is reported at once.
    pub fn check(&self) -> Result<(), Diagnostic> {
        self.junit.iter().try_for_each(|path| check_replaceable(path, JUNIT_MARK, "--junit"))
    }

    /// Reports how a command ended. Its places are relative to `folder`.
    pub fn publish(&self, console: &Console, folder: &Path, result: Result<&Report, &Failure>) -> Result<(), Failure> {
        if self.junit.is_none() && !self.github {
            return Ok(());
        }
        let diagnostics = result.map_or_else(|failure| &failure.0, |report| &report.diagnostics);
        let mut problems: Vec<Problem> = diagnostics.iter().map(|said| Problem::of_diagnostic(GENERAL, said)).collect();
        let mut suites = vec![GENERAL];
        if let Ok(report) = result {
            suites.extend(report.layers.iter().map(|layer| layer.name.as_str()));
            problems.extend(report.findings.iter().map(|finding| match report.origins.get(&finding.id) {
                Some((layer, place)) => Problem::of_finding(layer, finding, place.as_ref()),
                None => Problem::of_finding("audit", finding, None),
            }));
        }
        for place in problems.iter_mut().filter_map(|problem| problem.diagnostic.place.as_mut()) {
            place.file = from_repository(&folder.join(&place.file));
        }
        if self.github {
            console.annotate(&github_annotations(&problems));
        }
        let Some(path) = &self.junit else { return Ok(()) };
        write_whole(path, junit(&suites, &problems).as_bytes()).map_err(|error| {
            let message = format!("cannot write {}: {error}", path.display());
            Code::CannotWrite.error(message).help("name another file with --junit").into()
        })
    }
}

/// A path from the checkout's root, or else from the current folder.
fn from_repository(file: &Path) -> String {
    let root = std::env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
    let inside = || Some(file.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?.to_owned());
    inside().as_deref().unwrap_or(file).to_string_lossy().replace('\\', "/")
}
