//! Reads one value as a given type. A method that gives `None` has logged why.

use super::{Entry, Kind, Log, Node, Table, normalise, suggest, syntax_error::BACKSLASH_HELP};
use crate::declaration::{
    Bounds, Key, TableKeys,
    value_types::{Read, ValueType},
};
use glam::{DVec2, DVec3};
use std::{cell::Cell, ops::RangeInclusive};
use strew_model::{Code, Coordinates, settings::Range};

#[derive(Clone)]
pub struct Value<'a> {
    pub node: &'a Node,
    /// The key that holds this value or its list.
    pub key: &'a str,
    /// The dotted key under which its place is recorded.
    path: String,
    pub(super) log: &'a Log,
    /// How positions are typed. Values taken from this one inherit it.
    pub coordinates: Cell<Coordinates>,
}

/// The option that `typed` names, in any letter case, or else help.
pub fn word_among<T: Copy>(typed: &str, options: &[(&str, T)]) -> Result<T, String> {
    let word = typed.trim().replace('_', "-");
    let found = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
    found.map(|option| option.1).ok_or_else(|| suggest(typed, &Vec::from_iter(options.iter().map(|option| option.0))))
}

impl<'a> Value<'a> {
    pub fn root(node: &'a Node, log: &'a Log) -> Self {
        Self { node, key: "", path: String::new(), log, coordinates: Cell::default() }
    }

    pub fn child(&self, entry: &'a Entry) -> Self {
        self.descend(&entry.node, &entry.key, &entry.key)
    }

    fn descend(&self, node: &'a Node, key: &'a str, step: &str) -> Self {
        let path = self.path_to(step);
        self.log.record(&path, node.span.place());
        Self { node, key, path, log: self.log, coordinates: self.coordinates.clone() }
    }

    pub(super) fn path_to(&self, step: &str) -> String {
        if self.path.is_empty() { step.into() } else { format!("{}.{step}", self.path) }
    }

    pub(super) fn title(&self) -> String {
        if self.path.is_empty() { "the pipeline".into() } else { format!("`{}`", self.key) }
    }

    /// Whether this is the value of `key`.
    pub fn is<T: ValueType, D: Copy>(&self, key: Key<T, D>) -> bool {
        self.key == key.name()
    }

    /// Reads this as the type that `key` declares.
    pub fn read<T: Read, D>(&self, key: Key<T, D>) -> Option<T::Output> {
        key.value_type.read(self)
    }

    /// Ends a match on the keys of a group, so that one without an arm is not taken for another.
    pub fn has_no_reader(&self) -> ! {
        unreachable!("`{}` is declared, but nothing in `readers` reads it", self.key)
    }

    pub fn error(&self, code: Code, message: impl Into<String>, help: impl Into<String>) {
        self.log.report(self.node.span.error(code, message, help));
    }

    pub fn warn(&self, code: Code, message: impl Into<String>, help: impl Into<String>) {
        self.log.report(self.node.span.warning(code, message, help));
    }

    /// Reports that the key cannot have this value.
    pub fn refuse<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.refuse_as(Code::BadValue, message, help)
    }

    pub fn refuse_as<T>(&self, code: Code, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.log.refuse(self.node.span.error(code, message, help))
    }

    pub fn expected<T>(&self, what: &str, help: &str) -> Option<T> {
        let found = match &self.node.kind {
            Kind::Text(_) => "text".into(),
            Kind::Integer(_) | Kind::Float(_) | Kind::Flag(_) | Kind::Date => format!("`{}`", self.node.span.typed()),
            Kind::List(items) => format!("a list of {}", items.len()),
            Kind::Table(_) => "a table".into(),
        };
        self.refuse(format!("`{}` takes {what}, not {found}", self.key), help)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.node.kind, Kind::Text(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.node.kind, Kind::Integer(_) | Kind::Float(_))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.node.kind, Kind::Table(_))
    }

    /// A list's items, or any other value as the only item.
    pub fn nodes(&self) -> &'a [Node] {
        match &self.node.kind {
            Kind::List(items) => items,
            _ => std::slice::from_ref(self.node),
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Self> {
        let items = self.nodes().iter().enumerate().take_while(|_| !self.log.is_full());
        items.map(|(index, node)| self.descend(node, self.key, &index.to_string()))
    }

    /// Reads every item, even after a bad one.
    pub fn list<T>(&self, mut read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        let items: Vec<T> = self.items().filter_map(|item| read(&item)).collect();
        (items.len() == self.nodes().len()).then_some(items)
    }

    pub fn non_empty_list<T>(&self, read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        if self.nodes().is_empty() {
            return self.refuse(format!("`{}` is empty", self.key), "list at least one");
        }
        self.list(read)
    }

    pub fn table<T>(&self, keys: &TableKeys, read: impl FnOnce(&Table<'a>) -> Option<T>) -> Option<T> {
        self.entries()?;
        Table::visit(self.clone(), keys, read)
    }

    /// The entries of a table whose keys are the user's own.
    pub fn entries(&self) -> Option<&'a [Entry]> {
        match &self.node.kind {
            Kind::Table(entries) => Some(entries),
            Kind::List(_) => self.expected("one table", "use single brackets round its heading, or `{ key = value }`"),
            _ => self.expected("a table", "write it as `{ key = value }`"),
        }
    }

    pub fn flag(&self) -> Option<bool> {
        self.flag_or("write `true` or `false`, in lower case and without quotes")
    }

    pub fn flag_or(&self, help: &str) -> Option<bool> {
        match self.node.kind {
            Kind::Flag(flag) => Some(flag),
            _ => self.expected("true or false", help),
        }
    }

    pub fn text(&self) -> Option<&'a str> {
        let Kind::Text(text) = &self.node.kind else { return self.expected("text", "write one value, in quotes") };
        let typed = self.node.span.typed();
        let escapes = if typed.starts_with('"') { typed.replace("\\\\", "") } else { String::new() };
        let has_control = text.contains(char::is_control);
        if escapes.contains("\\x") || (has_control && escapes.contains('\\')) {
            let what = if has_control { "a control character" } else { "another letter" };
            let message = format!("a backslash in double quotes begins an escape, which here makes {what}");
            self.refuse(message, BACKSLASH_HELP)
        } else if has_control {
            self.refuse(format!("`{}` holds a control character", self.key), "remove the tab or line break")
        } else if text.trim().is_empty() {
            self.refuse(format!("`{}` is empty", self.key), "fill it in")
        } else {
            Some(text)
        }
    }

    /// A path relative to the pipeline's folder, whichever file it was typed in.
    pub fn path(&self) -> Option<String> {
        Some(normalise(&self.node.span.source.folder, self.text()?))
    }

    pub fn word<T: Copy>(&self, options: &[(&str, T)]) -> Option<T> {
        let typed = self.text()?;
        word_among(typed, options)
            .map_or_else(|help| self.refuse(format!("`{}` cannot be `{typed}`", self.key), help), Some)
    }

    pub fn number(&self, bounds: Bounds) -> Option<f64> {
        let number = match self.node.kind {
            Kind::Integer(whole) => whole as f64,
            Kind::Float(number) => number,
            _ => {
                let help = super::syntax_error::number_help(self.node.span.typed());
                return self
                    .expected("a number", help.as_deref().unwrap_or("write one number, without quotes or a unit"));
            }
        };
        // Adding zero turns -0 into 0, so that both hash alike.
        if bounds.holds(number) { Some(number + 0.0) } else { self.out_of_range(bounds.help(number)) }
    }

    pub fn whole(&self, range: RangeInclusive<u64>) -> Option<u64> {
        let help = format!("use a whole number from {} to {}", range.start(), range.end());
        let whole = match self.node.kind {
            Kind::Integer(whole) => whole,
            Kind::Float(number) if number.fract() == 0.0 => number as i128,
            _ => return self.expected("a whole number", &help),
        };
        u64::try_from(whole).ok().filter(|whole| range.contains(whole)).or_else(|| self.out_of_range(help))
    }

    fn out_of_range<T>(&self, help: String) -> Option<T> {
        self.refuse(format!("`{}` cannot be {}", self.key, self.node.span.typed()), help)
    }

    /// Two values, or one that stands for both.
    pub fn pair<T: Copy>(&self, pattern: &str, read: impl FnMut(&Self) -> Option<T>) -> Option<[T; 2]> {
        if !(1..=2).contains(&self.nodes().len()) {
            return self.expected("one number or two", &format!("write one number or `{pattern}`"));
        }
        self.list(read).map(|values| [values[0], values[values.len() - 1]])
    }

    pub fn range_of<T: Copy + PartialOrd + std::fmt::Display>(
        &self,
        read: impl FnMut(&Self) -> Option<T>,
    ) -> Option<[T; 2]> {
        let [least, most] = self.pair("[least, greatest]", read)?;
        if least > most {
            return self.refuse(format!("`{}` is reversed", self.key), format!("write `[{most}, {least}]`"));
        }
        Some([least, most])
    }

    pub fn range(&self, bounds: Bounds) -> Option<Range> {
        self.range_of(|end| end.number(bounds))
    }

    pub fn numbers<const N: usize>(&self, pattern: &str, bounds: Bounds) -> Option<[f64; N]> {
        if self.nodes().len() != N {
            return self.expected(&format!("{N} numbers"), &format!("write `{pattern}`"));
        }
        self.list(|item| item.number(bounds))?.try_into().ok()
    }

    /// A point on the ground, as it was typed.
    pub fn typed_point(&self) -> Option<DVec2> {
        let pattern = if self.coordinates.get().is_z_up() { "[x, y]" } else { "[x, z]" };
        self.numbers(pattern, Bounds::COORDINATE).map(DVec2::from)
    }

    pub fn point(&self) -> Option<DVec2> {
        self.typed_point().map(|point| self.coordinates.get().point_to_world(point))
    }

    pub fn position(&self) -> Option<DVec3> {
        self.numbers("[x, y, z]", Bounds::COORDINATE).map(|typed| self.coordinates.get().to_world(typed.into()))
    }

    /// At least `fewest` points, without those that repeat the one before.
    pub fn points(&self, fewest: usize) -> Option<Vec<DVec2>> {
        let help = "write `[[x, z], [x, z], ...]`";
        if !self.nodes().iter().any(|node| matches!(node.kind, Kind::List(_))) {
            return self.refuse(format!("`{}` takes a list of points", self.key), help);
        }
        let mut points = self.list(Self::point)?;
        points.dedup();
        if points.len() < fewest {
            return self.refuse(format!("`{}` needs at least {fewest} different points", self.key), help);
        }
        Some(points)
    }
}
