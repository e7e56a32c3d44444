//! Converging on a count: ask for more candidates until enough have seated, then take the first so many.
//!
//! Only the candidates ahead of a prop decide whether it is kept, so asking for more never changes the result.

use crate::select::{Allocation, NodeCount, RankLimits, full_nodes};
use strew_model::{Target, round_up_geometric};

/// No count is given up before it has had this many spots...
const LEAST_SPOTS: u64 = 20_000;
/// ...or this many, if each has to find its wall...
const LEAST_SPOTS_AT_WALLS: u64 = 2_000;
/// ...and this many for each prop, unless the ground is plainly full.
const SPOTS_EACH: u64 = 60;
/// Once about this many candidates have given no spot, they have shown why, and it is worth asking if any could pass.
const FEWEST_FOR_DOUBT: f64 = 2_000.0;
/// Effort is rounded up to fixed steps, so that most edits leave it alone and cached jobs are used again. The steps are
/// doublings, unless the count is past this, where a doubling would waste too much work...
const LARGE_COUNT: u64 = 50_000;
/// ...and there are this many steps in each doubling.
const FINE_STEPS: f64 = 4.0;
/// The growth of effort near jamming, where a smaller step would show no gain either way.
const DOUBLING: f64 = 2.0;

/// The state of one part's top-up.
///
/// Seat and thin the candidates at `effort`, allocate `wanted` among the survivors, and pass that to `advance`.
#[derive(Clone, Debug)]
pub struct CountTopUp {
    wanted: Vec<NodeCount>,
    total: u64,
    /// Whether the count is of the whole layer, and not of each node.
    is_whole_layer: bool,
    /// How many steps of effort there are in a doubling.
    steps: f64,
    /// In the units of the pattern: candidates per square metre, or members for each patch.
    effort: f64,
    first_effort: f64,
    previous_effort: f64,
    most_effort: f64,
    least_spots: u64,
    /// How many props were lacking at first, and after each pass.
    lacking: Vec<u64>,
    full_nodes: RankLimits,
}

/// What follows a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Another pass, with more effort.
    Continue,
    Met,
    GivenUp,
}

impl CountTopUp {
    /// `held` says how many props that are held by hand count toward the target on a node, or on the whole layer.
    pub fn new(target: &Target, held: impl Fn(Option<u64>) -> u64, first_effort: f64, most_effort: f64) -> Self {
        let less_held = |home, count: u64| NodeCount { home, count: count.saturating_sub(held(home)) };
        let wanted: Vec<NodeCount> = match target {
            Target::Each(nodes) => nodes.iter().map(|(&home, node)| less_held(Some(home), node.wanted)).collect(),
            _ => vec![less_held(None, target.count())],
        };
        let total = wanted.iter().map(|node| node.count).sum();
        let steps = if total > LARGE_COUNT { FINE_STEPS } else { 1.0 };
        let effort = round_up_geometric(first_effort, steps).min(most_effort);
        Self {
            wanted,
            total,
            is_whole_layer: matches!(target, Target::Count(_)),
            steps,
            effort,
            first_effort: effort,
            previous_effort: effort,
            most_effort,
            least_spots: LEAST_SPOTS,
            lacking: vec![total],
            full_nodes: RankLimits::new(),
        }
    }

    /// For props that go against walls, or on them. Many spots lead to the same stretch of wall, so fewer show that none will do.
    pub fn at_walls(self, is_so: bool) -> Self {
        Self { least_spots: if is_so { LEAST_SPOTS_AT_WALLS } else { self.least_spots }, ..self }
    }

    /// How many candidates the next pass should try.
    pub fn effort(&self) -> f64 {
        self.effort
    }

    /// Sorted by node.
    pub fn wanted(&self) -> &[NodeCount] {
        &self.wanted
    }

    /// The props that are wanted on all nodes together.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The nodes that have all their props, each with its last. They take no part in the effort that others need.
    pub fn full_nodes(&self) -> &RankLimits {
        &self.full_nodes
    }

    /// How many props were lacking at first, and after each pass.
    pub fn lacking(&self) -> &[u64] {
        &self.lacking
    }

    /// Whether a pass has tried so much in vain that the rules may allow no ground at all.
    pub fn doubts_the_ground(&self, pass: &Allocation) -> bool {
        pass.passed_gate == 0 && self.total as f64 * self.effort / self.first_effort >= FEWEST_FOR_DOUBT
    }

    /// Says that no candidate can pass the gate, so that this pass is the last.
    pub fn end_search(&mut self) {
        self.most_effort = self.effort;
    }

    /// Takes the result of a pass. Unless the answer is `Continue`, that pass's allocation is final.
    pub fn advance(&mut self, pass: &Allocation) -> Progress {
        self.lacking.push(pass.missing.iter().map(|node| node.count).sum());
        if pass.missing.is_empty() {
            return Progress::Met;
        }
        let enough_spots = self.least_spots + if self.is_jammed() { 0 } else { SPOTS_EACH * self.total };
        if self.effort >= self.most_effort || pass.passed_gate > enough_spots {
            return Progress::GivenUp;
        }
        self.full_nodes = full_nodes(&pass.limits, &pass.missing);
        let worst = pass.missing.iter().map(|missing| self.wanted_over_found(missing)).fold(1.0, f64::max);
        self.previous_effort = self.effort;
        let grown = self.effort * growth(worst, self.lacking.len() - 1);
        self.effort = round_up_geometric(grown, self.steps).min(self.most_effort);
        Progress::Continue
    }

    /// Whether the ground is full: under half of the count is met, and twice the effort or more gained under a tenth.
    fn is_jammed(&self) -> bool {
        /// Fewer than this many times the props of the pass before is next to no gain.
        const SMALL_GAIN: f64 = 1.1;
        /// A count that is met beyond this share gets its full effort.
        const MOST_MET_SHARE: f64 = 0.5;
        let [.., before, now] = self.lacking[..] else { return false };
        let [before, now] = [before, now].map(|lacking| (self.total - lacking) as f64);
        self.is_whole_layer
            && self.effort >= DOUBLING * self.previous_effort
            && now < (SMALL_GAIN * before).min(MOST_MET_SHARE * self.total as f64)
    }

    /// The props that a node wants, divided by those that it has.
    fn wanted_over_found(&self, missing: &NodeCount) -> f64 {
        /// A node with no props is taken to have this many, so that the ratio is finite.
        const FEWEST_FOUND: f64 = 0.25;
        let wanted = self.wanted[self.wanted.partition_point(|node| node.home < missing.home)].count;
        wanted as f64 / ((wanted - missing.count) as f64).max(FEWEST_FOUND)
    }
}

/// How many times more effort to make after so many `passes`, when a node wants `ratio` times the props that it has.
fn growth(ratio: f64, passes: usize) -> f64 {
    /// Aims a little over, since one more pass costs more than a few spare candidates.
    const OVERSHOOT: f64 = 1.05;
    /// The least growth in the first passes. A count that is still short after them is near jamming, and doubles.
    const LEAST_EARLY_GROWTH: f64 = 1.1;
    const EARLY_PASSES: usize = 2;
    /// Far short, the cause is usually a gate and not crowding, so the effort needed is nearer to the ratio itself.
    const MOST_OVER_RATIO: f64 = 1.5;
    /// A pass that found next to nothing says little of what is needed, so one step is bounded.
    const MOST_GROWTH: f64 = 16.0;
    let least = if passes > EARLY_PASSES { DOUBLING } else { LEAST_EARLY_GROWTH };
    // Under a spacing each further prop costs more than the last, which the square allows for.
    (ratio * ratio * OVERSHOOT).clamp(least, (MOST_OVER_RATIO * ratio).clamp(DOUBLING, MOST_GROWTH))
}
