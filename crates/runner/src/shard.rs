//! Divides the tiles among the machines of a farm.
//!
//! A shard owns a compact block of tiles. It goes through the whole build, taking what the cache has, and runs only
//! the jobs on its block and those that they read. A step that needs every tile ends the pass until all are cached.

use std::{collections::BTreeMap, str::FromStr};

/// More than any farm has, so a larger number is a mistake.
const MOST_SHARDS: u64 = 100_000;

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            None => Err("write it as I/N, such as 2/8 for the second of eight".into()),
            Some((_, count)) if !(1..=MOST_SHARDS).contains(&count) => Err(format!("N is from 1 to {MOST_SHARDS}")),
            Some((number, count)) if !(1..=count).contains(&number) => Err(format!("shards go from 1 to {count}")),
            Some((number, count)) => Ok(Self { number, count }),
        }
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

/// One side of a line through the tiles.
struct HalfPlane {
    is_across_x: bool,
    pivot: [i64; 2],
    is_before: bool,
}

fn order([x, z]: [i64; 2], is_across_x: bool) -> [i64; 2] {
    if is_across_x { [x, z] } else { [z, x] }
}

/// A shard's tiles. The blocks of all shards cover the whole plane, once.
pub(crate) struct Block(Vec<HalfPlane>);

impl Block {
    /// Recursive coordinate bisection: halves the longer side until each shard has about the same weight of tiles.
    pub fn of(shard: Shard, weights: &BTreeMap<[i64; 2], u64>) -> Self {
        let mut tiles: Vec<([i64; 2], u64)> = weights.iter().map(|(tile, weight)| (*tile, *weight)).collect();
        let (mut before, mut count, mut sides) = (shard.number - 1, shard.count, Vec::new());
        while count > 1 {
            let span = |axis: usize| {
                let along = || tiles.iter().map(|(tile, _)| tile[axis]);
                along().max().zip(along().min()).map(|(high, low)| high.abs_diff(low))
            };
            let (is_across_x, half) = (span(0) > span(1), count / 2);
            tiles.sort_unstable_by_key(|(tile, _)| order(*tile, is_across_x));
            let (share, mut sum) = (tiles.iter().map(|(_, weight)| weight).sum::<u64>() * half / count, 0);
            let first_after = tiles.iter().find(|(_, weight)| {
                sum += weight;
                sum > share
            });
            let pivot = first_after.map(|(tile, _)| order(*tile, is_across_x)).unwrap_or_default();
            let side = HalfPlane { is_across_x, pivot, is_before: before < half };
            tiles.retain(|(tile, _)| side.contains(*tile));
            (before, count) = if side.is_before { (before, half) } else { (before - half, count - half) };
            sides.push(side);
        }
        Self(sides)
    }

    pub fn contains(&self, tile: [i64; 2]) -> bool {
        self.0.iter().all(|side| side.contains(tile))
    }
}

impl HalfPlane {
    fn contains(&self, tile: [i64; 2]) -> bool {
        (order(tile, self.is_across_x) < self.pivot) == self.is_before
    }
}
