//! Whether a prop would stay as it is: its centre of mass is over the outline of its contacts, in plan.

use super::{
    FoundScene,
    lean::LEANING_FROM,
    meeting::{Meeting, Other, Touch},
};
use crate::{contact::Contact, tolerance::BEARING};
use glam::{DVec2, DVec3};
use strew_geometry::{lift, plan, polygon};
use strew_model::settings::Rest;

/// A contact bears weight if its gap is under this share of the one that shows.
const FIRM_SHARE: f64 = 0.15;
/// The sine of 45 degrees. A contact whose normal rises less is at the prop's side.
const WALL: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// The sine of 10 degrees. A wall that faces a prop's fall by less is only beside it, and does not hold it.
const FACES_THE_FALL: f64 = 0.17;
/// Contacts that are this share of a prop's thinnest side across are a face, and not an edge.
const FACE_SHARE: f64 = 0.5;
/// A prop is steady if its weight is this share of that side within its contacts.
const MARGIN_SHARE: f64 = 0.1;
/// A prop is lifted this many metres clear of its bed, so that no triangles cross where its contacts are measured.
const CLEARANCE: f64 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Balance {
    /// It would stay, or is held in a way that is not measured.
    Stable,
    /// It stands on an edge or a point, with its weight about over that.
    Poised,
    /// It stands so, with its centre of mass this many metres beyond its contacts.
    Tips(f64),
    /// It lies on a face, but its centre of mass is this far over an edge.
    Juts(f64),
}

impl Balance {
    /// The props that have tipped with it do not hold it up.
    pub fn of(scene: &FoundScene, index: usize, tipped_with: &[usize]) -> Self {
        let (found, size, seating) = (&scene.props[index], &scene.sizes[index], &scene.seatings[index]);
        let is_higher = |&other: &usize| scene.sizes[other].bounds.low.y > size.bounds.low.y + BEARING;
        let mut load = if seating.links.iter().all(|link| link.other == Other::Level) {
            Vec::new()
        } else {
            scene.moves_with(index)
        };
        load.retain(is_higher);
        load.extend(tipped_with);
        // Nothing leans on something lighter.
        let bulk = |index: usize| scene.sizes[index].sides.iter().product::<f64>();
        let beside = seating.links.iter().filter(|link| link.gap().is_none()).map(|link| link.other);
        load.extend(
            beside
                .filter_map(|other| if let Other::Prop(other) = other { Some(other) } else { None })
                .filter(|&other| bulk(other) < bulk(index) / 2.0),
        );
        let links = Vec::from_iter(
            seating.links.iter().filter(|link| !matches!(link.other, Other::Prop(other) if load.contains(&other))),
        );
        let Some(gap) = links.iter().filter_map(|link| link.gap()).reduce(f64::min) else { return Self::Stable };
        if seating.lies_well || found.is_natural || !matches!(found.rest, Rest::Placed | Rest::Fallen) {
            return Self::Stable;
        }
        // It is measured as it would be on top of what it has sunk into.
        let (own, reach) = (scene.mesh(index).moved(DVec3::Y * (CLEARANCE - gap)), size.visible_gap());
        // Those that touch, and those across a gap that does not show.
        let (mut firm, mut loose, mut on_walls) = (Vec::<DVec3>::new(), Vec::new(), Vec::new());
        let leaning_from = own.bounds.low.y + LEANING_FROM * size.height();
        let firm_gap = (FIRM_SHARE * reach).max(BEARING);
        for link in links {
            let is_deep =
                matches!(link.touch, Touch::Cuts { way_out, .. } if way_out.length() > size.visible_overlap());
            if is_deep {
                continue;
            }
            let meeting = Meeting { scene, own, other: link.other };
            for contact @ Contact { at, gap, normal, .. } in
                meeting.with(|_| true, |pair| pair.contacts(DVec3::ZERO, reach))
            {
                match () {
                    () if normal.y < WALL && at.y > leaning_from => on_walls.push(contact),
                    () if gap <= firm_gap => firm.push(at),
                    () => loose.push(at),
                }
            }
            // What it is less deep in still bears it.
            let is_shallower = link.gap().is_some_and(|own| own < 0.0 && own > gap);
            let meeting = if is_shallower { Meeting { own: scene.mesh(index), ..meeting } } else { meeting };
            firm.extend(meeting.with(|_| true, |pair| pair.seam()).iter().map(|point| point.at));
        }
        // A mesh does not say where its mass is, so either likely centre will do.
        let mass = &scene.shapes[found.shape].mass;
        let centres =
            [mass.filled.centre, mass.skin.centre].map(|it| plan(found.prop.transform().transform_point3(it)));
        if !on_walls.is_empty() {
            let outline = polygon::convex_hull(firm.iter().copied().map(plan));
            let falls = centres.map(|centre| Fall::from(&outline, centre, own.bounds.low.y));
            // A crate that would drop back onto its base does not lean on a wall that it only comes near. A book may.
            let (up, may_lean) = (found.prop.turn() * DVec3::Y, found.rest != Rest::Placed || size.may_lean());
            let is_in_reach = |fall: Fall, wall: &Contact| wall.gap <= firm_gap || may_lean || !fall.rights(up);
            let is_lain_on = |wall: &Contact| wall.normal.y > FACES_THE_FALL && plan(wall.normal).dot(plan(up)) < 0.0;
            let stops_it = |wall: &&Contact| {
                (may_lean && is_lain_on(wall))
                    || falls
                        .iter()
                        .any(|fall| fall.is_none_or(|fall| fall.is_stopped_by(wall) && is_in_reach(fall, wall)))
            };
            firm.extend(on_walls.iter().filter(stops_it).map(|wall| wall.at));
        }
        loose.extend(&firm);
        let [firmly, loosely] = [&firm, &loose].map(|contacts| {
            let outline = polygon::convex_hull(contacts.iter().copied().map(plan));
            centres.into_iter().map(|centre| beyond(&outline, centre)).fold(f64::MAX, f64::min)
        });
        let leans = firm.iter().any(|at| at.y > leaning_from);
        let is_face = |points: &[DVec3]| {
            let outline = polygon::convex_hull(points.iter().copied().map(plan));
            outline.len() > 2
                && polygon::width(&outline, polygon::narrowest(&outline)) > FACE_SHARE * size.sides[0].max(reach)
        };
        // A mesh may be modelled at an angle, and turned to stand level.
        let hull =
            scene.shapes[found.shape].hull.vertices.iter().map(|&at| found.prop.transform().transform_point3(at));
        let is_on_face = is_face(&Vec::from_iter(firm.iter().copied().filter(|at| at.y <= own.bounds.low.y + reach)))
            || is_face(&Vec::from_iter(hull.filter(|at| at.y <= size.bounds.low.y + BEARING)));
        let margin = reach.min(MARGIN_SHARE * size.sides[0]).max(BEARING);
        match () {
            () if loose.is_empty() || firmly < if leans { reach } else { -margin } => Self::Stable,
            () if is_on_face && loosely > reach => Self::Juts(loosely),
            () if is_on_face => Self::Stable,
            () if loosely > reach => Self::Tips(loosely),
            () => Self::Poised,
        }
    }
}

/// A turn about the nearest side of what a prop stands on, towards its weight.
#[derive(Clone, Copy)]
struct Fall {
    pivot: DVec3,
    axis: DVec3,
}

impl Fall {
    /// None if the weight is over the outline of the contacts, or that is empty.
    fn from(outline: &[DVec2], centre: DVec2, height: f64) -> Option<Self> {
        let way =
            from_nearest_side(outline, centre).filter(|way| way.length() > BEARING && !is_inside(outline, centre))?;
        Some(Self { pivot: lift(centre - way, height), axis: DVec3::Y.cross(lift(way.normalize(), 0.0)) })
    }

    /// Whether it brings a prop's `up` nearer to the world's.
    fn rights(self, up: DVec3) -> bool {
        self.axis.cross(up).y > 0.0
    }

    /// Whether the prop would turn into a contact, and not away from it or along it.
    fn is_stopped_by(self, contact: &Contact) -> bool {
        self.axis.cross(contact.at - self.pivot).normalize_or_zero().dot(contact.normal) < -FACES_THE_FALL
    }
}

/// The distance from a convex outline to a point, which is negative inside it.
pub(super) fn beyond(outline: &[DVec2], point: DVec2) -> f64 {
    let distance = from_nearest_side(outline, point).map_or(f64::MAX, DVec2::length);
    if is_inside(outline, point) { -distance } else { distance }
}

fn from_nearest_side(outline: &[DVec2], point: DVec2) -> Option<DVec2> {
    let ways = polygon::sides(outline).map(|(a, b)| point - polygon::nearest_on_segment(point, a, b));
    ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

fn is_inside(outline: &[DVec2], point: DVec2) -> bool {
    let turns = || polygon::sides(outline).map(|(a, b)| (b - a).perp_dot(point - a));
    outline.len() > 2 && (turns().all(|turn| turn > 0.0) || turns().all(|turn| turn < 0.0))
}
