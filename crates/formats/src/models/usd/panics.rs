//! openusd trusts the indices in a binary layer, so a damaged one can make it panic. That becomes an error.

use crate::errors::damaged;
use std::{
    panic::{self, AssertUnwindSafe},
    sync::Once,
};
use strew_model::Diagnostic;

/// Keeps the panics in openusd's own source from being printed. Any other goes to the hook that was there before.
fn quieten_openusd() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("openusd")) {
            usual(panic);
        }
    }));
}

pub fn guarded<T>(read: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    static QUIET: Once = Once::new();
    QUIET.call_once(quieten_openusd);
    panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("a layer's tables do not agree")))
}
