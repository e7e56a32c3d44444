//! Names, strings and arrays in USD's text format.

use crate::text::{push_list, push_text};

/// `name` as a prim's name that every version of USD accepts.
pub fn identifier(name: &str) -> String {
    let clean = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if clean.starts_with(|first: char| !first.is_ascii_digit()) { clean } else { format!("_{clean}") }
}

pub fn string(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\n' => "\\n".into(),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

pub fn push_tuple<T>(out: &mut Vec<u8>, values: impl IntoIterator<Item = T>, push: impl Fn(&mut Vec<u8>, T)) {
    out.push(b'(');
    push_list(out, values, push);
    out.push(b')');
}

/// Appends the line of an array attribute of an instancer or a mesh.
pub fn push_array<T>(
    out: &mut Vec<u8>,
    declaration: &str,
    values: impl IntoIterator<Item = T>,
    push: impl Fn(&mut Vec<u8>, T),
) {
    push_text!(out, "      {declaration} = [");
    push_list(out, values, push);
    out.extend_from_slice(b"]\n");
}
