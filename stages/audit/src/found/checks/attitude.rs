//! A prop that is turned in a way that it could not stay in.

use super::{
    Flaw, Remedy, Subject, as_built,
    doubt::{has_settled_in, is_ball, is_meant_to_lean, is_on_edge_of_own_base, is_splayed, is_stuck_in},
};
use crate::{
    checks::{GREATEST_TILT, LEAST_ROUNDNESS, centimetres, length_badness},
    found::{
        FoundScene,
        balance::Balance,
        habit::Trait,
        meeting::{Link, Other, Touch},
        size::Size,
    },
    tolerance::VISIBLE,
};
use std::collections::BTreeSet;
use strew_model::{Check, settings::Rest};

/// A placed prop that is tilted by this many degrees, on one edge, has daylight under the other.
pub(in crate::found) const PLACED_TILT: f64 = 8.0;
/// The base that an arm is let into is less than this many times as long as the arm.
const LONGEST_BASE: f64 = 4.0;
/// A stand is less than this many times as long as what it holds. What is longer is a counter or a shelf.
const LONGEST_STAND: f64 = 1.5;
/// A prop stands on a thin base if it is this many times as tall as it is thick.
const THIN_BASE: f64 = 3.0;
/// A prop's base is its lowest part: this share of its height.
const BASE_SHARE: f64 = 0.05;
/// Among plants that are nearly all plumb, one that is tilted by this many degrees stands out.
pub(super) const ODD_AMONG_PLUMB: f64 = 12.0;
/// A prop stands out from its kind at this many times the usual tilt.
const STANDS_OUT: f64 = 2.0;
/// Anyone can see that a prop would fall if its weight is this share of its length beyond its contacts.
const PLAIN_OVERHANG: f64 = 0.15;
/// A panel was not meant to stand on its edge if it is under this many metres long, and this share of its height thick.
const LONGEST_CARD: f64 = 0.6;
const THINNEST_STANDING: f64 = 0.06;
/// This many degrees askew rank with a centimetre of any other fault.
const DEGREES_PER_BADNESS: f64 = 5.0;
/// Standing on edge, or lying on its side, ranks with a gap of this many centimetres.
const WRONG_FACE_BADNESS: f64 = 5.0;
/// The words, the mend and the remedy for a prop that only has to be set upright.
pub(super) const TO_STAND: (&str, &str, Remedy) = ("is tipped over by", "set it upright", Remedy::Stand);

fn touches_prop(subject: &Subject) -> bool {
    subject.seating.links.iter().any(|link| link.other != Other::Level)
}

/// Whether it touches any prop but a table that it lies on. A build's piles and fills have their own checks.
fn may_lean_on_a_prop(subject: &Subject) -> bool {
    let Subject { scene, index, size, seating, found } = *subject;
    let is_table = |other: usize| {
        let is_made = !found.is_from_a_build && !found.is_natural && !scene.props[other].is_natural;
        is_made && scene.rests_on(index, other) && scene.sizes[other].is_surface_for(size)
    };
    seating.links.iter().any(|link| matches!(link.other, Other::Prop(other) if !is_table(other)))
}

/// Whether it is fixed in something, as a screen is on its stand or a brush in its pot, or tilts with what it is on.
fn is_mounted(subject: &Subject) -> bool {
    let own = subject.size.bounds.in_plan().size();
    let is_narrow = |link: &Link| {
        let Other::Prop(other) = link.other else { return false };
        let theirs = subject.scene.sizes[other].bounds.in_plan().size();
        theirs.min_element() < own.min_element() && theirs.max_element() < LONGEST_STAND * own.max_element()
    };
    let bearers = subject.seating.links.iter().filter(|link| link.gap().is_some());
    let is_tilted = |other: usize| subject.scene.seatings[other].askew > PLACED_TILT;
    let is_on_tilted = |link: &Link| matches!(link.other, Other::Prop(other) if is_tilted(other) && subject.scene.sizes[other].bounds.low.y < subject.size.bounds.low.y);
    // An arm is joined to something upright that has nothing else to stand on.
    let is_between = subject.seating.links.iter().filter(|link| link.other != Other::Level).count() > 1
        && subject.size.sides[0] < subject.size.sides[2] / 2.0;
    let is_joint = |link: &Link| match (link.other, link.touch) {
        (_, Touch::Hidden) => true,
        (Other::Prop(other), Touch::Rests { gap }) if gap < if is_between { 0.0 } else { -VISIBLE / 2.0 } => {
            let is_base = subject.scene.sizes[other].sides[2] < LONGEST_BASE * subject.size.sides[2];
            is_base
                && !is_on_edge_of_own_base(subject)
                && !is_tilted(other)
                && !subject.scene.leans_as(other, subject.index)
                && subject.scene.may_be_parts(subject.index, other)
        }
        (Other::Prop(other), _) if link.is_crossing() => {
            let is_own_floor =
                |theirs: &Link| theirs.gap().is_some() && bearers.clone().any(|own| own.other == theirs.other);
            let is_large = subject.scene.sizes[other].sides[2] > subject.size.sides[2] / 2.0;
            let is_apart = !subject.scene.may_be_parts(subject.index, other)
                && subject.scene.seatings[other].links.iter().any(is_own_floor);
            is_large && !is_tilted(other) && !is_apart
        }
        _ => false,
    };
    let is_own_part = |link: &Link| matches!(link.other, Other::Prop(other) if !subject.found.is_unnamed && subject.found.kind == subject.scene.props[other].kind && subject.scene.may_be_parts(subject.index, other));
    let is_on_level = bearers.clone().any(|link| link.other == Other::Level);
    bearers.clone().all(|link| is_narrow(link) || is_own_part(link))
        || (!is_on_level && subject.seating.links.iter().any(is_on_tilted))
        || subject.seating.links.iter().any(is_joint)
}

/// Whether daylight shows under part of its base. There is none under a round thing, however it is turned.
fn is_base_in_the_air(subject: &Subject) -> bool {
    let Subject { scene, index, size, found, .. } = *subject;
    let highest =
        subject.base(BASE_SHARE).map(|at| found.prop.transform().transform_point3(at).y).fold(f64::MIN, f64::max);
    highest - size.bounds.low.y - scene.sinking(index) > size.visible_gap()
}

/// Whether it is a small, thin panel, as a photograph or a tablet is.
fn is_card(size: &Size) -> bool {
    size.is_upright_panel() && size.sides[2] < LONGEST_CARD && size.sides[0] < THINNEST_STANDING * size.height()
}

pub(super) fn tipped(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, size, seating, found, .. } = *subject;
    let chosen = scene.threshold(Check::Propped);
    if let Some(limit) = as_built::greatest_tilt(subject).filter(|_| chosen.is_none()) {
        return as_built::tipped(subject, limit);
    }
    // No limit is lower, and nearly every prop is within it.
    if seating.askew <= chosen.unwrap_or(PLACED_TILT) {
        return None;
    }
    let is_tilted = found.rest == Rest::Placed && seating.askew > PLACED_TILT && !found.is_from_a_build;
    let whole = is_tilted.then(|| scene.tipped_on(subject.index)).flatten().unwrap_or_default();
    // The other legs of a tipped table do not make its tilt a habit.
    let usual = scene.habits.usual_tilt(scene, subject.index, &whole);
    // A flat thing, such as a sheet of paper, has no other way to lie. A build has its own limit.
    let is_flat_litter = found.rest == Rest::Fallen && size.is_panel() && !found.is_from_a_build;
    // A slight tilt of a plant shows if it lifts a side of the foot.
    let has_foot_in_the_air =
        !seating.links.is_empty() && seating.daylight.is_some_and(|it| it.gap > size.visible_gap());
    let is_uprooted = found.rest == Rest::Planted && has_foot_in_the_air && usual.is_some() && !found.is_from_a_build;
    let least = if found.rest == Rest::Placed || is_flat_litter || is_uprooted { PLACED_TILT } else { GREATEST_TILT };
    let is_kind_plumb = found.rest == Rest::Planted
        && !found.is_from_a_build
        && scene.habits.is_plumb(scene, subject.index)
        && !is_stuck_in(subject);
    let least = if is_kind_plumb { least.min(ODD_AMONG_PLUMB) } else { least };
    // A build's placed props have no habit of leaning, however many of them were tipped.
    let is_set_down = found.stated.is_some_and(|stated| stated.rest == Rest::Placed);
    let limit = chosen.unwrap_or(least.max(STANDS_OUT * usual.filter(|_| !is_set_down).unwrap_or(0.0)));
    // The node of a figure says nothing of how its skeleton poses it, and a boulder or a ball has no way up.
    if seating.askew <= limit
        || found.is_skinned
        || (found.rest == Rest::Placed
            && chosen.is_none()
            && (subject.is_boulder() || is_ball(subject) || is_splayed(subject)))
    {
        return None;
    }
    let modelled = scene.shapes[found.shape].size;
    let is_tall = modelled.y > modelled.x.max(modelled.z);
    // A fence that is tipped along its length has all of its base on the ground. So has a shield, but its kind does not stand.
    let is_on_a_thin_base = modelled.y > THIN_BASE * modelled.x.min(modelled.z) && scene.is_kind_loose(subject.index);
    let is_adrift = seating.links.is_empty();
    // What is well clear of anything under it floats, and its tilt is no cause of that.
    let landing = || scene.landing(subject.index, &BTreeSet::new());
    // Nor is it the fault of what is just off a slope, and parallel to that.
    let is_slope = |link: &Link| matches!(link.other, Other::Prop(under) if scene.leans_as(under, subject.index));
    let is_clear = |link: Link| link.gap().is_none_or(|drop| drop > size.sides[2] / 2.0) || is_slope(&link);
    // Nor is a mesh tilted that has its base level, whatever its node says.
    let is_square = || found.rest == Rest::Placed && scene.is_steady(&[subject.index]);
    if is_adrift && chosen.is_none() && (landing().is_none_or(is_clear) || is_square()) {
        return None;
    }
    let is_on_an_edge = || matches!(Balance::of(scene, subject.index, &whole), Balance::Poised | Balance::Tips(_));
    let would_fall = is_adrift || ((!whole.is_empty() || !is_mounted(subject)) && is_on_an_edge());
    let is_fault = match found.rest {
        Rest::Fallen if is_adrift || may_lean_on_a_prop(subject) => false,
        // A rock may lie at any angle, but not a flat one with only its edge on the ground, among others that lie flat.
        Rest::Fallen if found.is_natural => is_flat_litter && usual.is_some() && !is_stuck_in(subject),
        Rest::Fallen => would_fall || (chosen.is_some() && !touches_prop(subject)),
        Rest::Placed => {
            (would_fall && (is_tall || is_on_a_thin_base || !whole.is_empty() || is_base_in_the_air(subject)))
                || (chosen.is_some() && !touches_prop(subject))
        }
        // A lone tree may have grown so, and a squat plant looks much the same at any angle.
        Rest::Planted => (usual.is_some() && is_tall) || is_kind_plumb || has_foot_in_the_air,
        Rest::Leaning | Rest::Attached => false,
    };
    let (what, mend, remedy) = match found.rest {
        Rest::Fallen => ("is propped up, with its shortest axis at", "lay it flat", Remedy::Lay),
        _ if !found.is_up_sure => {
            ("is tipped over by", "set it upright", Remedy::Unsure("it is not clear which way up it belongs"))
        }
        Rest::Placed if whole.is_empty() && is_card(size) => {
            ("is tipped over by", "give it something to lean on", Remedy::Unsure("it is too thin to stand"))
        }
        _ => TO_STAND,
    };
    // Nothing shows that it did not grow so, but it was turned from its own up, and daylight shows under its base.
    let may_be_uprooted = found.rest == Rest::Planted
        && !found.is_from_a_build
        && usual.is_none()
        && seating.rest().is_some()
        && !is_stuck_in(subject)
        && is_base_in_the_air(subject);
    let is_meant =
        || is_stuck_in(subject) || has_settled_in(subject) || (whole.is_empty() && is_meant_to_lean(subject));
    (is_fault || may_be_uprooted).then(|| Flaw {
        is_visible: is_fault && (chosen.is_some() || found.rest != Rest::Placed || !is_meant()),
        ..tilt_flaw(subject, [seating.tilt, seating.askew, limit], (what, mend, remedy))
    })
}

/// `tilt` is the figure that is reported, and `askew` how far that is from any pose that would do.
pub(super) fn tilt_flaw(
    subject: &Subject,
    [tilt, askew, limit]: [f64; 3],
    (what, mend, remedy): (&str, &str, Remedy),
) -> Flaw {
    Flaw {
        check: Check::Propped,
        is_visible: true,
        at: subject.size.bounds.centre(),
        value: tilt,
        limit,
        badness: askew / DEGREES_PER_BADNESS,
        message: format!("{what} {tilt:.0} degrees"),
        mend: mend.into(),
        remedy,
    }
}

pub(in crate::found) fn is_on_edge(scene: &FoundScene, index: usize) -> bool {
    let (seating, limit) = (&scene.seatings[index], scene.threshold(Check::OnEdge).unwrap_or(LEAST_ROUNDNESS));
    let is_upright = seating.tilt >= 90.0 - scene.threshold(Check::Propped).unwrap_or(GREATEST_TILT);
    is_upright && seating.roundness.is_some_and(|roundness| roundness < limit)
}

pub(super) fn on_edge(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, index, size, seating, found } = *subject;
    let chosen = scene.threshold(Check::OnEdge);
    let is_bedded = found.is_natural || scene.sinking(index) > size.visible_sinking();
    let is_meant = chosen.is_none() && (is_bedded || subject.is_habit(Trait::OnEdge));
    let is_fixed = chosen.is_none() && !found.is_from_a_build && seating.links.iter().any(Link::is_crossing);
    let is_alone = !touches_prop(subject) && seating.rest().is_some() && !is_fixed;
    (is_on_edge(scene, index) && is_alone && !is_meant).then(|| Flaw {
        check: Check::OnEdge,
        is_visible: true,
        at: size.bounds.centre(),
        value: seating.roundness.unwrap_or_default(),
        limit: chosen.unwrap_or(LEAST_ROUNDNESS),
        badness: WRONG_FACE_BADNESS,
        message: format!(
            "stands on its edge, {} tall and {} thick",
            centimetres(size.height()),
            centimetres(size.sides[0])
        ),
        mend: "lay it flat".into(),
        remedy: Remedy::Lay,
    })
}

/// It rests well, but on another side than the rest of its kind. That is often meant.
pub(super) fn knocked_over(subject: &Subject) -> Option<Flaw> {
    (subject.found.is_knocked_over && !touches_prop(subject) && subject.seating.rest().is_some()).then(|| Flaw {
        check: Check::Propped,
        is_visible: false,
        at: subject.size.bounds.centre(),
        value: 90.0,
        limit: GREATEST_TILT,
        badness: WRONG_FACE_BADNESS,
        message: "lies on another side than the others of its kind".into(),
        mend: "set it upright, unless it was knocked over on purpose".into(),
        remedy: Remedy::Unsure("it may have been knocked over on purpose"),
    })
}

pub(super) fn unbalanced(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, size, seating, found, .. } = *subject;
    let chosen = scene.threshold(Check::Unbalanced);
    let is_only_borne = seating.links.iter().all(|link| link.gap().is_some_and(|gap| gap > -size.visible_gap()));
    let limit = chosen.unwrap_or(size.visible_overlap());
    // A build has either checked this, or was told not to settle its props.
    let is_waived = chosen.is_none() && found.is_from_a_build;
    let is_free = !is_waived && !seating.lies_well && is_only_borne && !is_mounted(subject);
    let balance = is_free.then(|| Balance::of(scene, subject.index, &[]))?;
    let (Balance::Tips(beyond) | Balance::Juts(beyond)) = balance else { return None };
    // Wreckage has no up to be tilted from, but there is daylight under one that stands on an edge of the ground.
    let is_propped = found.rest == Rest::Fallen
        && !touches_prop(subject)
        && matches!(balance, Balance::Tips(_))
        && beyond > PLAIN_OVERHANG * size.sides[2];
    (beyond > limit).then(|| Flaw {
        check: Check::Unbalanced,
        is_visible: chosen.is_some() || is_propped,
        at: size.bounds.centre(),
        value: beyond,
        limit,
        badness: length_badness(beyond),
        message: format!("would tip: its centre of mass is {} beyond its contacts", centimetres(beyond)),
        mend: "let it settle onto a face".into(),
        remedy: if found.rest == Rest::Fallen { Remedy::Lay } else { Remedy::MISPLACED },
    })
}
