//! A stage or one of its steps, as people name it on the command line.

use strew_build::{Stage, job::JobKind};
use strew_model::closest;

/// Every kind of job that strew has.
pub(crate) fn job_kinds() -> impl Iterator<Item = &'static JobKind> {
    strew_build::jobs::kinds().chain(strew_report::KINDS).chain(crate::view::jobs::KINDS)
}

/// The jobs of one stage, such as `seat`, or of one step, such as `seat.contact`.
#[derive(Clone, Debug)]
pub struct Steps(String);

impl Steps {
    pub(crate) fn include(&self, job: &str) -> bool {
        job.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub(crate) fn stage(&self) -> Stage {
        Stage::of(&self.0)
    }
}

impl std::str::FromStr for Steps {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (steps, jobs) = (Self(typed.to_lowercase()), || job_kinds().map(|kind| kind.name));
        if jobs().any(|job| steps.include(job)) {
            return Ok(steps);
        }
        let stages = Stage::ALL.map(Stage::name);
        let stages = &stages[..Stage::Export as usize];
        let siblings: Vec<&str> = jobs().filter(|job| job.split('.').next() == steps.0.split('.').next()).collect();
        Err(match closest(typed, stages.iter().copied()) {
            _ if steps.stage() == Stage::Export => "export's results are the files in the output folder".into(),
            _ if !siblings.is_empty() => format!("that stage's steps are {}", siblings.join(", ")),
            Some(stage) => format!("did you mean `{stage}`?"),
            None => format!("the stages are {}", stages.join(", ")),
        })
    }
}

impl std::fmt::Display for Steps {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}
