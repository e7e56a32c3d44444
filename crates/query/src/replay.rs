//! `strew stage`: runs the jobs of a saved bundle again, without the project.

use crate::steps::{Steps, job_kinds};
use serde::Serialize;
use std::path::Path;
use strew_build::{Failure, jobs::audit::findings_in};
use strew_files::write_whole;
use strew_model::{Code, Diagnostic, Finding, Severity};
use strew_runner::Bundle;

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
pub fn replay(steps: &Steps, from: &Path, to: &Path) -> Result<Replayed, Failure> {
    let (bundle, mut replayed, mut present) = (Bundle { folder: from.to_owned() }, Replayed::default(), Vec::new());
    for kind in job_kinds() {
        let names = bundle.jobs(kind.name);
        present.extend((!names.is_empty()).then_some(kind.name));
        for name in names.into_iter().filter(|_| steps.include(kind.name)) {
            let replay = (kind.replay)(&bundle, &name).map_err(Failure::of)?;
            let file = match replay.output {
                Ok((output, bytes)) => {
                    let json = format!("{:#}\n", output.json().map_err(Failure::of)?);
                    for (extension, bytes) in [("bin", &bytes[..]), ("json", json.as_bytes())] {
                        write_whole(&to.join(format!("{name}.{extension}")), bytes)?;
                    }
                    replayed.findings.extend_from_slice(findings_in(&*output));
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
        return Err(Code::NoMatch.error(format!("{} holds no `{steps}` job", from.display())).help(help).into());
    }
    replayed.findings.sort_by(Finding::order);
    replayed.ok = replayed.jobs.iter().all(|job| job.matches && job.file.is_some())
        && replayed.findings.iter().all(|finding| finding.severity != Severity::Error);
    Ok(replayed)
}
