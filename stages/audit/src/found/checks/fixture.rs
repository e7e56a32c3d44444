//! Signs that a prop is no loose thing, and so is mounted, stuck in or meant to hover. Its findings are then warnings.

use super::{Flaw, Remedy, Subject};
use strew_model::Check;

/// In metres. A sign or a street light is taller, and stands without a base.
const TALLEST_FIXTURE: f64 = 1.5;

pub(super) fn is_fixture(subject: &Subject, flaw: &Flaw) -> bool {
    let Subject { scene, index, found, seating, .. } = *subject;
    let is_built_in = || scene.is_built_into_a_wall(&[vec![index], scene.floating_with(index)].concat());
    scene.is_placed_by_hand(index)
        && !found.is_vouched_for
        && !scene.habits.is_kind_standing(scene, index)
        && match flaw.check {
            Check::Floating => is_built_in() || has_no_base(subject, flaw.remedy),
            Check::Buried | Check::Overlap => has_no_base(subject, flaw.remedy),
            // A box has a base, though it may have been modelled at an angle. What rests on something was set down.
            Check::Propped => {
                !scene.shapes[found.shape].fills_hull && seating.rest().is_none() && has_no_base(subject, flaw.remedy)
            }
            _ => false,
        }
}

/// Whether it could neither stand nor lie by itself, as it is or once it is upright. So it is with a fish or a dart.
/// A picture or a railing has no base either, but plainly needs a wall or the ground.
fn has_no_base(subject: &Subject, remedy: Remedy) -> bool {
    let (Subject { scene, index, size, .. }, upright) = (*subject, subject.turn_to_upright());
    let could_rest = |thing: &[usize]| {
        scene.bounds_of(thing).size().y > TALLEST_FIXTURE
            || scene.is_steady(thing)
            || scene.is_steady_once_turned(thing, upright)
            || (scene.is_lying(thing) && remedy != Remedy::Stand)
    };
    let with_load = |load: Vec<usize>| [vec![index], load].concat();
    !size.is_upright_panel() && !scene.loads(index, remedy).into_iter().map(with_load).any(|thing| could_rest(&thing))
}
