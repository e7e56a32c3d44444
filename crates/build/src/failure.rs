//! Why a build stops, and how several mistakes are reported at once.

use std::fmt::Display;
use strew_model::{Code, Diagnostic, Place};
use strew_runner::Error;

pub type Result<T> = std::result::Result<T, Error>;

/// More than anybody reads at once.
const MOST_MISTAKES: usize = 100;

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
    /// For a pipeline of strew's own making, into which no message may point.
    pub(crate) fn unplaced(self) -> Self {
        Self(self.0.into_iter().map(|mistake| Diagnostic { place: None, ..mistake }).collect())
    }

    pub fn of(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::default(),
            Error::PutOff => Code::Internal
                .error("a shard needs work that it put off")
                .help("this is a fault in strew; build without --shard")
                .into(),
            Error::Damaged => Code::Cache
                .error("the cache cannot be read back")
                .help("check its disk, or name another folder with --cache")
                .into(),
            Error::Failed(error) => match (error.downcast_ref::<Self>(), error.downcast_ref::<Diagnostic>()) {
                (Some(failure), _) => failure.clone(),
                (_, Some(diagnostic)) => diagnostic.clone().into(),
                _ => Code::System.error(error.to_string()).into(),
            },
        }
    }
}

/// All the values, or all the distinct mistakes at once.
pub fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut mistakes) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error @ Error::Failed(_)) => {
                for mistake in Failure::of(error).0 {
                    if mistakes.len() < MOST_MISTAKES && !mistakes.contains(&mistake) {
                        mistakes.push(mistake);
                    }
                }
            }
            Err(error) => return Err(error),
        }
    }
    if mistakes.is_empty() { Ok(values) } else { Err(Failure(mistakes).into()) }
}

/// As `gather`, for two results of different types.
pub(crate) fn both<A, B>(first: Result<A>, second: Result<B>) -> Result<(A, B)> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (first, second) => Err(gather([first.map(drop), second.map(drop)]).err().unwrap_or(Error::Cancelled)),
    }
}

/// Points an error that has no place of its own at `place`.
pub(crate) fn blame(error: Error, place: Option<&Place>) -> Error {
    let placed = |mistake: Diagnostic| if mistake.place.is_some() { mistake } else { mistake.at(place) };
    if matches!(error, Error::Failed(_)) {
        Failure(Failure::of(error).0.into_iter().map(placed).collect()).into()
    } else {
        error
    }
}
