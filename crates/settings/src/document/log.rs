//! What reading finds: mistakes, warnings and the place of every value.

use std::cell::RefCell;
use strew_model::{Code, Diagnostic, Place, Severity, closest, settings::Places};

/// Past this many errors the file is not a pipeline with mistakes in it but something else.
const MOST_ERRORS: usize = 200;

#[derive(Default)]
pub struct Log {
    errors: RefCell<Vec<Diagnostic>>,
    warnings: RefCell<Vec<Diagnostic>>,
    places: RefCell<Places>,
}

/// What was read from a file that has no errors.
pub struct Accepted<T> {
    pub value: T,
    pub places: Places,
    pub warnings: Vec<Diagnostic>,
}

impl Log {
    pub fn report(&self, diagnostic: Diagnostic) {
        if diagnostic.severity != Severity::Error {
            self.warnings.borrow_mut().push(diagnostic);
        } else if !self.is_full() {
            self.errors.borrow_mut().push(diagnostic);
        }
    }

    /// Reports why there is no value.
    pub fn refuse<T>(&self, diagnostic: Diagnostic) -> Option<T> {
        self.report(diagnostic);
        None
    }

    pub(super) fn is_full(&self) -> bool {
        self.errors.borrow().len() >= MOST_ERRORS
    }

    pub(super) fn record(&self, key: &str, place: Place) {
        self.places.borrow_mut().0.insert(key.into(), place);
    }

    /// Lets `typed`, and everything under it, be found as `alias` too.
    pub(super) fn alias(&self, typed: &str, alias: &str) {
        let places = &mut self.places.borrow_mut().0;
        // '/' is the character after '.', so the range ends with the last key under `typed`.
        let under = places.range(typed.to_owned()..format!("{typed}/"));
        let copies: Vec<_> = under.map(|(key, place)| (key.replacen(typed, alias, 1), place.clone())).collect();
        places.extend(copies);
    }

    pub fn errors(self) -> Vec<Diagnostic> {
        let full = self.is_full();
        let mut errors = in_reading_order(self.errors.into_inner());
        if full {
            errors.push(
                Code::TooManyMistakes.error(format!("stopped after {MOST_ERRORS} mistakes")).help("mend these first"),
            );
        }
        errors
    }

    /// Errors come alone, as warnings may only follow from them.
    pub fn finish<T>(self, result: Option<T>) -> Result<Accepted<T>, Vec<Diagnostic>> {
        match result.filter(|_| self.errors.borrow().is_empty()) {
            Some(value) => Ok(Accepted {
                value,
                places: self.places.into_inner(),
                warnings: in_reading_order(self.warnings.into_inner()),
            }),
            None => Err(self.errors()),
        }
    }
}

fn in_reading_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_cached_key(|found| found.place.as_ref().map(|at| (at.file.clone(), at.line, at.span.start)));
    diagnostics.dedup();
    diagnostics
}

/// Help for a word that is not among `options`.
pub fn suggest(typed: &str, options: &[&str]) -> String {
    match closest(typed, options.iter().copied()) {
        Some(option) => format!("did you mean `{option}`?"),
        None => format!("use {}", either(options)),
    }
}

/// "`a`, `b` or `c`"
pub fn either(options: &[&str]) -> String {
    match options {
        [others @ .., last] if !others.is_empty() => format!("`{}` or `{last}`", others.join("`, `")),
        _ => format!("`{}`", options.concat()),
    }
}
