//! Picks, from many seated props, the few that hide most.

use super::{CoverFamily, CoverSize, marks::Marks};
use crate::survey::Piece;
use glam::DVec2;
use std::collections::BinaryHeap;
use strew_geometry::{PlanGrid, Rect, TriangleTree, heading, plan};
use strew_model::{Address, Purpose, Seated, Tile};

/// A prop that closes a gap is worth this many that hide as much but leave a sliver.
const FINISHING: f64 = 1.5;
/// What the spacing forbids still holds its place for a later pass, against props that hide less than this share of it.
const PATIENCE: f64 = 0.75;
/// Each asset's worth varies from place to place between this and 1, so that the largest does not win everywhere.
const LEAST_FAVOUR: f64 = 0.72;
/// How strongly each place pulls props to its side of the seam.
const STAGGER: f64 = 1.2;
/// How many companions a prop of the first pass asks for: one of these, at random.
const CLUMPS: [u32; 6] = [0, 0, 1, 1, 2, 4];

/// Positions among the candidates.
#[derive(Default)]
pub(super) struct Chosen {
    pub kept: Vec<usize>,
    /// For each candidate, whether it would hide something but for the spacing.
    pub is_crowded_out: Vec<bool>,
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

    /// Greedy set cover. Worth mostly falls as marks close, so only the best so far is ever weighed again.
    pub fn choose(&self, showing: &[Piece], placed: &[Seated], spacing: f64) -> Chosen {
        let mut marks = Marks::new(showing, self.family.prop_size);
        let mut is_crowded = vec![false; self.candidates.len()];
        placed.iter().for_each(|seated| self.crowd(seated, spacing, &mut is_crowded));
        // The bits of a positive number sort as it does.
        let entry = |index: usize, worth: f64| (worth.to_bits(), self.candidates[index].prop.id, index);
        let weighed = (0..self.candidates.len()).map(|index| (index, self.weigh(index, &marks, is_crowded[index]).0));
        let mut queue: BinaryHeap<_> = weighed.filter(|it| it.1 > 0.0).map(|(at, worth)| entry(at, worth)).collect();
        let mut is_crowded_out = vec![false; self.candidates.len()];
        queue.iter().for_each(|&(.., index)| is_crowded_out[index] = is_crowded[index]);
        let mut kept = Vec::new();
        while let Some((.., index)) = queue.pop() {
            let (worth, hidden) = self.weigh(index, &marks, is_crowded[index]);
            if hidden.is_empty() {
                continue;
            }
            if queue.peek().is_some_and(|&next| next > entry(index, worth)) {
                queue.push(entry(index, worth));
                continue;
            }
            marks.close(&hidden);
            if is_crowded[index] {
                is_crowded_out[index] = true;
            } else {
                self.crowd(&self.candidates[index], spacing, &mut is_crowded);
                kept.push(index);
            }
        }
        Chosen { kept, is_crowded_out }
    }

    fn crowd(&self, seated: &Seated, spacing: f64, is_crowded: &mut [bool]) {
        self.grid.visit(Rect::around(plan(seated.prop.spot), spacing), |index| {
            is_crowded[index] |= self.candidates[index].crowds(seated, spacing);
        });
    }

    /// A candidate's worth, and the marks that it hides. Of two that hide the same, the smaller is worth more.
    fn weigh(&self, index: usize, marks: &Marks, is_crowded: bool) -> (f64, Vec<usize>) {
        let seated = &self.candidates[index];
        let effect = marks.effect(seated, self.family.transform(seated), &self.trees[usize::from(seated.prop.asset)]);
        let thrift = libm::pow(f64::from(seated.radius).max(1e-6), -0.3);
        let finishing = if effect.finishes { FINISHING } else { 1.0 };
        let patience = if is_crowded { PATIENCE } else { 1.0 };
        (effect.hidden.len() as f64 * self.favour(seated, effect.offset) * thrift * finishing * patience, effect.hidden)
    }

    /// What this place likes: some assets more than others, and props that lie to one side of the seam.
    fn favour(&self, seated: &Seated, offset: DVec2) -> f64 {
        let CoverFamily { address, assets, prop_size: CoverSize { largest, .. }, .. } = self.family;
        let place = Tile::of(plan(seated.prop.spot), 2.0 * largest);
        let address = address.purpose(Purpose::CoverPreference).cell(place.x, place.z);
        let asset = address.with(assets[usize::from(seated.prop.asset)].0).stream().between([LEAST_FAVOUR, 1.0]);
        asset * libm::exp(STAGGER * heading(address.stream().angle()).dot(offset))
    }

    /// Smaller props in clumps around some of `kept`, so that cover does not read as a string of beads.
    pub fn companions(&self, kept: &[usize]) -> Vec<usize> {
        let mut is_taken = vec![false; self.candidates.len()];
        kept.iter().for_each(|&index| is_taken[index] = true);
        let mut companions = Vec::new();
        for host in kept.iter().map(|&index| &self.candidates[index]) {
            let mut stream = Address(host.prop.id).purpose(Purpose::CoverCompanions).stream();
            for _ in 0..CLUMPS[stream.below(CLUMPS.len())] {
                let away = f64::from(host.radius) * (1.2 + stream.exponential());
                let aim = plan(host.prop.spot) + heading(stream.angle()) * away;
                let found = self.companion_at(aim, host.radius * stream.between([0.55, 0.95]) as f32, &is_taken);
                found.into_iter().for_each(|index| is_taken[index] = true);
                companions.extend(found);
            }
        }
        companions
    }

    /// The candidate nearest to `aim` that is no wider than `radius`, and at most touches those taken.
    fn companion_at(&self, aim: DVec2, radius: f32, is_taken: &[bool]) -> Option<usize> {
        let reach = 1.5 * self.family.prop_size.usual;
        let near = self.grid.near(Rect::around(aim, reach + 2.0 * self.family.prop_size.largest));
        let taken: Vec<&Seated> = near.iter().filter(|&&at| is_taken[at]).map(|&at| &self.candidates[at]).collect();
        let distance = |index: usize| plan(self.candidates[index].prop.spot).distance(aim);
        let fits = |&index: &usize| {
            let seated = &self.candidates[index];
            seated.radius <= radius
                && distance(index) < reach
                && !taken.iter().any(|other| seated.crowds(other, 0.7 * f64::from(seated.radius + other.radius)))
        };
        near.iter().copied().filter(fits).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }
}
