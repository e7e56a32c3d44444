//! A TOML document that owns its values, so that includes and overrides can be merged into it.

use super::{
    Log, Source, Span,
    syntax_error::{Subject, syntax_error},
};
use std::{ops::Range, rc::Rc};
use strew_model::{Code, composed};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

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
    /// Several times what any key needs. It bounds the recursion over a hostile file.
    pub const DEEPEST_NESTING: usize = 16;

    pub fn parse(source: &Rc<Source>, log: &Log) -> Option<Self> {
        let (table, errors) = DeTable::parse_recoverable(&source.text);
        // After an error the parser is guessing for the rest of the line, or for good if a bracket may be open.
        let mut lines = std::collections::BTreeSet::new();
        for error in &errors {
            let span = Span::new(source, error.span().unwrap_or_default());
            if lines.insert(span.place().line) {
                log.report(syntax_error(error, &span));
                if Subject::of(error).brackets {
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
            Err(error) if text.starts_with(['[', '{', '"', '\'']) => log.refuse(syntax_error(&error, &span)),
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

/// Turns the parser's values, which borrow their text, into nodes.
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
        if depth > Node::DEEPEST_NESTING {
            let message = format!("this is nested more than {} deep", Node::DEEPEST_NESTING);
            return self.log.refuse(span.error(Code::PastLimit, message, "remove the extra brackets"));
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
