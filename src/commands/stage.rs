use super::Outcome;
use crate::show::{Console, Table, findings, paragraphs};
use std::path::PathBuf;
use strew_model::Coordinates;
use strew_pipeline::{Replayed, Steps, replay};

#[derive(clap::Args)]
pub struct Stage {
    /// A stage such as `audit`, or one of its steps such as `seat.contact`
    #[arg(value_name = "STAGE[.STEP]")]
    steps: Steps,
    /// A bundle that `strew build --bundle` saved
    #[arg(long, value_name = "DIR")]
    from: PathBuf,
    /// The folder for each job's output, as an artifact and as JSON
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
}

impl Stage {
    pub fn run(self, console: &Console) -> Outcome {
        let replayed = replay(&self.steps, &self.from, &self.to)?;
        console.diagnostics(&replayed.diagnostics);
        console.result(&replayed, || self.render(&replayed));
        Ok(replayed.ok)
    }

    fn render(&self, replayed: &Replayed) -> String {
        let mut table = Table::new(&["job", "for", "against the saved run", "file"]);
        for job in &replayed.jobs {
            let result = match (job.matches, job.file.is_some()) {
                (true, true) => "matches",
                (true, false) => "fails again",
                (false, true) => "differs",
                (false, false) => "fails now",
            };
            let file = job.file.as_ref().map(|name| format!("{name}.json"));
            table.row([job.job.into(), job.subject.clone(), result.into(), file.unwrap_or_default()]);
        }
        let (count, matching) = (replayed.jobs.len(), replayed.jobs.iter().filter(|job| job.matches).count());
        let verdict = format!("{matching} of {count} match the saved run. Outputs are in {}.\n", self.to.display());
        let sections =
            [table.to_string(), findings::table(&replayed.findings, findings::FEW, Coordinates::Gltf), verdict];
        paragraphs(sections)
    }
}
