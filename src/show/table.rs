use super::printable;
use std::fmt;
use unicode_width::UnicodeWidthStr;

/// Columns of text. A heading that starts with `>` aligns its column to the right.
pub struct Table {
    is_right: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        let is_right = headings.iter().map(|heading| heading.starts_with('>')).collect();
        Self {
            is_right,
            rows: vec![headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect()],
        }
    }

    pub fn unheaded(columns: usize) -> Self {
        Self { is_right: vec![false; columns], rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column| self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
        let widths: Vec<usize> = (0..self.is_right.len()).map(|column| width(column).unwrap_or(0)).collect();
        for row in &self.rows {
            let padded = row.iter().zip(&widths).zip(&self.is_right).map(|((cell, &width), &is_right)| {
                // `format!` pads by characters, and a terminal gives a character none, one or two columns.
                let padding = " ".repeat(width - cell.width());
                if is_right { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
            });
            writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn columns_line_up_under_wide_characters_and_combining_accents() {
        let mut table = Table::new(&["layer", ">count"]);
        table.row(["落ち葉", "七"].map(String::from));
        table.row(["cafe\u{301}", "12"].map(String::from));
        assert_eq!(table.to_string(), "layer   count\n落ち葉     七\ncafe\u{301}       12\n");
    }
}
