//! Signs that a node is no prop at all, but a part of the building or an effect. Its findings are then warnings.

use super::{Flaw, Remedy, Subject, floating::STOREY};
use crate::found::meeting::{Link, Other, Touch};
use strew_model::{Check, settings::Rest};

/// In metres. Few loose things are as long as a beam, and what is longer than furniture would not fit in a room.
const BEAM: f64 = 2.4;
const LONGEST_FURNITURE: f64 = 3.0;

pub(super) fn unless_structure(subject: &Subject, flaw: Flaw) -> Flaw {
    let is_in_doubt = flaw.remedy != Remedy::MISPLACED
        && subject.scene.threshold(flaw.check).is_none()
        && ((subject.found.is_unnamed && may_be_no_prop(subject, &flaw)) || is_built_among_others(subject, flaw.check));
    Flaw { is_visible: flaw.is_visible && !is_in_doubt, ..flaw }
}

/// A node with an editor's default name may be anything. A beam, a slab, a cloud or a falling leaf is likelier than a fault.
fn may_be_no_prop(subject: &Subject, flaw: &Flaw) -> bool {
    let Subject { scene, index, size, found, .. } = *subject;
    let is_beam = size.sides[2] > BEAM && scene.shapes[found.shape].fills_hull;
    let is_structure = || {
        matches!(flaw.remedy, Remedy::Unsure(_))
            || is_beam
            || size.sides[2] > LONGEST_FURNITURE
            || is_interlocked(subject, flaw.check)
    };
    scene.kind_hovers(index)
        || match flaw.check {
            Check::Overlap | Check::Buried | Check::Propped => is_structure(),
            _ => flaw.check == Check::Floating && flaw.value > STOREY,
        }
}

/// Whether it is larger than furniture and runs into several things, as a piece of a cliff or a ramp does.
fn is_built_among_others(subject: &Subject, check: Check) -> bool {
    let Subject { size, seating, found, .. } = *subject;
    let is_joint = |link: &&Link| matches!(link.touch, Touch::Cuts { .. } | Touch::Beside { is_joined: true });
    matches!(check, Check::Overlap | Check::Buried)
        && found.rest == Rest::Placed
        && size.sides[2] > LONGEST_FURNITURE
        && seating.links.iter().filter(is_joint).count() > 1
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
