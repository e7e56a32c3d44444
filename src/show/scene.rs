//! What the audit of a scene decided and found.

use super::{
    Table,
    findings::{MANY, counted},
    grouped, printable,
};
use std::path::Path;
use strew_model::{Coordinates, Finding, Severity};
use strew_pipeline::scene::{Audited, Decision, Group, KindStyle};

/// The most names that one line lists.
const MOST_NAMED: usize = 6;
/// A group lists at least this many of its findings, and more if there are few groups.
const FEWEST_LISTED: usize = 5;

fn some_of(names: Vec<String>) -> String {
    let more = if names.len() > MOST_NAMED { format!(" and {} more", names.len() - MOST_NAMED) } else { String::new() };
    names[..names.len().min(MOST_NAMED)].join(", ") + &more
}

/// `written` is the settings file that now holds them.
pub fn decisions(decisions: &[Decision], written: Option<&Path>) -> String {
    if decisions.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&["taken for", ">nodes", "names"]);
    for role in ["level", "ignore", "fallen", "planted", "placed", "attached"] {
        let own = Vec::from_iter(decisions.iter().filter(|decision| decision.role.name() == role));
        if !own.is_empty() {
            let count = own.iter().map(|decision| decision.count as u64).sum();
            table.row([role.into(), grouped(count), some_of(own.iter().map(|it| it.nodes.clone()).collect())]);
        }
    }
    match written {
        Some(path) => format!("{table}Wrote {0}. Correct it there, and add `--settings {0}`.\n", path.display()),
        None => {
            format!("{table}To correct this, use `--settings FILE`. `strew audit --write-settings FILE` starts one.\n")
        }
    }
}

pub fn styles(styles: &[KindStyle]) -> String {
    let sunk = styles.iter().filter_map(|style| Some(format!("{} ({:.0}%)", style.kind, 100.0 * style.sunk?)));
    let overlapping = styles.iter().filter(|style| style.overlaps).map(|style| style.kind.clone());
    let line = |(what, mut kinds): (&str, Vec<String>)| {
        let mut seen = std::collections::BTreeSet::new();
        kinds.retain(|kind| seen.insert(kind.clone()));
        (!kinds.is_empty())
            .then(|| format!("{what} as a rule, so not faulted for it: {}.\n", printable(&some_of(kinds))))
    };
    [("Sunk", sunk.collect()), ("Overlapping", overlapping.collect())].into_iter().filter_map(line).collect()
}

/// A heading for each kind and cause, with its worst findings beneath.
pub fn grouped_findings(audited: &Audited) -> String {
    let most = (MANY / audited.groups.len().max(1)).max(FEWEST_LISTED);
    let group = |Group { kind, check, severity, props, findings }: &Group| {
        let mut table = Table::unheaded(5);
        for Finding { id, at, message, mend, .. } in findings.iter().take(most).map(|&at| &audited.findings[at]) {
            table.row([String::new(), id.clone(), Coordinates::Gltf.show(*at), message.clone(), mend.clone()]);
        }
        let severity = if *severity == Severity::Error { "error" } else { "warning" };
        let more = findings.get(most..).filter(|more| !more.is_empty());
        let more =
            more.map(|more| format!("  … and {} more; --json lists them all.\n", more.len())).unwrap_or_default();
        format!("{severity}: {}, {} of {props} {}\n{table}{more}", check.name(), findings.len(), printable(kind))
    };
    let mut text: String = audited.groups.iter().take(MANY).map(group).collect();
    if audited.groups.len() > MANY {
        text += &format!("… and {} more groups; --json lists them all.\n", audited.groups.len() - MANY);
    }
    text
}

/// Such as `2 errors and 1 warning`.
pub fn errors_and_warnings<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let (errors, warnings): (Vec<_>, Vec<_>) = findings.partition(|finding| finding.severity == Severity::Error);
    let warnings = (!warnings.is_empty()).then(|| format!(" and {}", counted(warnings.len(), "warning")));
    counted(errors.len(), "error") + &warnings.unwrap_or_default()
}
