//! A file's text, and stretches of it.

use std::{ops::Range, rc::Rc};
use strew_model::{Code, Diagnostic, Place, decode_strict};

/// A longer line is cut down to the part that matters, since every value on it keeps a copy.
const LONGEST_SHOWN_LINE: usize = 240;
/// Enough of a cut line to recognise it, with most of the room left for the marked part.
const SHOWN_BEFORE_SPAN: usize = LONGEST_SHOWN_LINE / 3;

pub struct Source {
    name: String,
    /// What the paths typed in this file are relative to.
    pub folder: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(name: &str, folder: &str, text: String) -> Rc<Self> {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(index, _)| index + 1)).collect();
        Rc::new(Self { name: name.into(), folder: folder.into(), text, line_starts })
    }

    pub fn decode(name: &str, folder: &str, bytes: &[u8]) -> Result<Rc<Self>, Diagnostic> {
        // What cannot be decoded becomes a NUL, which no TOML text holds, so that the message can show the line.
        let text = decode_strict(bytes).unwrap_or_else(|text| text.replace(char::REPLACEMENT_CHARACTER, "\0").into());
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let Some(start) = text.find('\0') else { return Ok(Self::new(name, folder, text)) };
        let shown = Self::new(name, folder, text.replace('\0', "?"));
        Err(Span::new(&shown, start..start + 1).error(
            Code::DamagedFile,
            format!("{name} is not UTF-8 text"),
            "save it as UTF-8",
        ))
    }
}

#[derive(Clone)]
pub struct Span {
    pub source: Rc<Source>,
    range: Range<usize>,
}

impl Span {
    pub fn new(source: &Rc<Source>, range: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(range.start);
        Self { source: source.clone(), range: start..source.text.ceil_char_boundary(range.end).max(start) }
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The text as typed, quotes and all.
    pub fn typed(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub fn place(&self) -> Place {
        let Source { name, text, line_starts, .. } = &*self.source;
        let line = line_starts.partition_point(|start| *start <= self.range.start);
        let mut start = line_starts[line - 1];
        let mut end = line_starts.get(line).map_or(text.len(), |next| next - 1);
        if end - start > LONGEST_SHOWN_LINE {
            start = start.max(text.floor_char_boundary(self.range.start.saturating_sub(SHOWN_BEFORE_SPAN)));
            end = end.min(text.floor_char_boundary(start + LONGEST_SHOWN_LINE));
        }
        let span = self.range.start - start..self.range.end.min(end) - start;
        Place { file: name.clone(), line, text: text[start..end].into(), span }
    }

    pub fn error(&self, code: Code, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        code.error(message).help(help).at(Some(&self.place()))
    }

    pub fn warning(&self, code: Code, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        code.warning(message).help(help).at(Some(&self.place()))
    }
}
