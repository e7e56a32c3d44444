//! `[audit]`, and the same settings as typed on the command line.

use crate::{
    declaration::value_types::Number,
    document::{Table, Value, word_among},
    keys::{audit, check, key_of_check},
};
use strew_model::{
    Check, Code, Diagnostic,
    settings::{Audit, CheckSetting},
};

pub fn read(table: &Table) -> Option<Audit> {
    let checks =
        Check::ALL.into_iter().filter_map(|check| Some((check, table.read_with(key_of_check(check), setting)?)));
    Some(Audit { checks: checks.collect(), baseline: table.read(audit::BASELINE) })
}

fn setting(value: &Value) -> Option<CheckSetting> {
    if value.is_text() {
        Some(CheckSetting { threshold: None, severity: value.read(check::SEVERITY) })
    } else if value.is_number() {
        Some(CheckSetting { threshold: value.read(check::THRESHOLD), severity: None })
    } else if value.is_table() {
        value.table(&check::TABLE, |table| {
            Some(CheckSetting { threshold: table.read(check::THRESHOLD), severity: table.read(check::SEVERITY) })
        })
    } else {
        value.expected("a severity or a threshold", r#"write "off" or `{ threshold = 0.02, severity = "warning" }`"#)
    }
}

/// Reads `floating=0.02`, `floating=warning` or `floating=0.02,warning`.
pub fn check_setting(text: &str) -> Result<(Check, CheckSetting), Diagnostic> {
    let refuse = |problem: String, help: String| Code::BadArgument.error(format!("in `{text}`, {problem}")).help(help);
    let forms = || "write it as in `floating=0.02`, `floating=warning` or `floating=0.02,warning`".to_owned();
    let (name, parts) = text.split_once('=').ok_or_else(|| refuse("there is no `=`".into(), forms()))?;
    let check = word_among(name, &Check::ALL.map(|check| (check.name(), check)))
        .map_err(|help| refuse(format!("`{name}` is not a check"), help))?;
    let Number(thresholds) = check::THRESHOLD.value_type;
    let mut setting = CheckSetting::default();
    for part in parts.split(',').map(str::trim) {
        let repeated = match part.parse::<f64>() {
            Ok(number) if thresholds.holds(number) => setting.threshold.replace(number).is_some(),
            Ok(number) => return Err(refuse(format!("the threshold cannot be {part}"), thresholds.help(number))),
            Err(_) => {
                let severity = word_among(part, &(check::SEVERITY.value_type.options)())
                    .map_err(|help| refuse(format!("`{part}` is neither a number nor a severity"), help))?;
                setting.severity.replace(severity).is_some()
            }
        };
        if repeated {
            return Err(refuse("there is more than one threshold or severity".into(), forms()));
        }
    }
    Ok((check, setting))
}
