//! What the user asks of a scene.

use std::path::PathBuf;
use strew_import::Choice;
use strew_model::settings;

/// A scene, and what to hold its props to.
#[derive(Clone, Debug)]
pub struct Request {
    pub level: PathBuf,
    pub choice: Choice,
    /// Props need this much room overhead, in place of open sky.
    pub headroom: Option<f64>,
    pub checks: settings::Audit,
}
