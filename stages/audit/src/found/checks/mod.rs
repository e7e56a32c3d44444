//! Judges a scene's props. Each gets at most one finding of how it rests, which is the cause of any others.

mod as_built;
mod attitude;
mod doubt;
mod fixture;
mod floating;
mod hanging;
mod overlap;
mod siting;
mod structure;
mod sunk;

pub(super) use {
    attitude::{PLACED_TILT, is_on_edge},
    overlap::overlaps,
    siting::blame_missing_ground,
    structure::LONGEST_FURNITURE,
};

use super::{
    FoundScene, SceneProp,
    habit::Trait,
    meeting::{Meeting, Other},
    seating::Seating,
    size::Size,
};
use glam::{DQuat, DVec3};
use rayon::prelude::*;
use strew_geometry::Bounds;
use strew_model::{Check, Finding, Severity, settings::Rest};

/// Props over two levels of ground may share a height by chance. Over three, it was typed.
const LEAST_LEVELS: f64 = 3.0;
/// Whatever the threshold, props over one level of ground have good reason to share a height.
const FEWEST_LEVELS: f64 = 2.0;
/// In metres, the thinnest side of a boulder.
const BOULDER: f64 = 0.5;
/// A base is flat to within this share of a prop's height, and has this share of its width.
const FLAT_BASE: f64 = 0.01;
const NARROWEST_BASE: f64 = 0.4;

#[derive(Clone, Debug)]
pub struct Fault {
    /// Indexes the scene's props.
    pub prop: usize,
    pub finding: Finding,
    pub remedy: Remedy,
}

/// The smallest change that would mend a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    Move(DVec3),
    /// Turn it until its up is up.
    Stand,
    /// Turn it onto the nearest face that it can lie on.
    Lay,
    /// Why nobody but its author can tell.
    Unsure(&'static str),
}

impl Remedy {
    pub(super) const MISPLACED: Self = Self::Unsure("only you can tell where it belongs");
    const NO_GROUND: Self = Self::Unsure("there is nothing under it to set it on");

    /// The move, if it is sideways.
    pub fn slide(self) -> Option<DVec3> {
        if let Self::Move(by) = self { (by.y == 0.0).then_some(by) } else { None }
    }
}

/// One prop under audit.
#[derive(Clone, Copy)]
struct Subject<'a> {
    scene: &'a FoundScene<'a>,
    index: usize,
    found: &'a SceneProp,
    size: &'a Size,
    seating: &'a Seating,
}

/// What a check has found, before the user's severity is applied.
struct Flaw {
    check: Check,
    /// Whether a player would see it, which makes it an error.
    is_visible: bool,
    at: DVec3,
    value: f64,
    limit: f64,
    badness: f64,
    message: String,
    mend: String,
    remedy: Remedy,
}

impl<'a> Subject<'a> {
    fn new(scene: &'a FoundScene<'a>, index: usize) -> Self {
        Self { scene, index, found: &scene.props[index], size: &scene.sizes[index], seating: &scene.seatings[index] }
    }

    fn usual(&self, of: Trait) -> Option<f64> {
        self.scene.habits.usual(self.scene, self.index, of)
    }

    fn meeting(&self, other: Other) -> Meeting<'a> {
        Meeting { scene: self.scene, own: self.scene.mesh(self.index), other }
    }

    fn turn_to_upright(&self) -> DQuat {
        DQuat::from_rotation_arc(self.found.prop.turn() * DVec3::Y, DVec3::Y)
    }

    /// The corners of its hull in its own space that are within this share of its height of the lowest.
    fn base(&self, share: f64) -> impl Iterator<Item = DVec3> {
        let hull = &self.scene.shapes[self.found.shape].hull.vertices;
        let own = Bounds::of(hull.iter().copied());
        hull.iter().copied().filter(move |at| at.y <= own.low.y + share * own.size().y)
    }

    /// Whether it is much narrower where it meets the ground than higher up.
    fn has_narrow_base(&self) -> bool {
        let width = |share: f64| Bounds::of(self.base(share)).in_plan().size().min_element();
        width(FLAT_BASE) < NARROWEST_BASE * width(1.0)
    }

    /// Whether it is taken for a rock by its shape: it is a large lump that lies as it fell or has no base to stand on.
    fn is_boulder(&self) -> bool {
        let is_lump = self.found.is_natural || self.scene.shapes[self.found.shape].fills_hull;
        let is_round = || self.found.rest == Rest::Placed && self.found.is_unnamed && self.has_narrow_base();
        self.size.sides[0] > BOULDER && is_lump && (self.found.rest == Rest::Fallen || is_round())
    }

    fn is_habit(&self, of: Trait) -> bool {
        self.scene.habits.is_habit(self.scene, self.index, of)
    }

    /// None if the check is off.
    fn fault(&self, flaw: Flaw) -> Option<Fault> {
        let Flaw { check, is_visible, at, value, limit, badness, message, mend, remedy } = flaw;
        let chosen = self.scene.demands.checks.checks.get(&check).and_then(|setting| setting.severity);
        let severity = chosen.unwrap_or(if is_visible { Severity::Error } else { Severity::Warning });
        let finding =
            Finding { id: self.found.name.clone(), check, severity, at, value, limit, badness, message, mend };
        (severity != Severity::Off).then_some(Fault { prop: self.index, finding, remedy })
    }

    /// Names the cause of a miss of the ground, if that is a height which was typed in.
    fn typed_or(&self, miss: Flaw) -> Flaw {
        let setting = self.scene.demands.checks.checks.get(&Check::TypedHeight).copied().unwrap_or_default();
        let least = setting.threshold.unwrap_or(LEAST_LEVELS).max(FEWEST_LEVELS);
        let shared = self.scene.habits.shared_height(&self.found.prop).filter(|shared| shared.levels as f64 >= least);
        let Some(shared) = shared.filter(|_| setting.severity != Some(Severity::Off)) else { return miss };
        let (props, height) = (shared.props, shared.height);
        let message = format!("is one of {props} props at a height of exactly {height:.3} m, and {}", miss.message);
        Flaw { check: Check::TypedHeight, message, ..miss }
    }
}

impl FoundScene<'_> {
    /// A threshold that the user has set. It holds for every prop alike, whatever its size or its kind's habits.
    pub(super) fn threshold(&self, check: Check) -> Option<f64> {
        self.demands.checks.checks.get(&check)?.threshold
    }
}

pub(super) fn judge(scene: &FoundScene, props: &[usize]) -> Vec<Fault> {
    let groups = floating::GroupsInTheAir::among(scene, props);
    let judge_one = |&index: &usize| {
        let subject = Subject::new(scene, index);
        let misplaced = siting::flaws(&subject, &groups).into_iter().flatten().find_map(|flaw| subject.fault(flaw));
        // A cause comes before its consequences.
        let flaws = [
            attitude::tipped(&subject),
            floating::floating(&subject, &groups).map(|miss| subject.typed_or(miss)),
            as_built::unborne(&subject, &groups),
            sunk::sunk(&subject).map(|miss| subject.typed_or(miss)),
            sunk::gone_through(&subject),
            overlap::overlap(&subject).filter(|_| subject.seating.roof.is_none()),
            attitude::on_edge(&subject),
            floating::daylight(&subject),
            attitude::knocked_over(&subject),
            attitude::unbalanced(&subject).filter(|_| misplaced.is_none()),
        ];
        let flaws = flaws.into_iter().flatten().filter(|flaw| !as_built::explains(&subject, flaw));
        let flaws = flaws.map(|flaw| structure::unless_structure(&subject, flaw)).chain(as_built::flaws(&subject));
        let faults = flaws.filter_map(|flaw| subject.fault(flaw));
        misplaced.into_iter().chain(faults.min_by_key(|fault| std::cmp::Reverse(fault.finding.severity)))
    };
    props.par_iter().flat_map_iter(judge_one).collect()
}
