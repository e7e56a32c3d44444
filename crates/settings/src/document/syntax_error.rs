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

/// The first value of a line that is a mistyped number, and what to write. It may be in a list or a table.
fn mistyped_number_in(line: &str) -> Option<(String, String)> {
    let after_keys = line.split('#').next()?.split('=').skip(1);
    let values = after_keys.flat_map(|text| {
        // Outside a list, a comma before a digit can only be a decimal one.
        let parts_values = |&(at, _): &(usize, &str)| !text[at + 1..].starts_with(|next: char| next.is_ascii_digit());
        let first = &text[..text.match_indices([',', '}']).find(parts_values).map_or(text.len(), |(at, _)| at)];
        [first].into_iter().chain(text.split(['[', ']', ',', '}']).filter(|_| text.contains('[')))
    });
    values.map(str::trim).find_map(|it| Some((format!("`{it}` is not written as a number"), number_help(it)?)))
}

/// What to write for `.5`, `0,5`, `0.5m` or `10-20`.
pub(super) fn number_help(typed: &str) -> Option<String> {
    if let Some((Ok(from), Ok(to))) =
        typed.split_once('-').map(|(a, b)| (a.trim().parse::<f64>(), b.trim().parse::<f64>()))
    {
        return Some(format!("write a range as `[{from}, {to}]`"));
    }
    let digits = typed.trim_end_matches(|it: char| it.is_alphabetic() || "°% ".contains(it));
    let number: f64 = digits.replacen(',', ".", 1).parse().ok()?;
    let is_thousands = digits.split_once(',').is_some_and(|(_, after)| after.len() == 3);
    let help = match typed[digits.len()..].trim() {
        "" if is_thousands => format!("write `{}` or `{number}`, whichever you mean", digits.replace(',', "")),
        "" if digits.contains(',') => format!("write `{number}`, with a point for the comma"),
        "" if digits.trim_start_matches('-').starts_with('.') || digits.ends_with('.') => {
            format!("write `{number}`; a point needs a digit on each side")
        }
        "" => return None,
        "m" | "°" | "deg" => format!("write `{number}`, with no unit"),
        "cm" | "%" => format!("write `{}`; lengths are in metres, and shares run from 0 to 1", number / 100.0),
        "mm" => format!("write `{}`; lengths are in metres", number / 1000.0),
        _ => "write a number with no unit, in metres or degrees, or put text in quotes".into(),
    };
    Some(help)
}

pub(super) fn syntax_error(error: &toml::de::Error, span: &Span) -> Diagnostic {
    let (subject, line) = (Subject::of(error), span.place().text);
    let not_toml = format!("this is not valid TOML: {}", error.message());
    if let Some((message, help)) = mistyped_number_in(&line) {
        return span.error(Code::Syntax, message, help);
    }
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
