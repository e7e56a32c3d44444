//! The tables of keys in the manual. The prose and examples round them are written by hand.

use crate::{
    declaration::{Declaration, Form, TableKeys},
    document::either,
    keys,
};

/// `page` with the Markdown table under each `<!-- generated from keys::TABLE -->` made afresh.
///
/// The error says which of those lines the page lacks.
pub fn with_key_tables(page: &str) -> Result<String, String> {
    let mut page = page.to_owned();
    for table in keys::top::TABLE.with_inner_tables() {
        let marker = format!("<!-- generated from keys::{} -->", table.name);
        let Some((above, below)) = page.split_once(&format!("{marker}\n")) else {
            return Err(format!("add the line `{marker}` to docs/pipeline.md, where that table's keys should go"));
        };
        let rest: String = below.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
        page = format!("{above}{marker}\n{}{rest}", markdown_table(table));
    }
    Ok(page)
}

fn markdown_table(table: &TableKeys) -> String {
    let keys: Vec<Declaration> = table.keys().collect();
    let mut text = String::from("| Key | Default | Meaning |\n|---|---|---|\n");
    for alike in keys.chunk_by(|key, next| default_and_meaning(key) == default_and_meaning(next)) {
        let names: Vec<&str> = alike.iter().map(|key| key.about.name).collect();
        let cells = default_and_meaning(&alike[0]);
        let words = if let [only] = alike { words_unless_in(&cells, only) } else { None };
        text += &format!("| `{}` | {cells}{} |\n", names.join("`, `"), words.unwrap_or_default());
    }
    text
}

/// The last two cells of a key's row.
fn default_and_meaning(key: &Declaration) -> String {
    let unset = if key.about.help_if_missing.is_some() { "required" } else { "none" };
    format!("{} | {}", key.default.as_deref().unwrap_or(unset), key.about.meaning)
}

/// A sentence that lists the words that `key` takes, if it takes words and `cells` do not name them all.
fn words_unless_in(cells: &str, key: &Declaration) -> Option<String> {
    let form = match &key.form {
        Form::AnyOf(forms) => forms.first()?,
        form => form,
    };
    let Form::Words(words) = form else { return None };
    let quoted: Vec<String> = words.iter().map(|word| format!("\"{word}\"")).collect();
    let quoted: Vec<&str> = quoted.iter().map(String::as_str).collect();
    quoted.iter().any(|word| !cells.contains(word)).then(|| format!(". Takes {}", either(&quoted)))
}
