use super::{
    Outcome,
    checking::{Baselines, Scene},
    ci::Ci,
};
use crate::show::{
    Console,
    findings::{self, counted},
    paragraphs,
};
use std::path::{Path, PathBuf};
use strew_model::Coordinates;
use strew_pipeline::{
    Failure, Report,
    scene::{self, Audited},
};

#[derive(clap::Args)]
pub struct Audit {
    #[command(flatten)]
    scene: Scene,
    #[command(flatten)]
    baselines: Baselines,
    /// Write a page with a map, plots and close-ups of the worst findings
    #[arg(long, value_name = "FILE.html", value_parser = html_file)]
    report: Option<PathBuf>,
    #[command(flatten)]
    ci: Ci,
}

/// Insisting on the ending keeps a slip from overwriting the scene.
fn html_file(name: &str) -> Result<PathBuf, &'static str> {
    let is_html = [".html", ".htm"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    is_html.then(|| name.into()).ok_or("end the name in .html")
}

impl Audit {
    pub fn run(self, console: &Console) -> Outcome {
        self.ci.check()?;
        let audited =
            scene::audit(&self.scene.request(), &self.baselines.files(), self.report.as_deref()).map_err(Failure::from);
        let for_ci = |audited: &Audited| Report {
            findings: audited.findings.clone(),
            diagnostics: audited.diagnostics.clone(),
            ..Report::default()
        };
        self.ci.publish(console, Path::new(""), audited.as_ref().map(for_ci).as_ref().map_err(|failure| *failure))?;
        let audited = audited?;
        console.diagnostics(&audited.diagnostics);
        console.result(&audited, || render(&audited));
        Ok(audited.ok)
    }
}

fn render(audited: &Audited) -> String {
    let props = counted(audited.props, "prop");
    let verdict = match audited.findings.len() {
        0 => format!("Clean: {props} audited.\n"),
        count if audited.ok => format!("Passed: {props} audited, with {}.\n", counted(count, "warning")),
        count => format!("Faulty: {props} audited, with {}.\n", counted(count, "finding")),
    };
    let sections = [
        findings::table(&audited.findings, findings::MANY, Coordinates::Gltf),
        findings::baseline(audited.baseline.as_ref()),
        verdict,
    ];
    paragraphs(sections)
}
