//! A prop in a wall, or through another prop.

use super::{
    Flaw, Remedy, Subject,
    doubt::{CENTRED, are_joined_lengths},
    floating::PLINTH,
};
use crate::{
    checks::{centimetres, length_badness},
    found::{
        FoundScene, SceneProp,
        habit::Trait,
        meeting::{Link, Other, Touch},
        size::Size,
    },
    tolerance::VISIBLE,
};
use glam::DVec3;
use std::collections::BTreeSet;
use strew_geometry::plan;
use strew_model::{Check, settings::Rest};

/// A depth in a wall of over this share of the one that shows is worth a warning.
const WARNING_SHARE: f64 = 0.5;
/// A prop may be this many times as deep in the side of something as its kind is in the ground.
const BED_ALLOWANCE: f64 = 2.0;
/// However large a prop is, it shows when this share of its width is in something.
const MOST_OF_WIDTH: f64 = 0.15;
/// Furniture may be in a wall by this share of its width, up to this many metres.
const FURNITURE_IN_WALL: f64 = 0.2;
const MOST_IN_WALL: f64 = 0.15;
/// Furniture is over this many metres long.
const SHORTEST_FURNITURE: f64 = 0.5;
/// A prop that is over this share of its width into something may be centred on it, or have come from the other side.
const DEEPEST_SURE: f64 = 0.48;
/// A prop that must go this share of its width to be out of something is right in it.
const ALL_OF_WIDTH: f64 = 0.9;
/// Two props that may be parts stand side by side only if their lowest points are within this share of the lower one's height.
const SAME_FLOOR: f64 = 0.5;
/// A prop is a mat to another if it has under this share of its height, and under this many metres.
const MAT: f64 = 0.25;
const THICKEST_MAT: f64 = 0.05;
/// In metres. A shorter flat thing is a book or a plate, which is not laid under furniture as a rug is.
const SHORTEST_RUG: f64 = 0.5;
/// A plant's trunk may be this many metres into something, since it could have grown there.
const TRUNK_GIVE: f64 = 0.1;
/// A tree is this many metres tall, and this share of it is bare trunk.
const LOWEST_TREE: f64 = 2.0;
const TRUNK_SHARE: f64 = 0.1;

/// Whether it cuts visibly into a wall, or else into another prop.
pub(in crate::found) fn overlaps(scene: &FoundScene, index: usize, wall: bool) -> bool {
    let subject = Subject::new(scene, index);
    let is_deep =
        |link: &Link| matches!(link.touch, Touch::Cuts { way_out, .. } if way_out.length() > visible(&subject, link));
    subject.seating.links.iter().filter(|link| is_wall(&subject, link) == wall).any(is_deep)
}

/// The least depth of a cut that shows.
fn visible(subject: &Subject, link: &Link) -> f64 {
    let own = if subject.found.rest == Rest::Planted { TRUNK_GIVE } else { subject.size.visible_overlap() };
    match link.other {
        Other::Level => own,
        Other::Prop(other) => own.min(subject.scene.sizes[other].visible_overlap()),
    }
}

pub(super) fn overlap(subject: &Subject) -> Option<Flaw> {
    let flaws = subject.seating.links.iter().filter_map(|link| match link.touch {
        Touch::Cuts { way_out, is_out_of_front } => cut(subject, link, way_out, is_out_of_front),
        Touch::Hidden | Touch::Copy => hidden(subject, link),
        Touch::Rests { .. } | Touch::Beside { .. } => None,
    });
    flaws.max_by(|a, b| a.is_visible.cmp(&b.is_visible).then(a.value.total_cmp(&b.value)))
}

/// Of two props in each other, the smaller is at fault.
pub(super) fn is_to_blame(subject: &Subject, other: usize) -> bool {
    let order = |index: usize| (subject.scene.sizes[index].sides.iter().sum::<f64>(), std::cmp::Reverse(index));
    order(subject.index) < order(other)
}

/// Whether two props each stand on their own, side by side. Otherwise one holds the other, or lies under it as a rug does.
fn stand_side_by_side(scene: &FoundScene, pair @ [one, other]: [usize; 2]) -> bool {
    let [a, b] = pair.map(|index| &scene.sizes[index]);
    // A crate that is half in another crosses the bottom of that too, but they both have their feet on one floor. A liner
    // has too, but it is in the middle of its bin.
    let widest = a.bounds.in_plan().size().max(b.bounds.in_plan().size()).min_element();
    let share_a_floor = pair.iter().all(|&it| !scene.props[it].is_unnamed && scene.is_placed_by_hand(it))
        && (a.bounds.low.y - b.bounds.low.y).abs() < VISIBLE
        && plan(a.bounds.centre() - b.bounds.centre()).length() > CENTRED * widest
        && a.height().min(b.height()) > MAT * a.height().max(b.height());
    let stands_alone = |[index, other]: [usize; 2]| {
        let bearers =
            Vec::from_iter(scene.seatings[index].links.iter().filter(|link| link.gap().is_some()).map(|it| it.other));
        // A hut must rise to be clear of a box in its wall, but is not borne by that.
        let is_too_large =
            scene.sizes[index].is_far_larger_than(&scene.sizes[other]) && !scene.may_be_parts(index, other);
        let is_held = bearers.contains(&Other::Prop(other));
        bearers.iter().any(|&it| it != Other::Prop(other)) && (is_too_large || share_a_floor || !is_held)
    };
    let (lower, taller) = (a.height().min(b.height()), a.height().max(b.height()));
    let is_level = (a.bounds.low.y - b.bounds.low.y).abs() < SAME_FLOOR * lower || !scene.may_be_parts(one, other);
    stands_alone([one, other]) && stands_alone([other, one]) && is_level && lower > (MAT * taller).min(THICKEST_MAT)
}

/// Whether a prop has been pushed a little way into the side of something far larger, such as a door or the bookcase
/// that it stands in. Then it is neither a part of that nor held by it.
fn is_in_side_of(subject: &Subject, other: usize, way_out: DVec3) -> bool {
    let Subject { scene, index, size, seating, found } = *subject;
    let (theirs, is_named_alike) = (&scene.sizes[other], !found.is_unnamed && found.kind == scene.props[other].kind);
    let is_floor = |link: &Link| {
        link.gap().is_some_and(|gap| gap.abs() <= size.visible_gap())
            && !matches!(link.other, Other::Prop(under) if !scene.is_set_on(index, under) && scene.may_be_parts(index, under))
    };
    // A foot or a neck is let into the thing that it holds up.
    let is_foot = theirs.bounds.low.y > size.bounds.low.y + VISIBLE;
    theirs.height() > size.height()
        && theirs.is_far_larger_than(size)
        && !(is_named_alike || is_foot || is_rug(size) || found.is_natural || scene.props[other].is_natural)
        && way_out.y == 0.0
        && way_out.length() <= DEEPEST_SURE * width_along(subject, way_out)
        && (seating.links.iter().any(is_floor) || is_on_plinth(subject))
}

/// Whether it is so little over the level that it passes for standing there.
fn is_on_plinth(subject: &Subject) -> bool {
    let landing = subject.scene.landing(subject.index, &BTreeSet::new());
    landing.is_some_and(|it| it.other == Other::Level && it.gap() <= Some(PLINTH))
}

fn is_mat(size: &Size) -> bool {
    size.is_panel() && size.height() < THICKEST_MAT
}

fn is_rug(size: &Size) -> bool {
    is_mat(size) && size.sides[2] > SHORTEST_RUG
}

/// Whether a move would take its middle off the prop that it stands on.
fn leaves_its_table(subject: &Subject, by: DVec3) -> bool {
    let Subject { scene, size, seating, .. } = *subject;
    let Some((&Link { other: Other::Prop(table), .. }, _)) = seating.rest() else { return false };
    let is_over = |by: DVec3| scene.sizes[table].bounds.in_plan().contains(plan(size.bounds.centre() + by));
    scene.sizes[table].is_surface_for(size) && !is_over(by)
}

/// Whether it is a long board that lies on cupboards which are no parts of it. The wall hides its spare depth.
fn is_worktop(subject: &Subject) -> bool {
    let Subject { scene, index, size, seating, .. } = *subject;
    let is_cupboard = |other: usize| !scene.sizes[other].is_surface_for(size) && !scene.may_be_parts(index, other);
    let is_base = |link: &Link| link.gap().is_some() && matches!(link.other, Other::Prop(other) if is_cupboard(other));
    size.is_panel()
        && !size.is_upright_panel()
        && size.sides[1] > SHORTEST_FURNITURE
        && seating.links.iter().any(is_base)
}

/// Whether two props meet only in a crown. A name need not tell, so a crown is whatever stands on a narrow base.
fn meet_in_a_crown(subject: &Subject, other: usize) -> bool {
    let pair = [*subject, Subject::new(subject.scene, other)];
    let seam = subject.meeting(Other::Prop(other)).with(|_| true, |pair| pair.seam());
    let is_met_in_crown = |it: &Subject| {
        it.has_narrow_base()
            && seam.iter().all(|point| point.at.y > it.size.bounds.low.y + TRUNK_SHARE * it.size.height())
    };
    // A build lets any later prop stand in a crown. By hand, that is sure only of two trees.
    if pair.iter().all(|it| it.found.is_from_a_build) {
        return pair.iter().any(is_met_in_crown);
    }
    pair.iter().all(|it| it.size.height() > LOWEST_TREE && is_met_in_crown(it))
}

fn width_along(subject: &Subject, way: DVec3) -> f64 {
    let Subject { scene, found, .. } = *subject;
    scene.shapes[found.shape].graph.width(found.prop.transform().matrix3.transpose() * way / way.length())
}

/// Whether it cuts a wall, or a prop that is as good as one.
fn is_wall(subject: &Subject, link: &Link) -> bool {
    match (link.other, link.touch) {
        (Other::Level, _) => true,
        (Other::Prop(other), Touch::Cuts { way_out, .. }) => is_in_side_of(subject, other, way_out),
        _ => false,
    }
}

fn cut(subject: &Subject, link: &Link, way_out: DVec3, is_out_of_front: bool) -> Option<Flaw> {
    let Subject { scene, size, seating, found, .. } = *subject;
    let (depth, chosen) = (way_out.length(), scene.threshold(Check::Overlap));
    let width = width_along(subject, way_out);
    let is_in_wall = is_wall(subject, link);
    // A kind that is bedded in the ground is as deep in a bank. Books that are a little way into their shelf are not.
    let is_set_down = scene.is_placed_by_hand(subject.index) && !scene.habits.is_bedded(scene, subject.index);
    let sinking = subject.usual(Trait::Sinking).filter(|_| !(is_in_wall && is_set_down));
    let bed = BED_ALLOWANCE * sinking.unwrap_or(0.0) * size.height();
    let limit = chosen.unwrap_or_else(|| visible(subject, link).min(VISIBLE + MOST_OF_WIDTH * width) + bed);
    // A plant that is a little way into a steep bank has grown there.
    let warns = link.other == Other::Level && !(found.is_natural && found.rest == Rest::Planted);
    if depth <= chosen.unwrap_or(if warns { (WARNING_SHARE * (limit + bed)).max(VISIBLE) } else { limit }) {
        return None;
    }
    if let Other::Prop(other) = link.other {
        let cuts_this =
            |link: &Link| link.other == Other::Prop(subject.index) && matches!(link.touch, Touch::Cuts { .. });
        let is_mutual = scene.seatings[other].links.iter().any(cuts_this) && scene.seatings[other].rest().is_some();
        // Nor is a plate at fault for the food that has sunk into it.
        let is_its_load = || {
            !found.is_from_a_build && scene.are_nested(subject.index, other) && size.is_surface_for(&scene.sizes[other])
        };
        if !is_to_blame(subject, other) && (is_mutual || (chosen.is_none() && is_its_load())) {
            return None;
        }
    }
    if chosen.is_none() {
        // What nothing bears is fixed to the thing that it cuts, and a panel is let into its wall.
        let is_let_in = size.is_upright_panel()
            && size.thin_axis.dot(way_out).abs() > depth / 2.0
            && !(depth > PLINTH && scene.is_kind_loose(subject.index));
        let is_unborne = || {
            let parts = scene.assembly(subject.index);
            scene.fixed_to(&parts).into_iter().chain(parts).all(|part| scene.bedding(part).is_none())
        };
        let hangs = || seating.rest().is_none() && scene.fixed_to(&[subject.index]).is_empty();
        let is_built_in =
            ((hangs() || is_unborne()) && !is_on_plinth(subject)) || found.rest == Rest::Attached || is_let_in;
        // A plant grows through anything but a solid, and a patch of grass round a small one too.
        let is_open = |other: &SceneProp| other.is_natural || !scene.shapes[other.shape].fills_hull;
        let lies_in_it =
            |other: usize| found.rest == Rest::Planted && !is_to_blame(subject, other) && size.height() < size.sides[1];
        let is_in_nature = found.is_natural
            && matches!(link.other, Other::Prop(other) if is_open(&scene.props[other]) || lies_in_it(other));
        let is_held = matches!(link.other, Other::Prop(other) if !stand_side_by_side(scene, [subject.index, other]));
        let is_in_nature = is_in_nature || matches!(link.other, Other::Prop(other) if meet_in_a_crown(subject, other));
        let is_habit = subject.is_habit(if is_in_wall { Trait::InWall } else { Trait::InProp });
        if is_built_in
            || is_in_nature
            || (found.is_unnamed && subject.is_boulder())
            || (is_held && !is_in_wall)
            || is_habit
        {
            return None;
        }
    }
    let may_be_parts = matches!(link.other, Other::Prop(other) if chosen.is_none() && scene.may_be_parts(subject.index, other) && (found.is_unnamed || found.kind != scene.props[other].kind));
    let name = scene.name(link.other, link.surface);
    let is_sure = is_out_of_front && depth <= DEEPEST_SURE * width && !leaves_its_table(subject, way_out);
    // A thing that is right in another, off the floor, has been let into that. One on the floor stands through it.
    let is_set_in = way_out.y == 0.0
        && !seating.is_on_level()
        && depth > ALL_OF_WIDTH * width
        && scene.is_placed_by_hand(subject.index)
        && !scene.habits.is_kind_standing(scene, subject.index);
    let is_meant = match link.other {
        _ if is_set_in => true,
        Other::Prop(other) if !is_in_wall => {
            (may_be_parts && !scene.habits.is_kind_clear(scene, subject.index))
                || are_joined_lengths(subject, other, depth)
                || (is_mat(size) && is_mat(&scene.sizes[other]))
        }
        _ if is_rug(size) && !is_sure => true,
        _ if is_worktop(subject) => true,
        // Furniture with its back in a wall only looks shallower.
        _ if found.rest == Rest::Placed && depth < PLINTH && size.sides[2] > SHORTEST_FURNITURE => true,
        _ => {
            found.rest == Rest::Placed
                && depth < (FURNITURE_IN_WALL * width).min(MOST_IN_WALL)
                && scene.assembly(subject.index).len() == 1
        }
    };
    Some(Flaw {
        check: Check::Overlap,
        is_visible: depth > limit && (chosen.is_some() || !is_meant),
        at: link.at,
        value: depth,
        limit,
        badness: length_badness(depth),
        // A long way up or down is no measure of how deep it is.
        message: if way_out.y.abs() > size.height() / 2.0 {
            format!("passes through {name}")
        } else if is_sure {
            format!("cuts {} into {name}", centimetres(depth))
        } else {
            // The shortest way out may be on through it, and so is no depth either.
            format!("cuts into {name}")
        },
        mend: if is_sure { format!("move it {}", in_words(way_out)) } else { format!("move it clear of {name}") },
        remedy: if is_sure {
            Remedy::Move(way_out)
        } else {
            Remedy::Unsure("it is not clear which side it belongs on")
        },
    })
}

/// A level move, as its part along each axis.
fn in_words(by: DVec3) -> String {
    /// A part of less than this share of the move is rounding.
    const NOUGHT: f64 = 0.005;
    let parts = [(by.x, 'X'), (by.z, 'Z')].into_iter().filter(|(part, _)| part.abs() >= NOUGHT * by.length());
    let say = |(part, axis): (f64, char)| {
        format!("{} along {}{axis}", centimetres(part.abs()), if part > 0.0 { '+' } else { '-' })
    };
    Vec::from_iter(parts.map(say)).join(" and ")
}

fn hidden(subject: &Subject, link: &Link) -> Option<Flaw> {
    let Other::Prop(other) = link.other else { return None };
    let (is_copy, name) = (matches!(link.touch, Touch::Copy), &subject.scene.props[other].name);
    let is_chosen = subject.scene.threshold(Check::Overlap).is_some();
    let depth = subject.size.sides[0];
    (if is_copy { other < subject.index } else { is_chosen || !subject.found.is_natural }).then(|| Flaw {
        check: Check::Overlap,
        is_visible: is_copy || is_chosen,
        at: link.at,
        value: depth,
        limit: 0.0,
        badness: length_badness(depth),
        message: if is_copy {
            format!("is a copy of {name}, in the same place")
        } else {
            format!("is hidden inside {name}")
        },
        mend: "delete it, or move it clear".into(),
        remedy: Remedy::MISPLACED,
    })
}
