use super::{
    Outcome,
    checking::{Scene, html_file},
};
use crate::show::{
    Console, Table,
    findings::{self, counted},
    paragraphs, scene as show,
};
use std::path::PathBuf;
use strew_model::Coordinates;
use strew_pipeline::scene::{self, Change, ReseatOutputs, Reseated};

#[derive(clap::Args)]
pub struct Reseat {
    /// The new scene. The list of changed transforms goes beside it, as NAME.changes.csv
    #[arg(long, value_name = "FILE", required_unless_present = "dry_run")]
    output: Option<PathBuf>,
    /// Say what would move, and write no scene
    #[arg(long)]
    dry_run: bool,
    /// Write a page with pictures of each mend before and after, and of what is left
    #[arg(long, value_name = "FILE.html", value_parser = html_file)]
    report: Option<PathBuf>,
    /// Leave the props whose findings this file accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Mend these props too, though they may be meant as they are. Repeatable
    #[arg(long, value_name = "GLOB")]
    also: Vec<String>,
    #[command(flatten)]
    scene: Scene,
}

impl Reseat {
    pub fn run(self, console: &Console) -> Outcome {
        let outputs = ReseatOutputs { scene: self.output.filter(|_| !self.dry_run), report: self.report };
        let setup = self.scene.setup()?.with_baseline(self.baseline).with_also(self.also);
        let reseated = scene::reseat_scene(&setup, &outputs)?;
        console.diagnostics(&reseated.diagnostics);
        console.result(&reseated, || render(&reseated, self.dry_run));
        Ok(reseated.ok)
    }
}

fn render(reseated: &Reseated, is_dry_run: bool) -> String {
    let Reseated { props, changes, written: [scene, list], findings: left, decisions, .. } = reseated;
    let left_table = findings::table_with(
        "not mended because",
        left.iter().map(|left| (&left.finding, &left.reason)),
        findings::MANY,
        Coordinates::Gltf,
    );
    let carried = changes.iter().filter(|change| change.mended.is_empty()).count();
    let tally = format!(
        "{} of {}{}, with {} left.",
        changes.len() - carried,
        counted(*props, "prop"),
        if carried > 0 { format!(", which carry {carried} more") } else { String::new() },
        show::errors_and_warnings(left.iter().map(|left| &left.finding))
    );
    let verdict = if is_dry_run {
        format!("Would mend {tally}\nThis was a dry run, so no scene was written.\n")
    } else {
        format!("Mended {tally}\nWrote {scene} and {list}.\n")
    };
    paragraphs([
        show::decisions(decisions, None),
        moves(changes),
        left_table,
        findings::baseline(reseated.baseline.as_ref()),
        verdict,
    ])
}

fn moves(changes: &[Change]) -> String {
    let mut table = Table::new(&["prop", "was", "change"]);
    // What was carried follows its carrier.
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|it| {
        (it.carried_by.as_ref().filter(|_| it.mended.is_empty()).unwrap_or(&it.id), it.mended.is_empty())
    });
    for change in changes.iter().take(findings::MANY) {
        let checks = change.mended.iter().map(|check| check.name().to_owned());
        let was = Vec::from_iter(checks.chain(change.carried_by.iter().map(|other| format!("carried by {other}"))));
        table.row([change.id.clone(), was.join(", "), change.action()]);
    }
    match changes.len() {
        0 => String::new(),
        count if count > findings::MANY => {
            format!("{table}… and {} more; --json lists them all.\n", count - findings::MANY)
        }
        _ => table.to_string(),
    }
}
