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
    /// sRGB as `0xRRGGBB`. The first such column is the props' tint.
    Colours(&'a [Option<u32>]),
    /// Only the CSV writes these.
    Text(&'a [Option<&'a str>]),
}

/// The tint of the item at `row`.
#[inline]
pub(crate) fn tint_of(columns: &[Column], row: usize) -> Option<u32> {
    columns.iter().find_map(|column| if let ColumnValues::Colours(all) = column.values { all[row] } else { None })
}

/// The name and the value of each number of the item at `row`. Props of one layer all have the same names.
#[inline]
pub(crate) fn numbers_of<'a>(columns: &'a [Column], row: usize) -> impl Iterator<Item = (&'a str, f32)> {
    columns.iter().filter_map(move |column| match column.values {
        ColumnValues::Numbers(all) => Some((column.name, all[row]?)),
        ColumnValues::Colours(_) | ColumnValues::Text(_) => None,
    })
}

/// Red, green and blue from 0 to 1, still in sRGB, as engines' colour pickers hold them.
pub(crate) fn srgb_shares(colour: u32) -> [f32; 3] {
    strew_model::colour_bytes(colour).map(|byte| f32::from(byte) / f32::from(u8::MAX))
}
