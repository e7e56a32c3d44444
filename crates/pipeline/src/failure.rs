use std::{fmt::Display, path::Path};
use strew_model::Diagnostic;
use strew_runner::Error;

/// Why there is no result. With no diagnostics, the work was cancelled.
#[derive(Clone, Debug, Default)]
pub struct Failure(pub Vec<Diagnostic>);

impl Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|diagnostic| writeln!(out, "{diagnostic}"))
    }
}

impl std::error::Error for Failure {}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Failure {
    pub(crate) fn of(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::default(),
            Error::PutOff => Diagnostic::error("a shard needs work that it put off")
                .help("this is a fault in strew; build without --shard")
                .into(),
            Error::Damaged => Diagnostic::error("the cache cannot be read back")
                .help("check its disk, or name another folder with --cache")
                .into(),
            Error::Failed(error) => match (error.downcast_ref::<Self>(), error.downcast_ref::<Diagnostic>()) {
                (Some(failure), _) => failure.clone(),
                (_, Some(diagnostic)) => diagnostic.clone().into(),
                _ => Diagnostic::error(error.to_string()).into(),
            },
        }
    }
}

pub(crate) fn cannot_write(path: &Path, error: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {}", path.display(), error.to_string().trim_end()))
        .help("check that the folder is writable and its disk has room, or name another place")
}
