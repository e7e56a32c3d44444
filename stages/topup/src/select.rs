//! Meeting a count: of the props that survived thinning, take the first so many in the whole layer.

use crate::{CandidateCounts, Verdicts};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::{Rect, plan};
use strew_model::{GatedSpots, Reason, Seated, Seats, Spot};

/// A place in the layer's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rank {
    /// Ranks are never negative, so their bits sort as they do.
    bits: u32,
    id: u64,
}

impl Rank {
    fn of(rank: f32, id: u64) -> Self {
        Self { bits: rank.to_bits(), id }
    }
}

/// A tile's survivors in order, by the node that they are on when that matters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survivors {
    #[serde(with = "pairs")]
    pub by_home: BTreeMap<Option<u64>, Vec<Rank>>,
    /// How many spots passed the gate.
    #[serde(rename = "offered")]
    pub passed_gate: u64,
}

/// A map as a list, since JSON has no key for `None`.
mod pairs {
    use super::{BTreeMap, Deserialize, Rank};

    type ByHome = BTreeMap<Option<u64>, Vec<Rank>>;

    pub fn serialize<S: serde::Serializer>(map: &ByHome, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(map)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(input: D) -> Result<ByHome, D::Error> {
        Vec::<(Option<u64>, Vec<Rank>)>::deserialize(input).map(BTreeMap::from_iter)
    }
}

/// The last rank to take on each node; `None` stands for the whole layer. A node that is absent gets nothing.
pub type RankLimits = Vec<(Option<u64>, Rank)>;

/// The ranks of the props that thinning kept.
pub fn survivors(seats: &Seats, verdicts: &Verdicts) -> Survivors {
    let mut by_home: BTreeMap<Option<u64>, Vec<Rank>> = BTreeMap::new();
    // A prop that was deleted by hand keeps its place in the count, so that none appears in its stead.
    for (seated, _) in
        seats.seated.iter().zip(verdicts).filter(|(_, verdict)| matches!(verdict, None | Some(Reason::Deleted)))
    {
        by_home.entry(seated.home).or_default().push(Rank::of(seated.rank, seated.prop.id));
    }
    by_home.values_mut().for_each(|ranks| ranks.sort_unstable());
    Survivors { by_home, passed_gate: (seats.seated.len() + seats.refused.len()) as u64 }
}

/// A number of props on one node, or with no node, on the whole layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(Option<u64>, u64)", into = "(Option<u64>, u64)")]
pub struct NodeCount {
    pub home: Option<u64>,
    pub count: u64,
}

impl From<(Option<u64>, u64)> for NodeCount {
    fn from((home, count): (Option<u64>, u64)) -> Self {
        Self { home, count }
    }
}

impl From<NodeCount> for (Option<u64>, u64) {
    fn from(node: NodeCount) -> Self {
        (node.home, node.count)
    }
}

/// How a count is shared among tiles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allocation {
    /// One for each tile. It holds the tile's own last rank, not the layer's, so it changes only with the tile's share.
    #[serde(rename = "cuts")]
    pub limits: Vec<RankLimits>,
    /// The nodes that fall short, and by how many.
    pub missing: Vec<NodeCount>,
    /// How many spots passed the gate.
    #[serde(rename = "offered")]
    pub passed_gate: u64,
}

/// Takes the first so many survivors on each node, by quickselect. `wanted` is sorted by node.
pub fn allocate(tiles: &[&Survivors], wanted: &[NodeCount]) -> Allocation {
    let mut pooled: BTreeMap<Option<u64>, Vec<Rank>> = BTreeMap::new();
    for (home, ranks) in tiles.iter().flat_map(|tile| &tile.by_home) {
        pooled.entry(*home).or_default().extend(ranks);
    }
    let (mut lasts, mut missing) = (BTreeMap::new(), Vec::new());
    for &NodeCount { home, count } in wanted.iter().filter(|node| node.count > 0) {
        let ranks = pooled.entry(home).or_default();
        if count > ranks.len() as u64 {
            missing.push(NodeCount { home, count: count - ranks.len() as u64 });
        }
        if let Some(last) = ranks.len().min(count as usize).checked_sub(1) {
            lasts.insert(home, *ranks.select_nth_unstable(last).1);
        }
    }
    let limits_of = |tile: &&Survivors| {
        let own_last = |(home, ranks): (&Option<u64>, &Vec<Rank>)| {
            let last = lasts.get(home)?;
            Some((*home, *ranks[..ranks.partition_point(|rank| rank <= last)].last()?))
        };
        tile.by_home.iter().filter_map(own_last).collect()
    };
    Allocation {
        limits: tiles.iter().map(limits_of).collect(),
        missing,
        passed_gate: tiles.iter().map(|tile| tile.passed_gate).sum(),
    }
}

/// The nodes that miss nothing, each with its last rank on any tile.
pub(crate) fn full_nodes(limits: &[RankLimits], missing: &[NodeCount]) -> RankLimits {
    let mut lasts: RankLimits = limits.concat();
    lasts.sort_unstable();
    let mut lasts: BTreeMap<Option<u64>, Rank> = lasts.into_iter().collect();
    for node in missing {
        lasts.remove(&node.home);
    }
    lasts.into_iter().collect()
}

/// The spots without those that rank after the last prop of a node in `full`.
pub fn still_wanted(gated: &GatedSpots, full: &RankLimits) -> GatedSpots {
    let is_wanted = |spot: &&Spot| match full.binary_search_by_key(&spot.home, |node| node.0) {
        Ok(node) => Rank::of(spot.rank, spot.id) <= full[node].1,
        Err(_) => true,
    };
    GatedSpots {
        spots: gated.spots.iter().filter(is_wanted).copied().collect(),
        refused: gated.refused.clone(),
        ..GatedSpots::default()
    }
}

/// The props that a tile keeps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// Indexes the tile's seated props, in order.
    #[serde(with = "bits")]
    pub kept: Vec<u32>,
    /// What became of every seated prop.
    #[serde(rename = "account")]
    pub counts: CandidateCounts,
    /// Holds the centre of each that is kept.
    pub bounds: Rect,
}

/// Rising numbers as a bit for each number up to the last, since most of those are among them.
mod bits {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(numbers: &[u32], out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            return numbers.serialize(out);
        }
        let mut words = vec![0_u64; numbers.last().map_or(0, |last| *last as usize / 64 + 1)];
        numbers.iter().for_each(|number| words[*number as usize / 64] |= 1 << (number % 64));
        words.serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u32>, D::Error> {
        let words = Vec::<u64>::deserialize(input)?;
        let mut numbers = Vec::with_capacity(words.iter().map(|word| word.count_ones() as usize).sum());
        for (first, mut word) in (0..).step_by(64).zip(words) {
            while word != 0 {
                numbers.push(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
        Ok(numbers)
    }
}

/// Takes the survivors up to `limits`, or all of them. With no verdicts, nothing was thinned out.
pub fn select(seats: &Seats, verdicts: Option<&Verdicts>, limits: Option<&RankLimits>) -> Selection {
    let lasts: Option<BTreeMap<Option<u64>, Rank>> = limits.map(|limits| limits.iter().copied().collect());
    let is_taken = |home, rank| lasts.as_ref().is_none_or(|lasts| lasts.get(&home).is_some_and(|last| rank <= *last));
    let (mut kept, mut counts) = (Vec::with_capacity(seats.seated.len()), CandidateCounts::default());
    for (index, seated) in seats.seated.iter().enumerate() {
        match verdicts.and_then(|verdicts| verdicts[index]) {
            Some(reason) => *counts.refused.entry(reason).or_default() += 1,
            None if is_taken(seated.home, Rank::of(seated.rank, seated.prop.id)) => kept.push(index as u32),
            None => counts.spare += 1,
        }
    }
    counts.kept = kept.len() as u64;
    let bounds = Rect::of(kept.iter().map(|&index| plan(seats.seated[index as usize].prop.spot)));
    Selection { kept, counts, bounds }
}

impl Selection {
    pub fn of<'a>(&'a self, seats: &'a Seats) -> impl Iterator<Item = &'a Seated> {
        self.kept.iter().map(|&index| &seats.seated[index as usize])
    }
}
