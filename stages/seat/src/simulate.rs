//! Lets one body fall, tip and slide among fixed triangles until it stops.
//!
//! It is a rigid-body simulation with fixed steps, speculative contacts and no bounce, solved by projected Gauss-Seidel.
//! Each round finds the contacts within a margin and moves the body by less than that, so it passes through nothing.
//! The margin narrows as the body stops. Only a static balance of its contacts shows that it will stay.

use crate::{
    Misfit,
    body::Body,
    fixed::{FixedShapes, Touch},
};
use glam::{DMat3, DQuat, DVec3};
use strew_model::Reason;

/// The gap left between things that touch, in metres: far above the rounding of an export, and too little to see...
const REST_GAP: f64 = 2.5e-4;
/// ...and at most this share of a small body's radius.
const REST_GAP_SHARE: f64 = 0.004;
/// A contact bears weight if its gap is under this many rest gaps.
const BEARING_GAPS: f64 = 2.4;
/// The narrowest margin, in rest gaps, and the widest, in radii. A wider one takes fewer rounds, but each costs more.
const NARROWEST_MARGIN: f64 = 6.0;
const WIDEST_MARGIN: f64 = 0.06;
/// In radii: the first margin, since most bodies start near rest.
const FIRST_MARGIN: f64 = 0.02;
/// In radii: the gap that simplified meshes keep, so that the real ones seldom cross, and the margin that they stop under.
const ROUGH_GAP: f64 = 0.005;
const ROUGH_MARGIN: f64 = 0.025;
/// In those gaps: the lifts that are tried if the real meshes do cross.
const ROUGH_LIFTS: [f64; 4] = [0.0, 1.0, 2.5, 6.0];
/// A body that has stopped gets a margin this many times narrower.
const NARROWING: f64 = 5.0;
/// The most that a body turns in one round, in radians. Contacts that such a turn could close are found beforehand.
const LONGEST_TURN: f64 = 0.16;
/// At rest, a contact's features must face each other to within this gradient.
const FACING: f64 = 0.02;
/// Enough to topple twice. A body that is still moving then is rolling away.
const MOST_ROUNDS: usize = 90;
const MOST_STEPS: usize = 32;
/// The first step of a round starts from no impulses, and needs more passes than those that start from the last step's.
const FIRST_PASSES: usize = 16;
const PASSES: usize = 6;
/// As shares of the margin: the fall in one step from rest, and the longest step.
const FALL: f64 = 1.0 / 12.0;
const LONGEST_STEP: f64 = 1.0 / 4.0;
/// A round ends after this share of the margin, which leaves room for one more step and for the gap.
const TRAVEL: f64 = 0.62;
/// A step under this share of a fall is no motion.
const STILL: f64 = 0.01;
/// The share of its speed that a body keeps from step to step.
const MOMENTUM: f64 = 0.85;

/// A contact, as a point of the body that must stay over a fixed plane.
struct Constraint {
    /// From the centre of mass, in the asset's axes.
    arm: DVec3,
    /// The plane's normal, and two directions along it.
    axes: [DVec3; 3],
    offset: f64,
    impulses: DVec3,
}

/// A constraint in the body's present pose.
struct Row {
    constraint: usize,
    gap: f64,
    /// For each axis: the torque of a unit push, the spin that it gives, and the push that gives unit speed.
    torques: [DVec3; 3],
    spins: [DVec3; 3],
    masses: DVec3,
}

/// A body of unit mass. Its speeds are per step.
#[derive(Clone, Copy)]
struct State {
    centre: DVec3,
    rotation: DQuat,
    velocity: DVec3,
    spin: DVec3,
}

struct Simulation {
    /// The corners of its box, from its centre of mass and in the asset's axes.
    corners: [DVec3; 8],
    inverse_inertia: DVec3,
    friction: f64,
    state: State,
}

/// The greatest gap of a contact that bears a body's weight.
pub(crate) fn bearing_gap(body: &Body) -> f64 {
    BEARING_GAPS * rest_gap(body)
}

fn rest_gap(body: &Body) -> f64 {
    REST_GAP.min(REST_GAP_SHARE * body.radius())
}

/// Brings a body that crosses nothing to rest, with its weight at `mass_centre` in the asset's space.
///
/// A rough body first comes to rest as that, and then by its real triangles.
/// It gives up as soon as `is_lost` says so of its centre and the contacts around it.
pub(crate) fn settle(
    body: &mut Body,
    mass_centre: DVec3,
    friction: f64,
    fixed: &mut FixedShapes,
    is_lost: &dyn Fn(DVec3, &[Touch]) -> bool,
) -> Result<(), Misfit> {
    if body.is_rough {
        let rough_gap = ROUGH_GAP * body.radius();
        run(
            body,
            mass_centre,
            friction,
            Gaps { rest: rough_gap, narrowest: ROUGH_MARGIN * body.radius() },
            fixed,
            is_lost,
        )?;
        body.is_rough = false;
        fixed.lift_clear(body, &ROUGH_LIFTS.map(|gaps| gaps * rough_gap))?;
    }
    run(
        body,
        mass_centre,
        friction,
        Gaps { rest: rest_gap(body), narrowest: NARROWEST_MARGIN * rest_gap(body) },
        fixed,
        is_lost,
    )
}

/// The gap that a body is to stop at, and the margin that it must stop under.
struct Gaps {
    rest: f64,
    narrowest: f64,
}

fn run(
    body: &mut Body,
    mass_centre: DVec3,
    friction: f64,
    Gaps { rest: rest_gap, narrowest }: Gaps,
    fixed: &mut FixedShapes,
    is_lost: &dyn Fn(DVec3, &[Touch]) -> bool,
) -> Result<(), Misfit> {
    let radius = body.radius();
    let mut widest = (WIDEST_MARGIN * radius).max(2.0 * narrowest);
    let mut simulation = Simulation::new(body, mass_centre, friction);
    let pivot = |state: &State| state.centre - state.rotation * mass_centre * body.scale;
    let (mut margin, mut clear, mut touches) = ((FIRST_MARGIN * radius).max(narrowest), None, Vec::new());
    for _ in 0..MOST_ROUNDS {
        let state = simulation.state;
        let own = body.bounded_at(state.rotation, pivot(&state));
        if let Err(crossing) = fixed.touches(&own, margin, LONGEST_TURN, &mut touches) {
            // A contact was missed, so the last round is done again in a shorter stride.
            let (before, used): (State, f64) = clear.filter(|it: &(State, f64)| it.1 > narrowest).ok_or(crossing)?;
            simulation.state = State { velocity: DVec3::ZERO, spin: DVec3::ZERO, ..before };
            (margin, widest) = ((used / 2.0).max(narrowest), used);
            continue;
        }
        if is_lost(state.centre, &touches) {
            break;
        }
        clear = Some((state, margin));
        // Sliding by the margin while turning by margin / radius can close this much of a gap unseen.
        let gap = (margin * margin / radius / 2.0).max(rest_gap);
        let has_stopped = simulation.round(&touches, margin, gap, rest_gap);
        if has_stopped && margin <= narrowest {
            let pivot = pivot(&simulation.state);
            body.put(simulation.state.rotation, pivot);
            return Ok(());
        }
        let next = if has_stopped { margin / NARROWING } else { 2.0 * margin }.clamp(narrowest, widest);
        let State { velocity, spin, .. } = &mut simulation.state;
        if has_stopped {
            (*velocity, *spin) = (DVec3::ZERO, DVec3::ZERO);
        }
        margin = next;
    }
    Err(Reason::Unstable.into())
}

/// The firm contacts of a body at rest, out to `margin`.
pub(crate) fn contacts_at_rest(body: &Body, fixed: &mut FixedShapes, margin: f64) -> Result<Vec<Touch>, Misfit> {
    let mut touches = Vec::new();
    fixed.touches(&body.bounded(), margin, FACING, &mut touches)?;
    touches.retain(|touch| touch.contact.is_firm);
    Ok(touches)
}

impl Simulation {
    fn new(body: &Body, mass_centre: DVec3, friction: f64) -> Self {
        /// No moment of inertia is taken to be under this share of the greatest, or a needle would spin without end.
        const LEAST_INERTIA: f64 = 0.01;
        let ends = [body.asset.low, body.asset.high].map(|end| (end - mass_centre) * body.scale);
        // That of its box. It shapes the path to rest, and not where rest is.
        let squares = (ends[1] - ends[0]) * (ends[1] - ends[0]) / 12.0;
        let inertia = DVec3::splat(squares.element_sum()) - squares;
        Self {
            corners: std::array::from_fn(|bits| DVec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z)),
            inverse_inertia: inertia.max(DVec3::splat(LEAST_INERTIA * inertia.max_element())).recip(),
            friction,
            state: State {
                centre: body.pivot() + body.rotation * mass_centre * body.scale,
                rotation: body.rotation,
                velocity: DVec3::ZERO,
                spin: DVec3::ZERO,
            },
        }
    }

    /// The farthest that any corner goes under a shift and a small turn.
    fn travel(&self, shift: DVec3, turn: DVec3) -> f64 {
        let back = self.state.rotation.conjugate();
        let (shift, turn) = (back * shift, back * turn);
        self.corners.iter().map(|&corner| (shift + turn.cross(corner)).length_squared()).fold(0.0, f64::max).sqrt()
    }

    /// Steps until the body has used up the margin or has stopped, which is the answer. It stops `gap` from each contact.
    fn round(&mut self, touches: &[Touch], margin: f64, gap: f64, rest_gap: f64) -> bool {
        let start = self.state;
        let constraint = |Touch { contact, .. }: &Touch| {
            let (along, across) = contact.normal.any_orthonormal_pair();
            // A contact that is already nearer is eased out only a little, since the body may be wedged.
            let kept = contact.gap.clamp((gap / 3.0).max(rest_gap), gap);
            Constraint {
                arm: start.rotation.conjugate() * (contact.point - start.centre),
                axes: [contact.normal, along, across],
                offset: contact.normal.dot(contact.point) - contact.gap + kept,
                impulses: DVec3::ZERO,
            }
        };
        let mut constraints: Vec<Constraint> = touches.iter().map(constraint).collect();
        let (mut rows, mut turned, mut still_steps) = (Vec::new(), DVec3::ZERO, 0);
        for step in 0..MOST_STEPS {
            self.state.velocity.y -= FALL * margin;
            self.list_rows(&mut constraints, 2.0 * LONGEST_STEP * margin, &mut rows);
            (0..if step == 0 { FIRST_PASSES } else { PASSES }).for_each(|_| self.solve(&mut constraints, &rows));
            let travel = self.travel(self.state.velocity, self.state.spin);
            let excess = (travel / margin).max(self.state.spin.length() / LONGEST_TURN) / LONGEST_STEP;
            let State { centre, rotation, velocity, spin } = &mut self.state;
            (*velocity, *spin) = (*velocity / excess.max(1.0), *spin / excess.max(1.0));
            *centre += *velocity;
            *rotation = (DQuat::from_vec4((*spin / 2.0).extend(1.0)) * *rotation).normalize();
            turned += *spin;
            // Stopping whenever it rises, as the FIRE minimiser does, ends rocking at once.
            let kept = if velocity.y > 0.0 { 0.0 } else { MOMENTUM };
            (*velocity, *spin) = (*velocity * kept, *spin * kept);
            still_steps = if travel < STILL * FALL * margin { still_steps + 1 } else { 0 };
            if still_steps == 2 {
                return true;
            }
            let gone = self.travel(self.state.centre - start.centre, turned) / margin;
            if gone.max(turned.length() / LONGEST_TURN) > TRAVEL {
                return false;
            }
        }
        true
    }

    /// Lists the constraints within `near` of closing, and applies the impulses that each had in the last step.
    fn list_rows(&mut self, constraints: &mut [Constraint], near: f64, rows: &mut Vec<Row>) {
        let turn = DMat3::from_quat(self.state.rotation);
        let inverse_inertia = turn * DMat3::from_diagonal(self.inverse_inertia) * turn.transpose();
        rows.clear();
        for (number, constraint) in constraints.iter_mut().enumerate() {
            let arm = turn * constraint.arm;
            let gap = constraint.axes[0].dot(self.state.centre + arm) - constraint.offset;
            if gap > near {
                constraint.impulses = DVec3::ZERO;
                continue;
            }
            let torques = constraint.axes.map(|axis| arm.cross(axis));
            let spins = torques.map(|torque| inverse_inertia * torque);
            let masses = DVec3::from_array(std::array::from_fn(|axis| 1.0 / (1.0 + torques[axis].dot(spins[axis]))));
            let along = |[a, b, c]: [DVec3; 3]| DMat3::from_cols(a, b, c) * constraint.impulses;
            self.state.velocity += along(constraint.axes);
            self.state.spin += along(spins);
            rows.push(Row { constraint: number, gap, torques, spins, masses });
        }
    }

    /// One pass over the rows: no contact closes past its gap, and none slips while friction can hold it.
    fn solve(&mut self, constraints: &mut [Constraint], rows: &[Row]) {
        let State { velocity, spin, .. } = &mut self.state;
        for row in rows {
            let Constraint { axes, impulses, .. } = &mut constraints[row.constraint];
            let closing = axes[0].dot(*velocity) + row.torques[0].dot(*spin) + row.gap;
            if closing >= 0.0 && impulses.x == 0.0 {
                continue;
            }
            let push = (impulses.x - closing * row.masses.x).max(0.0);
            *velocity += axes[0] * (push - impulses.x);
            *spin += row.spins[0] * (push - impulses.x);
            let grip = |axis: usize| {
                impulses[axis]
                    - (axes[axis].dot(*velocity) + row.torques[axis].dot(*spin)) * row.masses.y.min(row.masses.z)
            };
            let friction = glam::DVec2::new(grip(1), grip(2)).clamp_length_max(self.friction * push);
            *velocity += axes[1] * (friction.x - impulses.y) + axes[2] * (friction.y - impulses.z);
            *spin += row.spins[1] * (friction.x - impulses.y) + row.spins[2] * (friction.y - impulses.z);
            *impulses = DVec3::new(push, friction.x, friction.y);
        }
    }
}
