//! Finds the header, the delimiter and the rows of a CSV file as spreadsheets save it.

use csv::{ByteRecord, ByteRecordsIntoIter, ReaderBuilder, Trim};
use std::collections::BTreeMap;
use strew_model::{Code, Diagnostic};

const DELIMITERS: [u8; 3] = *b",;\t";
/// The header may come after this many lines, such as a title.
const MOST_TITLE_LINES: usize = 10;

pub struct Table<'a> {
    /// Where each title is, by its lower case.
    pub columns: BTreeMap<String, usize>,
    pub delimiter: u8,
    records: ByteRecordsIntoIter<&'a [u8]>,
}

impl<'a> Table<'a> {
    /// The table in the file called `name`, if it has a column with this `title`.
    pub fn find(name: &str, bytes: &'a [u8], title: &str) -> Result<Option<Self>, Diagnostic> {
        let is_header = |record: &ByteRecord| record.iter().any(|cell| cell.eq_ignore_ascii_case(title.as_bytes()));
        for delimiter in DELIMITERS {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
            let mut records = builder.from_reader(bytes).into_byte_records();
            if let Some(header) = records.by_ref().take(MOST_TITLE_LINES + 1).flatten().find(is_header) {
                return Ok(Some(Self { columns: columns(name, &header)?, delimiter, records }));
            }
        }
        Ok(None)
    }

    /// The next row that is not blank. Reading from memory, with rows of any length, cannot fail.
    pub fn next_row(&mut self) -> Option<ByteRecord> {
        self.records.by_ref().flatten().find(|record| record.iter().any(|cell| !cell.is_empty()))
    }
}

fn columns(name: &str, header: &ByteRecord) -> Result<BTreeMap<String, usize>, Diagnostic> {
    let mut columns = BTreeMap::new();
    for (index, title) in header.iter().enumerate().filter(|(_, title)| !title.is_empty()) {
        let title = String::from_utf8_lossy(title).to_lowercase();
        if columns.insert(title.clone(), index).is_some() {
            return Err(Code::DamagedFile
                .error(format!("{name} has two `{title}` columns"))
                .help("remove one of them"));
        }
    }
    Ok(columns)
}
