//! Reads a table's declared keys, then reports the keys that are unknown and those that are missing.

use super::{
    Entry, Value,
    log::{either, suggest},
};
use crate::{
    declaration::{
        About, Group, Key, TableKeys,
        value_types::{List, Read, Subtable, ValueType},
    },
    keys,
};
use std::cell::RefCell;
use strew_model::{Code, closest};

pub struct Table<'a> {
    /// The table itself, for messages about all of it.
    pub value: Value<'a>,
    declared: Vec<About>,
    /// The keys that the reader has looked for. Help lists a table's keys in this order.
    asked: RefCell<Vec<&'static str>>,
    missing: RefCell<Vec<Missing>>,
}

/// Keys of which one is needed and none was given.
struct Missing {
    names: Vec<&'static str>,
    help: &'static str,
}

impl<'a> Table<'a> {
    pub(super) fn visit<T>(value: Value<'a>, keys: &TableKeys, read: impl FnOnce(&Self) -> Option<T>) -> Option<T> {
        let declared = keys.keys().map(|key| key.about).collect();
        let table = Self { value, declared, asked: RefCell::default(), missing: RefCell::default() };
        let result = read(&table);
        table.report_unknown_keys();
        table.report_missing_keys();
        result
    }

    /// The key's value, unless it is left out or refused. If it is required, leaving it out is reported.
    pub fn read<T: Read, D: Copy>(&self, key: Key<T, D>) -> Option<T::Output> {
        self.read_with(key, |value| key.value_type.read(value))
    }

    /// A refused value gives the default too, so that checking can go on. Its logged error discards the result.
    pub fn read_or_default<T: Read, D: Copy + Into<T::Output>>(&self, key: Key<T, D>) -> T::Output {
        self.read(key).unwrap_or_else(|| key.default.into())
    }

    /// As [`Self::read`], for a key that takes more reading or checking than its type does.
    pub fn read_with<T: ValueType, D: Copy, V>(
        &self,
        key: Key<T, D>,
        read: impl FnOnce(&Value<'a>) -> Option<V>,
    ) -> Option<V> {
        read(&match key.about.help_if_missing {
            Some(help) => self.need(key, help)?,
            None => self.get(key)?,
        })
    }

    pub fn read_table<V>(&self, key: Key<Subtable>, read: impl FnOnce(&Self) -> Option<V>) -> Option<V> {
        self.read_with(key, |value| value.table(key.value_type.0, read))
    }

    pub fn read_items<T: ValueType, V>(&self, key: Key<T>, read: impl FnMut(&Value<'a>) -> Option<V>) -> Vec<V> {
        self.read_with(key, |list| list.list(read)).unwrap_or_default()
    }

    pub fn read_tables<V>(&self, key: Key<List<Subtable>>, mut read: impl FnMut(&Self) -> Option<V>) -> Vec<V> {
        let List(Subtable(keys)) = key.value_type;
        self.read_items(key, |item| item.table(keys, &mut read))
    }

    /// The key's value as it was typed.
    pub fn get<T: ValueType, D: Copy>(&self, key: Key<T, D>) -> Option<Value<'a>> {
        self.get_named(key.name())
    }

    pub fn get_named(&self, name: &'static str) -> Option<Value<'a>> {
        debug_assert!(self.declares(name), "`{name}` is read from a table that does not declare it");
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&name) {
            asked.push(name);
        }
        self.value.node.entries().iter().find(|entry| entry.key == name).map(|entry| self.value.child(entry))
    }

    pub fn has<T: ValueType, D: Copy>(&self, key: Key<T, D>) -> bool {
        self.get(key).is_some()
    }

    /// As [`Self::get`], but it is a mistake to leave the key out.
    pub fn need<T: ValueType, D: Copy>(&self, key: Key<T, D>, help: &'static str) -> Option<Value<'a>> {
        self.need_one_of(&[key.name()], help)
    }

    pub fn names_in(&self, group: Group) -> Vec<&'static str> {
        self.declared.iter().filter(|key| key.group == Some(group)).map(|key| key.name).collect()
    }

    /// Whichever of these keys is given. It is a mistake to give several.
    pub fn one_of(&self, names: &[&'static str]) -> Option<Value<'a>> {
        let mut given = names.iter().filter_map(|name| self.get_named(name));
        let first = given.next()?;
        for other in given {
            let message = format!("`{}` cannot be used with `{}`", other.key, first.key);
            other.error(Code::ConflictingKeys, message, "keep one of them");
        }
        Some(first)
    }

    pub fn need_one_of(&self, names: &[&'static str], help: &'static str) -> Option<Value<'a>> {
        let given = self.one_of(names);
        if given.is_none() {
            self.missing.borrow_mut().push(Missing { names: names.to_vec(), help });
        }
        given
    }

    /// Warns of each of these keys that is given.
    pub fn no_effect(&self, names: &[&'static str], when: &str, help: &str) {
        for value in names.iter().filter_map(|name| self.get_named(name)) {
            value.warn(Code::NoEffect, format!("`{}` has no effect {when}", value.key), help);
        }
    }

    /// Lets the places under `typed` be found under `alias` too.
    pub fn alias(&self, typed: &str, alias: &str) {
        self.value.log.alias(&self.value.path_to(typed), &self.value.path_to(alias));
    }

    fn declares(&self, name: &str) -> bool {
        self.declared.iter().any(|key| key.name == name)
    }

    fn report_unknown_keys(&self) {
        let mut unknown = self.value.node.entries().iter().filter(|entry| !self.declares(&entry.key)).peekable();
        if unknown.peek().is_none() {
            return;
        }
        let (asked, log) = (self.asked.borrow(), self.value.log);
        let mut names: Vec<&str> = self.declared.iter().map(|key| key.name).collect();
        names.sort_by_key(|name| asked.iter().take_while(|asked| *asked != name).count());
        for Entry { key, key_span, .. } in unknown.take_while(|_| !log.is_full()) {
            let meant = closest(key, names.iter().copied());
            // A misspelt key is one mistake, not also a missing one.
            self.missing.borrow_mut().retain(|missing| !meant.is_some_and(|meant| missing.names.contains(&meant)));
            log.report(match keys::top::TABLE.location_of(key) {
                Some(location) => {
                    let other = meant.map(|meant| format!(", or did you mean `{meant}`?")).unwrap_or_default();
                    let help = format!("it goes {location}{other}");
                    key_span.error(Code::UnknownKey, format!("`{key}` does not belong here"), help)
                }
                None => key_span.error(Code::UnknownKey, format!("unknown key `{key}`"), suggest(key, &names)),
            });
        }
    }

    fn report_missing_keys(self) {
        for Missing { names, help } in self.missing.into_inner() {
            self.value.error(Code::MissingKey, format!("{} needs {}", self.value.title(), either(&names)), help);
        }
    }
}
