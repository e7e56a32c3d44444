//! Refuses a mend that would do more than its fault calls for. Each check gives the reason that the user is shown.

use crate::turns::{is_translation, moved};
use glam::{DAffine3, DQuat, DVec3};
use std::collections::BTreeSet;
use strew_audit::found::{Fault, FoundScene, Remedy};
use strew_model::{Check, Prop, Severity, settings::Rest};

/// A prop moves no more than twice as far as its finding says, and this many metres.
const FURTHER_MOVE: f64 = 0.5;
/// Nor does it turn more than twice as far, and this many degrees.
const FURTHER_TURN: f64 = 5.0;
/// Nodes that together are longer than this many metres are a hut or a course of blocks, and no piece of furniture...
const LARGEST_THING: f64 = 4.0;
/// ...unless the one at fault has a name, and they are within this many times its length.
const LARGEST_LOAD: f64 = 4.0;
/// A lift of under this many metres does not show.
const LEAST_LIFT: f64 = 0.005;
/// The cosines of 1 degree and of 5.
const UPRIGHT: f64 = 0.999_85;
const TILTED: f64 = 0.996;
/// The cosines of 8 degrees and of 20. A member of a stack may be that little askew, and sound.
const NEARLY_UPRIGHT: f64 = 0.99;
const TIPPED: f64 = 0.94;
/// A prop that rises by less than this many metres stays on the same thing, however it was balanced there.
const SLIGHT_RISE: f64 = 0.5;
/// In metres. A lower thing that would tip when upright may be a blanket or a letter that lay as it should.
const TALL: f64 = 1.5;

pub(super) fn is_error(fault: &Fault) -> bool {
    fault.finding.severity == Severity::Error
}

/// Whether an error is one of `left` that has plainly grown. A baseline would go on accepting it unseen.
fn is_worse(fault: &Fault, left: &[Fault]) -> bool {
    let Fault { prop, finding, .. } = fault;
    let was_less =
        |old: &Fault| old.finding.check == finding.check && finding.value > old.finding.value + finding.limit;
    is_error(fault) && left.iter().any(|old| old.prop == *prop && was_less(old))
}

/// Refuses a prop that belongs with others which are too large to be one thing. Nor may it be moved without them.
pub(super) fn check_size(scene: &FoundScene, prop: usize, others: &[usize]) -> Result<(), String> {
    let bounds = scene.bounds(prop);
    let whole = others.iter().fold(bounds, |all, &index| all.union(scene.bounds(index)));
    let own = if scene.props()[prop].is_unnamed { 0.0 } else { bounds.size().max_element() };
    let is_small = others.is_empty() || whole.size().max_element() <= LARGEST_THING.max(LARGEST_LOAD * own);
    is_small.then_some(()).ok_or_else(|| "it seems to be a part of something too large to move".into())
}

/// Refuses to drop a prop from inside a broader one that has an error. It may have stood on that before the slip.
pub(super) fn check_bearer(
    scene: &FoundScene,
    prop: usize,
    remedy: Remedy,
    faulty: &BTreeSet<usize>,
) -> Result<(), String> {
    let is_drop = matches!(remedy, Remedy::Move(by) if -by.y > scene.bounds(prop).size().y);
    let bearer = is_drop.then(|| scene.spanning(prop).find(|other| faulty.contains(other))).flatten();
    bearer.map_or(Ok(()), |other| Err(format!("it may belong on {}, which has an error", scene.props()[other].name)))
}

/// Refuses a motion that would tilt what is upright, or lift what stands well: that is no part of the prop.
pub(super) fn check_load(scene: &FoundScene, prop: usize, carried: &[usize], motion: DAffine3) -> Result<(), String> {
    let props = scene.props();
    let rise = |prop: Prop| (prop.turn() * DVec3::Y).y;
    let is_tilted = |&&index: &&usize| {
        let [before, after] = [props[index].prop, moved(props[index].prop, motion)].map(rise);
        (before > UPRIGHT && after < TILTED) || (before > NEARLY_UPRIGHT && after < TIPPED)
    };
    let is_lift = is_translation(motion) && motion.translation.y > LEAST_LIFT;
    let lifted = is_lift.then(|| scene.standing_apart(prop, carried)).flatten();
    let spoilt = carried.iter().find(is_tilted).copied().or(lifted);
    spoilt.map_or(Ok(()), |index| Err(format!("it would take with it {}, which stands well", props[index].name)))
}

/// Refuses a motion that goes far beyond what the audit asked for. The fault was then not what it seemed.
pub(super) fn check_reach(scene: &FoundScene, fault: &Fault, motion: DAffine3) -> Result<(), String> {
    let &Fault { prop, remedy, ref finding } = fault;
    let bounds = scene.bounds(prop);
    let shift = motion.transform_point3(bounds.centre()) - bounds.centre();
    let is_near = match remedy {
        Remedy::Move(by) if is_translation(motion) => shift.distance(by) <= by.length() + FURTHER_MOVE,
        Remedy::Move(by) => shift.distance(by) <= bounds.diagonal() + FURTHER_MOVE,
        _ => shift.length() <= bounds.diagonal() + FURTHER_MOVE,
    };
    is_near.then_some(()).ok_or("there is no room for it nearby")?;
    let turn = DQuat::from_mat3(&motion.matrix3).angle_between(DQuat::IDENTITY).to_degrees();
    // A turn that is too small to show means that the node's up is not the mesh's.
    let is_as_found = (finding.limit.min(finding.value / 2.0)..=2.0 * finding.value + FURTHER_TURN).contains(&turn);
    if remedy == Remedy::Stand && !is_as_found { Err("it is not clear which way up it belongs".into()) } else { Ok(()) }
}

/// What the audit found once a mend had been tried.
pub(super) struct Outcome<'a> {
    pub prop: usize,
    pub carried: &'a [usize],
    pub remedy: Remedy,
    pub motion: DAffine3,
    /// Those of every prop that it affected.
    pub faults: &'a [Fault],
    pub is_newly_hidden: bool,
    /// Whether it was slid off all that bore it.
    pub is_left_unborne: bool,
    /// Two props that it put into each other, and two that it took apart at a joint.
    pub newly_cut: Option<[usize; 2]>,
    pub parted: Option<[usize; 2]>,
    /// A prop that touched it, and that nothing holds up now.
    pub left_behind: Option<usize>,
}

impl Outcome<'_> {
    /// Refuses a mend that fails or that spoils something. `scene` and `faulty` are as they were before it, and `left`
    /// has the errors that are to stay as they are.
    pub fn check(&self, scene: &FoundScene, faulty: &BTreeSet<usize>, left: &[Fault]) -> Result<(), String> {
        let names = |pair: [usize; 2]| pair.map(|index| &scene.props()[index].name);
        let own = |is_wanted: &dyn Fn(&Fault) -> bool| {
            let fault = self.faults.iter().find(|fault| fault.prop == self.prop && is_wanted(fault))?;
            Some(format!("once it is moved, it {}", fault.finding.message))
        };
        let others = || {
            let is_spoilt = |fault: &&Fault| self.is_spoilt(scene, faulty, fault) || is_worse(fault, left);
            let Fault { finding, .. } = self.faults.iter().find(is_spoilt)?;
            Some(format!("once it is moved, {} {}", finding.id, finding.message))
        };
        let cut = |[one, other]: [&String; 2]| format!("once it is moved, {one} cuts into {other}");
        let parted = |[one, other]: [&String; 2]| format!("it would part {one} from {other}, which it is joined to");
        let refusal = own(&|fault| self.is_unmended(scene, fault))
            .or_else(others)
            .or_else(|| own(&|fault| fault.finding.check == Check::Unbalanced && self.must_balance(scene)))
            .or_else(|| self.newly_cut.map(names).map(cut))
            .or_else(|| self.parted.map(names).map(parted))
            .or_else(|| {
                self.left_behind.map(|other| format!("it would leave {} in the air", scene.props()[other].name))
            })
            .or_else(|| self.is_left_unborne.then(|| "once it is moved, it has nothing under it".into()));
        refusal.map_or(Ok(()), Err)
    }

    /// Whether a finding on the prop itself shows that the mend has failed, though it may be only a warning.
    fn is_unmended(&self, scene: &FoundScene, fault: &Fault) -> bool {
        let (finding, is_slid) = (&fault.finding, self.remedy.slide().is_some());
        is_error(fault)
            || match finding.check {
                // It has gone from one thing into another, or out of sight as a lamp does that is raised into its ceiling.
                Check::Overlap => (is_slid && finding.value > finding.limit) || self.is_newly_hidden,
                // A frame that is slid out of its wall was where it belonged.
                Check::Unbalanced => is_slid && scene.props()[self.prop].is_unnamed,
                _ => false,
            }
    }

    /// Whether the mend has given a prop an error, or has lifted its load into the air.
    fn is_spoilt(&self, scene: &FoundScene, faulty: &BTreeSet<usize>, fault: &Fault) -> bool {
        // A copy was one before, though a graver fault may have been reported.
        let is_new = !faulty.contains(&fault.prop) && scene.copies_of(fault.prop).next().is_none();
        let is_lifted = self.carried.contains(&fault.prop) && self.motion.translation.y > 0.0;
        is_error(fault) && (is_new || (is_lifted && fault.finding.check == Check::Floating))
    }

    /// A turn that leaves a prop with its weight over nothing was the wrong mend. So was a rise, if it is long or the
    /// prop has no base.
    fn must_balance(&self, scene: &FoundScene) -> bool {
        let found = &scene.props()[self.prop];
        let is_upright = (moved(found.prop, self.motion).turn() * DVec3::Y).y > UPRIGHT;
        // It has no base, so the others of its kind are no better balanced.
        let has_base = || scene.is_steady_once_turned(&[self.prop], DQuat::from_mat3(&self.motion.matrix3));
        if is_upright && scene.is_kind_loose(self.prop) && scene.is_kind_upright(self.prop) && !has_base() {
            return false;
        }
        if is_translation(self.motion) {
            let rise = self.motion.translation.y;
            return rise > SLIGHT_RISE || (rise > 0.0 && !scene.is_steady(&[&[self.prop], self.carried].concat()));
        }
        // A lamp with a long arm is no better balanced for being upright, but that is how it was modelled.
        !(found.rest != Rest::Fallen && scene.bounds(self.prop).size().y > TALL && is_upright)
    }
}
