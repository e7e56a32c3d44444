//! JSON laid out for people, with one pipeline key to a line. `serde_json` puts all on one line, or each on its own.

const INDENT: &str = "  ";

pub enum Json {
    /// A number, a boolean or a quoted string.
    Literal(String),
    List(Vec<Json>),
    Object(Members),
    /// An object with each member on a line of its own. Whatever holds one is laid out that way too.
    TallObject(Members),
}

pub type Members = Vec<(String, Json)>;

pub fn members<const N: usize>(members: [(&str, Json); N]) -> Members {
    members.map(|(name, value)| (name.to_owned(), value)).into()
}

impl Json {
    pub fn literal(value: impl ToString) -> Self {
        Self::Literal(value.to_string())
    }

    pub fn text(text: &str) -> Self {
        Self::Literal(quoted(text))
    }

    pub fn to_text(&self) -> String {
        let named = |members: &Members| {
            Vec::from_iter(members.iter().map(|(name, value)| format!("{}: {}", quoted(name), value.to_text())))
        };
        let (open, parts, close) = match self {
            Self::Literal(text) => return text.clone(),
            Self::List(items) => ('[', items.iter().map(Self::to_text).collect(), ']'),
            Self::Object(members) | Self::TallObject(members) => ('{', named(members), '}'),
        };
        if matches!(self, Self::TallObject(_)) || parts.iter().any(|part| part.contains('\n')) {
            let lines = parts.join(",\n").replace('\n', &format!("\n{INDENT}"));
            format!("{open}\n{INDENT}{lines}\n{close}")
        } else {
            format!("{open}{}{close}", parts.join(", "))
        }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
