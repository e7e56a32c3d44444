use super::{Outcome, checking::Scene};
use crate::show::{
    Console, Table,
    findings::{self, counted},
    paragraphs,
};
use std::path::PathBuf;
use strew_model::Coordinates;
use strew_pipeline::scene::{self, Change, Reseated};

#[derive(clap::Args)]
pub struct Reseat {
    /// The new scene. The list of changed transforms goes beside it, as NAME.changes.csv
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    scene: Scene,
}

impl Reseat {
    pub fn run(self, console: &Console) -> Outcome {
        let reseated = scene::reseat(&self.scene.request(), &self.output)?;
        console.diagnostics(&reseated.diagnostics);
        console.result(&reseated, || render(&reseated));
        Ok(reseated.ok)
    }
}

fn render(Reseated { props, changes, written: [scene, list], findings: left, .. }: &Reseated) -> String {
    let left_table = findings::table_with(
        "not mended because",
        left.iter().map(|left| (&left.finding, &left.reason)),
        findings::MANY,
        Coordinates::Gltf,
    );
    let verdict = format!(
        "Mended {} of {}, with {} left.\nWrote {scene} and {list}.\n",
        changes.len(),
        counted(*props, "prop"),
        counted(left.len(), "finding")
    );
    paragraphs([mended(changes), left_table, verdict])
}

fn mended(changes: &[Change]) -> String {
    let mut table = Table::new(&["mended", "was", ">raised", ">turned"]);
    for change in changes.iter().take(findings::FEW) {
        let was: Vec<&str> = change.mended.iter().map(|check| check.name()).collect();
        let raised = format!("{:+.1} cm", 100.0 * change.moved.y);
        table.row([change.id.clone(), was.join(", "), raised, format!("{:.0}°", change.turned)]);
    }
    match changes.len() {
        0 => String::new(),
        count if count > findings::FEW => format!("{table}… and {} more.\n", count - findings::FEW),
        _ => table.to_string(),
    }
}
