//! Messages for the user, as plain data. The command line renders them.

use crate::Code;
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Off,
    Warning,
    Error,
}

/// A stretch of a text file, with the line that holds it so that it can be shown without the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    /// Byte offsets into `text`.
    pub span: Range<usize>,
}

/// What is wrong, where, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// A lower-case statement with no full stop. It names the file when `place` does not.
    pub message: String,
    pub place: Option<Box<Place>>,
    pub help: Option<String>,
}

impl Diagnostic {
    /// For programs that call strew. Its own code begins with a `Code`, as in `Code::NoMatch.error(message)`.
    pub fn error(message: impl Into<String>) -> Self {
        Code::Other.error(message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Code::Other.warning(message)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn at(self, place: Option<&Place>) -> Self {
        Self { place: place.cloned().map(Box::new).or(self.place), ..self }
    }

    /// Says which key of a layer it is about, such as `count` or `mix.0.bands`.
    pub fn about(self, key: impl Into<String>) -> LayerDiagnostic {
        LayerDiagnostic { key: key.into(), diagnostic: self }
    }
}

/// A diagnostic about one key of a layer. A stage knows the key, and its caller knows where that was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerDiagnostic {
    pub key: String,
    pub diagnostic: Diagnostic,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}:{}: ", place.file, place.line)?;
        }
        out.write_str(&self.message)?;
        self.help.as_ref().map_or(Ok(()), |help| write!(out, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// The option that `typed` most resembles, if any is close.
pub fn closest<'a>(typed: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = options.into_iter().map(|option| (strsim::jaro_winkler(&typed, &option.to_lowercase()), option));
    scored.filter(|(score, _)| *score > 0.78).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))).map(|best| best.1)
}
