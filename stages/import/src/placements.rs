//! `placements.csv`, read back after a spreadsheet or a script may have saved it.

use csv::{ByteRecord, ReaderBuilder, Trim};
use glam::{DQuat, DVec3};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
use strew_model::{Diagnostic, as_utf8};

const DELIMITERS: [u8; 3] = *b",;\t";
/// The header may come after this many lines, such as a title.
const MOST_TITLE_LINES: usize = 10;
const FARTHEST: f64 = 1e12;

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
    let (header, records, delimiter) = DELIMITERS.into_iter().find_map(|it| header(&bytes, it)).ok_or_else(|| {
        Diagnostic::error(format!("{name} is not a table of placements: it has no `id` column"))
            .help("name a placements.csv, or the output folder of a build with `--format csv`")
    })?;
    let mut sheet = Sheet::new(name, &header, delimiter)?;
    let mut rows = BTreeMap::new();
    for record in records {
        let record = record.map_err(|error| Diagnostic::error(format!("{name}: {error}")))?;
        if record.iter().any(|cell| !cell.is_empty()) {
            let (id, placement) = sheet.row(&record)?;
            if rows.insert(id.to_owned(), placement).is_some() {
                return Err(sheet.mistake(&record, &format!("`{id}` is there twice"), "remove one of the rows"));
            }
        }
    }
    Ok(rows)
}

/// The header and the records after it, if this delimiter gives an `id` column.
fn header(bytes: &[u8], delimiter: u8) -> Option<(ByteRecord, csv::ByteRecordsIntoIter<&[u8]>, u8)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    let mut records = builder.from_reader(bytes).into_byte_records();
    let is_header = |record: &ByteRecord| record.iter().any(|cell| cell.eq_ignore_ascii_case(b"id"));
    let header = records.by_ref().take(MOST_TITLE_LINES + 1).flatten().find(is_header)?;
    Some((header, records, delimiter))
}

struct Sheet<'a> {
    name: &'a str,
    columns: BTreeMap<String, usize>,
    has_decimal_commas: bool,
    /// A million rows repeat a few names, which they share.
    names: BTreeSet<Arc<str>>,
}

impl<'a> Sheet<'a> {
    fn new(name: &'a str, header: &ByteRecord, delimiter: u8) -> Result<Self, Diagnostic> {
        let mut columns = BTreeMap::new();
        for (index, title) in header.iter().enumerate().filter(|(_, title)| !title.is_empty()) {
            let title = String::from_utf8_lossy(title).to_lowercase();
            if columns.insert(title.clone(), index).is_some() {
                return Err(Diagnostic::error(format!("{name} has two `{title}` columns")).help("remove one of them"));
            }
        }
        if let Some(missing) = ["x", "y", "z"].into_iter().find(|title| !columns.contains_key(*title)) {
            let mistake = Diagnostic::error(format!("{name} has no `{missing}` column"));
            return Err(mistake.help("keep at least the columns id, x, y and z"));
        }
        Ok(Self { name, columns, has_decimal_commas: delimiter != b',', names: BTreeSet::new() })
    }

    fn mistake(&self, record: &ByteRecord, what: &str, mend: &str) -> Diagnostic {
        let row = record.position().map_or(0, |position| position.record() + 1);
        Diagnostic::error(format!("{}, row {row}: {what}", self.name)).help(mend)
    }

    fn text<'r>(&self, record: &'r ByteRecord, title: &str) -> Result<Option<&'r str>, Diagnostic> {
        let Some(&column) = self.columns.get(title) else { return Ok(None) };
        let text = str::from_utf8(record.get(column).unwrap_or_default());
        let text =
            text.map_err(|_| self.mistake(record, &format!("`{title}` is not UTF-8"), "save the file as UTF-8"))?;
        // A quote keeps a spreadsheet from running a name, and some drop it when they save.
        Ok(Some(text.strip_prefix('\'').unwrap_or(text)))
    }

    fn numbers<const N: usize>(&self, record: &ByteRecord, titles: [&str; N]) -> Result<Option<[f64; N]>, Diagnostic> {
        let mut numbers = [0.0; N];
        for (number, title) in numbers.iter_mut().zip(titles) {
            let Some(text) = self.text(record, title)? else { return Ok(None) };
            let parsed =
                text.parse().ok().or_else(|| self.has_decimal_commas.then(|| text.replace(',', ".").parse().ok())?);
            *number = parsed.filter(|number: &f64| number.abs() <= FARTHEST).ok_or_else(|| {
                self.mistake(record, &format!("`{title}` cannot be `{text}`"), "write a plain number, such as -12.5")
            })?;
        }
        Ok(Some(numbers))
    }

    fn shared(&mut self, text: &str) -> Arc<str> {
        self.names.get(text).cloned().unwrap_or_else(|| {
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
        if rotation.is_some_and(|rotation| !(0.5..=2.0).contains(&rotation.length())) {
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
