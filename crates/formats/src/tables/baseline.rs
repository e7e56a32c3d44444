//! Reads the file of accepted findings back, after a spreadsheet may have saved it.

use super::table::Table;
use crate::text::decode_text;
use strew_model::{Check, Code, Diagnostic, as_utf8, closest, composed};

const FORM: &str = "a baseline is CSV with the columns `id,check`; `--write-baseline` makes one";

/// What an id is known by in a baseline. Spreadsheets drop spaces, and the apostrophe that guards a formula.
pub fn baseline_key(id: &str) -> String {
    composed(id.trim_start_matches(|first: char| first == '\'' || first.is_whitespace()).trim_end()).into()
}

/// The [`baseline_key`] and the check of each row.
pub fn read_baseline(name: &str, bytes: &[u8]) -> Result<Vec<(String, Check)>, Diagnostic> {
    if decode_text(bytes).trim().is_empty() {
        return Ok(Vec::new());
    }
    let bytes = as_utf8(bytes);
    let refuse = |line: u64, problem: &str| Code::DamagedFile.error(format!("{name}:{line}: {problem}"));
    let Some(mut table) = Table::find(name, &bytes, "check")?.filter(|table| table.columns.contains_key("id")) else {
        return Err(refuse(1, "this is not a baseline").help(FORM));
    };
    let mut rows = Vec::new();
    while let Some(record) = table.next_row() {
        let line = record.position().map_or(1, csv::Position::line);
        let cell = |title: &str| {
            str::from_utf8(record.get(table.columns[title]).unwrap_or_default())
                .map_err(|_| refuse(line, "this is not UTF-8").help("save the file as UTF-8"))
        };
        let typed = cell("check")?.trim();
        let check = Check::named(typed).ok_or_else(|| {
            let guess = closest(typed, Check::ALL.map(Check::name)).map(|name| format!("did you mean `{name}`?"));
            refuse(line, &format!("`{typed}` is not a check")).help(guess.unwrap_or(FORM.into()))
        })?;
        rows.push((baseline_key(cell("id")?), check));
    }
    Ok(rows)
}
