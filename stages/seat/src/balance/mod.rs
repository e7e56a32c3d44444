//! Whether bodies are in static balance.
//!
//! A member rests only on earlier ones, so forces are solved from the last to the first, each passing its load down.
//! Each member's forces are a linear programme over its contacts' friction cones, which are taken as pyramids inside
//! Coulomb's. One that cannot bear its load is solved again together with those above it, which may then press it
//! otherwise. Any solution found is a true equilibrium.

mod simplex;
mod weight;

pub(crate) use weight::Weight;

use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};
use weight::{Mass, Support};

/// The most friction that a balance may rely on, which is about that of dry wood on wood.
pub(crate) const DRY_FRICTION: f64 = 0.55;
/// What any push costs beside its sideways part, so that of two solutions the one with less force is taken.
const PUSH_COST: f64 = 0.1;
/// Pushes may add up to this many times the load on each body. More would be a wedge that nothing has driven in.
const MOST_PUSH: f64 = 5.0;
/// The most members that are solved together, and the most times that this is tried for one newcomer.
const LARGEST_BLOCK: usize = 24;
const MOST_BLOCKS: usize = 6;

/// One way that the bodies are weighed, and the direction in which gravity is tilted.
#[derive(Clone, Copy)]
struct LoadCase {
    is_shell: bool,
    toward: DVec3,
}

const CASES: [LoadCase; 5] = [
    LoadCase { is_shell: true, toward: DVec3::ZERO },
    LoadCase { is_shell: false, toward: DVec3::X },
    LoadCase { is_shell: false, toward: DVec3::NEG_X },
    LoadCase { is_shell: false, toward: DVec3::Z },
    LoadCase { is_shell: false, toward: DVec3::NEG_Z },
];

/// By member, the force at each of its supports.
type Forces = BTreeMap<usize, Vec<DVec3>>;

/// Bodies that are known to balance, with the forces that show it.
pub(crate) struct Balance {
    /// The coefficient.
    friction: f64,
    members: Vec<Weight>,
    /// For each member, the later ones that rest on it.
    above: Vec<Vec<usize>>,
    forces: [Forces; CASES.len()],
}

/// A newcomer that the others can bear, with the forces that it changes.
pub(crate) struct Addition {
    weight: Weight,
    forces: Vec<Forces>,
}

impl Balance {
    pub fn new(friction: f64) -> Self {
        Self { friction, members: Vec::new(), above: Vec::new(), forces: Default::default() }
    }

    /// Whether one body stays on things that are fixed.
    pub fn holds(weight: Weight) -> bool {
        Self::new(DRY_FRICTION).with(weight).is_some()
    }

    pub fn with(&self, weight: Weight) -> Option<Addition> {
        let solve = |case| Trial { balance: self, newcomer: &weight, case, changed: Forces::new() }.solve();
        let forces = (0..CASES.len()).map(solve).collect::<Option<_>>()?;
        Some(Addition { weight, forces })
    }

    pub fn add(&mut self, Addition { weight, forces }: Addition) {
        let below: BTreeSet<usize> = weight.supports.iter().filter_map(|support| support.member).collect();
        below.into_iter().for_each(|member| self.above[member].push(self.members.len()));
        self.above.push(Vec::new());
        self.members.push(weight);
        self.forces.iter_mut().zip(forces).for_each(|(all, changed)| all.extend(changed));
    }

    /// For each member, whether it is `removed`, or would fall without those that are.
    pub fn fallen_without(&self, removed: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut left, mut numbers) = (Self::new(self.friction), Vec::<Option<usize>>::new());
        for (member, weight) in self.members.iter().enumerate() {
            let renumbered = |support: &Support| match support.member {
                Some(below) => Some(Support { member: Some(numbers[below]?), ..*support }),
                None => Some(*support),
            };
            let weight = Weight { supports: weight.supports.iter().filter_map(renumbered).collect(), ..weight.clone() };
            let addition = if removed(member) { None } else { left.with(weight) };
            numbers.push(addition.as_ref().map(|_| left.members.len()));
            addition.into_iter().for_each(|addition| left.add(addition));
        }
        numbers.iter().map(Option::is_none).collect()
    }
}

/// The search for forces in one load case, once a newcomer is on top.
struct Trial<'a> {
    balance: &'a Balance,
    newcomer: &'a Weight,
    case: usize,
    changed: Forces,
}

/// A way that one support may push.
struct Push {
    member: usize,
    support: usize,
    direction: DVec3,
}

impl Trial<'_> {
    fn weight(&self, member: usize) -> &Weight {
        self.balance.members.get(member).unwrap_or(self.newcomer)
    }

    fn mass(&self, member: usize) -> Mass {
        if CASES[self.case].is_shell { self.weight(member).as_shell } else { self.weight(member).as_solid }
    }

    fn forces(&self, member: usize) -> &[DVec3] {
        self.changed.get(&member).or(self.balance.forces[self.case].get(&member)).map_or(&[], Vec::as_slice)
    }

    fn above(&self, member: usize) -> impl Iterator<Item = usize> {
        let bears_newcomer = self.newcomer.supports.iter().any(|support| support.member == Some(member));
        self.balance
            .above
            .get(member)
            .into_iter()
            .flatten()
            .copied()
            .chain(bears_newcomer.then_some(self.balance.members.len()))
    }

    fn solve(mut self) -> Option<Forces> {
        let (mut unsolved, mut block, mut blocks) = (BTreeSet::from([self.balance.members.len()]), Vec::new(), 0);
        while let Some(member) = unsolved.pop_last() {
            // Solving one of a block alone would undo what the block was solved for.
            let alone = if block.contains(&member) { None } else { self.solve_together(&[member]) };
            let solved = alone.or_else(|| {
                (block, blocks) = (self.block_over(member, &block), blocks + 1);
                unsolved.retain(|other| !block.contains(other));
                (block.len() > 1 && blocks <= MOST_BLOCKS).then(|| self.solve_together(&block))?
            })?;
            for (&member, forces) in &solved {
                let before = self.forces(member).iter().copied().chain(std::iter::repeat(DVec3::ZERO));
                let changes = self.weight(member).supports.iter().zip(before.zip(forces));
                let below = changes.filter(|(_, (old, new))| old != *new).filter_map(|(support, _)| support.member);
                unsolved.extend(below.filter(|below| !solved.contains_key(below)));
            }
            self.changed.extend(solved);
        }
        Some(self.changed)
    }

    /// A member and the nearest of those that rest on it, by breadth-first search, and then those of the last block.
    fn block_over(&self, member: usize, last: &[usize]) -> Vec<usize> {
        let (mut block, mut next) = (vec![member], 0);
        while let Some(&below) = block.get(next) {
            for above in self.above(below) {
                if block.len() < LARGEST_BLOCK && !block.contains(&above) {
                    block.push(above);
                }
            }
            next += 1;
            if next == block.len() && block.len() < LARGEST_BLOCK {
                block.extend(last.iter().filter(|other| !block.contains(other)).min().copied());
            }
        }
        block
    }

    /// The force on a member from gravity and from those above it outside `block`, and its moment about the centre.
    fn load(&self, member: usize, block: &[usize]) -> [DVec3; 2] {
        let Mass { centre, amount } = self.mass(member);
        let mut load = [(CASES[self.case].toward * self.weight(member).tilt - DVec3::Y) * amount, DVec3::ZERO];
        for above in self.above(member).filter(|above| !block.contains(above)) {
            for (support, &force) in self.weight(above).supports.iter().zip(self.forces(above)) {
                if support.member == Some(member) {
                    load = [load[0] - force, load[1] - (support.point - centre).cross(force)];
                }
            }
        }
        load
    }

    fn solve_together(&self, block: &[usize]) -> Option<Forces> {
        let loads: Vec<[DVec3; 2]> = block.iter().map(|&member| self.load(member, block)).collect();
        let size: f64 = loads.iter().map(|load| load[0].length()).sum();
        let wrench = |member: usize, force: DVec3, moment: DVec3| {
            force.to_array().into_iter().chain((moment / self.weight(member).radius).to_array())
        };
        let wanted = |(&member, load): (&usize, &[DVec3; 2])| wrench(member, -load[0] / size, -load[1] / size);
        let target: Vec<f64> = block.iter().zip(&loads).flat_map(wanted).collect();
        let (mut pushes, mut tableau, mut costs) = (Vec::new(), Vec::new(), Vec::new());
        for (&member, load) in block.iter().zip(&loads) {
            let upward = -load[0].normalize_or_zero();
            for (number, support) in self.weight(member).supports.iter().enumerate() {
                for direction in friction_cone(support.normal, upward, self.balance.friction) {
                    for &body in block {
                        let sign = f64::from(i8::from(body == member) - i8::from(Some(body) == support.member));
                        let arm = support.point - self.mass(body).centre;
                        tableau.extend(wrench(body, direction * sign, arm.cross(direction) * sign));
                    }
                    // Sideways thrust is what pushes the members below apart, so use as little as will do.
                    costs.push(PUSH_COST + (direction - upward).length());
                    pushes.push(Push { member, support: number, direction });
                }
            }
        }
        let amounts = simplex::cheapest(tableau, &costs, &target)?;
        let none = |&member: &usize| (member, vec![DVec3::ZERO; self.weight(member).supports.len()]);
        let mut forces: Forces = block.iter().map(none).collect();
        for &(column, amount) in &amounts {
            let Push { member, support, direction } = pushes[column];
            forces.get_mut(&member)?[support] += direction * amount * size;
        }
        (amounts.iter().map(|it| it.1).sum::<f64>() <= MOST_PUSH * block.len() as f64).then_some(forces)
    }
}

/// The direction in a contact's friction cone that is nearest to `wanted`, and four edges of the cone around it.
fn friction_cone(normal: DVec3, wanted: DVec3, friction: f64) -> [DVec3; 5] {
    /// Keeps the direction of friction finite where the wanted push is not into the contact.
    const LEAST_NORMAL_PUSH: f64 = 1e-6;
    let sideways = wanted.reject_from_normalized(normal) / wanted.dot(normal).max(LEAST_NORMAL_PUSH);
    let along =
        if sideways.length() > LEAST_NORMAL_PUSH { sideways.normalize() } else { normal.any_orthonormal_vector() };
    let [along, across] = [along, normal.cross(along)].map(|way| way * friction);
    [sideways.clamp_length_max(friction), along, -along, across, -across].map(|grip| (normal + grip).normalize())
}
