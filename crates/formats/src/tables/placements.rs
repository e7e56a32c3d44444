//! Reads `placements.csv` back, after a spreadsheet or a script may have saved it.

use super::table::Table;
use csv::ByteRecord;
use glam::{DQuat, DVec3};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    sync::Arc,
};
use strew_model::{Code, Diagnostic, as_utf8, composed};

/// No number in a row is larger than this, so distances between rows cannot overflow.
const LARGEST_NUMBER: f64 = 1e12;
/// A spreadsheet rounds a quaternion, but a length outside these means that the columns hold something else.
const QUATERNION_LENGTHS: RangeInclusive<f64> = 0.5..=2.0;

/// One row. What is `None` has no column in the file.
#[derive(Clone, Debug)]
pub struct Placement {
    pub layer: Arc<str>,
    pub position: DVec3,
    pub rotation: Option<DQuat>,
    pub scale: Option<DVec3>,
    /// The cells of [`Placement::LABELS`].
    pub labels: [Option<Arc<str>>; 5],
}

impl Placement {
    pub const LABELS: [&str; 5] = ["family", "asset", "pose", "group", "species"];
}

/// The rows by id.
pub fn read_placements(name: &str, bytes: &[u8]) -> Result<BTreeMap<String, Placement>, Diagnostic> {
    let bytes = as_utf8(bytes);
    let table = Table::find(name, &bytes, "id")?.ok_or_else(|| {
        Code::DamagedFile
            .error(format!("{name} is not a table of placements: it has no `id` column"))
            .help("name a placements.csv, or the output folder of a build with `--format csv`")
    })?;
    if let Some(missing) = ["x", "y", "z"].into_iter().find(|title| !table.columns.contains_key(*title)) {
        let mistake = Code::DamagedFile.error(format!("{name} has no `{missing}` column"));
        return Err(mistake.help("keep at least the columns id, x, y and z"));
    }
    let (mut reader, mut rows) = (RowReader { name, table, names: BTreeSet::new() }, BTreeMap::new());
    while let Some(record) = reader.table.next_row() {
        let (id, placement) = reader.row(&record)?;
        if rows.insert(composed(id).into(), placement).is_some() {
            return Err(reader.mistake(&record, &format!("`{id}` is there twice"), "remove one of the rows"));
        }
    }
    Ok(rows)
}

struct RowReader<'a> {
    name: &'a str,
    table: Table<'a>,
    /// A million rows repeat a few names, which they share.
    names: BTreeSet<Arc<str>>,
}

impl RowReader<'_> {
    fn mistake(&self, record: &ByteRecord, what: &str, mend: &str) -> Diagnostic {
        let row = record.position().map_or(0, |position| position.record() + 1);
        Code::DamagedFile.error(format!("{}, row {row}: {what}", self.name)).help(mend)
    }

    fn text<'r>(&self, record: &'r ByteRecord, title: &str) -> Result<Option<&'r str>, Diagnostic> {
        let Some(&column) = self.table.columns.get(title) else { return Ok(None) };
        let text = str::from_utf8(record.get(column).unwrap_or_default());
        let text =
            text.map_err(|_| self.mistake(record, &format!("`{title}` is not UTF-8"), "save the file as UTF-8"))?;
        // A quote keeps a spreadsheet from running a name, and some drop it when they save.
        Ok(Some(text.strip_prefix('\'').unwrap_or(text)))
    }

    fn numbers<const N: usize>(&self, record: &ByteRecord, titles: [&str; N]) -> Result<Option<[f64; N]>, Diagnostic> {
        let (mut numbers, has_decimal_commas) = ([0.0; N], self.table.delimiter != b',');
        for (number, title) in numbers.iter_mut().zip(titles) {
            let Some(text) = self.text(record, title)? else { return Ok(None) };
            let parsed =
                text.parse().ok().or_else(|| has_decimal_commas.then(|| text.replace(',', ".").parse().ok())?);
            *number = parsed.filter(|number: &f64| number.abs() <= LARGEST_NUMBER).ok_or_else(|| {
                self.mistake(record, &format!("`{title}` cannot be `{text}`"), "write a plain number, such as -12.5")
            })?;
        }
        Ok(Some(numbers))
    }

    fn shared(&mut self, text: &str) -> Arc<str> {
        let text = composed(text);
        self.names.get(&*text).cloned().unwrap_or_else(|| {
            let name: Arc<str> = text.into();
            self.names.insert(name.clone());
            name
        })
    }

    fn row<'r>(&mut self, record: &'r ByteRecord) -> Result<(&'r str, Placement), Diagnostic> {
        let id = self.text(record, "id")?.filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| self.mistake(record, "`id` is empty", "remove the row, or restore its id"))?;
        let layer = self.text(record, "layer")?.unwrap_or(id.rsplit_once('-').map_or(id, |(layer, _)| layer));
        let rotation = self.numbers(record, ["qx", "qy", "qz", "qw"])?.map(DQuat::from_array);
        if rotation.is_some_and(|rotation| !QUATERNION_LENGTHS.contains(&rotation.length())) {
            return Err(self.mistake(
                record,
                "qx to qw are not a unit quaternion",
                "restore the columns, or remove them",
            ));
        }
        let mut labels = Placement::LABELS.map(|_| None);
        for (label, title) in labels.iter_mut().zip(Placement::LABELS) {
            *label = self.text(record, title)?.map(|text| self.shared(&text.replace('\\', "/")));
        }
        let placement = Placement {
            layer: self.shared(layer),
            position: self.numbers(record, ["x", "y", "z"])?.unwrap_or_default().into(),
            rotation: rotation.map(DQuat::normalize),
            scale: self.numbers(record, ["sx", "sy", "sz"])?.map(DVec3::from),
            labels,
        };
        Ok((id, placement))
    }
}
