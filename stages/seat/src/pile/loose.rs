//! Things that lie close together. Each is seated as a lone prop is.

use super::builder::{Laid, Newcomer, PileBuilder};
use crate::{Misfit, Rules, body::Body, local_ground::LocalGround, seating::Request, ways};
use glam::{DQuat, DVec2};
use strew_geometry::{heading, lift, plan, polygon};
use strew_model::{Address, Attitude, Reason, SHAPE_CLEARANCE, Spot};

/// The metres between members: plainly apart, yet near enough to be one group.
pub(super) const GAP: [f64; 2] = [0.06, 0.15];
/// Enough to find the open side of a pile in a corner.
const SIDE_TRIES: usize = 24;
/// Of this many places that work, the nearest to the middle is taken.
const SIDE_CHOICES: usize = 3;
/// A member is tried at steps of this share of its gap.
const STEP: f64 = 0.125;
/// The gradient that a member must have in hand, as a lone prop must, or this share of what it has on the level.
const MARGIN: f64 = 0.052;
const ROUND_MARGIN: f64 = 0.55;

fn outline(body: &Body) -> Vec<DVec2> {
    polygon::convex_hull(body.points.iter().copied().map(plan))
}

pub(super) fn build<'a>(
    builder: &mut PileBuilder<'a>,
    members: Vec<Newcomer<'a>>,
    rules: &'a Rules,
) -> Result<(), Misfit> {
    let mut local = LocalGround::new(builder.ground.around, &rules.site);
    let (mut way, mut outlines) = (ways::of(rules, &local), Vec::<Vec<DVec2>>::new());
    for newcomer in members {
        let (address, middle) = (Address(newcomer.member.id), builder.middle());
        let (mut stream, mut found, mut misfit) = (address.stream(), Vec::new(), Reason::Unstable.into());
        let gap = stream.between(GAP);
        for _ in 0..SIDE_TRIES {
            let (outward, face, yaw) = (heading(stream.angle()), newcomer.any_face(&mut stream)?, stream.angle());
            let posed = builder.body(&newcomer, face, heading(-yaw), middle);
            let shift = clear_of(&outlines, outline(&posed), outward, gap);
            let at = posed.bounds.centre() + shift;
            let mut lay = || {
                if at.length() + posed.reach() > builder.reach {
                    return Err(Reason::Overlap.into());
                }
                let spot = builder.gate(lift(at, builder.ground.rise.dot(at)))?;
                let rotation = (spot.frame().tilt() * DQuat::from_rotation_y(yaw) * face.rotation).as_quat();
                let attitude =
                    Attitude { rotation, pose: face.pose, margin: MARGIN.min(ROUND_MARGIN * face.margin) as f32 };
                let spot = Spot {
                    id: address.0,
                    at: spot.at,
                    normal: spot.normal,
                    group: Some(builder.spot.id),
                    yaw: Some(yaw as f32),
                    ..builder.spot
                };
                let (asset, draw) = (newcomer.asset, &newcomer.member.draw);
                let request = Request { frame: spot.frame(), address, asset, scale: draw.scale, attitude: &attitude };
                let seated = way.seat(&request, &mut local)?.seated(&spot, draw);
                let mut body = posed.clone();
                body.put(seated.prop.turn(), seated.prop.position() - builder.spot.at);
                builder.check_room(&body, &seated)?;
                builder.fixed.check_props(&body, SHAPE_CLEARANCE)?;
                if builder.fixed.meets_member(&body, GAP[0] / 2.0) {
                    return Err(Reason::Overlap.into());
                }
                Ok::<_, Misfit>(Laid { body, supports: Vec::new(), seated })
            };
            match lay() {
                Ok(laid) => found.push(laid),
                Err(cause) => misfit = cause,
            }
            if found.len() == SIDE_CHOICES {
                break;
            }
        }
        let distance = |laid: &Laid| plan(laid.body.centre).distance(middle);
        let laid = found.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).ok_or(misfit)?;
        outlines.push(outline(&laid.body));
        builder.keep_apart(laid);
    }
    Ok(())
}

/// How far `own` must go along `outward` to be `gap` from each of `others`.
fn clear_of(others: &[Vec<DVec2>], mut own: Vec<DVec2>, outward: DVec2, gap: f64) -> DVec2 {
    let mut shift = DVec2::ZERO;
    while let Some(short) = others.iter().map(|other| polygon::overlap(&own, other) + gap).find(|short| *short > 0.0) {
        // It cannot be clear before it has gone as far as it overlaps.
        let stride = outward * short.max(STEP * gap);
        own.iter_mut().for_each(|corner| *corner += stride);
        shift += stride;
    }
    shift
}
