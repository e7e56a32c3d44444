//! What a build has to say. Its serialised form is the line that `--json` prints.

use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use strew_files::Accepted;
use strew_model::{Coordinates, Diagnostic, Finding, Place, Pose, Severity};
use strew_runner::{Rerun, Tally};
use strew_topup::cover::CoverReport;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub ok: bool,
    /// For a shard: whether its part is done, or needs another round once the other shards have run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    pub elapsed_ms: u64,
    #[serde(serialize_with = "by_name")]
    pub layers: Vec<LayerReport>,
    pub stages: BTreeMap<&'static str, Tally>,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// What the baseline took out of `findings`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Accepted>,
    /// How to show positions to people. Those here are the world's.
    #[serde(skip)]
    pub coordinates: Coordinates,
    /// Warnings, and targets that were missed.
    pub diagnostics: Vec<Diagnostic>,
    /// The files in the output folder that this build wrote, and those that were right already.
    pub written: Vec<String>,
    pub unchanged: Vec<String>,
    /// An earlier build's files that this one does not make.
    pub removed: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reruns: Vec<Rerun>,
    /// Under `--check`, the files that are not as a build would leave them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale: Vec<String>,
    /// What a narrowed build did about files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub narrowed: Option<String>,
    /// How many jobs `--bundle` saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundled: Option<usize>,
    /// The layer of each finding's id, and where that layer was typed.
    #[serde(skip)]
    pub origins: BTreeMap<String, (String, Option<Place>)>,
}

fn by_name<S: Serializer>(layers: &[LayerReport], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(layers.iter().map(|layer| (&layer.name, layer)))
}

impl Report {
    /// Sorts the findings and decides `ok`.
    pub(crate) fn conclude(&mut self) {
        self.findings.sort_by(Finding::order);
        let severities = self.findings.iter().map(|finding| finding.severity);
        self.ok = !severities
            .chain(self.diagnostics.iter().map(|note| note.severity))
            .any(|severity| severity == Severity::Error);
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct LayerReport {
    #[serde(skip)]
    pub name: String,
    /// Under `density`, what the allowed ground should give.
    pub requested: u64,
    pub placed: u64,
    /// `placed` plus everything in `rejected`.
    pub candidates: u64,
    pub rejected: BTreeMap<&'static str, u64>,
    pub families: BTreeMap<String, FamilyReport>,
    /// As the audit measured them.
    pub poses: BTreeMap<Pose, u64>,
    pub gaps: Option<[f64; 2]>,
    #[serde(flatten)]
    pub cover: Option<CoverReport>,
}

impl LayerReport {
    /// The entry of `rejected` for props that seated but were more than the count.
    pub const NOT_NEEDED: &str = "not-needed";
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct FamilyReport {
    pub placed: u64,
    pub share: f64,
    /// The median distance to the nearest prop of this family, and the same for as many spots drawn uniformly.
    pub nearest: Option<f64>,
    pub uniform_nearest: Option<f64>,
}
