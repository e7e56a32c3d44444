//! Falling short is never success: says what was missed and which gate caused it.

use super::{chain::Plan, part::Part, recipe::Target};
use strew_model::{
    Diagnostic, Reason, Severity, Words,
    settings::{Amount, Layer},
};
use strew_topup::Account;

/// Under `density`, delivering less than this share of what the ground should give is worth a warning.
const THIN: f64 = 0.8;

pub(crate) fn amount_key(layer: &Layer) -> &'static str {
    match layer.amount {
        Amount::Count(_) => "count",
        Amount::Density(_) => "density",
        Amount::CountEach(_) => "count_each",
        Amount::Stations(_) => "stations",
        Amount::Hide(_) => "hide",
    }
}

/// `what` went wrong, followed by the commonest refusal in `account` and its mend.
pub(super) fn with_cause(what: String, account: &Account) -> Diagnostic {
    // A region's box always holds candidates outside it, which says nothing while any other gate refuses.
    let is_telling = |reason: Reason| !matches!(reason, Reason::OutsideRegion | Reason::OutsideBand);
    let Some((&reason, count)) = account.refused.iter().max_by_key(|(reason, count)| (is_telling(**reason), **count))
    else {
        return Diagnostic::error(format!("{what}: it has no ground, or too little for one prop at its density"))
            .help("check that `on` names upward faces and that its regions, bands, `slope` and `altitude` leave some; `strew level` shows where they are");
    };
    let Words { name, meaning, mend } = reason.words();
    let blocker = account.blockers.get(&reason).and_then(|nodes| nodes.iter().max_by_key(|node| node.1));
    let blocker = blocker.map(|(node, _)| format!(", most often `{node}`")).unwrap_or_default();
    let cause = format!("{count} of {} candidates were refused as `{name}` ({meaning}{blocker})", account.candidates());
    Diagnostic::error(format!("{what}: {cause}")).help(mend)
}

/// Reports a miss. Under `density` a count is only an expectation, so there it is a warning unless nothing was placed.
pub(super) fn report(plan: &Plan, what: String, account: &Account) {
    let (layer, mut diagnostic) = (plan.stage.layer, with_cause(what, account));
    if matches!(layer.amount, Amount::Density(_) | Amount::Stations(_)) && account.kept > 0 {
        diagnostic.severity = Severity::Warning;
    }
    plan.context.note(plan.stage.at(amount_key(layer), diagnostic));
}

/// Reports what is `missing` of a count. Returns how much of that is no miss, being above a node's least.
pub(super) fn of_count(plan: &Plan, part: &Part, missing: &[(Option<u64>, u64)]) -> u64 {
    let (mut excused, mut nodes, mut short) = (0, Vec::new(), 0);
    for &(home, missing) in missing {
        let portion = match (&plan.recipe.target, home) {
            (Target::Each(portions), Some(home)) => portions.get(&home),
            _ => None,
        };
        let optional = portion.map_or(0, |portion| missing.min(portion.wanted - portion.least));
        excused += optional;
        short += missing - optional;
        nodes.extend(portion.filter(|_| missing > optional).map(|portion| format!("`{}`", portion.node)));
    }
    if short > 0 {
        nodes.sort();
        let more = if nodes.len() > 5 { format!(" and {} more", nodes.len() - 5) } else { String::new() };
        let on = if nodes.is_empty() {
            String::new()
        } else {
            format!(" on {}{more}", nodes[..nodes.len().min(5)].join(", "))
        };
        let placed = part.account.kept;
        report(
            plan,
            format!("`{}` placed {placed} of {}, {short} short{on}", part.name, placed + short),
            &part.account,
        );
    }
    excused
}

/// `ceiling` is the most that the spacing allows, when that is less than was asked.
pub(super) fn of_density(plan: &Plan, part: &Part, ceiling: Option<f64>) {
    let (layer, placed, expected) = (plan.stage.layer, part.account.kept as f64, part.requested as f64);
    if let Some(ceiling) = ceiling {
        let message = format!(
            "`{}` falls short: a `spacing` of {} m allows a density of about {ceiling:.3}",
            part.name, layer.spacing
        );
        plan.context.note(plan.stage.at("density", Diagnostic::error(message).help("lower `density` or `spacing`")));
    } else if placed > 0.0 && placed < THIN * expected - 2.0 * expected.sqrt() {
        let mut account = part.account.clone();
        // The gate's refusals are not allowed ground. Spacing was allowed for, so it is blamed only if nothing else is.
        account.refused.retain(|reason, _| reason.is_loss());
        let others: u64 = account.refused.iter().filter(|entry| *entry.0 != Reason::Spacing).map(|entry| entry.1).sum();
        account.refused.retain(|reason, _| *reason != Reason::Spacing || (others as f64) < (expected - placed) / 2.0);
        if !account.refused.is_empty() {
            report(plan, format!("`{}` placed {placed} where its density should give {expected}", part.name), &account);
        }
    }
}
