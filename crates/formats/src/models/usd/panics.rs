//! openusd trusts the indices in a binary layer, so a damaged one can make it panic. That becomes an error.

use crate::errors::damaged;
use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};
use strew_model::Diagnostic;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Keeps openusd's panics from being printed while they are caught. Any other goes to the hook that was there before.
fn quieten_openusd() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // It takes the file's first bytes for the length of an empty array of strings, which overflows inside `Vec`.
        let is_openusd = panic.location().is_some_and(|place| place.file().contains("openusd"))
            || panic.payload_as_str() == Some("capacity overflow");
        if !(IS_GUARDED.get() && is_openusd) {
            usual(panic);
        }
    }));
}

pub fn guarded<T>(read: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    static QUIET: Once = Once::new();
    QUIET.call_once(quieten_openusd);
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|_| Err(damaged("a layer's tables do not agree")))
}
