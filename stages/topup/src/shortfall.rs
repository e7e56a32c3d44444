//! Falling short is never success: says what was missed, and which rule caused it.

use crate::{CandidateCounts, NodeCount};
use strew_model::{
    Code, Diagnostic, Expected, LayerDiagnostic, Reason, ReasonText, Severity, Target,
    settings::{Amount, Layer},
};

/// Under `density`, delivering less than this share of what the ground should give is worth a warning...
const LEAST_DELIVERED_SHARE: f64 = 0.8;
/// ...if it is also this many standard deviations short of that, so that chance does not explain it.
const DEVIATIONS: f64 = 2.0;
/// Keeps a message to about one line.
const MOST_NODES_NAMED: usize = 5;
const MILLION: u64 = 1_000_000;

/// What a part was asked for, and what there is to say if it has less.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub requested: u64,
    pub shortfall: Option<LayerDiagnostic>,
}

/// `what` went wrong, followed by the commonest refusal in `counts` and how to mend it.
pub fn with_cause(what: String, counts: &CandidateCounts) -> Diagnostic {
    // A region's box always holds candidates outside it, which says nothing while any other gate refuses.
    let is_informative =
        |reason: Reason| !matches!(reason, Reason::OutsideRegion | Reason::OutsideBand | Reason::FarFromWall);
    let Some((&reason, count)) =
        counts.refused.iter().max_by_key(|(reason, count)| (is_informative(**reason), **count))
    else {
        let help = "check that `on` names upward faces and that its regions, bands, `slope` and `altitude` leave some; \
                    `strew level` shows where they are";
        let message = format!("{what}: it has no ground, or too little for one prop at its density");
        return Code::Shortfall.error(message).help(help);
    };
    let ReasonText { name, meaning, mend } = reason.words();
    let blocker = counts.blockers.get(&reason).and_then(|nodes| nodes.iter().max_by_key(|(_, count)| **count));
    let blocker = blocker.map(|(node, _)| format!(", most often `{node}`")).unwrap_or_default();
    let cause = format!("{count} of {} candidates were refused as `{name}` ({meaning}{blocker})", counts.candidates());
    Code::Shortfall.error(format!("{what}: {cause}")).help(mend)
}

/// Under `density` or `stations` a number is only an expectation, so a miss is a warning unless nothing was placed.
pub fn missed(layer: &Layer, what: String, counts: &CandidateCounts) -> LayerDiagnostic {
    let mut diagnostic = with_cause(what, counts);
    if matches!(layer.amount, Amount::Density(_) | Amount::Stations(_)) && counts.kept > 0 {
        diagnostic.severity = Severity::Warning;
    }
    diagnostic.about(layer.amount.key())
}

/// One part of a layer, once it is placed.
#[derive(Clone, Copy)]
pub struct Delivery<'a> {
    pub layer: &'a Layer,
    pub name: &'a str,
    pub counts: &'a CandidateCounts,
}

impl Delivery<'_> {
    /// For a count. `total` props were wanted for `target`, and `missing` are the nodes that have too few.
    ///
    /// Under `count_each`, a node that has the least of its range is not short.
    pub fn of_count(&self, target: &Target, total: u64, missing: &[NodeCount]) -> Outcome {
        let (mut optional_missing, mut nodes, mut short) = (0, Vec::new(), 0);
        for &NodeCount { home, count } in missing {
            let node = match (target, home) {
                (Target::Each(nodes), Some(home)) => nodes.get(&home),
                _ => None,
            };
            let optional = node.map_or(0, |node| count.min(node.wanted - node.least));
            optional_missing += optional;
            short += count - optional;
            nodes.extend(node.filter(|_| count > optional).map(|node| format!("`{}`", node.name)));
        }
        let (name, placed) = (self.name, self.counts.kept);
        let what = || format!("`{name}` placed {placed} of {}, {short} short{}", placed + short, on_nodes(nodes));
        Outcome {
            requested: total - optional_missing,
            shortfall: (short > 0).then(|| missed(self.layer, what(), self.counts)),
        }
    }

    /// For the gate's own candidates, which carry what they should give. `limit` is the greatest density that the
    /// spacing allows, when that is less than was asked.
    pub fn of_density(&self, limit: Option<f64>) -> Outcome {
        let requested = (self.counts.expected_millionths + MILLION / 2) / MILLION;
        let Some(limit) = limit else { return Outcome { requested, shortfall: self.density_warning(requested) } };
        let (name, spacing) = (self.name, self.layer.spacing);
        let message = format!("`{name}` falls short: a `spacing` of {spacing} m allows a density of about {limit:.3}");
        let shortfall = Code::Shortfall.error(message).help("lower `density` or `spacing`").about("density");
        Outcome { requested, shortfall: Some(shortfall) }
    }

    /// For a pattern's own points under a density. Those that the gate refuses are not wanted.
    pub fn of_expected(&self, expected: Expected) -> Outcome {
        let expected = match expected {
            Expected::InAll(props) => props,
            Expected::PerCandidate(share) => share * self.counts.candidates() as f64,
        };
        let refused = self.counts.refused.iter();
        let by_gate: u64 = refused.filter(|(reason, _)| reason.is_from_gate()).map(|(_, count)| count).sum();
        let allowed = 1.0 - by_gate as f64 / self.counts.candidates().max(1) as f64;
        let requested = (expected * allowed).round() as u64;
        Outcome { requested, shortfall: self.density_warning(requested) }
    }

    /// A station that the gate refuses is not wanted; one that passes it and gets no prop is a gap in the line.
    pub fn of_stations(&self) -> Outcome {
        let wanted = self.losses();
        let (filled, requested) = (wanted.kept, wanted.candidates());
        let what = || format!("`{}` filled {filled} of {requested} stations", self.name);
        Outcome {
            requested,
            shortfall: (filled > 0 && filled < requested).then(|| missed(self.layer, what(), &wanted)),
        }
    }

    /// For a fill of so many containers. Those that got nothing come with their names and what was refused in them.
    pub fn of_fill(&self, containers: usize, empty: &[(&str, &CandidateCounts)]) -> Outcome {
        // One that a region or a control rules out is not wanted.
        let lost = empty
            .iter()
            .filter(|(_, refused)| refused.refused.keys().any(|it| it.is_loss() || *it == Reason::UnderCover));
        let (mut causes, mut names) = (CandidateCounts::default(), Vec::new());
        for (name, refused) in lost {
            causes.absorb(refused);
            names.push(format!("`{name}`"));
        }
        let what = format!("`{}` filled {} of {containers} containers", self.layer.name, containers - empty.len());
        let shortfall = (!names.is_empty())
            .then(|| missed(self.layer, format!("{what}, and put nothing in {}", listed(names)), &causes));
        Outcome { requested: self.counts.kept, shortfall }
    }

    /// The counts without the spots where no prop was wanted.
    fn losses(&self) -> CandidateCounts {
        let mut counts = self.counts.clone();
        counts.refused.retain(|reason, _| reason.is_loss());
        counts
    }

    /// Warns if far fewer props were placed than the `requested` that a density should give.
    fn density_warning(&self, requested: u64) -> Option<LayerDiagnostic> {
        let (placed, expected) = (self.counts.kept as f64, requested as f64);
        if placed == 0.0 || placed >= LEAST_DELIVERED_SHARE * expected - DEVIATIONS * expected.sqrt() {
            return None;
        }
        // Spacing was allowed for, so it is blamed only if the other reasons explain under half of the loss.
        let mut losses = self.losses();
        let others = losses.refused.iter().filter(|(reason, _)| **reason != Reason::Spacing);
        if others.map(|(_, count)| count).sum::<u64>() as f64 >= (expected - placed) / 2.0 {
            losses.refused.remove(&Reason::Spacing);
        }
        let what = format!("`{}` placed {placed} where its density should give {expected}", self.name);
        (!losses.refused.is_empty()).then(|| missed(self.layer, what, &losses))
    }
}

/// The end of a message that names the nodes which fell short.
fn on_nodes(names: Vec<String>) -> String {
    if names.is_empty() { String::new() } else { format!(" on {}", listed(names)) }
}

fn listed(mut names: Vec<String>) -> String {
    names.sort();
    match names.len() {
        count if count <= MOST_NODES_NAMED => names.join(", "),
        count => format!("{} and {} more", names[..MOST_NODES_NAMED].join(", "), count - MOST_NODES_NAMED),
    }
}

/// `requested` without the props that hand edits took from a part. A count has allowed for held props already.
pub fn less_edited(requested: u64, target: &Target, counts: &CandidateCounts) -> u64 {
    let dropped = |reason| counts.refused.get(&reason).copied().unwrap_or_default();
    requested.saturating_sub(match target {
        Target::All => 0,
        Target::Density { .. } => dropped(Reason::Deleted) + dropped(Reason::Edited),
        Target::Count(_) | Target::Each(_) => dropped(Reason::Deleted),
    })
}

/// The error for a layer with no props at all. Cover may rightly need none.
pub fn of_empty_layer(layer: &Layer, counts: &CandidateCounts) -> Option<LayerDiagnostic> {
    let is_empty = counts.kept == 0 && !matches!(layer.amount, Amount::Hide(_));
    is_empty.then(|| with_cause(format!("`{}` placed nothing", layer.name), counts).about(layer.amount.key()))
}
