//! Flaws that are only how a build seats its props. A build's checks are the stricter, wherever both apply.

use super::{Flaw, Remedy, Subject};
use crate::found::meeting::{Link, Other};
use strew_geometry::plan;
use strew_model::{Check, settings::Rest};

/// Whether what a prop's build stated accounts for a flaw.
pub(super) fn explains(subject: &Subject, flaw: &Flaw) -> bool {
    let Subject { scene, index, found, seating, .. } = *subject;
    let Some(stated) = found.stated.filter(|_| scene.threshold(flaw.check).is_none()) else { return false };
    // A build's audit lets a planted prop lean any way.
    if flaw.check == Check::Propped && found.rest == Rest::Planted {
        return false;
    }
    let is_cut = matches!(flaw.check, Check::Buried | Check::Overlap);
    match seating.links.iter().find(|link| is_cut && link.at == flaw.at) {
        Some(&Link { other: Other::Prop(other), .. }) => {
            let is_copy = flaw.remedy == Remedy::MISPLACED;
            !is_copy && scene.props[other].stated.is_some_and(|theirs| stated.overlaps_props || theirs.overlaps_props)
        }
        Some(link) if stated.overlaps_level && has_other_ground(subject, link) => true,
        _ => scene.rests_as_built(index),
    }
}

/// Whether the lower half of a prop meets another surface than the one that it cuts, as cover does beside its seam.
fn has_other_ground(subject: &Subject, cut: &Link) -> bool {
    let Subject { scene, size, .. } = *subject;
    let (heights, mut is_found) = (size.bounds.low.y - size.visible_gap()..size.bounds.centre().y, false);
    scene.terrain.ground.visit_column(plan(size.bounds.centre()), |hit| {
        is_found |= hit.surface != cut.surface && heights.contains(&hit.y);
    });
    is_found
}
