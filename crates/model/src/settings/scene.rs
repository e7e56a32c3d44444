//! The settings file of `strew audit` and `strew reseat`.

use super::{Audit, Axes, Level, Rest};
use crate::Pick;

/// In metres.
pub const MOST_HEADROOM: f64 = 1000.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneSettings {
    /// Of the models that the command line names.
    pub axes: Axes,
    /// Whether the file states the unit, and the up axis.
    pub has_unit: bool,
    pub has_up: bool,
    pub level: Level,
    /// Globs on the names of nodes.
    pub props: Vec<(Rest, String)>,
    pub level_nodes: Vec<String>,
    pub ignore: Vec<Pick>,
    pub on: Vec<Pick>,
    pub headroom: Option<f64>,
    pub audit: Audit,
}
