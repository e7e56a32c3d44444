//! Signs that what looks like a fault was modelled so. A finding with one of these is a warning, and nothing is moved.

use super::Subject;
use crate::{
    batch_context::is_steep,
    found::{
        balance::beyond,
        habit::Trait,
        meeting::{Link, Other},
    },
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use strew_geometry::{Bounds, plan, polygon};
use strew_model::settings::Rest;

/// A thing stands on its lowest part: this share of its height.
const FOOT_SHARE: f64 = 0.15;
/// It would topple with its middle this share of its width beyond that.
const OVERHANG: f64 = 0.1;
/// The cosine of 15 degrees. A face that is nearer than this to level is a top or an underside.
const LEVEL: f64 = 0.966;
/// A prop that has sunk into a table or a shelf meets level faces at this share of the places where they cross.
const LEVEL_SHARE: f64 = 0.6;
/// A surface goes all round a prop if it is this share of the prop's width from its middle on every side.
const ALL_ROUND: f64 = 0.2;
/// A part is within this share of another's width of its middle. A star with five points has its box that far off.
pub(super) const CENTRED: f64 = 0.12;
/// A ball is as wide every way, to within this share.
const ROUNDNESS: f64 = 0.12;
/// A rod or a panel is narrower than this share of its length.
const SLENDER: f64 = 0.2;
/// A pipe is narrower than this share of its length. A bottle is not.
const PIPE: f64 = 0.12;
/// In metres. Few loose things are as tall as a pole.
const LOWEST_POLE: f64 = 1.0;
/// A pole is driven in by under this share of its height.
const DRIVEN_SHARE: f64 = 0.25;
/// A stem has over this share of the height of its crown.
const SHORTEST_STEM: f64 = 0.3;
/// A bough is within this share of its thickness of its tree.
const CROWN_REACH: f64 = 0.25;
/// The cosine of 2 degrees. Floors and tables are nearer than this to level.
const DEAD_FLAT: f64 = 0.9994;
/// A thing that was buried for show has under this share of its height out of sight, and under this many metres.
const HALF_BURIED: f64 = 0.7;
const DEEPEST_BURIAL: f64 = 1.0;
/// In metres.
const OVER_HEAD: f64 = 1.5;
const TALLEST_ROOM: f64 = 20.0;
/// What hangs from a ceiling has over this share of its height under it.
const MOSTLY_UNDER: f64 = 0.75;
/// In degrees.
const SAME_TILT: f64 = 3.0;
/// In metres. A player sees that a thing does not lean on what is further from it.
const NEAR_MISS: f64 = 0.08;
/// A swarm has this many props within this many metres of one of them.
const FEWEST_IN_SWARM: usize = 3;
const SWARM_REACH: f64 = 1.0;

/// Whether it is an unnamed node among several others that touch nothing, as sparks and puffs of smoke are.
pub(super) fn is_in_a_swarm(subject: &Subject) -> bool {
    let Subject { scene, index, size, .. } = *subject;
    let reach = SWARM_REACH.max(2.0 * size.sides[2]);
    let is_adrift = |other: usize| scene.props[other].is_unnamed && scene.seatings[other].links.is_empty();
    let is_near = |other: usize| scene.sizes[other].bounds.centre().distance(size.bounds.centre()) < reach;
    let others = || scene.within(index, reach).into_iter().filter(|&other| is_adrift(other) && is_near(other));
    is_adrift(index) && 1 + others().count() >= FEWEST_IN_SWARM
}

/// Whether another prop is close beside it. A crate of fruit often holds only its top layer.
pub(super) fn is_in_a_layer(subject: &Subject) -> bool {
    let Subject { scene, index, size, .. } = *subject;
    let is_beside = |other: usize| {
        (size.bounds.low.y..size.bounds.high.y).contains(&scene.sizes[other].bounds.centre().y)
            && scene.sizes[other].bounds.low.y > size.bounds.low.y - size.height() / 2.0
    };
    scene.within(index, size.sides[2]).into_iter().any(is_beside)
}

/// Whether nearly all of a placed prop is under the level face that it crosses, with a room beneath.
pub(super) fn hangs_from_above(subject: &Subject, link: &Link, depth: f64) -> bool {
    let (bounds, mut floor) = (subject.size.bounds, f64::MIN);
    subject.scene.terrain.ground.visit_column(plan(bounds.centre()), |hit| {
        floor = if hit.y < bounds.low.y { floor.max(hit.y) } else { floor };
    });
    link.other == Other::Level
        && subject.found.rest == Rest::Placed
        && depth > MOSTLY_UNDER * bounds.size().y
        && (OVER_HEAD..TALLEST_ROOM).contains(&(bounds.low.y + depth - floor))
}

/// Whether a prop that is in the level has its foot on something else, which a rise would lift it off. So does a pillar
/// that stands on another and goes through a ceiling, or a rock that lies at the foot of a bank.
pub(super) fn has_own_footing(subject: &Subject, link: &Link) -> bool {
    let Subject { scene, size, seating, found, .. } = *subject;
    let low = size.bounds.low.y;
    let is_plinth = |it: &Link| {
        let Other::Prop(other) = it.other else { return false };
        let height = low - scene.sizes[other].bounds.low.y;
        let is_sunk_too = scene.sinking(other) > height;
        height > 0.0 && !is_sunk_too && it.gap().is_some_and(|gap| (-size.visible_sinking()..VISIBLE).contains(&gap))
    };
    let is_on_ground = || meets_other_surface(subject, link, |height| (height - low).abs() < VISIBLE);
    let is_rock = found.is_natural && found.rest == Rest::Fallen;
    link.other == Other::Level && ((is_rock && is_on_ground()) || seating.links.iter().any(is_plinth))
}

/// Whether the level has another surface than that of `link` at a prop's middle, and at a wanted height.
pub(super) fn meets_other_surface(subject: &Subject, link: &Link, is_wanted: impl Fn(f64) -> bool) -> bool {
    let mut is_found = false;
    subject.scene.terrain.ground.visit_column(plan(subject.size.bounds.centre()), |hit| {
        is_found |= hit.surface != link.surface && is_wanted(hit.y);
    });
    is_found
}

/// Whether a tilted prop has all its base well in what it stands on. Nobody both tilts and sinks a thing by mistake.
pub(super) fn is_stuck_in(subject: &Subject) -> bool {
    subject.scene.sinking(subject.index) > (VISIBLE + subject.size.visible_sinking()) / 2.0
}

/// Whether a tilted prop touches only what it stands on, is not sunk in that, and would be steady if it were
/// upright. So it is with a lantern on a log, and not with a screen on its stand.
pub(super) fn is_on_edge_of_own_base(subject: &Subject) -> bool {
    let Subject { scene, index, size, seating, .. } = *subject;
    matches!(seating.links[..], [only] if only.gap() > Some(-size.visible_gap()))
        && !is_stuck_in(subject)
        && scene.is_steady_once_turned(&[index], subject.turn_to_upright())
}

/// Whether a tilted prop could not stand upright, and only just misses what it leans towards, as a guitar or a broom may.
pub(super) fn is_meant_to_lean(subject: &Subject) -> bool {
    let Subject { scene, index, size, .. } = *subject;
    size.sides[0] < SLENDER * size.sides[2]
        && !scene.is_steady_once_turned(&[index], subject.turn_to_upright())
        && !scene.is_kind_upright(index)
        && scene.nearly_leans(&[index], NEAR_MISS)
}

/// Whether a tilted prop has its low side well in something soft, and no others of its kind to show that it should not.
pub(super) fn has_settled_in(subject: &Subject) -> bool {
    let is_deep = |&(_, gap): &(&Link, f64)| -gap > subject.size.visible_sinking();
    subject.usual(Trait::Askew).is_none()
        && subject.seating.rest().filter(is_deep).is_some_and(|(link, _)| is_in_something_soft(subject, link))
}

/// Whether it is a tilted rod with a twin beside it that leans as far another way, as the legs of a stool do.
pub(super) fn is_splayed(subject: &Subject) -> bool {
    let Subject { scene, index, size, seating, .. } = *subject;
    let lean = |index: usize| plan(scene.props[index].prop.turn() * DVec3::Y).normalize_or_zero();
    let is_twin = |other: usize| {
        let theirs = &scene.sizes[other];
        scene.may_be_parts(index, other)
            && (theirs.sides[2] - size.sides[2]).abs() < VISIBLE
            && (theirs.bounds.low.y - size.bounds.low.y).abs() < size.visible_gap()
            && (scene.seatings[other].askew - seating.askew).abs() < SAME_TILT
            && lean(index).dot(lean(other)) < 0.0
    };
    size.sides[1] < SLENDER * size.sides[2] && scene.within(index, size.sides[2]).into_iter().any(is_twin)
}

/// Whether a prop is in soil, a blanket or anything else that is not dead flat, and so may give.
pub(super) fn is_in_something_soft(subject: &Subject, link: &Link) -> bool {
    let is_uneven = || {
        let seam = subject.meeting(Other::Level).with(|it| !is_steep(it), |pair| pair.seam());
        2 * seam.iter().filter(|point| point.normal.y.abs() < DEAD_FLAT).count() > seam.len()
    };
    link.other == Other::Level
        && (subject.scene.terrain.surfaces[link.surface as usize].is_named_as_soil() || is_uneven())
}

/// Whether it is partly in something soft, and is the only one of its kind or has no name, and so may be a bush.
pub(super) fn is_buried_for_show(subject: &Subject, link: &Link, depth: f64) -> bool {
    let Subject { size, found, .. } = *subject;
    let is_lone = subject.usual(Trait::Sinking).is_none() && depth < (HALF_BURIED * size.height()).min(DEEPEST_BURIAL);
    (is_lone || found.is_unnamed) && is_in_something_soft(subject, link)
}

/// Whether the highest of some props that are over head height is a cord, as under a ceiling that was never modelled.
pub(super) fn hangs_by_a_cord(subject: &Subject, group: &[usize], gap: f64) -> bool {
    let boxes = group.iter().map(|&index| subject.scene.sizes[index].bounds);
    let is_cord = |top: Bounds| top.in_plan().size().max_element() < SLENDER * top.size().y;
    group.len() > 1 && gap > OVER_HEAD && boxes.max_by(|a, b| a.high.y.total_cmp(&b.high.y)).is_some_and(is_cord)
}

/// Whether it is a pole with only its end in the level, as a road sign is.
pub(super) fn is_driven_in(subject: &Subject, link: &Link, depth: f64) -> bool {
    let scale = f64::from(subject.found.prop.scale);
    let (foot, height) =
        (Bounds::of(subject.base(FOOT_SHARE)).in_plan().size().max_element() * scale, subject.size.height());
    link.other == Other::Level && height > LOWEST_POLE && foot < SLENDER * height && depth < DRIVEN_SHARE * height
}

/// Whether it is an upright rod that is joined to a fitting, as a pipe is to its radiator and a stem to its tap.
/// A leg is not, since it bears something larger than itself.
pub(super) fn is_plumbing(subject: &Subject, bed: &Link) -> bool {
    let Subject { scene, index, size, seating, .. } = *subject;
    let is_fitting = |link: &Link| {
        let Other::Prop(other) = link.other else { return false };
        let stands = scene.linked(other).any(|it| it == Other::Level) && scene.sunk_in(other).is_none();
        stands || size.is_far_larger_than(&scene.sizes[other])
    };
    let mut joints = seating.links.iter().filter(|link| link.is_crossing() && link.other != bed.other).peekable();
    scene.is_placed_by_hand(index)
        && size.bounds.in_plan().size().max_element() < PIPE * size.height()
        && joints.peek().is_some()
        && joints.all(is_fitting)
}

/// Whether a plant in the air is the crown or the cap of another, which comes up into its middle from below.
pub(super) fn is_on_its_stem(subject: &Subject) -> bool {
    let Subject { scene, index, size, found, .. } = *subject;
    let is_under = |other: usize| {
        let [own, theirs] = [size.bounds, scene.sizes[other].bounds];
        let width = own.in_plan().size().max_element();
        let is_stem = theirs.size().y > SHORTEST_STEM * own.size().y && theirs.in_plan().size().max_element() < width;
        let is_its_base = scene.props[other].stem == found.stem && scene.props[other].kind != found.kind;
        scene.props[other].is_natural
            && theirs.low.y < own.low.y
            && (is_stem || is_its_base)
            && plan(theirs.centre()).distance(plan(own.centre())) < width / 4.0
            && subject.meeting(Other::Prop(other)).beside(size.visible_gap()).is_some()
    };
    found.is_natural
        && found.rest == Rest::Planted
        && !found.is_from_a_build
        && scene.in_column(index).into_iter().any(is_under)
}

/// Whether one of some props in the air is up in a plant and nearly touches it, as a bough or its fruit does.
pub(super) fn is_in_a_crown(subject: &Subject, group: &[usize], gap: f64) -> bool {
    let scene = subject.scene;
    let is_in = |&[own, plant]: &[usize; 2]| {
        let (own, theirs) = (Subject::new(scene, own), scene.sizes[plant].bounds);
        let reach = own.size.visible_gap().max(CROWN_REACH * own.size.sides[0]);
        scene.is_only_leaves(plant, own.index)
            && theirs.size().y > 2.0 * own.size.height()
            && own.size.bounds.centre().y > theirs.low.y + FOOT_SHARE * theirs.size().y
            && own.meeting(Other::Prop(plant)).beside(reach).is_some()
    };
    // A stump that is nearer the ground than it is tall has only been lifted beside a tree.
    subject.found.rest != Rest::Planted
        && (gap > subject.size.height() || !scene.is_steady(group))
        && scene.pairs_with_others(group).any(|pair| is_in(&pair))
}

/// Whether some props in the air have others close beside them and could not stand alone, as the tiles of a roof.
pub(super) fn is_fixed_among_others(subject: &Subject, group: &[usize], gap: f64) -> bool {
    let Subject { scene, index, size, found, .. } = *subject;
    let is_beside = |other: usize| {
        let [own, theirs] = [size.bounds, scene.sizes[other].bounds];
        own.low.y < theirs.centre().y
            && theirs.low.y < own.high.y
            && own.in_plan().grown(gap).overlaps(theirs.in_plan())
    };
    found.rest == Rest::Placed && scene.in_column(index).into_iter().any(is_beside) && would_topple(subject, group)
}

fn would_topple(subject: &Subject, group: &[usize]) -> bool {
    let whole = Bounds::of(subject.scene.corners(group));
    let foot = subject.scene.corners(group).filter(|at| at.y <= whole.low.y + FOOT_SHARE * whole.size().y);
    beyond(&polygon::convex_hull(foot.map(plan)), plan(whole.centre())) > OVERHANG * plan(whole.size()).max_element()
}

/// Whether it is in a curved or upright part of another prop, as a hook is in its rail and a hasp in its chest.
pub(super) fn is_fitting(subject: &Subject, link: &Link, depth: f64) -> bool {
    if link.other == Other::Level {
        return false;
    }
    let seam = subject.meeting(link.other).with(|_| true, |pair| pair.seam());
    let level = Vec::from_iter(seam.iter().filter(|point| point.normal.y.abs() > LEVEL).map(|point| point.at));
    // Under a table top, it may cross the frame too. Then it is enough that the top goes all round it.
    let bounds = subject.size.bounds;
    let top = level.iter().copied().filter(|at| at.y > bounds.low.y + depth - BEARING);
    (level.len() as f64) < LEVEL_SHARE * seam.len() as f64
        && beyond(&polygon::convex_hull(top.map(plan)), plan(bounds.centre()))
            > -ALL_ROUND * plan(bounds.size()).min_element()
}

/// Whether it is a rod in the middle of what may be another part of the same thing, as a chair's column is in its base.
pub(super) fn is_in_its_socket(subject: &Subject, link: &Link) -> bool {
    let Subject { scene, index, size, .. } = *subject;
    let Other::Prop(other) = link.other else { return false };
    let [own, theirs] = [size, &scene.sizes[other]].map(|size| size.bounds.in_plan());
    scene.may_be_parts(index, other)
        && own.size().max_element() < SLENDER * size.height()
        && own.centre().distance(theirs.centre()) < CENTRED * theirs.size().min_element()
}

/// Whether two props are lengths of one fence, rail or screen, which are run into each other at their joints.
pub(super) fn are_joined_lengths(subject: &Subject, other: usize, depth: f64) -> bool {
    let Subject { scene, size, found, .. } = *subject;
    let is_slender = |index: usize| scene.sizes[index].sides[0] < SLENDER * scene.sizes[index].sides[2];
    found.kind == scene.props[other].kind
        && !found.is_from_a_build
        && [subject.index, other].into_iter().all(is_slender)
        && depth < SLENDER * size.sides[2]
        && !scene.are_nested(subject.index, other)
}

/// Whether it looks the same however it is turned.
pub(super) fn is_ball(subject: &Subject) -> bool {
    let graph = &subject.scene.shapes[subject.found.shape].graph;
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| DVec3::new(x, 1.0, z).normalize());
    let widths = DVec3::AXES.into_iter().chain(corners).map(|way| graph.width(way));
    let (least, most) = widths.fold((f64::MAX, 0.0_f64), |(least, most), it| (least.min(it), most.max(it)));
    least > (1.0 - ROUNDNESS) * most
}
