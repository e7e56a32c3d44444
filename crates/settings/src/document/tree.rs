//! A TOML document that owns its values, so that includes and overrides can be merged into it.

use super::{Log, Source, Span};
use std::{ops::Range, rc::Rc};
use strew_model::{Diagnostic, composed};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

pub(super) const BACKSLASH_HELP: &str = "write a Windows path with forward slashes, or put the text in single quotes";

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone)]
pub enum Kind {
    /// Composed, as keys are, so that names compare alike however their accents were saved.
    Text(String),
    Integer(i128),
    Float(f64),
    Flag(bool),
    Date,
    List(Vec<Node>),
    /// In the order typed.
    Table(Vec<Entry>),
}

#[derive(Clone)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    pub const DEEPEST: usize = 16;

    pub fn parse(source: &Rc<Source>, log: &Log) -> Option<Self> {
        let (table, errors) = DeTable::parse_recoverable(&source.text);
        // After an error the parser is guessing for the rest of the line, or for good if a bracket may be open.
        let mut lines = std::collections::BTreeSet::new();
        for error in &errors {
            let span = Span::new(source, error.span().unwrap_or_default());
            if lines.insert(span.place().line) {
                log.report(syntax_error(error.message(), &span));
                if is_about_brackets(error.message()) {
                    break;
                }
            }
        }
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        errors.is_empty().then(|| Converter { source, offset: 0, log }.node(root, 0))?
    }

    /// Parses the single value that runs from `offset` to the end of the text.
    pub fn parse_value(source: &Rc<Source>, offset: usize, log: &Log) -> Option<Self> {
        let text = &source.text[offset..];
        let span = Span::new(source, offset..source.text.len());
        match DeValue::parse(text) {
            Ok(value) if !value.get_ref().is_datetime() => Converter { source, offset, log }.node(value, 0),
            Err(error) if text.starts_with(['[', '{', '"', '\'']) => log.refuse(syntax_error(error.message(), &span)),
            _ => Some(Self { kind: Kind::Text(composed(text).into()), span }),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.kind {
            Kind::Table(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }
}

fn is_about_brackets(message: &str) -> bool {
    ["array", "inline table", "comma"].iter().any(|word| message.contains(word))
}

fn syntax_error(message: &str, span: &Span) -> Diagnostic {
    let line = span.place().text;
    let about_a_string = ["escape", "unicode", "basic string"].iter().any(|word| message.contains(word));
    if about_a_string && line.contains('\\') {
        span.error("a backslash in double quotes begins an escape", BACKSLASH_HELP)
    } else if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        span.error("a merge conflict is unresolved", "keep the lines that you want and remove the markers")
    } else if message.contains("duplicate key") {
        let help = "keep one of them; a table that repeats has double brackets, as in `[[layer]]`";
        span.error(format!("`{}` is given twice", span.typed()), help)
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{3000}', '“', '”', '‘', '’']) {
        let help = "if it was pasted from a web page or a document, retype its spaces and curly quotes as plain ones";
        span.error(format!("this is not valid TOML: {message}"), help)
    } else {
        let help = if is_about_brackets(message) {
            "put commas between items, and close every bracket here and on the lines above"
        } else {
            "write `key = value`, with text in quotes"
        };
        span.error(format!("this is not valid TOML: {message}"), help)
    }
}

struct Converter<'a> {
    source: &'a Rc<Source>,
    offset: usize,
    log: &'a Log,
}

impl Converter<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.source, range.start + self.offset..range.end + self.offset)
    }

    fn node(&self, value: Spanned<DeValue>, depth: usize) -> Option<Node> {
        let span = self.span(value.span());
        if depth > Node::DEEPEST {
            let message = format!("this is nested more than {} deep", Node::DEEPEST);
            return self.log.refuse(span.error(message, "remove the extra brackets"));
        }
        let kind = match value.into_inner() {
            DeValue::String(text) => Kind::Text(composed(&text).into()),
            // A number too long to hold is outside every range, and is refused as such.
            DeValue::Integer(whole) => {
                i128::from_str_radix(whole.as_str(), whole.radix()).map_or(Kind::Float(f64::INFINITY), Kind::Integer)
            }
            DeValue::Float(number) => Kind::Float(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Kind::Flag(flag),
            DeValue::Datetime(_) => Kind::Date,
            DeValue::Array(items) => {
                Kind::List(items.into_iter().map(|item| self.node(item, depth + 1)).collect::<Option<_>>()?)
            }
            DeValue::Table(table) => {
                let mut pairs: Vec<_> = table.into_iter().collect();
                pairs.sort_by_key(|(key, _)| key.span().start);
                let entries = pairs.into_iter().map(|(key, value)| {
                    let key_span = self.span(key.span());
                    Some(Entry { key: composed(key.get_ref()).into(), key_span, node: self.node(value, depth + 1)? })
                });
                Kind::Table(entries.collect::<Option<_>>()?)
            }
        };
        Some(Node { kind, span })
    }
}
