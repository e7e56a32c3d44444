//! A fly-tip: some members side by side on the ground, and the rest thrown on to them.

use super::builder::{Balanced, Newcomer, PileBuilder};
use crate::{
    Misfit,
    body::Body,
    fixed::{Source, Touch},
};
use glam::{DQuat, DVec2, DVec3};
use strew_geometry::{heading, lift, plan};
use strew_model::{Address, Reason, Stream};

/// The share of a heap that goes on the ground before any is thrown. Nothing can lie across fewer than two.
const BASE_SHARE: f64 = 0.3;
const LEAST_BASE: f64 = 2.0;
/// The largest go first, but each is taken to be between these shares of its size, so that the kinds mix.
const SIZE_JITTER: [f64; 2] = [0.55, 1.0];
/// Until this share of the heap is off the ground, a member gets `MOST_THROWS` to stay on top.
/// After that it gets `FEW_THROWS`, and may as well lean on the heap from the ground.
const TOP_SHARE: f64 = 0.45;
const MOST_THROWS: usize = 14;
const FEW_THROWS: usize = 4;
/// Each throw is the lowest of this many drops, since a member stays in a hollow and slides off a peak.
const DROPS: usize = 5;
/// Drops land within this share of the heap's radius from its middle.
const AIM: f64 = 0.75;
/// A thrown member is up to this many radians off its face as it lands.
const TUMBLE: f64 = 0.45;
/// The friction that a heap may rely on: less than wood has, since what hangs by friction alone is soon shaken down.
pub(super) const HOLDING_FRICTION: f64 = 0.5;
/// Less again, so that a member stops with some in hand.
const THROWN_FRICTION: f64 = 0.38;
/// A heap is a mound, not a tower: a member's centre is no higher than this share of the heap's radius, and its own besides.
const STEEPNESS: f64 = 0.7;
/// Enough to find the open side of a heap in a corner.
const SIDE_TRIES: usize = 12;
/// Of this many places at the side, the nearest to the middle are tried first.
const SIDE_CHOICES: usize = 4;
/// The gap left between members that lie side by side, and the most that it may be once they have settled.
const SIDE_GAP: f64 = 0.0012;
const WIDEST_SIDE_GAP: f64 = 0.004;

pub(super) fn build<'a>(builder: &mut PileBuilder<'a>, members: Vec<Newcomer<'a>>) -> Result<(), Misfit> {
    let with_stream = |newcomer: Newcomer<'a>| {
        let mut stream = Address(newcomer.member.id).stream();
        (libm::cbrt(newcomer.volume()) * stream.between(SIZE_JITTER), newcomer, stream)
    };
    let mut members: Vec<_> = members.into_iter().map(with_stream).collect();
    members.sort_by(|a, b| b.0.total_cmp(&a.0));
    let count = members.len() as f64;
    for (_, newcomer, mut stream) in members {
        let on_top = builder.laid.iter().filter(|laid| !laid.touches_level()).count() as f64;
        let throws = match builder.laid.len() as f64 {
            laid if laid < (BASE_SHARE * count).max(LEAST_BASE) => 0,
            _ if on_top < TOP_SHARE * count => MOST_THROWS,
            _ => FEW_THROWS,
        };
        let thrown = thrown(builder, &newcomer, throws, &mut stream);
        let balanced = thrown.map_or_else(|| beside(builder, &newcomer, &mut stream), Ok)?;
        builder.keep(balanced);
    }
    Ok(())
}

/// The first throw that stays on top, or else the first that leans on the heap from the ground.
fn thrown<'a>(
    builder: &mut PileBuilder<'a>,
    newcomer: &Newcomer<'a>,
    throws: usize,
    stream: &mut Stream,
) -> Option<Balanced<'a>> {
    let middle = builder.middle();
    let extents = builder.laid.iter().map(|laid| plan(laid.body.centre).distance(middle) + laid.body.radius() / 2.0);
    let (radius, mut leaning) = (extents.fold(0.0, f64::max), None);
    for _ in 0..throws {
        let drops = (0..DROPS).filter_map(|_| dropped(builder, newcomer, middle, AIM * radius, stream));
        // Its height is counted from a cone, so that the middle fills before the rim.
        let height = |body: &Body| body.centre.y + STEEPNESS * plan(body.centre).distance(middle);
        let Some(mut body) = drops.min_by(|a, b| height(a).total_cmp(&height(b))) else { continue };
        let needs_top = leaning.is_some();
        let is_lost = |_, near: &[Touch]| {
            let is_near = |of_level: bool| near.iter().any(|it| matches!(it.source, Source::Level(_)) == of_level);
            is_near(true) && (needs_top || !is_near(false))
        };
        let Ok(supports) = builder.settle(newcomer, &mut body, THROWN_FRICTION, &is_lost) else { continue };
        let is_on_heap = supports.iter().any(|touch| matches!(touch.source, Source::Member(_)));
        if !is_on_heap || body.centre.dot(builder.normal()) > STEEPNESS * radius + body.radius() {
            continue;
        }
        match builder.admit(newcomer, body, supports).and_then(|laid| builder.balanced(newcomer, laid)) {
            Ok(balanced) if throws == FEW_THROWS || !balanced.laid.touches_level() => return Some(balanced),
            Ok(balanced) => leaning = leaning.or(Some(balanced)),
            Err(_) => {}
        }
    }
    leaning
}

/// A member where it first meets the heap, if it does.
fn dropped<'a>(
    builder: &mut PileBuilder<'a>,
    newcomer: &Newcomer<'a>,
    middle: DVec2,
    radius: f64,
    stream: &mut Stream,
) -> Option<Body<'a>> {
    let at = middle + heading(stream.angle()) * radius * stream.unit().sqrt();
    let mut body = builder.body(newcomer, newcomer.any_face(stream).ok()?, heading(stream.angle()), at);
    let tumble = DQuat::from_axis_angle(lift(heading(stream.angle()), 0.0), TUMBLE * stream.unit());
    body.turn(tumble, body.centre);
    body.is_rough = true;
    builder.drop_on_members(&mut body).ok()?.then_some(body)
}

/// Slides a member along the ground up to the others, from the side that lets it nearest to their middle.
fn beside<'a>(
    builder: &mut PileBuilder<'a>,
    newcomer: &Newcomer<'a>,
    stream: &mut Stream,
) -> Result<Balanced<'a>, Misfit> {
    let (middle, mut misfit) = (builder.middle(), Reason::Unstable.into());
    for _ in 0..SIDE_TRIES {
        let mut choices = Vec::new();
        for _ in 0..SIDE_CHOICES {
            let (outward, face) = (heading(stream.angle()), newcomer.any_face(stream)?);
            let inward = -lift(outward, builder.ground.rise.dot(outward)).normalize();
            let mut body = builder.body(newcomer, face, heading(stream.angle()), middle);
            let start = builder.laid.iter().map(|laid| laid.body.span(-inward)[1]).reduce(f64::max);
            let start = start.map_or(0.0, |edge| edge - body.span(-inward)[0] + WIDEST_SIDE_GAP);
            body.shift(-inward * start);
            // It stops a little short, since setting it down on uneven ground moves it.
            if builder.laid.is_empty() || builder.fixed.slide_to_member(&mut body, inward, start, 4.0 * WIDEST_SIDE_GAP)
            {
                choices.push((body, face, inward));
            }
        }
        choices.sort_by(|a, b| plan(a.0.centre).distance(middle).total_cmp(&plan(b.0.centre).distance(middle)));
        for (mut body, face, inward) in choices.into_iter().take(SIDE_CHOICES / 2) {
            let laid = builder.set_on_ground(&mut body).and_then(|()| {
                builder.settle(newcomer, &mut body, THROWN_FRICTION, &|_, _| false)?;
                close_up(builder, &mut body, inward);
                builder.lay_flat(newcomer, face, body)
            });
            match laid {
                Ok(it) if builder.laid.is_empty() || builder.fixed.meets_member(&it.laid.body, WIDEST_SIDE_GAP) => {
                    return Ok(it);
                }
                Ok(_) => misfit = Reason::Uneven.into(),
                Err(cause) => misfit = cause,
            }
        }
    }
    Err(misfit)
}

/// Slides a member that lies on the ground the rest of the way, raised a little so that it catches on nothing.
fn close_up(builder: &mut PileBuilder, body: &mut Body, inward: DVec3) {
    body.shift(DVec3::Y * SIDE_GAP);
    let reach = body.radius();
    builder.fixed.slide_to_member(body, inward, reach, SIDE_GAP);
}
