//! Picks, from many seated props, the few that hide most: greedy set cover with lazy evaluation.

use super::{
    CoverFamily, CoverSize,
    samples::{Effect, LEAST_RADIUS, Samples},
};
use crate::survey::Piece;
use glam::DVec2;
use rayon::prelude::*;
use std::collections::BinaryHeap;
use strew_geometry::{PlanGrid, Rect, TriangleTree, heading, plan};
use strew_model::{Address, Purpose, Seated, Tile};

/// Multiplies the score of a prop that leaves no sliver beside it, since a sliver costs another prop.
const FINISHING_BONUS: f64 = 1.5;
/// Multiplies the score of a prop that the spacing forbids. If it still wins, its samples wait for a later pass with
/// less spacing, and are not given to a much worse prop now.
const CROWDED_DISCOUNT: f64 = 0.75;
/// Each asset's score varies from place to place between this and 1, so that the largest does not win everywhere.
const LEAST_ASSET_PREFERENCE: f64 = 0.72;
/// How strongly each place pulls props to one side of the seam, so that they do not lie in a line.
const SIDE_PREFERENCE: f64 = 1.2;
/// How many companions a prop of the first pass asks for: one of these, at random.
const COMPANION_COUNTS: [u32; 6] = [0, 0, 1, 1, 2, 4];
/// A score goes with the radius to this power: a mild cost for size, so that a small gap gets a small prop.
const SIZE_EXPONENT: f64 = -0.3;
/// A companion is aimed at least this many of its host's radii away, which is just beside it.
const LEAST_COMPANION_RADII: f64 = 1.2;
/// The most that a companion's radius may be is drawn from these shares of its host's, so that it is the smaller.
const COMPANION_SIZES: [f64; 2] = [0.55, 0.95];
/// A companion is within this many usual radii of its aim, or it would not read as part of the clump.
const COMPANION_SEARCH_RADII: f64 = 1.5;
/// Companions keep this share of the sum of two radii apart. A radius overstates a footprint, so they seldom meet.
const COMPANION_GAP: f64 = 0.7;

/// Positions among the candidates.
#[derive(Default)]
pub(super) struct Chosen {
    pub kept: Vec<usize>,
    /// For each candidate, whether it would hide something but for the spacing.
    pub is_crowded_out: Vec<bool>,
}

/// Orders candidates by score, and equal scores by id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry {
    /// The bits of a positive number sort as it does.
    score_bits: u64,
    id: u64,
    index: usize,
}

pub(super) struct Chooser<'a> {
    candidates: &'a [Seated],
    family: &'a CoverFamily<'a>,
    trees: Vec<TriangleTree>,
    grid: PlanGrid,
}

impl<'a> Chooser<'a> {
    pub fn new(candidates: &'a [Seated], family: &'a CoverFamily<'a>) -> Self {
        let trees = family.meshes.iter().map(|mesh| TriangleTree::new(mesh.corners())).collect();
        let place = |index: usize| Rect::around(plan(candidates[index].prop.spot), 0.0);
        Self { candidates, family, trees, grid: PlanGrid::new(candidates.len(), Rect::EVERYWHERE, place) }
    }

    /// Scores mostly fall as samples are hidden, so only the head of the queue is ever scored again.
    pub fn choose(&self, showing: &[Piece], placed: &[Seated], spacing: f64) -> Chosen {
        let mut samples = Samples::new(showing, self.family.prop_size);
        let mut is_crowded = vec![false; self.candidates.len()];
        placed.iter().for_each(|seated| self.mark_crowded(seated, spacing, &mut is_crowded));
        let entry = |index: usize, score: f64| QueueEntry {
            score_bits: score.to_bits(),
            id: self.candidates[index].prop.id,
            index,
        };
        let first_entry = |index: usize| {
            let (seated, asset) = (&self.candidates[index], usize::from(self.candidates[index].prop.asset));
            let (hides, effect) =
                samples.measure(seated, self.family.transform(seated), self.family.meshes[asset], &self.trees[asset]);
            let score = self.score(seated, &effect, is_crowded[index]);
            (hides, (score > 0.0).then(|| entry(index, score)))
        };
        let (hides, entries): (Vec<_>, Vec<_>) = (0..self.candidates.len()).into_par_iter().map(first_entry).unzip();
        let mut queue = BinaryHeap::from_iter(entries.into_iter().flatten());
        let mut is_crowded_out = vec![false; self.candidates.len()];
        queue.iter().for_each(|&QueueEntry { index, .. }| is_crowded_out[index] = is_crowded[index]);
        let mut kept = Vec::new();
        while let Some(QueueEntry { index, .. }) = queue.pop() {
            let effect = samples.effect(&self.candidates[index], &hides[index]);
            if effect.hidden == 0 {
                continue;
            }
            let score = self.score(&self.candidates[index], &effect, is_crowded[index]);
            if queue.peek().is_some_and(|&next| next > entry(index, score)) {
                queue.push(entry(index, score));
                continue;
            }
            samples.hide(&self.candidates[index], &hides[index]);
            if is_crowded[index] {
                is_crowded_out[index] = true;
            } else {
                self.mark_crowded(&self.candidates[index], spacing, &mut is_crowded);
                kept.push(index);
            }
        }
        Chosen { kept, is_crowded_out }
    }

    fn mark_crowded(&self, seated: &Seated, spacing: f64, is_crowded: &mut [bool]) {
        self.grid.visit(Rect::around(plan(seated.prop.spot), spacing), |index| {
            is_crowded[index] |= self.candidates[index].crowds(seated, spacing);
        });
    }

    /// Of two candidates that hide the same, the smaller scores more.
    fn score(&self, seated: &Seated, effect: &Effect, is_crowded: bool) -> f64 {
        let size_discount = libm::pow(f64::from(seated.radius).max(LEAST_RADIUS), SIZE_EXPONENT);
        let finishing = if effect.finishes { FINISHING_BONUS } else { 1.0 };
        let crowding = if is_crowded { CROWDED_DISCOUNT } else { 1.0 };
        effect.hidden as f64 * self.local_preference(seated, effect.offset) * size_discount * finishing * crowding
    }

    /// A random factor, fixed within a cell one prop wide, for the asset and for the side of the seam that it lies on.
    fn local_preference(&self, seated: &Seated, offset: DVec2) -> f64 {
        let CoverFamily { address, assets, prop_size: CoverSize { largest, .. }, .. } = self.family;
        let place = Tile::of(plan(seated.prop.spot), 2.0 * largest);
        let address = address.purpose(Purpose::CoverPreference).cell(place.x, place.z);
        let asset =
            address.with(assets[usize::from(seated.prop.asset)].0).stream().between([LEAST_ASSET_PREFERENCE, 1.0]);
        asset * libm::exp(SIDE_PREFERENCE * heading(address.stream().angle()).dot(offset))
    }

    /// Smaller props in clumps around some of `kept`, so that cover does not read as a string of beads.
    pub fn companions(&self, kept: &[usize]) -> Vec<usize> {
        let mut is_taken = vec![false; self.candidates.len()];
        kept.iter().for_each(|&index| is_taken[index] = true);
        let mut companions = Vec::new();
        for host in kept.iter().map(|&index| &self.candidates[index]) {
            let mut stream = Address(host.prop.id).purpose(Purpose::CoverCompanions).stream();
            for _ in 0..COMPANION_COUNTS[stream.below(COMPANION_COUNTS.len())] {
                let away = f64::from(host.radius) * (LEAST_COMPANION_RADII + stream.exponential());
                let aim = plan(host.prop.spot) + heading(stream.angle()) * away;
                let found = self.companion_at(aim, host.radius * stream.between(COMPANION_SIZES) as f32, &is_taken);
                found.into_iter().for_each(|index| is_taken[index] = true);
                companions.extend(found);
            }
        }
        companions
    }

    /// The candidate nearest to `aim` that is no wider than `radius`, and keeps clear of those taken.
    fn companion_at(&self, aim: DVec2, radius: f32, is_taken: &[bool]) -> Option<usize> {
        let reach = COMPANION_SEARCH_RADII * self.family.prop_size.usual;
        let near = self.grid.near(Rect::around(aim, reach + 2.0 * self.family.prop_size.largest));
        let taken: Vec<&Seated> = near.iter().filter(|&&at| is_taken[at]).map(|&at| &self.candidates[at]).collect();
        let distance = |index: usize| plan(self.candidates[index].prop.spot).distance(aim);
        let fits = |&index: &usize| {
            let seated = &self.candidates[index];
            seated.radius <= radius
                && distance(index) < reach
                && !taken
                    .iter()
                    .any(|other| seated.crowds(other, COMPANION_GAP * f64::from(seated.radius + other.radius)))
        };
        near.iter().copied().filter(fits).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }
}
