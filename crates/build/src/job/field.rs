//! What a job's fields may be.

use crate::job::explanation::{Explanation, Wording};
use serde::Serialize;
use std::sync::Arc;
use strew_runner::{Artifact, Digest};

/// A type that a job may have as a field. Since every field is one, no input can go unlisted.
///
/// The default methods are for settings: values that hold no artifact.
pub trait JobField: Serialize + Sized {
    fn list_inputs(&self, _found: &mut Vec<Digest>) {}

    /// Says how it differs from its value in the last build.
    fn compare(&self, old: &Self, wording: Wording, explanation: &mut Explanation) {
        explanation.of_setting(wording, &json(old), &json(self));
    }
}

/// A way of saying how a field has changed.
pub trait Compare<T> {
    fn compare(&self, new: &T, old: &T, explanation: &mut Explanation);
}

impl<T: JobField> Compare<T> for Wording {
    fn compare(&self, new: &T, old: &T, explanation: &mut Explanation) {
        new.compare(old, *self, explanation);
    }
}

impl<T, F: Fn(&T, &T, &mut Explanation)> Compare<T> for F {
    fn compare(&self, new: &T, old: &T, explanation: &mut Explanation) {
        self(new, old, explanation);
    }
}

pub fn inputs_of(field: &impl JobField) -> Vec<Digest> {
    let mut found = Vec::new();
    field.list_inputs(&mut found);
    found
}

#[inline(never)]
fn json(value: &impl Serialize) -> serde_json::Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// For a field that cannot be compared piece by piece: names its new inputs, or with none, says that it changed.
fn replaced<T: JobField>(new: &T, old: &T, wording: Wording, explanation: &mut Explanation) {
    if !explanation.of_new_inputs(&inputs_of(old), &inputs_of(new)) {
        explanation.of_setting(wording, &json(old), &json(new));
    }
}

impl<T> JobField for Artifact<T> {
    fn list_inputs(&self, found: &mut Vec<Digest>) {
        found.push(self.digest());
    }

    fn compare(&self, old: &Self, wording: Wording, explanation: &mut Explanation) {
        replaced(self, old, wording, explanation);
    }
}

impl<T: JobField> JobField for Option<T> {
    fn list_inputs(&self, found: &mut Vec<Digest>) {
        self.iter().for_each(|value| value.list_inputs(found));
    }

    fn compare(&self, old: &Self, wording: Wording, explanation: &mut Explanation) {
        match (self, old) {
            (Some(new), Some(old)) => new.compare(old, wording, explanation),
            _ => replaced(self, old, wording, explanation),
        }
    }
}

impl<T: JobField> JobField for Vec<T> {
    fn list_inputs(&self, found: &mut Vec<Digest>) {
        self.iter().for_each(|item| item.list_inputs(found));
    }

    fn compare(&self, old: &Self, wording: Wording, explanation: &mut Explanation) {
        if self.len() == old.len() {
            self.iter().zip(old).for_each(|(new, old)| new.compare(old, wording, explanation));
        } else {
            replaced(self, old, wording, explanation);
        }
    }
}

impl<T: JobField> JobField for Arc<T> {
    fn list_inputs(&self, found: &mut Vec<Digest>) {
        T::list_inputs(self, found);
    }

    fn compare(&self, old: &Self, wording: Wording, explanation: &mut Explanation) {
        T::compare(self, old, wording, explanation);
    }
}

/// The values behind some loaded inputs.
pub fn borrowed<T>(values: &[Arc<T>]) -> Vec<&T> {
    values.iter().map(Arc::as_ref).collect()
}
