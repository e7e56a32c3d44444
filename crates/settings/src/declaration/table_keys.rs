//! The keys of one table, and the macro that declares them.

use super::{Declaration, Group, key::Location};

#[derive(Clone, Copy)]
pub struct TableKeys {
    /// That of its module in `keys`.
    pub name: &'static str,
    keys: fn() -> Vec<Declaration>,
    more_keys: fn() -> Vec<Declaration>,
    location: Option<&'static str>,
    pub is_inline_in_schema: bool,
    pub schema_lists_required: bool,
}

impl TableKeys {
    pub const fn new(name: &'static str, keys: fn() -> Vec<Declaration>) -> Self {
        Self {
            name,
            keys,
            more_keys: Vec::new,
            location: None,
            is_inline_in_schema: false,
            schema_lists_required: true,
        }
    }

    /// Completes "it goes ...", for a key of this table that was typed in another.
    pub const fn location(self, location: &'static str) -> Self {
        Self { location: Some(location), ..self }
    }

    /// Has the schema spell the table out where it is used, not under `definitions`.
    pub const fn inline_in_schema(self) -> Self {
        Self { is_inline_in_schema: true, ..self }
    }

    /// For a table whose required keys may be in another file, which an editor cannot see.
    pub const fn may_span_files(self) -> Self {
        Self { schema_lists_required: false, ..self }
    }

    /// Adds keys that come from a list elsewhere, such as the audit's checks.
    pub const fn more_keys(self, more_keys: fn() -> Vec<Declaration>) -> Self {
        Self { more_keys, ..self }
    }

    /// In the order declared.
    pub fn keys(&self) -> impl Iterator<Item = Declaration> + use<> {
        (self.keys)().into_iter().chain((self.more_keys)())
    }

    pub fn names_in(&self, group: Group) -> Vec<&'static str> {
        self.keys().filter(|key| key.about.group == Some(group)).map(|key| key.about.name).collect()
    }

    /// This table and those inside it, depth first. One that several keys hold comes once for each.
    pub fn with_inner_tables(&'static self) -> Vec<&'static Self> {
        let inner = self.keys().filter_map(|key| key.form.table()).flat_map(Self::with_inner_tables);
        [self].into_iter().chain(inner).collect()
    }

    /// Where the first key called `name` goes, here or in an inner table.
    pub fn location_of(&'static self, name: &str) -> Option<&'static str> {
        self.with_inner_tables().into_iter().find_map(|table| {
            match table.keys().find(|key| key.about.name == name)?.about.location {
                Location::OfItsTable => table.location,
                Location::Own(location) => Some(location),
                Location::Unsaid => None,
            }
        })
    }
}

/// Makes a module with a constant for each key, and `TABLE`, which lists them.
///
/// The table's name may be followed by calls to the methods of [`TableKeys`].
macro_rules! declare_table {
    ($table:ident $(.$option:ident($($argument:expr)?))* { $($key:ident: $type:ty = $declaration:expr;)* }) => {
        pub mod $table {
            use super::*;

            $(pub const $key: $type = $declaration;)*

            pub const TABLE: TableKeys =
                TableKeys::new(stringify!($table), || vec![$($key.declaration()),*])$(.$option($($argument)?))*;
        }
    };
}
pub(crate) use declare_table;
