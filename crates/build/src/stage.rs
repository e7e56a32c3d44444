//! The stages, as people name them on the command line.

/// The stages in the order that a prop passes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Import,
    Gate,
    Features,
    Orient,
    Seat,
    Topup,
    Audit,
    Export,
}

impl Stage {
    pub const ALL: [Self; 8] =
        [Self::Import, Self::Gate, Self::Features, Self::Orient, Self::Seat, Self::Topup, Self::Audit, Self::Export];

    pub fn name(self) -> &'static str {
        ["import", "gate", "features", "orient", "seat", "topup", "audit", "export"][self as usize]
    }

    /// The stage of a job's name. Summaries are made along with the audit.
    pub fn of(job: &str) -> Self {
        Self::ALL.into_iter().find(|stage| job.split('.').next() == Some(stage.name())).unwrap_or(Self::Audit)
    }
}
