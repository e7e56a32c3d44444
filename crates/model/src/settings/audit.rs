//! `[audit]`: changes to the checks.

use crate::{Check, Severity};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub checks: BTreeMap<Check, CheckSetting>,
    /// A file of findings that are accepted.
    pub baseline: Option<String>,
}

impl Audit {
    /// Applies `changes` in order. What one leaves unset stays as it was.
    pub fn adjust(&mut self, changes: &[(Check, CheckSetting)]) {
        for (check, new) in changes {
            let old = self.checks.entry(*check).or_default();
            *old = CheckSetting { threshold: new.threshold.or(old.threshold), severity: new.severity.or(old.severity) };
        }
    }
}

/// A change to one check. What is unset keeps the audit's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckSetting {
    pub threshold: Option<f64>,
    pub severity: Option<Severity>,
}
