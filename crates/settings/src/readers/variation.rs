//! The keys of a layer that give each prop a size, a colour or numbers.

use super::scope::Scope;
use crate::{
    document::{Table, Value},
    keys::{layer, scale_by, tint},
};
use strew_model::{
    Code,
    settings::{FieldUse, ScaleBy, Tint, Variation},
};

/// Each is a column of every row of the tables.
const MOST_ATTRIBUTES: usize = 16;
/// The names that some output already gives to a value of each prop.
const TAKEN_NAMES: &str = "id layer family asset x y z qx qy qz qw sx sy sz pose group species tint parent \
                           name transform mesh position rotation scale color_0";

pub fn read(table: &Table, scope: &Scope) -> Variation {
    Variation {
        scale_by: table.read_table(layer::SCALE_BY, |table| {
            let field = table.read_with(scale_by::FIELD, |field| scope.share_field(field));
            Some(ScaleBy { to: table.read(scale_by::TO)?, field: field? })
        }),
        tint: table.read_table(layer::TINT, |table| {
            Some(Tint {
                field: table.read_with(tint::FIELD, |field| scope.share_field(field)),
                jitter: table.read_or_default(tint::JITTER),
                colours: table.read_with(tint::COLORS, |colours| colours.non_empty_list(colour))?,
            })
        }),
        attributes: table.read_with(layer::ATTRIBUTES, |value| attributes(value, scope)).unwrap_or_default(),
    }
}

fn colour(value: &Value) -> Option<u32> {
    let text = value.text()?.trim();
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let colour = u32::from_str_radix(digits, 16).ok().filter(|_| is_colour);
    colour.or_else(|| {
        value.refuse(format!("`{text}` is not a colour"), "write six hexadecimal digits, as in \"#4a7a30\"")
    })
}

fn attributes(value: &Value, scope: &Scope) -> Option<Vec<(String, FieldUse)>> {
    let entries = value.entries()?;
    if entries.len() > MOST_ATTRIBUTES {
        let message = format!("the layer has more than {MOST_ATTRIBUTES} attributes");
        return value.refuse_as(Code::PastLimit, message, "remove some");
    }
    let attributes = entries.iter().filter_map(|entry| {
        let (name, field) = (&entry.key, value.child(entry));
        // Every engine takes such a name as it is.
        let is_plain = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        if !is_plain {
            let help = "use a to z in lower case, then also digits and `_`";
            field.refuse(format!("an attribute cannot be named `{name}`"), help)
        } else if TAKEN_NAMES.split(' ').any(|taken| taken == name) {
            field.refuse(
                format!("the outputs already have a `{name}`"),
                format!("name it otherwise, such as `my_{name}`"),
            )
        } else {
            Some((name.clone(), scope.field(&field)?))
        }
    });
    let mut attributes = Vec::from_iter(attributes);
    attributes.sort_by(|a, b| a.0.cmp(&b.0));
    Some(attributes)
}
