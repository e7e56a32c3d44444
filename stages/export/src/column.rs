//! Named values that travel beside the items. They are kept out of `Prop`, so a build without them pays nothing.

/// One more value for each item, such as a parent or a wetness. In the CSV these come last, in the order given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column<'a> {
    pub name: &'a str,
    pub values: ColumnValues<'a>,
}

/// One entry for each item, in the items' order; `None` where a prop has no such value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnValues<'a> {
    Numbers(&'a [Option<f32>]),
    Text(&'a [Option<&'a str>]),
}
