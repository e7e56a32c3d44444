//! The outcome of auditing a scene.

use serde::Serialize;
use strew_files::Accepted;
use strew_model::{Diagnostic, Finding};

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
