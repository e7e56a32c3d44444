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
/// A pass that found next to nothing says little of what is needed, so one step is bounded.
const MOST_GROWTH: f64 = 16.0;

/// How many props some effort gave.
#[derive(Clone, Copy, Debug, Default)]
struct Yield {
    effort: f64,
    props: f64,
}

impl Yield {
    /// Whether the ground is filling up: the effort since `before` gained under half as many props for each unit.
    fn is_slowing(self, before: Self) -> bool {
        (self.props - before.props) * before.effort < 0.5 * before.props * (self.effort - before.effort)
    }

    /// An upper bound on the props at a greater effort. A later candidate has more rivals, so the rate of gain never rises.
    fn most_props_at(self, effort: f64, before: Self) -> f64 {
        /// The gain is a Poisson count. Its mean is under it plus so many standard deviations, and so many props.
        const DEVIATIONS: f64 = 3.0;
        const SPARE: f64 = 6.0;
        let gain = (self.props - before.props).max(0.0);
        let rate = (gain + DEVIATIONS * gain.sqrt() + SPARE) / (self.effort - before.effort);
        self.props + rate * (effort - self.effort)
    }
}

/// The state of one part's top-up.
///
/// Seat and thin the candidates at `effort`, allocate `wanted` among the survivors, and pass that to `advance`.
#[derive(Clone, Debug)]
pub struct CountTopUp {
    wanted: Vec<NodeCount>,
    total: u64,
    /// Whether the count is of the whole layer, and not of each node.
    is_whole_layer: bool,
    has_weights: bool,
    /// How many steps of effort there are in a doubling.
    steps: f64,
    /// In the units of the pattern: candidates per square metre, or members for each patch.
    effort: f64,
    first_effort: f64,
    /// The effort at which to judge again how much more is needed. On ground that is filling up, passes double their way to it.
    aim: f64,
    aims_reached: usize,
    at_last_aim: Yield,
    at_last_pass: Yield,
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
            has_weights: false,
            steps,
            effort,
            first_effort: effort,
            aim: effort,
            aims_reached: 0,
            at_last_aim: Yield::default(),
            at_last_pass: Yield::default(),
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

    /// For ground where some spots are likelier than others. The pass of most effort takes them all, and so may gain far
    /// more than those before it.
    pub fn with_weights(self, has_weights: bool) -> Self {
        Self { has_weights, ..self }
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
        let lacking = pass.missing.iter().map(|node| node.count).sum();
        self.lacking.push(lacking);
        if pass.missing.is_empty() {
            return Progress::Met;
        }
        let now = Yield { effort: self.effort, props: (self.total - lacking) as f64 };
        let before = std::mem::replace(&mut self.at_last_pass, now);
        if self.effort >= self.aim.min(self.most_effort) {
            let enough_spots = if self.is_jammed(now) { self.least_spots } else { self.most_spots() };
            if self.effort >= self.most_effort || pass.passed_gate > enough_spots {
                return Progress::GivenUp;
            }
            self.aim_further(now, pass);
        }
        let is_filling = self.is_whole_layer && !self.has_weights && now.is_slowing(before);
        if is_filling && now.most_props_at(self.last_effort(pass), before) < self.total as f64 {
            return Progress::GivenUp;
        }
        self.effort = if is_filling { self.aim.min(DOUBLING * self.effort) } else { self.aim };
        Progress::Continue
    }

    fn aim_further(&mut self, now: Yield, pass: &Allocation) {
        (self.at_last_aim, self.aims_reached) = (now, self.aims_reached + 1);
        self.full_nodes = full_nodes(&pass.limits, &pass.missing);
        let worst = pass.missing.iter().map(|missing| self.wanted_over_found(missing)).fold(1.0, f64::max);
        let grown = self.effort * growth(worst, self.aims_reached);
        self.aim = round_up_geometric(grown, self.steps).min(self.most_effort);
    }

    /// No further aim is set once a pass has had more spots than this.
    fn most_spots(&self) -> u64 {
        self.least_spots + SPOTS_EACH * self.total
    }

    /// An upper bound on the effort of the last pass.
    fn last_effort(&self, pass: &Allocation) -> f64 {
        /// Spots follow effort to within this factor.
        const DOUBT: f64 = 1.2;
        let enough = DOUBT * self.effort * self.most_spots() as f64 / pass.passed_gate as f64;
        if self.aim > enough { self.aim } else { (MOST_GROWTH * enough).min(self.most_effort) }
    }

    /// Whether the ground is full: under half of the count is met, and twice the effort or more gained under a tenth.
    fn is_jammed(&self, now: Yield) -> bool {
        /// Fewer than this many times the props of the pass before is next to no gain.
        const SMALL_GAIN: f64 = 1.1;
        /// A count that is met beyond this share gets its full effort.
        const MOST_MET_SHARE: f64 = 0.5;
        self.is_whole_layer
            && now.effort >= DOUBLING * self.at_last_aim.effort
            && now.props < (SMALL_GAIN * self.at_last_aim.props).min(MOST_MET_SHARE * self.total as f64)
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
    let least = if passes > EARLY_PASSES { DOUBLING } else { LEAST_EARLY_GROWTH };
    // Under a spacing each further prop costs more than the last, which the square allows for.
    (ratio * ratio * OVERSHOOT).clamp(least, (MOST_OVER_RATIO * ratio).clamp(DOUBLING, MOST_GROWTH))
}
