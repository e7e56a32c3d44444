//! A prop that is not where the user has said that props belong, is over nothing, or grows through a roof.

use super::{
    Fault, Flaw, Remedy, Subject,
    doubt::is_ball,
    floating::{GroupsInTheAir, InTheAir},
};
use crate::{
    checks::centimetres,
    found::{FoundScene, habit::Trait, meeting::Other},
    tolerance::VISIBLE,
};
use glam::DVec3;
use strew_geometry::plan;
use strew_model::{Check, Severity, settings::Rest};

/// They rank with gaps of this many centimetres: worse than a poor contact.
const WRONG_GROUND_BADNESS: f64 = 50.0;
const UNDER_COVER_BADNESS: f64 = 20.0;
/// A prop over nothing that is in touch with this many others is likelier to be their ground.
const FEWEST_ON_ISLAND: usize = 20;
/// A file lacks some of its ground if this many of its props are over nothing, and this share of them or, with the
/// warnings, most of them.
const FEWEST_WITHOUT_GROUND: usize = 5;
const SHARE_WITHOUT_GROUND: f64 = 0.1;
/// In metres. A larger ball over nothing is a sun or a moon.
const LARGEST_BALL: f64 = 1.5;

/// Many props over nothing have one cause, so only the first keeps its error.
pub(in crate::found) fn blame_missing_ground(scene: &FoundScene, faults: &mut [Fault]) {
    let mut faults = Vec::from_iter(faults.iter_mut().filter(|fault| fault.remedy == Remedy::NO_GROUND));
    let all = faults.len();
    faults.retain(|fault| fault.finding.severity == Severity::Error && !scene.props[fault.prop].is_from_a_build);
    let (count, demands) = (faults.len(), &scene.demands);
    let is_asked_for =
        demands.are_props_named || !demands.on.is_empty() || demands.checks.checks.contains_key(&Check::WrongGround);
    let is_common = count as f64 >= SHARE_WITHOUT_GROUND * scene.props.len() as f64 || 2 * all > scene.props.len();
    if is_asked_for {
        return;
    }
    if count < FEWEST_WITHOUT_GROUND || !is_common {
        // A few unnamed nodes beyond the edge of the ground are likelier to be clouds or spares than faults.
        faults.retain(|fault| scene.props[fault.prop].is_unnamed && !scene.habits.is_kind_standing(scene, fault.prop));
        return faults.into_iter().for_each(|fault| fault.finding.severity = Severity::Warning);
    }
    faults.sort_by_key(|fault| fault.prop);
    faults[1..].iter_mut().for_each(|fault| fault.finding.severity = Severity::Warning);
    faults[0].finding.message += &format!(", nor have {} other props", all - 1);
    faults[0].finding.mend = "give their ground as another `--level`, or `--ignore` them if they are spares".into();
}

pub(super) fn flaws(subject: &Subject, groups: &GroupsInTheAir) -> [Option<Flaw>; 3] {
    [wrong_ground(subject, groups), through_roof(subject), under_cover(subject)]
}

fn wrong_ground(subject: &Subject, groups: &GroupsInTheAir) -> Option<Flaw> {
    let Subject { scene, index, size, seating, found } = *subject;
    let (mut is_visible, mut remedy) = (true, Remedy::MISPLACED);
    let message = if let Some(InTheAir::Lowest { landing: None, others, .. }) = groups.get(index) {
        // It may be parked under the level or the sea, or be an island with all that is on it.
        let mut is_covered = false;
        scene.terrain.ground.visit_column(plan(size.bounds.centre()), |_| is_covered = true);
        // A pane, a butterfly or the moon needs no ground. Nor does a backdrop of many of one kind, or a cut-out.
        let is_in_backdrop = found.is_natural && subject.is_habit(Trait::Groundless);
        let needs_no_ground = !found.is_from_a_build
            && !scene.demands.are_props_named
            && (found.rest == Rest::Attached || is_in_backdrop || is_scenery(subject));
        // A lawn may be taken for a plant, which bears nothing.
        let is_under = |&other: &usize| subject.meeting(Other::Prop(other)).landing(DVec3::ZERO).is_some();
        let plant = scene.in_column(index).into_iter().filter(|&it| scene.is_only_leaves(it, index)).find(is_under);
        let may_be_meant = is_covered || needs_no_ground || plant.is_some() || *others >= FEWEST_ON_ISLAND;
        is_visible = !scene.demands.on.is_empty() || !may_be_meant;
        match plant {
            Some(plant) => {
                format!("has nothing beneath it but {}, which is taken for a plant", scene.props[plant].name)
            }
            None => {
                remedy = Remedy::NO_GROUND;
                "has no ground beneath it".into()
            }
        }
    } else {
        // One that hangs, or is on another prop, is not on the level at all.
        let is_on_level =
            seating.links.is_empty() || seating.rest().is_some_and(|(link, _)| link.other == Other::Level);
        let ground =
            seating.ground.filter(|_| is_on_level && !seating.is_on_own_ground && found.rest != Rest::Attached)?;
        format!("is on {}", scene.name(Other::Level, ground.surface))
    };
    let allowed: Vec<String> = scene.demands.on.iter().map(ToString::to_string).collect();
    Some(Flaw {
        check: Check::WrongGround,
        is_visible,
        at: size.bounds.centre().with_y(size.bounds.low.y),
        value: 0.0,
        limit: 0.0,
        badness: WRONG_GROUND_BADNESS,
        message,
        mend: format!("move it onto {}", if allowed.is_empty() { "the level".into() } else { allowed.join(" or ") }),
        remedy,
    })
}

/// Whether it is an upright sheet with no thickness, or a ball that is larger than furniture, and no kind shows otherwise.
fn is_scenery(subject: &Subject) -> bool {
    let Subject { scene, index, size, .. } = *subject;
    let is_cut_out = size.is_upright_panel() && size.sides[0] < VISIBLE;
    !scene.is_kind_loose(index) && (is_cut_out || (is_ball(subject) && size.sides[0] > LARGEST_BALL))
}

fn through_roof(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, size, seating, .. } = *subject;
    let roof = seating.roof?;
    let (name, above) = (scene.name(Other::Level, roof.surface), size.bounds.high.y - roof.y);
    let limit = scene.threshold(Check::Overlap).unwrap_or(size.visible_gap());
    (above > limit).then(|| Flaw {
        check: Check::Overlap,
        // Trees that all come through something are under a canopy that was taken for level.
        is_visible: !subject.is_habit(Trait::Covered),
        at: size.bounds.centre().with_y(roof.y),
        value: above,
        limit,
        badness: WRONG_GROUND_BADNESS,
        message: format!("stands in {name}, and grows {} out of its top", centimetres(above)),
        mend: format!("move it out of {name}"),
        remedy: Remedy::MISPLACED,
    })
}

fn under_cover(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, size, seating, found, .. } = *subject;
    let (cover, ground) = seating.cover.zip(seating.ground).filter(|_| found.rest != Rest::Attached)?;
    let (room, name) = (cover.y - ground.y, scene.name(Other::Level, cover.surface));
    let is_fault = match scene.demands.headroom {
        Some(needed) => room < needed - scene.threshold(Check::UnderCover).unwrap_or(VISIBLE),
        // Furniture is at home under a roof, and a rock under a cliff.
        None => {
            found.rest != Rest::Placed
                && !(found.is_natural && found.rest == Rest::Fallen)
                && !subject.is_habit(Trait::Covered)
        }
    };
    is_fault.then(|| Flaw {
        check: Check::UnderCover,
        is_visible: true,
        at: size.bounds.centre().with_y(ground.y),
        value: room,
        limit: scene.demands.headroom.unwrap_or_default(),
        badness: UNDER_COVER_BADNESS,
        message: format!("is under {name}, with {} of headroom", centimetres(room)),
        mend: format!("move it out from under {name}, or ignore that node"),
        remedy: Remedy::MISPLACED,
    })
}
