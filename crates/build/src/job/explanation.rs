//! The words of `--explain`: how a job's fields differ from those that it had in the last build.

use serde_json::Value;
use std::collections::BTreeSet;
use strew_runner::Digest;

/// Larger numbers are hashes, or stand for "no limit".
const LARGEST_SHOWN: f64 = 1e10;
/// Longer values are not shown.
const LONGEST_SHOWN: usize = 31;

/// How to say that a field has changed.
#[derive(Clone, Copy, Debug)]
pub enum Wording {
    /// By its own name, or that of the innermost field that changed inside it.
    Field(&'static str),
    /// As this key of the pipeline, whatever changed inside it.
    Key(&'static str),
    /// As a key inside this table of the pipeline, such as `near.distance`.
    Table(&'static str),
    /// As the layer's `count`, `density` or the like. The job does not know which its layer has.
    Amount,
    /// As an estimate that follows from the layer's amount.
    Effort,
    Says(&'static str),
}

/// Compares one field of a struct, and gives that field's name.
type FieldComparison<'a> = (&'static str, &'a dyn Fn(&mut Explanation));

/// One phrase for each setting or input that differs.
pub struct Explanation<'a> {
    /// Names the file or job that an artifact came from.
    origin: &'a dyn Fn(Digest) -> Option<String>,
    amount_key: &'static str,
    phrases: Vec<String>,
}

impl<'a> Explanation<'a> {
    pub(crate) fn new(origin: &'a dyn Fn(Digest) -> Option<String>, amount_key: &'static str) -> Self {
        Self { origin, amount_key, phrases: Vec::new() }
    }

    pub(crate) fn into_phrases(self) -> Vec<String> {
        self.phrases
    }

    fn say(&mut self, phrase: String) {
        if !self.phrases.contains(&phrase) {
            self.phrases.push(phrase);
        }
    }

    /// Goes through a struct's fields in the order of their names.
    pub fn of_fields(&mut self, fields: &mut [FieldComparison]) {
        fields.sort_by_key(|(name, _)| *name);
        fields.iter().for_each(|(_, compare)| compare(self));
    }

    /// Names where the inputs came from that are in `new` alone. Says whether it could name any.
    pub(crate) fn of_new_inputs(&mut self, old: &[Digest], new: &[Digest]) -> bool {
        let [old, new] = [old, new].map(|digests| BTreeSet::from_iter(digests.iter().copied()));
        let origins: BTreeSet<String> = new.difference(&old).filter_map(|&digest| (self.origin)(digest)).collect();
        origins.iter().for_each(|origin| self.say(format!("{origin} changed")));
        !origins.is_empty()
    }

    pub(crate) fn of_setting(&mut self, wording: Wording, old: &Value, new: &Value) {
        self.of_values(wording, &mut Vec::new(), old, new);
    }

    /// Descends to the innermost values that differ. `path` leads to them from the job's field.
    fn of_values(&mut self, wording: Wording, path: &mut Vec<String>, old: &Value, new: &Value) {
        match (old, new) {
            _ if old == new => {}
            (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
                for ((key, old), new) in old.iter().zip(new.values()) {
                    // Enum variants are capitalised; the user's keys are not.
                    path.push(key.to_lowercase());
                    self.of_values(wording, path, old, new);
                    path.pop();
                }
            }
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() && !new.iter().all(Value::is_number) => {
                old.iter().zip(new).for_each(|(old, new)| self.of_values(wording, path, old, new));
            }
            _ => self.say(match wording {
                Wording::Field(name) => changed(path.last().map_or(name, String::as_str), old, new),
                Wording::Key(key) => changed(key, old, new),
                Wording::Table(key) => {
                    changed(&path.iter().fold(key.to_owned(), |all, step| all + "." + step), old, new)
                }
                Wording::Amount => changed(self.amount_key, old, new),
                Wording::Effort => format!("the number of candidates to try for `{}` changed", self.amount_key),
                Wording::Says(phrase) => phrase.into(),
            }),
        }
    }
}

/// Says that `key` changed, and from what to what if both are short enough to read.
fn changed(key: &str, old: &Value, new: &Value) -> String {
    match readable(old).zip(readable(new)).filter(|(old, new)| old != new) {
        Some((old, new)) => format!("`{key}` changed from {old} to {new}"),
        None => format!("`{key}` changed"),
    }
}

fn readable(value: &Value) -> Option<String> {
    let text = match value {
        Value::Number(number) => {
            let digits = format!("{:.6}", number.as_f64().filter(|number| number.abs() < LARGEST_SHOWN)?);
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        Value::Array(items) => format!("[{}]", items.iter().map(readable).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Null | Value::Object(_) => return None,
        _ => value.to_string(),
    };
    (text.len() <= LONGEST_SHOWN).then_some(text)
}
