//! A body as statics sees it: where its weight may act, and what it rests on.

use crate::{
    body::Body,
    fixed::{Source, Touch},
};
use glam::DVec3;

/// Of a body's contacts with any one thing, this many are enough to span them.
const MOST_SUPPORTS_EACH: usize = 8;
/// Contacts that differ by less than this, in radii of the body and in radians, are one.
const SAME_SUPPORT: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub point: DVec3,
    /// The direction in which it pushes the body.
    pub normal: DVec3,
    /// The earlier member that pushes, unless it is something fixed.
    pub member: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    pub centre: DVec3,
    pub amount: f64,
}

/// A mesh does not say where its mass is, so a body is weighed both as a solid and as a shell.
#[derive(Clone, Debug)]
pub(crate) struct Weight {
    pub as_solid: Mass,
    pub as_shell: Mass,
    pub radius: f64,
    /// It must also stay with gravity tilted by this gradient.
    pub tilt: f64,
    pub supports: Vec<Support>,
}

impl Weight {
    pub fn new(body: &Body, touches: &[Touch], tilt: f64) -> Self {
        /// A sheet weighs as if it were this share of its radius thick.
        const THINNEST: f64 = 0.002;
        let (asset, scale, radius) = (body.asset, body.scale, body.radius());
        let area = asset.area * scale * scale;
        Self {
            as_solid: Mass {
                centre: body.centre,
                amount: (asset.volume * scale * scale * scale).max(THINNEST * radius * area),
            },
            as_shell: Mass { centre: body.pivot() + body.rotation * asset.shell_centre * scale, amount: area },
            radius,
            tilt,
            supports: spanning(touches, radius),
        }
    }

    /// As a solid alone, which is how a prop on a plane is posed.
    pub fn solid(self) -> Self {
        Self { as_shell: self.as_solid, ..self }
    }
}

/// A few of the contacts with each thing, by farthest-point sampling over their places and normals.
fn spanning(touches: &[Touch], radius: f64) -> Vec<Support> {
    let support = |Touch { contact, source }: &Touch| {
        let member = if let Source::Member(member) = *source { Some(member) } else { None };
        Support { point: contact.point, normal: contact.normal, member }
    };
    let mut all: Vec<Support> = touches.iter().map(support).collect();
    all.sort_by_key(|support| support.member);
    let apart = |a: &Support, b: &Support| a.point.distance(b.point) / radius + a.normal.distance(b.normal);
    let mut kept = Vec::new();
    for same in all.chunk_by(|a, b| a.member == b.member) {
        // The first is the farthest from any one, and so is at the rim.
        let mut distances: Vec<f64> = same.iter().map(|it| apart(it, &same[0]) + SAME_SUPPORT).collect();
        for number in 0..MOST_SUPPORTS_EACH {
            let farthest = distances.iter().zip(same).max_by(|a, b| a.0.total_cmp(b.0));
            let Some((_, &next)) = farthest.filter(|it| *it.0 >= SAME_SUPPORT) else { break };
            for (distance, other) in distances.iter_mut().zip(same) {
                *distance = apart(other, &next).min(if number == 0 { f64::MAX } else { *distance });
            }
            kept.push(next);
        }
    }
    kept
}
