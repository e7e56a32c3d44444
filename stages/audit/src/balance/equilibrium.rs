//! Looks for contact forces that hold a group of rigid bodies still, with Coulomb friction.
//!
//! It minimises the squares of the forces and torques that are left over. By Gauss's principle of least constraint, those
//! left at the minimum are what would set the bodies moving, so they also say which bodies are at fault. The method is
//! projected Gauss-Seidel, sped up by nonlinear conjugate gradients (NNCG). A sweep is linear in the contacts.

use crate::tolerance::FRICTION;
use glam::DVec3;

/// A body is still if less than this share of what it bears is left over. Even with nothing to stop it, it would take a
/// second to move a centimetre.
pub(super) const STILL: f64 = 0.002;
/// Progress is judged after this many sweeps, and as many again for each body in the longest chain of supports.
const SWEEPS_PER_ROUND: usize = 40;
/// A longer chain runs across a hillside, and not up a pile.
const LONGEST_CHAIN: usize = 50;
/// A round that takes less than this share off the sum of squares has reached the minimum.
const LEAST_PROGRESS: f64 = 0.01;

/// One way in which a body's mass may lie.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub weight: f64,
    pub centre: DVec3,
}

pub(super) struct RigidBody {
    /// Its true load is any blend of these two.
    pub loads: [Load; 2],
    /// About its radius of gyration.
    pub radius: f64,
    /// Its centre of mass may be this far from that blend, in plan.
    pub slack: f64,
}

/// A point at which `body` is pushed along `normal`, and `other` is pushed back unless it is fixed.
pub(super) struct Support {
    pub body: usize,
    pub other: Option<usize>,
    pub at: DVec3,
    pub normal: DVec3,
}

/// A force, and a torque about a body's centre.
#[derive(Clone, Copy, Default)]
struct Wrench {
    force: DVec3,
    torque: DVec3,
}

/// A body while the forces are sought.
struct State {
    left_over: Wrench,
    /// The weights of the squares of `left_over`'s force and torque.
    per_force: f64,
    per_torque: f64,
}

/// What one vector of unknowns stands for.
enum Unknown {
    /// A force inside the friction cone. Each side has a body and the arm from its centre.
    Force { normal: DVec3, own: (usize, DVec3), other: Option<(usize, DVec3)> },
    /// In X, the share of the second load, which differs from the first by `change`.
    Blend { body: usize, change: Wrench },
    /// A level torque of at most `most`, which stands for moving the centre of mass.
    Slack { body: usize, most: f64 },
}

/// For each body, the share of what it bears that no forces can balance. All are under `STILL` if the group would stay.
pub(super) fn imbalances(bodies: &[RigidBody], supports: &[Support]) -> Vec<f64> {
    let (borne, chain) = borne_weights(bodies, supports);
    let state = |(body, borne): (&RigidBody, &f64)| State {
        left_over: Wrench { force: DVec3::NEG_Y * body.loads[0].weight, torque: DVec3::ZERO },
        per_force: 1.0 / borne,
        per_torque: 1.0 / (borne * body.radius * body.radius),
    };
    let mut states: Vec<State> = bodies.iter().zip(&borne).map(state).collect();
    let unknowns = unknowns(bodies, supports);
    let steps: Vec<f64> = unknowns.iter().map(|unknown| unknown.step(&states)).collect();
    let [mut values, mut changes, mut momenta] = [(); 3].map(|()| vec![DVec3::ZERO; unknowns.len()]);
    let (mut last_change, mut last_round) = (0.0, f64::MAX);
    for sweep in 1usize.. {
        let mut change = 0.0;
        for (index, unknown) in unknowns.iter().enumerate() {
            let value = unknown.nearest_allowed(values[index] - unknown.gradient(&states) * steps[index]);
            changes[index] = value - values[index];
            values[index] = value;
            unknown.apply(changes[index], &mut states);
            change += changes[index].length_squared() / steps[index];
        }
        if states.iter().all(|state| state.imbalance() < STILL) {
            break;
        }
        if sweep % (SWEEPS_PER_ROUND * (1 + chain)) == 0 {
            let squares: f64 = states.iter().map(State::squares).sum();
            let is_improving = squares < (1.0 - LEAST_PROGRESS) * last_round;
            if !is_improving {
                break;
            }
            last_round = squares;
        }
        // The Fletcher-Reeves step, which starts afresh when a sweep changes more than the one before.
        let share = if change < last_change { change / last_change } else { 0.0 };
        last_change = change;
        for (index, unknown) in unknowns.iter().enumerate() {
            let carried = momenta[index] * share;
            values[index] += carried;
            unknown.apply(carried, &mut states);
            momenta[index] = carried + changes[index];
        }
    }
    states.iter().map(State::imbalance).collect()
}

/// Roughly what each body bears, itself included, if each shares its load evenly among the supports under it; and the
/// longest chain of bodies. Errors are measured against this, so that a tin under a boulder slows nothing down.
fn borne_weights(bodies: &[RigidBody], supports: &[Support]) -> (Vec<f64>, usize) {
    let height = |body: usize| bodies[body].loads[0].centre.y;
    let mut under: Vec<Vec<Option<usize>>> = vec![Vec::new(); bodies.len()];
    for support in supports {
        match support.other {
            Some(other) if height(other) > height(support.body) => under[other].push(Some(support.body)),
            other => under[support.body].push(other),
        }
    }
    let mut borne: Vec<f64> = bodies.iter().map(|body| body.loads[0].weight.min(body.loads[1].weight)).collect();
    let (mut order, mut chains) = (Vec::from_iter(0..bodies.len()), vec![1; bodies.len()]);
    order.sort_by(|&a, &b| height(b).total_cmp(&height(a)));
    for body in order {
        under[body].sort_unstable();
        under[body].dedup();
        for &lower in under[body].iter().flatten() {
            borne[lower] += borne[body] / under[body].len() as f64;
            chains[lower] = chains[lower].max(chains[body] + 1);
        }
    }
    (borne, chains.into_iter().max().unwrap_or(0).min(LONGEST_CHAIN))
}

fn unknowns(bodies: &[RigidBody], supports: &[Support]) -> Vec<Unknown> {
    let mut from_the_top: Vec<&Support> = supports.iter().collect();
    from_the_top.sort_by(|a, b| b.at.y.total_cmp(&a.at.y));
    let force = |&Support { body, other, at, normal }: &Support| {
        let with_arm = |body: usize| (body, at - bodies[body].loads[0].centre);
        Unknown::Force { normal, own: with_arm(body), other: other.map(with_arm) }
    };
    let doubts = bodies.iter().enumerate().flat_map(|(body, &RigidBody { loads: [first, second], slack, .. })| {
        let force = DVec3::NEG_Y * (second.weight - first.weight);
        let change = Wrench { force, torque: (second.centre - first.centre).cross(DVec3::NEG_Y * second.weight) };
        [Unknown::Blend { body, change }, Unknown::Slack { body, most: slack * first.weight.min(second.weight) }]
    });
    from_the_top.into_iter().map(force).chain(doubts).collect()
}

impl State {
    fn squares(&self) -> f64 {
        self.left_over.force.length_squared() * self.per_force
            + self.left_over.torque.length_squared() * self.per_torque
    }

    fn imbalance(&self) -> f64 {
        (self.squares() * self.per_force).sqrt()
    }

    /// How the point at `arm` would accelerate.
    #[inline]
    fn acceleration(&self, arm: DVec3) -> DVec3 {
        self.left_over.force * self.per_force + self.left_over.torque.cross(arm) * self.per_torque
    }

    #[inline]
    fn add(&mut self, force: DVec3, torque: DVec3) {
        self.left_over.force += force;
        self.left_over.torque += torque;
    }
}

impl Unknown {
    /// The longest step down the gradient that cannot overshoot.
    fn step(&self, states: &[State]) -> f64 {
        let at_arm =
            |(body, arm): (usize, DVec3)| states[body].per_force + states[body].per_torque * arm.length_squared();
        1.0 / match *self {
            Self::Force { own, other, .. } => at_arm(own) + other.map_or(0.0, at_arm),
            Self::Blend { body, change } => State { left_over: change, ..states[body] }.squares() + f64::EPSILON,
            Self::Slack { body, .. } => states[body].per_torque,
        }
    }

    #[inline]
    fn gradient(&self, states: &[State]) -> DVec3 {
        let at_arm = |(body, arm): (usize, DVec3)| states[body].acceleration(arm);
        match *self {
            Self::Force { own, other, .. } => at_arm(own) - other.map_or(DVec3::ZERO, at_arm),
            Self::Blend { body, change } => {
                let State { left_over, per_force, per_torque } = states[body];
                DVec3::X
                    * (left_over.force.dot(change.force) * per_force + left_over.torque.dot(change.torque) * per_torque)
            }
            Self::Slack { body, .. } => states[body].left_over.torque * states[body].per_torque,
        }
    }

    #[inline]
    fn nearest_allowed(&self, value: DVec3) -> DVec3 {
        match *self {
            Self::Force { normal, .. } => {
                let pressing = value.dot(normal);
                let sideways = value - normal * pressing;
                let sliding = sideways.length();
                let on_cone = (pressing + FRICTION * sliding) / (1.0 + FRICTION * FRICTION);
                match () {
                    () if on_cone <= 0.0 => DVec3::ZERO,
                    () if sliding <= FRICTION * pressing => value,
                    () => (normal + sideways * (FRICTION / sliding)) * on_cone,
                }
            }
            Self::Blend { .. } => DVec3::X * value.x.clamp(0.0, 1.0),
            Self::Slack { most, .. } => value.with_y(0.0).clamp_length_max(most),
        }
    }

    #[inline]
    fn apply(&self, value: DVec3, states: &mut [State]) {
        match *self {
            _ if value == DVec3::ZERO => {}
            Self::Force { own: (body, arm), other, .. } => {
                states[body].add(value, arm.cross(value));
                if let Some((body, arm)) = other {
                    states[body].add(-value, value.cross(arm));
                }
            }
            Self::Blend { body, change } => states[body].add(change.force * value.x, change.torque * value.x),
            Self::Slack { body, .. } => states[body].add(DVec3::ZERO, value),
        }
    }
}
