//! Audits a placed layer, and sums it up.

pub(crate) mod audit;
mod summary;

use crate::{
    failure::Result, jobs::audit::Check, place::layer_driver::LayerDriver, placed::PlacedLayer, report::LayerReport,
};
use std::collections::BTreeMap;
use strew_model::{Finding, Reading, ReadingCounts, Tile};

/// What the audit and the summary made of a layer.
pub struct CheckedLayer {
    pub findings: Vec<Finding>,
    pub report: LayerReport,
    pub reading_counts: ReadingCounts,
    /// Empty for a layer too large to show prop by prop.
    pub readings: Vec<Reading>,
    /// Each tile's audit job, if the options ask to keep them for the live preview.
    pub audit_jobs: BTreeMap<Tile, Check>,
}

pub(crate) fn check(layer: &LayerDriver, placed: &PlacedLayer) -> Result<CheckedLayer> {
    let audit::LayerAudit { findings, census, reading_counts, readings, jobs } = audit::audit(layer, placed)?;
    let report = summary::summarise(layer, placed, census)?;
    Ok(CheckedLayer { findings, report, reading_counts, readings, audit_jobs: jobs })
}
