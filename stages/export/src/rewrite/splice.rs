//! Finds values in JSON text and gathers changes to it.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value};
use strew_model::{Code, Diagnostic};

/// Where a value is in the text.
#[derive(Clone, Copy)]
pub struct Span {
    start: usize,
    end: usize,
}

pub struct Splices<'a> {
    text: &'a [u8],
    /// The members of the outermost object, which is too long to search more than once.
    top: Vec<Span>,
    changes: Vec<(Span, String)>,
}

pub fn unreadable() -> Diagnostic {
    Code::UnsupportedFormat
        .error("the file is not glTF that strew can rewrite")
        .help("export it as glTF 2.0 (.glb or .gltf)")
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, top: Vec::new(), changes: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The outermost object. A byte order mark may come before it, and padding after.
    pub fn root(&mut self) -> Result<Span, Diagnostic> {
        let start = self.text.iter().position(|&byte| byte == b'{').ok_or_else(unreadable)?;
        let end =
            self.text.iter().rposition(|&byte| byte == b'}').filter(|&end| end > start).ok_or_else(unreadable)? + 1;
        self.top = self.items(Span { start, end })?;
        Ok(Span { start, end })
    }

    /// The values in an array, or the keys and values of an object in turn.
    pub fn items(&self, within: Span) -> Result<Vec<Span>, Diagnostic> {
        let inside = &self.text[..within.end - 1];
        let (mut items, mut at) = (Vec::new(), within.start + 1);
        while let Some(skipped) = inside.iter().skip(at).position(|byte| !b",: \t\r\n".contains(byte)) {
            let start = at + skipped;
            let mut values = Deserializer::from_slice(&inside[start..]).into_iter::<IgnoredAny>();
            values.next().and_then(Result::ok).ok_or_else(unreadable)?;
            at = start + values.byte_offset();
            items.push(Span { start, end: at });
        }
        Ok(items)
    }

    pub fn parse<T: DeserializeOwned>(&self, span: Span) -> Result<T, Diagnostic> {
        serde_json::from_str(&String::from_utf8_lossy(&self.text[span.start..span.end])).map_err(|_| unreadable())
    }

    /// The reader lets a list pass for an object, but a member added to one would break the file.
    fn opening_with(&self, bracket: u8, value: Span) -> Result<Span, Diagnostic> {
        if self.text[value.start] == bracket { Ok(value) } else { Err(unreadable()) }
    }

    /// Of a key that is given twice, the last counts, as it does for the reader.
    fn entry(&self, object: Span, key: &str) -> Result<Option<Span>, Diagnostic> {
        self.opening_with(b'{', object)?;
        let is_root = self.top.first().is_some_and(|first| object.start < first.start);
        let items = if is_root { self.top.clone() } else { self.items(object)? };
        let mut pairs = items.as_chunks().0.iter();
        Ok(pairs.rfind(|[name, _]| self.parse::<String>(*name).is_ok_and(|name| name == key)).map(|[_, value]| *value))
    }

    /// A member's value, unless it is absent or null.
    pub fn member(&self, object: Span, key: &str) -> Result<Option<Span>, Diagnostic> {
        Ok(self.entry(object, key)?.filter(|span| &self.text[span.start..span.end] != b"null"))
    }

    /// The values in a member that is an array, if there is one.
    pub fn list(&self, object: Span, key: &str) -> Result<Vec<Span>, Diagnostic> {
        self.member(object, key)?.map_or(Ok(Vec::new()), |list| self.items(self.opening_with(b'[', list)?))
    }

    pub fn replace(&mut self, span: Span, value: &Value) {
        self.changes.push((span, value.to_string()));
    }

    /// Replaces a member, or adds it after the others.
    pub fn set(&mut self, object: Span, key: &str, value: &Value) -> Result<(), Diagnostic> {
        match self.entry(object, key)? {
            Some(span) => self.replace(span, value),
            None => self.append(object, &format!("{}:{value}", Value::from(key))),
        }
        Ok(())
    }

    /// Adds values to the end of a member that is an array.
    pub fn extend(&mut self, object: Span, key: &str, values: Vec<Value>) -> Result<(), Diagnostic> {
        let Some(list) = self.member(object, key)? else { return self.set(object, key, &values.into()) };
        self.append(list, &values.iter().map(Value::to_string).collect::<Vec<_>>().join(","));
        Ok(())
    }

    fn append(&mut self, within: Span, text: &str) {
        let at = self.text[..within.end - 1].trim_ascii_end().len();
        let is_first = at == within.start + 1 && self.changes.last().is_none_or(|(last, _)| last.start != at);
        self.changes.push((Span { start: at, end: at }, format!("{}{text}", if is_first { "" } else { "," })));
    }

    pub fn apply(mut self) -> Vec<u8> {
        self.changes.sort_by_key(|(span, _)| span.start);
        let (mut out, mut copied) = (Vec::with_capacity(self.text.len()), 0);
        for (span, text) in &self.changes {
            out.extend_from_slice(&self.text[copied..span.start]);
            out.extend_from_slice(text.as_bytes());
            copied = span.end;
        }
        out.extend_from_slice(&self.text[copied..]);
        out
    }
}
