//! A build's attached prop that has left its face, gone into it, or been turned on it.

use crate::{
    checks::{centimetres, length_badness},
    found::{
        checks::{Flaw, PLACED_TILT, Remedy, Subject, attitude::tilt_flaw},
        meeting::Other,
    },
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use strew_geometry::{Facet, angle_between};
use strew_model::{Check, StatedRest, is_wall};

/// The face that gave a prop its up may be this many metres behind the highest of its relief.
const DEEPEST_RELIEF: f64 = 0.06;
/// It shows once this share of a prop is behind its face.
const HIDDEN_SHARE: f64 = 0.3;

pub(super) fn flaw(subject: &Subject, stated: StatedRest) -> Option<Flaw> {
    crooked(subject).or_else(|| off_its_face(subject, stated))
}

/// The level, and each prop within `reach`.
fn around(subject: &Subject, reach: f64) -> Vec<Other> {
    [Other::Level].into_iter().chain(subject.scene.within(subject.index, reach).into_iter().map(Other::Prop)).collect()
}

/// It is upright on a wall, and square to any other face.
fn crooked(subject: &Subject) -> Option<Flaw> {
    let (up, limit) = (subject.found.prop.turn() * DVec3::Y, PLACED_TILT.to_radians());
    let is_square_to = |facet: &Facet| {
        !is_wall(facet.normal()) && angle_between(up, facet.normal() * facet.normal().y.signum()) <= limit
    };
    let has_such_a_face =
        |other| subject.meeting(other).with(is_square_to, |pair| pair.surface_within(DEEPEST_RELIEF)).is_some();
    let tilt = angle_between(up, DVec3::Y);
    (tilt > limit && !around(subject, DEEPEST_RELIEF).into_iter().any(has_such_a_face)).then(|| {
        let words = ("hangs crooked by", "set it straight on its face", Remedy::MISPLACED);
        tilt_flaw(subject, [tilt.to_degrees(), tilt.to_degrees(), PLACED_TILT], words)
    })
}

/// Its face is behind its back, over its top or under its foot.
fn off_its_face(subject: &Subject, stated: StatedRest) -> Option<Flaw> {
    let Subject { scene, size, found, .. } = *subject;
    let (reach, turn) = (size.visible_gap(), found.prop.turn());
    let others = around(subject, reach);
    let ways = [DVec3::NEG_Z, DVec3::Y, DVec3::NEG_Y].into_iter().flat_map(|toward| {
        let width = scene.shapes[found.shape].graph.width(toward) * f64::from(found.prop.scale);
        let bed = BEARING + 2.0 * stated.bed_in * width;
        others.iter().map(move |&other| (other, turn * toward, [bed, bed + HIDDEN_SHARE * width]))
    });
    // Drawn back a little, it is clear, and meets the face on its way forward. The shorter try suits a tight corner.
    let is_mounted = |(other, toward, backs): (Other, DVec3, [f64; 2])| {
        let meets = |back: f64, is_wanted: &dyn Fn(&Facet) -> bool| {
            let way = subject.meeting(other).with(is_wanted, |it| it.way_to(-toward * back, toward, back + reach));
            way.is_some_and(|way| way.distance > 0.0)
        };
        let faces_it = |facet: &Facet| facet.cross().dot(toward) < 0.0;
        backs.into_iter().any(|back| meets(back, &|_| true) && meets(back, &faces_it))
    };
    if ways.clone().any(is_mounted) {
        return None;
    }
    let depths = ways.filter_map(|(other, toward, [_, limit])| {
        let way = subject.meeting(other).with(|_| true, |it| it.way_out(DVec3::ZERO, -toward, VISIBLE, f64::MAX))?;
        Some((way, other, limit))
    });
    let flaw = |check, (value, limit), message, mend| Flaw {
        check,
        is_visible: true,
        at: size.bounds.centre(),
        value,
        limit,
        badness: length_badness(value),
        message,
        mend,
        remedy: Remedy::MISPLACED,
    };
    Some(match depths.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance)) {
        Some((way, other, limit)) => {
            let (name, depth) = (scene.name(other, way.surface), centimetres(way.distance));
            let mend = format!("move it out onto the face of {name}");
            flaw(Check::Overlap, (way.distance, limit), format!("cuts {depth} into {name}"), mend)
        }
        None => {
            let message = "is on no face, though its layer attaches it".into();
            flaw(Check::Floating, (size.sides[2].max(2.0 * reach), reach), message, "move it back to its face".into())
        }
    })
}
