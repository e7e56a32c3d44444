//! Falling short is never success: says what was missed, and which rule caused it.

use crate::{CandidateCounts, NodeCount};
use strew_model::{
    Code, Diagnostic, Expected, LayerDiagnostic, Reason, ReasonText, Severity, Target, is_stand_in,
    settings::{Amount, Grouping, Layer},
    without_numbers,
};

/// Under `density`, delivering less than this share of what the ground should give is worth a warning...
const LEAST_DELIVERED_SHARE: f64 = 0.8;
/// ...if it is also this many standard deviations short of that, so that chance does not explain it.
const DEVIATIONS: f64 = 2.0;
/// Past this many spots lost for each prop seated, the allowed ground is to blame and not the gate.
const LOST_FOR_EACH_SEATED: u64 = 9;
/// Past this many spots lost for each that an earlier prop has, too few would be freed by removing those.
const LOST_FOR_EACH_TAKEN: u64 = 50;
/// In degrees. Loose props slide on steeper ground.
const STEEPEST_FOR_LOOSE: f64 = 32.0;
/// Keeps a message to about one line.
const MOST_NODES_NAMED: usize = 5;
const MILLION: u64 = 1_000_000;

/// What a part was asked for, and what there is to say if it has less.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub requested: u64,
    pub shortfall: Option<LayerDiagnostic>,
}

/// `what` went wrong, followed by its main cause in `counts` and how to mend it.
pub fn with_cause(what: String, counts: &CandidateCounts) -> Diagnostic {
    with_mend(what, counts, None)
}

/// The refusal that cost most props, and how often it was given.
fn main_cause(counts: &CandidateCounts, has_near: bool) -> Option<(Reason, u64)> {
    let lost: u64 = counts.refused.iter().filter(|(reason, _)| reason.is_loss()).map(|(_, count)| count).sum();
    // If next to no allowed spot got a prop, more spots like them would not help, however many the gate refused.
    let is_allowed_ground_at_fault = lost > LOST_FOR_EACH_SEATED * (counts.kept + counts.spare);
    // Where a prop fits only in a few spots and earlier props have them all, those props are the cause.
    let count = |reason: Reason| counts.refused.get(&reason).copied().unwrap_or_default();
    let had_room = counts.kept + counts.spare + count(Reason::Spacing) + count(Reason::Overlap);
    let is_taken = count(Reason::Occupied) > (LOST_FOR_EACH_SEATED * had_room).max(lost / LOST_FOR_EACH_TAKEN);
    let precedence = |reason: Reason| match reason {
        Reason::Occupied if is_taken && is_allowed_ground_at_fault => 3,
        _ if reason.is_loss() && is_allowed_ground_at_fault => 2,
        Reason::OutsideBand if has_near => 1,
        // A region's box always holds candidates outside it, which says nothing while any other gate refuses.
        Reason::OutsideRegion | Reason::OutsideBand | Reason::FarFromWall | Reason::Height => 0,
        _ => 1,
    };
    // A prop that is held by hand is still placed.
    let causes = counts.refused.iter().filter(|(reason, _)| **reason != Reason::Edited);
    causes.map(|(reason, count)| (*reason, *count)).max_by_key(|it| (precedence(it.0), it.1))
}

fn refused_as(reason: Reason) -> String {
    format!(" candidates were refused as `{}`", reason.name())
}

/// The refusal that a shortfall gives as its cause, if it gives one.
pub fn blamed(shortfall: &Diagnostic) -> Option<Reason> {
    Reason::ALL.into_iter().find(|&reason| shortfall.message.contains(&refused_as(reason)))
}

/// The mend for a refusal. The layer's keys may call for a better one than the reason's own.
pub fn mend_for(layer: &Layer, reason: Reason) -> &'static str {
    use Reason::*;
    let [least_slope, most_slope] = layer.controls.slope.range;
    let has_patches = is_all_patches(layer);
    let is_confined = layer.controls.near.iter().any(|near| near.only);
    match (&layer.amount, reason) {
        (Amount::Grid(_), WrongGround | OffFace) if layer.site.any_face => {
            "a grid goes on ceilings and tops; for walls, use `stations` or `count`"
        }
        (Amount::Run(_), TooDeep) => r#"set `slopes = "tilt"`, or use shorter pieces"#,
        (Amount::Run(_), UnderCover) if layer.site.open_sky => {
            "add what it crosses to `on`, or leave an opening there with `gaps`; under a roof, set `open_sky = false`"
        }
        (Amount::Run(_), InsideSolid | Obstructed | Occupied | WrongGround | OffEdge | Uneven) => {
            "move the line or its `offset`, add to `on`, or leave an opening there with `gaps`"
        }
        (Amount::Run(_), Overlap) => "keep the line from crossing or doubling back on itself, or use shorter pieces",
        (Amount::Stations(_), OffEdge) => "move them in from the edge with `offset`, or lower `scale` or `size`",
        (Amount::Stations(_), Obstructed | Uneven) => {
            "move them on to clear ground with `offset`, or lower `scale` or `size`"
        }
        (Amount::Slots(_), WrongGround) => {
            "name what the children rest on in `on`, or change the slots' `distance` or `at`"
        }
        (Amount::Slots(_), InsideSolid | Obstructed | Occupied | OffEdge) => {
            "change the slots' `distance` or `at`, or give their parents more room with `spacing` or `away`"
        }
        (Amount::Slots(_), Overlap | Spacing) => {
            "lower `per_side`, raise `distance`, or give their parents more `spacing`"
        }
        (_, Occupied) if layer.mix.len() > 1 => "thin out the earlier layers, or the families before it in the mix",
        (_, UnderCover) if !layer.site.open_sky => "lower `headroom`; to dress the node's top, name it in `on`",
        (_, Slope) if least_slope > 0.0 => {
            r#"lower the first number of `slope`, or raise the second; props on a wall need `rest = "attached"` instead"#
        }
        (_, Slope) if most_slope > STEEPEST_FOR_LOOSE => {
            r#"raise `max_slope`, with `rest = "planted"` since loose props would slide; props on a wall need `rest = "attached"`"#
        }
        (_, Overlap) if has_patches => {
            "raise the patches' `spread` or `count`, lower `scale` or `size`, or ask for fewer"
        }
        (_, Spacing) if has_patches => "raise the patches' `spread` or `count`, lower `spacing`, or ask for fewer",
        (_, Overlap) if is_confined => "widen the `distance` of `near`, lower `scale` or `size`, or ask for fewer",
        (_, Spacing) if is_confined => "widen the `distance` of `near`, lower `spacing`, or ask for fewer",
        _ => reason.words().mend,
    }
}

fn is_all_patches(layer: &Layer) -> bool {
    layer.mix.iter().all(|entry| matches!(entry.grouping, Grouping::Patches(_)))
}

fn with_mend(what: String, counts: &CandidateCounts, layer: Option<&Layer>) -> Diagnostic {
    let has_near = layer.is_some_and(|layer| !layer.controls.near.is_empty());
    let Some((reason, count)) = main_cause(counts, has_near) else {
        if layer.is_some_and(|layer| !layer.site.within.is_empty() && matches!(layer.amount, Amount::Count(_))) {
            let help = "move `within` on to what `on` names, which must face up; `strew level` shows where that is";
            return Code::Shortfall.error(format!("{what}: it has no ground inside `within`")).help(help);
        }
        let help = "check that `on` names upward faces and that its regions, bands, `slope` and `altitude` leave some; \
                    `strew level` shows where they are. Props on a wall need `rest = \"attached\"`";
        let cause = if layer.is_some_and(is_all_patches) {
            "it has no patch with a prop in it"
        } else {
            "it has no ground, or too little for one prop at its density"
        };
        return Code::Shortfall.error(format!("{what}: {cause}")).help(help);
    };
    let ReasonText { meaning, mend, .. } = reason.words();
    let blocker = counts.blockers.get(&reason).and_then(|nodes| nodes.iter().max_by_key(|(_, count)| **count));
    let stand_in = blocker.map(|(node, _)| node).filter(|node| is_stand_in(node));
    let blocker = blocker.map(|(node, _)| format!(", most often `{node}`")).unwrap_or_default();
    let cause = format!("{count} of {}{} ({meaning}{blocker})", counts.candidates(), refused_as(reason));
    if let Some(node) = stand_in {
        let help = format!(
            "`{node}` is named as a distant copy or a sky; if it is, add \"{}\" to `ignore` under `[level]`",
            without_numbers(node)
        );
        return Code::Shortfall.error(format!("{what}: {cause}")).help(help);
    }
    let mend = layer.map_or(mend, |layer| mend_for(layer, reason));
    // A floor that is read with the wrong axis up is a wall.
    let is_all_steep = reason == Reason::Slope
        && count == counts.candidates()
        && layer.is_none_or(|layer| layer.controls.slope.range[0] <= 0.0);
    let doubt = if is_all_steep { r#". Is the level Z-up? If so, give its file `up = "z"`"# } else { "" };
    Code::Shortfall.error(format!("{what}: {cause}")).help(format!("{mend}{doubt}"))
}

/// Under `density` or an arrangement a number is only an expectation, so a miss is a warning unless nothing was placed.
pub fn missed(layer: &Layer, what: String, counts: &CandidateCounts) -> LayerDiagnostic {
    let mut diagnostic = with_mend(what, counts, Some(layer));
    if (matches!(layer.amount, Amount::Density(_)) || layer.amount.is_arranged()) && counts.kept > 0 {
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
    /// How many props that are held by hand count toward it.
    pub held: u64,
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
        // Rounded down to two figures, so that it can be typed in as it is.
        let steps =
            std::iter::successors(Some(1.0), |steps| Some(10.0 * steps)).take(12).find(|steps| limit * steps >= 10.0);
        let most = steps.map_or(limit, |steps| (limit * steps).floor() / steps);
        let message = format!("`{name}` falls short: a `spacing` of {spacing} m allows a density of about {most}");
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
    pub fn of_stations(&self, noun: &str) -> Outcome {
        let mut wanted = self.losses();
        if matches!(self.layer.amount, Amount::Grid(_)) {
            // A grid runs on past the edges of its ground and through its walls.
            wanted
                .refused
                .retain(|reason, _| !matches!(reason, Reason::OffEdge | Reason::OffFace | Reason::Obstructed));
        }
        let (filled, requested) = (wanted.kept, wanted.candidates());
        let what = || format!("`{}` filled {filled} of {requested} {noun}", self.name);
        Outcome {
            requested,
            shortfall: (filled > 0 && filled < requested).then(|| missed(self.layer, what(), &wanted)),
        }
    }

    /// For slots, rows and runs. Each place is wanted, unless the user's own rules or edits leave it empty.
    pub fn of_places(&self, noun: &str) -> Outcome {
        let mut wanted = self.counts.clone();
        wanted.refused.retain(|reason, _| !reason.is_intended());
        let (filled, requested) = (wanted.kept, wanted.candidates());
        let what = || format!("`{}` filled {filled} of {requested} {noun}", self.name);
        Outcome { requested, shortfall: (filled < requested).then(|| missed(self.layer, what(), &wanted)) }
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
        let (placed, expected) = (self.counts.kept as f64, less_held(requested, self.counts, self.held) as f64);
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
pub fn less_edited(requested: u64, target: &Target, counts: &CandidateCounts, held: u64) -> u64 {
    match target {
        Target::All => requested,
        Target::Density { .. } => less_held(requested, counts, held),
        Target::Count(_) | Target::Each(_) => {
            requested.saturating_sub(counts.refused.get(&Reason::Deleted).copied().unwrap_or_default())
        }
    }
}

/// The same under a density. A held prop whose id no longer comes up may still have taken another's room.
fn less_held(requested: u64, counts: &CandidateCounts, held: u64) -> u64 {
    let left = requested.saturating_sub(counts.edited());
    let without_original = held.saturating_sub(counts.refused.get(&Reason::Edited).copied().unwrap_or_default());
    left - without_original.min(left.saturating_sub(counts.kept))
}

/// Warns of the shelves that `rows` left bare, unless a rule or the shares of a mix may have done so.
pub fn of_bare_parents(layer: &Layer, counts: &CandidateCounts, names: Vec<String>) -> Option<LayerDiagnostic> {
    let is_unexplained = layer.mix.len() == 1 && !counts.refused.keys().any(|reason| reason.is_intended());
    (is_unexplained && counts.kept > 0 && !names.is_empty()).then(|| {
        let names = listed(names.iter().map(|name| format!("`{name}`")).collect());
        let warning = Code::Shortfall.warning(format!("`{}` found no board with room on {names}", layer.name));
        warning.help("lower `scale` or `size`, check that the boards' faces look up, or narrow `on`").about("rows")
    })
}

/// The error for a layer with no props at all. Cover may rightly need none.
pub fn of_empty_layer(layer: &Layer, counts: &CandidateCounts) -> Option<LayerDiagnostic> {
    let is_empty = counts.kept == 0 && !matches!(layer.amount, Amount::Hide(_));
    let what = format!("`{}` placed nothing", layer.name);
    let (cause, help) = match layer.amount {
        Amount::Slots(_) => {
            ("what `of` names has no props, or chance left every slot empty", "check the layer that `of` names")
        }
        Amount::Fill(_) => {
            ("what `on` names has no props, or none inside its regions", "check the layer that `on` names")
        }
        Amount::Rows(_) => {
            ("what `on` names has no level board with room for its props", "lower `scale` or `size`, or check `on`")
        }
        Amount::Run(_) => (
            "its course has no stretch that is long enough for a piece",
            "check `along` and `gaps`, and the family's `scale`",
        ),
        Amount::Grid(_) => {
            ("no point of its grid is on its ground", "lower the grid's `spacing`, or move its `origin`")
        }
        _ => ("", ""),
    };
    let has_no_places = counts.candidates() == 0 && !cause.is_empty();
    let error = if has_no_places {
        Code::Shortfall.error(format!("{what}: {cause}")).help(help)
    } else {
        with_mend(what, counts, Some(layer))
    };
    is_empty.then(|| error.about(layer.amount.key()))
}
