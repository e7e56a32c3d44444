//! Signs that a node is no prop at all, but a part of the building or an effect. Its findings are then warnings.

use super::{
    Flaw, PLACED_TILT, Remedy, Subject,
    doubt::{is_in_something_soft, is_on_edge_of_own_base},
    fixture::is_fixture,
    floating::STOREY,
};
use crate::found::{
    habit::Trait,
    meeting::{Link, Other, Touch},
};
use strew_model::{Check, settings::Rest};

/// In metres. Few loose things are as long as a beam, and what is longer than furniture would not fit in a room.
const BEAM: f64 = 2.4;
pub(in crate::found) const LONGEST_FURNITURE: f64 = 3.0;
/// In metres. Tiles, counters and cliffs that are laid on a grid are longer.
const KIT_PIECE: f64 = 1.3;
/// In metres.
const THINNEST_THING: f64 = 0.001;

pub(super) fn unless_structure(subject: &Subject, flaw: Flaw) -> Flaw {
    let is_in_doubt = flaw.remedy != Remedy::MISPLACED
        && subject.scene.threshold(flaw.check).is_none()
        && !subject.scene.demands.are_props_named
        && (flaw.check == Check::Floating || !subject.scene.habits.is_kind_clear(subject.scene, subject.index))
        && (subject.found.is_moving
            || (subject.found.may_be_part_of.is_some() && !subject.found.is_vouched_for)
            || (subject.found.is_unnamed && may_be_no_prop(subject, &flaw))
            || may_hover(subject, flaw.check)
            || is_built_among_others(subject, flaw.check)
            || is_one_of_a_set(subject, flaw.check)
            || (flaw.is_visible && is_fixture(subject, &flaw)));
    let remark = if is_in_doubt && subject.found.is_moving { ", but an animation moves it" } else { "" };
    Flaw { is_visible: flaw.is_visible && !is_in_doubt, message: flaw.message + remark, ..flaw }
}

/// A node with an editor's default name may be anything. A beam, a slab, a cloud or a falling leaf is likelier than a fault.
fn may_be_no_prop(subject: &Subject, flaw: &Flaw) -> bool {
    let Subject { scene, index, size, found, .. } = *subject;
    let is_beam = size.sides[2] > BEAM && scene.shapes[found.shape].fills_hull;
    let is_on_soft_ground = || subject.seating.rest().is_some_and(|(link, _)| is_in_something_soft(subject, link));
    // A brace is in something at one end, and a ramp is a slab.
    let is_free = || flaw.check == Check::Propped && !size.is_panel() && is_on_edge_of_own_base(subject);
    let is_structure = || {
        matches!(flaw.remedy, Remedy::Unsure(_))
            || ((is_beam || size.sides[2] > LONGEST_FURNITURE) && !is_free())
            || scene.habits.are_unnamed_any_way_up
            || is_interlocked(subject, flaw.check)
            // Nobody both tilts a thing and pushes it in by mistake.
            || (flaw.check != Check::Propped && subject.seating.askew > PLACED_TILT)
            || (flaw.check == Check::Propped && is_on_soft_ground())
    };
    // A deck or a lintel is higher up than it is thick, and the body of a car has its wheels round it.
    let is_wheel = |&other: &usize| {
        let theirs = scene.sizes[other].bounds;
        (theirs.low.y..theirs.high.y).contains(&size.bounds.low.y) && size.is_far_larger_than(&scene.sizes[other])
    };
    let has_wheels = || scene.in_column(index).into_iter().filter(is_wheel).count() > 1;
    let may_span_a_gap = || {
        size.sides[2] > LONGEST_FURNITURE
            && !scene.habits.is_kind_standing(scene, index)
            && (flaw.value > size.height() / 2.0 || !scene.is_steady(&[index]) || has_wheels())
    };
    scene.kind_hovers(index)
        || match flaw.check {
            Check::Overlap | Check::Buried | Check::Propped => is_structure(),
            _ => flaw.check == Check::Floating && (flaw.value > STOREY || may_span_a_gap()),
        }
}

/// A pickup or a label is meant to be in the air, the ceiling of a lamp is often left out, and a game stands its characters.
fn may_hover(subject: &Subject, check: Check) -> bool {
    let Subject { size, found, .. } = *subject;
    let is_label = found.rest == Rest::Placed && size.is_upright_panel() && size.sides[0] < THINNEST_THING;
    check == Check::Floating && (found.rest == Rest::Attached || found.is_skinned || is_label)
}

/// Whether it has the very same fault as another of its kind, and is a piece of a kit or a fitting overhead.
/// Overhead, it is enough that most of its kind touch nothing, as lanterns and a game's platforms do.
fn is_one_of_a_set(subject: &Subject, check: Check) -> bool {
    let Subject { scene, index, size, seating, found } = *subject;
    let is_overhead = seating.ground.is_some_and(|floor| size.bounds.low.y - floor.y > STOREY);
    // Two that are in each other have one depth between them.
    let is_in_own_kind = |link: &Link| match (link.other, link.touch) {
        (Other::Prop(other), Touch::Cuts { way_out, .. }) => {
            scene.props[other].kind == found.kind && way_out.length() > size.visible_overlap()
        }
        _ => false,
    };
    let of = match check {
        Check::Buried if size.sides[2] > KIT_PIECE => Trait::Sinking,
        Check::Overlap if size.sides[2] > KIT_PIECE && !seating.links.iter().any(is_in_own_kind) => Trait::Cut,
        Check::Floating if is_overhead && found.rest == Rest::Placed && scene.kind_hovers(index) => return true,
        Check::Floating if is_overhead && !found.is_natural && found.rest != Rest::Fallen => Trait::Height,
        _ => return false,
    };
    found.rest != Rest::Planted && !found.is_from_a_build && scene.habits.is_repeated(scene, index, of)
}

/// Whether it is larger than furniture and runs into several things, as a piece of a cliff or a ramp does.
fn is_built_among_others(subject: &Subject, check: Check) -> bool {
    let Subject { size, seating, found, .. } = *subject;
    matches!(check, Check::Overlap | Check::Buried)
        && found.rest == Rest::Placed
        && size.sides[2] > LONGEST_FURNITURE
        && seating.links.iter().filter(|link| link.is_crossing()).count() > 1
}

/// Whether a prop that is at fault for an overlap is in no wall, and is in several other props, as a stone of a ring is.
fn is_interlocked(subject: &Subject, check: Check) -> bool {
    let Subject { scene, index, size, seating, .. } = *subject;
    let cuts = seating.links.iter().filter(|link| matches!(link.touch, Touch::Cuts { .. }));
    let cut = Vec::from_iter(cuts.map(|link| link.other));
    let is_peer =
        |other: usize| !scene.sizes[other].is_far_larger_than(size) && !scene.assembly(index).contains(&other);
    check == Check::Overlap
        && cut.len() > 1
        && !cut.contains(&Other::Level)
        && cut.iter().any(|it| matches!(*it, Other::Prop(other) if is_peer(other)))
}
