//! What a key's value looks like in TOML, whichever Rust type it is read as.

use super::{Bounds, TableKeys};
use std::ops::RangeInclusive;

#[derive(Clone)]
pub enum Form {
    Flag,
    Text,
    Number(Bounds),
    Whole {
        least: u64,
        most: Option<u64>,
    },
    WholeAmong(&'static [u64]),
    Words(Vec<&'static str>),
    /// A list whose length is in this range. `usize::MAX` stands for no limit.
    List(Box<Form>, RangeInclusive<usize>),
    AnyOf(Vec<Form>),
    Table(&'static TableKeys),
    /// A table whose keys are the user's own.
    Map(Box<Form>),
    /// A form that the schema defines once, under this name.
    Named(&'static str, Box<Form>),
}

impl Form {
    pub fn one_or_list(self) -> Self {
        let is_text = matches!(self, Self::Text);
        let either = Self::AnyOf(vec![self.clone(), self.list_of_at_least(0)]);
        if is_text { either.named("strings") } else { either }
    }

    pub fn list_of_at_least(self, fewest: usize) -> Self {
        Self::List(Box::new(self), fewest..=usize::MAX)
    }

    pub fn any_number() -> Self {
        Self::Number(Bounds::COORDINATE)
    }

    pub fn numbers(count: RangeInclusive<usize>) -> Self {
        Self::List(Box::new(Self::any_number()), count)
    }

    pub fn one_number_or_two() -> Self {
        Self::AnyOf(vec![Self::any_number(), Self::numbers(1..=2)]).named("range")
    }

    pub fn point() -> Self {
        Self::numbers(2..=2).named("point")
    }

    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    pub fn named(self, name: &'static str) -> Self {
        Self::Named(name, Box::new(self))
    }

    /// The table of declared keys that a value of this form may be, or may hold as its items.
    pub fn table(&self) -> Option<&'static TableKeys> {
        match self {
            Self::Table(table) => Some(table),
            Self::List(inner, _) | Self::Map(inner) | Self::Named(_, inner) => inner.table(),
            Self::AnyOf(forms) => forms.iter().find_map(Self::table),
            _ => None,
        }
    }
}
