//! Words the TOML parser's errors for people who do not know TOML.

use super::Span;
use strew_model::{Code, Diagnostic};

pub(super) const BACKSLASH_HELP: &str = "write a Windows path with forward slashes, or put the text in single quotes";
const MERGE_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];
/// No-break and ideographic spaces, and curly quotes.
const PASTED_CHARACTERS: [char; 7] = ['\u{a0}', '\u{202f}', '\u{3000}', '“', '”', '‘', '’'];

/// What an error is about. The parser's errors hold a span and a sentence but no kind, so this is the one place that
/// looks at its words. The tests have a mistake for each phrase, and fail if a new parser words it otherwise.
pub(super) struct Subject {
    pub brackets: bool,
    string: bool,
    duplicate_key: bool,
}

impl Subject {
    pub fn of(error: &toml::de::Error) -> Self {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| error.message().contains(phrase));
        Self {
            brackets: says(&["array", "inline table", "comma"]),
            string: says(&["escape", "unicode", "basic string"]),
            duplicate_key: says(&["duplicate key"]),
        }
    }
}

pub(super) fn syntax_error(error: &toml::de::Error, span: &Span) -> Diagnostic {
    let (subject, line) = (Subject::of(error), span.place().text);
    let not_toml = format!("this is not valid TOML: {}", error.message());
    let (message, help) = if subject.string && line.contains('\\') {
        ("a backslash in double quotes begins an escape".into(), BACKSLASH_HELP)
    } else if MERGE_MARKERS.iter().any(|marker| line.starts_with(marker)) {
        ("a merge conflict is unresolved".into(), "keep the lines that you want and remove the markers")
    } else if subject.duplicate_key {
        let help = "keep one of them; a table that repeats has double brackets, as in `[[layer]]`";
        (format!("`{}` is given twice", span.typed()), help)
    } else if line.contains(PASTED_CHARACTERS) {
        (not_toml, "if it was pasted from a web page or a document, retype its spaces and curly quotes as plain ones")
    } else if subject.brackets {
        (not_toml, "put commas between items, and close every bracket here and on the lines above")
    } else {
        (not_toml, "write `key = value`, with text in quotes")
    };
    span.error(Code::Syntax, message, help)
}
