//! `placements.csv`: one row for each prop.

use crate::column::{Column, ColumnValues};
use crate::format::Exporter;
use crate::item::{Contents, Item, Kind, Transform};
use crate::text::{IdWriter, push_hex_colour, push_list, push_metres, push_scale, push_shortest};
use strew_model::Diagnostic;

pub const TABLE: Exporter = Exporter { always_whole: true, ..Exporter::new("placements.csv", write) };

/// Enough for most rows, so that the output seldom has to grow.
const ROW_BYTES: usize = 224;

fn write(Contents { kinds, items, columns, .. }: Contents) -> Result<Vec<u8>, Diagnostic> {
    let names: Vec<&str> = columns.iter().map(|column| column.name).collect();
    Ok([csv_header(&names), csv_rows(kinds, items, columns)].concat())
}

/// The first line, ending with the names of the extra columns.
pub fn csv_header(column_names: &[&str]) -> Vec<u8> {
    let extra: String = column_names.iter().map(|name| format!(",{}", name_cell(name))).collect();
    format!("id,layer,family,asset,x,y,z,qx,qy,qz,qw,sx,sy,sz,pose,group,species{extra}\n").into_bytes()
}

/// The rows of `items`. The file is the header followed by any number of these runs, each with the same columns.
pub fn csv_rows(kinds: &[Kind], items: &[Item], columns: &[Column]) -> Vec<u8> {
    let mut cells: Vec<Option<KindCells>> = kinds.iter().map(|_| None).collect();
    let mut out = Vec::with_capacity(items.len() * ROW_BYTES);
    for (row, Item { kind, prop }) in items.iter().enumerate() {
        let (kind, cells) = (&kinds[*kind as usize], &mut cells[*kind as usize]);
        let cells = cells.get_or_insert_with(|| KindCells::new(kind));
        let transform = Transform::of(prop, kind.axes);
        cells.id.push(&mut out, prop.id);
        out.extend_from_slice(cells.after_id.as_bytes());
        push_list(&mut out, transform.position.to_array(), push_metres);
        out.push(b',');
        push_list(&mut out, transform.rotation.to_array(), push_shortest);
        out.push(b',');
        push_scale(&mut out, transform.scale);
        out.push(b',');
        out.extend_from_slice(prop.pose.name().as_bytes());
        out.push(b',');
        if let Some(group) = prop.group {
            cells.id.push(&mut out, group);
        }
        out.extend_from_slice(cells.after_group.as_bytes());
        for column in columns {
            out.push(b',');
            push_value(&mut out, column.values, row);
        }
        out.push(b'\n');
    }
    out
}

/// Appends one cell of an extra column, which is empty where the prop has no value.
fn push_value(out: &mut Vec<u8>, values: ColumnValues, row: usize) {
    match values {
        ColumnValues::Numbers(numbers) => numbers[row].into_iter().for_each(|number| push_shortest(out, number)),
        ColumnValues::Colours(colours) => colours[row].into_iter().for_each(|colour| push_hex_colour(out, colour)),
        ColumnValues::Text(texts) => out.extend_from_slice(name_cell(texts[row].unwrap_or_default()).as_bytes()),
    }
}

/// The parts of a row that are the same for every prop of a kind.
struct KindCells {
    id: IdWriter,
    after_id: String,
    after_group: String,
}

impl KindCells {
    fn new(kind: &Kind) -> Self {
        Self {
            id: IdWriter::new(kind.layer_id, name_cell),
            after_id: format!(",{},{},{},", name_cell(kind.layer), name_cell(kind.family), path_cell(kind.asset)),
            after_group: format!(",{}", name_cell(kind.species)),
        }
    }
}

/// A name as a CSV cell, behind an apostrophe if a spreadsheet would run it.
pub fn name_cell(name: &str) -> String {
    cell(name, "'")
}

/// With this guard a path still leads to its file.
fn path_cell(path: &str) -> String {
    cell(path, "./")
}

/// `text` as a cell, behind `guard` if a spreadsheet would run it.
fn cell(text: &str, guard: &str) -> String {
    let guard = if looks_like_formula(text) { guard } else { "" };
    // Some spreadsheets also split at semicolons and tabs.
    if text.contains([',', '"', '\n', '\r', ';', '\t']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

fn looks_like_formula(text: &str) -> bool {
    let negative_number = text.strip_prefix('-').is_some_and(|digits| {
        digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && digits.parse::<f64>().is_ok()
    });
    !negative_number && text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
