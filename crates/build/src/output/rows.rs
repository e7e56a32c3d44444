//! Props in their output order, with the values that travel beside them.

use crate::placed::PlacedLayer;
use strew_export::{Column, ColumnValues, Item};
use strew_model::{PropValues, settings::Layer};

/// The columns that follow a prop's own, which are the same in every file of a build.
#[derive(Default)]
pub(crate) struct ExtraColumns<'a> {
    has_tints: bool,
    /// Those of all layers, sorted.
    attributes: Vec<&'a str>,
    has_parents: bool,
}

impl<'a> ExtraColumns<'a> {
    pub fn of(layers: &'a [Layer]) -> Self {
        let names = layers.iter().flat_map(|layer| &layer.variation.attributes).map(|(name, _)| name.as_str());
        Self {
            has_tints: layers.iter().any(|layer| layer.variation.tint.is_some()),
            attributes: std::collections::BTreeSet::from_iter(names).into_iter().collect(),
            has_parents: layers.iter().any(|layer| layer.amount.makes_children()),
        }
    }

    pub fn names(&self) -> Vec<&'a str> {
        let tint = self.has_tints.then_some("tint").into_iter();
        tint.chain(self.attributes.iter().copied()).chain(self.has_parents.then_some("parent")).collect()
    }
}

/// Each list but `items` is empty unless the build has that column.
#[derive(Default)]
pub struct Rows<'a> {
    pub items: Vec<Item>,
    pub tints: Vec<Option<u32>>,
    attributes: Vec<Vec<Option<f32>>>,
    /// The id or the node's name of what each is a child of.
    parents: Vec<Option<&'a str>>,
}

impl<'a> Rows<'a> {
    /// Adds the other columns of the last items, which are of `layer`. Each has its tile's values, and its row in those.
    pub(crate) fn fill_columns<'v>(
        &mut self,
        columns: &ExtraColumns,
        layer: &'a PlacedLayer,
        rows: impl ExactSizeIterator<Item = (Option<&'v PropValues>, usize)> + Clone,
    ) {
        if columns.has_tints {
            self.tints.extend(rows.clone().map(|(values, row)| values?.tints.get(row).copied()));
        }
        self.attributes.resize_with(columns.attributes.len(), Vec::new);
        for (column, name) in self.attributes.iter_mut().zip(&columns.attributes) {
            let own = layer.settings.variation.attributes.iter().position(|(own, _)| own == name);
            column.extend(rows.clone().map(|(values, row)| Some(values?.attributes[own?][row])));
        }
        if columns.has_parents {
            let items = &self.items[self.items.len() - rows.len()..];
            self.parents.extend(items.iter().map(|item| layer.parent_of(&item.prop)));
        }
    }

    pub(crate) fn columns<'r>(&'r self, columns: &ExtraColumns<'r>) -> Vec<Column<'r>> {
        let tints = columns.has_tints.then_some(ColumnValues::Colours(&self.tints));
        let numbers =
            (0..columns.attributes.len()).map(|index| self.attributes.get(index).map_or(&[][..], Vec::as_slice));
        let parents = columns.has_parents.then_some(ColumnValues::Text(&self.parents));
        let values = tints.into_iter().chain(numbers.map(ColumnValues::Numbers)).chain(parents);
        columns.names().into_iter().zip(values).map(|(name, values)| Column { name, values }).collect()
    }
}
