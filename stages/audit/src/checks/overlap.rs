//! A prop inside another, or in a wall. The threshold is the depth, in metres, allowed beyond twice the bed-in.

use super::{Definition, Fault, always, centimetres, length_badness};
use crate::{
    body::Body,
    contact::{Obstacle, Pair, Parting, PosedMesh, Triangles},
    mounting::Mounting,
    prop_meeting::Crossing,
    solid::Solid,
    subject::Subject,
    tolerance::VISIBLE,
};
use glam::DVec3;
use strew_geometry::{Facet, lift, polygon};
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::Overlap, threshold: VISIBLE, applies: always, follows_from: &[Check::Buried], measure };

/// Leaves and twigs would bend this many metres, about a hand's length, around something that they grew against.
const CROWN_GIVE: f64 = 0.2;

fn measure(subject: &Subject, threshold: f64) -> Option<Fault> {
    in_a_prop(subject, threshold)
        .or_else(|| in_a_wall(subject, threshold))
        .or_else(|| crown_in_a_prop(subject, threshold))
}

#[inline]
fn in_a_prop(subject: &Subject, threshold: f64) -> Option<Fault> {
    if subject.close.is_empty() {
        return None;
    }
    let (body, bodies) = (subject.body, &subject.grid.bodies);
    let limit = threshold + body.bed_allowance(subject.stance.normal);
    let crossing = |&other: &usize| {
        let is_either_planted = body.is_planted() || bodies[other].is_planted();
        let found = if is_either_planted {
            let of_rooms = Crossing::of_rooms(body, &bodies[other], limit)?;
            let of_shapes = || Crossing::of(body, &bodies[other], limit);
            let least = |of_shapes: Crossing| if of_shapes.depth < of_rooms.depth { of_shapes } else { of_rooms };
            if may_share_room(body, &bodies[other]) { of_shapes().map(least) } else { Some(of_rooms) }
        } else {
            subject.groups.crossing(subject.index, other)
        };
        // A thin trunk inside a wide one is only hidden as far as their columns go.
        let is_hidden = |found: &Crossing| found.is_hidden && !is_either_planted;
        found
            .filter(|found| found.depth > limit || is_hidden(found))
            .map(|found| (found.depth, is_hidden(&found), other))
    };
    let crossings = subject.close.iter().filter_map(crossing);
    let (depth, is_hidden, other) = crossings.max_by(|a, b| a.0.total_cmp(&b.0).then(subject.grid.order(b.2, a.2)))?;
    let (other, fault) = (&bodies[other], |name: &str| fault(subject, depth, limit, name));
    let (name, is_smaller) = (other.name(), body.mesh().bounds.diagonal() <= other.mesh().bounds.diagonal());
    Some(match (is_hidden, is_smaller) {
        (false, _) => fault(&name),
        (true, true) => Fault { message: format!("is hidden inside {name}"), ..fault(&name) },
        (true, false) => Fault { message: format!("hides {name} inside it"), ..fault(&name) },
    })
}

/// Whether only their triangles need keep apart. A post that leans with its placed run has the next piece over its foot.
fn may_share_room(body: &Body, other: &Body) -> bool {
    body.rules().collides_by_shape || (body.is_in_run_with(other) && body.is_planted() != other.is_planted())
}

#[inline]
fn in_a_wall(subject: &Subject, limit: f64) -> Option<Fault> {
    let (body, mut limit) = (subject.body, limit);
    let cut = if body.is_planted() {
        trunk_in_a_wall(subject, limit)
    } else if body.is_attached() {
        limit += Mounting::of(body).map_or(0.0, |mounting| body.bed_allowance(mounting.toward));
        let pair = Pair::new(body.mesh(), Obstacle::Level(&subject.terrain.ground, &|_| true));
        pair.shortest_way_out(
            DVec3::ZERO,
            &pair.directions_out(DVec3::ZERO),
            [limit, body.mesh().bounds.diagonal()],
            |_| true,
        )
    } else {
        subject.level?.cut
    };
    let Parting { distance, surface, .. } = cut.filter(|cut| cut.distance > limit)?;
    Some(fault(subject, distance, limit, subject.surface_name(surface)))
}

#[inline]
fn trunk_in_a_wall(subject: &Subject, limit: f64) -> Option<Parting> {
    let (body, ground) = (subject.body, &subject.terrain.ground);
    body.context.may_have_walls().then_some(())?;
    let is_in_the_way = |facet: &Facet| {
        let [low, high] = facet.span();
        low <= body.top && high >= body.bottom && body.context.is_wall(facet) && {
            let mut wall = facet.corners.to_vec();
            polygon::clip_to_plan(&mut wall, &body.bounds.grown(limit + VISIBLE).corners());
            // What is under the ground, such as the back of a kerb, is not in the way.
            wall.iter().any(|&corner| subject.ground_contact.height_over_plane(corner) > VISIBLE)
        }
    };
    let mut has_wall = false;
    ground.visit_loose_facets(body.bounds, |facet| has_wall = has_wall || is_in_the_way(&facet));
    let column = has_wall.then(|| Triangles::new(Solid::mesh_of(body.solids())))?;
    let column = PosedMesh::in_place(&column);
    let pair = Pair::new(column, Obstacle::Level(ground, &is_in_the_way));
    pair.shortest_way_out(DVec3::ZERO, &pair.directions_out(DVec3::ZERO), [limit, column.bounds.diagonal()], |_| true)
}

#[inline]
fn crown_in_a_prop(subject: &Subject, threshold: f64) -> Option<Fault> {
    let (body, limit) = (subject.body, threshold + CROWN_GIVE);
    let depth = |&[_, other]: &[usize; 2]| {
        let solid = &subject.grid.bodies[other];
        // No way out is longer than the hulls' along any one line.
        let may_be_deep = body.hull().overlap_along(&solid.hull(), body.direction_from(solid)) > limit;
        let crossing = may_be_deep.then(|| Crossing::of(body, solid, limit)).flatten();
        crossing.map(|crossing| (crossing.depth, other)).filter(|found| found.0 > limit)
    };
    let depths = subject.in_crown.iter().filter_map(depth);
    let (depth, other) = depths.max_by(|a, b| a.0.total_cmp(&b.0).then(subject.grid.order(b.1, a.1)))?;
    let name = subject.grid.bodies[other].name();
    Some(Fault {
        message: format!("has its crown {} into {name}", centimetres(depth)),
        ..fault(subject, depth, limit, &name)
    })
}

fn fault(subject: &Subject, depth: f64, limit: f64, name: &str) -> Fault {
    Fault {
        at: lift(subject.body.centre(), subject.body.bottom),
        value: depth,
        limit,
        badness: length_badness(depth),
        message: format!("cuts {} into {name}", centimetres(depth)),
        mend: format!("move it clear of {name}"),
    }
}
