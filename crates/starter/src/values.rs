//! Values as they are written in a pipeline file.

/// A longer list is written with an item to a line, to be easy to edit.
const LONGEST_LINE: usize = 100;

pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(super) fn list(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    let line = format!("[{}]", items.join(", "));
    if line.len() <= LONGEST_LINE { line } else { format!("[\n  {},\n]", items.join(",\n  ")) }
}

/// To two significant figures.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
