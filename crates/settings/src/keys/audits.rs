//! `[audit]`.

use super::*;
use strew_model::{Check, Severity};

const SEVERITIES: Words<Severity> =
    Words::new(|| vec![("error", Severity::Error), ("warning", Severity::Warning), ("off", Severity::Off)]);

/// Each check has a key in `[audit]`, by its name.
pub fn key_of_check(check: Check) -> Key<Custom> {
    let form = || {
        let forms = vec![check::THRESHOLD.value_type.form(), SEVERITIES.form(), Form::Table(&check::TABLE)];
        Form::AnyOf(forms).named("check")
    };
    key(check.name(), Custom(form), "A table of `threshold` and `severity`, or either value alone")
        .default_text("see the [audit](audit.md)")
        .no_location()
}

declare_table! {
    audit
        .inline_in_schema()
        .location("under `[audit]`")
        .more_keys(|| Check::ALL.map(|check| key_of_check(check).declaration()).into())
    {
        BASELINE: Key<Path> = key("baseline", Path, "A file of findings that are accepted");
    }
}

declare_table! {
    check.inline_in_schema() {
        THRESHOLD: Key<Number> = key("threshold", Number(Bounds::between(0.0, 1e6).in_schema(InSchema::Nothing)),
            "The limit, in the unit that the [audit page](audit.md) gives")
            .default_text("the check's own")
            .default_not_in_schema();
        SEVERITY: Key<Words<Severity>> = key("severity", SEVERITIES, "What a finding counts as")
            .default_text("the check's own")
            .default_not_in_schema();
    }
}
