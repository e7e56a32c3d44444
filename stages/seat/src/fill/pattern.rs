//! Fills that are laid once for an asset, and then set into each prop of it.
//!
//! Laying a fill takes a thousand times as long as checking that nothing else is in its way.

use super::{Container, Fill};
use crate::{Gate, Surroundings, body::Body, pile::builder::PileBuilder};
use glam::{DQuat, DVec3, Vec3};
use strew_geometry::{Bounds, Collider};
use strew_model::{Address, Pose, Prop, SHAPE_CLEARANCE, Seated, Seats, Spot, settings::Site};

/// The id that a member of a pattern has in one container.
pub fn id_in(container: &Container, member: u64) -> u64 {
    Address(container.group).with(member).0
}

/// The members of `pattern` under the container's `transform`, which is a rotation and a position.
pub fn set_into(pattern: &[Seats], container: &Container, (rotation, position): (DQuat, DVec3)) -> Vec<Seats> {
    let moved = |seated: &Seated| {
        let prop = Prop {
            id: id_in(container, seated.prop.id),
            spot: position + rotation * seated.prop.spot,
            offset: (rotation * seated.prop.offset.as_dvec3()).as_vec3(),
            rotation: (rotation * seated.prop.turn()).as_quat(),
            pose: Pose::Piled,
            group: Some(container.group),
            ..seated.prop
        };
        Seated { prop, home: Some(container.home), ..*seated }
    };
    pattern
        .iter()
        .map(|seats| Seats { seated: seats.seated.iter().map(moved).collect(), refused: Vec::new() })
        .collect()
}

/// Whether there are some `members`, and each keeps the layer's rules and is clear of all but its container.
pub fn fits<'a>(members: &[Seats], fill: &Fill<'a>, site: &'a Site, around: Surroundings<'a>, gate: Gate<'a>) -> bool {
    let (container, terrain) = (fill.container, around.terrain);
    let Some(origin) = members.iter().flat_map(|seats| &seats.seated).next().map(|first| first.prop.spot) else {
        return false;
    };
    let spot = Spot { id: container.group, at: origin, normal: Vec3::Y, rank: 0.0, group: None, home: None, yaw: None };
    let mut builder =
        PileBuilder::new(spot, container.reach(fill.member_reach) / 2.0, 0.0, site, around, fill.neighbours, gate);
    let all =
        members.iter().zip(fill.families).flat_map(|(seats, family)| seats.seated.iter().map(move |it| (it, family)));
    let bodies = Vec::from_iter(all.map(|(seated, family)| {
        let Prop { spot, offset, scale, asset, .. } = seated.prop;
        let mut body = Body::new(&family.catalogue.assets[usize::from(asset)], scale, DQuat::IDENTITY, Vec::new());
        body.put(seated.prop.turn(), spot - origin + offset.as_dvec3());
        (body, seated)
    }));
    let bounds = Bounds::of(bodies.iter().flat_map(|(body, _)| &body.points).copied());
    let (is_container, mut others) = (container.surfaces(site, terrain), Vec::new());
    terrain.ground.visit_facets(builder.ground.in_world(bounds.in_plan()), |facet| {
        let ([low, high], corners) = (facet.span(), facet.corners.map(|corner| corner - origin));
        let is_beside = high - origin.y > bounds.low.y && low - origin.y < bounds.high.y;
        others.extend((is_beside && !is_container[facet.surface as usize]).then_some(corners));
    });
    let others = Collider::welded(&others);
    bodies.iter().all(|(body, seated)| {
        let ground = seated.prop.spot - origin;
        !body.bounded().shape.meets(&others.in_place(), 0.0)
            && builder.fixed.check_props(body, SHAPE_CLEARANCE).is_ok()
            && super::check_overhead(body, ground, &builder.ground, &is_container).is_ok()
            && builder.gate(ground).is_ok()
            && builder.check_room(body, seated).is_ok()
    })
}
