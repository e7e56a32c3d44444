//! `--set KEY=VALUE`: changes made to the document before it is checked.

use crate::{
    declaration::Group,
    document::{Entry, Kind, Log, Node, Source, Span, suggest},
    keys,
};
use strew_model::{Code, Diagnostic, composed};

const FAMILIES: &str = keys::top::FAMILY.name();
const LAYERS: &str = keys::top::LAYER.name();
const WEIGHTS: &str = keys::family::WEIGHTS.name();

pub struct Override {
    steps: Vec<Step>,
    value: Node,
}

/// One part of a dotted key.
struct Step {
    key: String,
    span: Span,
}

impl Override {
    pub fn parse(text: &str, log: &Log) -> Option<Self> {
        let source = Source::new("--set", "", text.trim().into());
        let text = &source.text;
        let (mut steps, mut start, mut quote) = (Vec::new(), 0, None);
        for (index, letter) in text.char_indices() {
            match (letter, quote) {
                ('"' | '\'', None) if text[start..index].trim().is_empty() => quote = Some(letter),
                (_, Some(open)) if letter == open => quote = None,
                ('.' | '=', None) => {
                    let key = text[start..index].trim().trim_matches(['"', '\'']);
                    if key.is_empty() || steps.len() == Node::DEEPEST_NESTING {
                        break;
                    }
                    steps.push(Step { key: composed(key).into(), span: Span::new(&source, start..index) });
                    start = index + 1;
                    if letter == '=' {
                        let offset = text.len() - text[start..].trim_start().len();
                        return Some(Self { steps, value: Node::parse_value(&source, offset, log)? });
                    }
                }
                _ => {}
            }
        }
        let help = "write it as in `seed=3` or `layer.litter.count=40`";
        log.refuse(Span::new(&source, 0..text.len()).error(
            Code::BadArgument,
            format!("`{text}` is not KEY=VALUE"),
            help,
        ))
    }

    pub fn changes_includes(&self) -> bool {
        self.steps[0].key == keys::top::INCLUDE.name()
    }

    pub fn apply(self, root: &mut Node, log: &Log) {
        // Changing a copy means that a refused override leaves no half-made tables to be reported too.
        let mut changed = root.clone();
        match (0..self.steps.len()).try_fold(&mut changed, |node, depth| self.descend(node, depth)) {
            Ok(node) => {
                *node = self.value;
                *root = changed;
            }
            Err(error) => log.report(error),
        }
    }

    /// The part of `node` that step `depth` names, made if it is a new key.
    fn descend<'n>(&self, node: &'n mut Node, depth: usize) -> Result<&'n mut Node, Diagnostic> {
        let step = &self.steps[depth];
        let above: Vec<&str> = self.steps[..depth].iter().map(|step| step.key.as_str()).collect();
        let is_index = step.key.parse::<usize>().is_ok() && !matches!(above[..], [] | [FAMILIES] | [.., WEIGHTS]);
        if (is_index || above == [LAYERS]) && !matches!(node.kind, Kind::List(_)) {
            let is_new = matches!(&node.kind, Kind::Table(entries) if entries.is_empty());
            node.kind = Kind::List(if is_new { Vec::new() } else { vec![node.clone()] });
        }
        match &mut node.kind {
            Kind::List(items) => {
                let index = step.find_among(items, &above)?;
                Ok(&mut items[index])
            }
            Kind::Table(entries) => {
                if above == [FAMILIES] && self.steps.len() > 2 && entries.iter().all(|entry| entry.key != step.key) {
                    return Err(step.not_among(&Vec::from_iter(entries.iter().map(|entry| &*entry.key)), &above));
                }
                Ok(step.entry_in(entries, &exclusive_keys(&above)))
            }
            _ => {
                let above = above.join(".");
                Err(step.span.error(
                    Code::BadArgument,
                    format!("`{above}` is not a table"),
                    format!("set `{above}` as a whole"),
                ))
            }
        }
    }
}

impl Step {
    /// Finds an item by its name, or else its position.
    fn find_among(&self, items: &[Node], above: &[&str]) -> Result<usize, Diagnostic> {
        let positions: Vec<String> = (0..items.len()).map(|index| index.to_string()).collect();
        let names = items.iter().zip(&positions).map(|(item, position)| {
            match item
                .get(keys::layer::NAME.name())
                .or_else(|| item.get(keys::layer::FAMILY.name()))
                .map(|name| &name.kind)
            {
                Some(Kind::Text(name)) => name.as_str(),
                _ => position,
            }
        });
        let names: Vec<&str> = names.collect();
        let by_name = names.iter().position(|name| name.to_lowercase() == self.key.to_lowercase());
        let by_position = self.key.parse().ok().filter(|index| *index < items.len());
        by_name.or(by_position).ok_or_else(|| self.not_among(&names, above))
    }

    fn not_among(&self, names: &[&str], above: &[&str]) -> Diagnostic {
        let help = if names.is_empty() { "add it to the pipeline first".into() } else { suggest(&self.key, names) };
        self.span.error(Code::BadArgument, format!("`{}` has no entry `{}`", above.join("."), self.key), help)
    }

    fn entry_in<'n>(&self, entries: &'n mut Vec<Entry>, exclusive: &[&str]) -> &'n mut Node {
        if exclusive.contains(&&*self.key) {
            entries.retain(|entry| entry.key == self.key || !exclusive.contains(&&*entry.key));
        }
        let index = entries.iter().position(|entry| entry.key == self.key).unwrap_or_else(|| {
            let node = Node { kind: Kind::Table(Vec::new()), span: self.span.clone() };
            entries.push(Entry { key: self.key.clone(), key_span: self.span.clone(), node });
            entries.len() - 1
        });
        &mut entries[index].node
    }
}

/// The keys of the table at `path` that exclude each other, so that setting one replaces the others.
fn exclusive_keys(path: &[&str]) -> Vec<&'static str> {
    match path {
        [LAYERS, _] => keys::layer::TABLE.names_in(Group::Amount),
        [FAMILIES, _] => keys::family::TABLE.names_in(Group::Sizing),
        // Such as `patches`, whether on a layer or in its mix.
        [.., last] => {
            let table = keys::layer::TABLE.keys().find(|key| key.about.name == *last).and_then(|key| key.form.table());
            table.map(|table| table.names_in(Group::Amount)).unwrap_or_default()
        }
        [] => Vec::new(),
    }
}
