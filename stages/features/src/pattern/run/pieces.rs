//! Fits each piece between its joints, and turns the posts.

use super::{
    LONGEST_FIT,
    legs::{Joint, Span},
    posts::yaw_between,
};
use crate::pattern::stock::Drawn;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::PI;
use strew_geometry::{Ground, Rect, lift, plan};
use strew_model::{
    Choice, Draw, Proposal, left_of,
    settings::{Fit, Rest, Run, Slopes},
    yaw_toward,
};

/// Placed pieces cannot sink into each other, so each stops this many metres short of its joint.
const PLACED_GAP: f64 = 0.002;
/// On a slope they stop this much shorter, since each settles to a tilt of its own.
const TILTED_GAP: f64 = 0.004;
/// A turn whose cosine is under this is a right angle, to within 10 degrees.
const SQUARE: f64 = 0.17;
/// The tangent of half the sharpest turn that is mitred, which is 135 degrees.
const LONGEST_MITRE: f64 = 2.4;
/// No piece tilts by more than this gradient.
const STEEPEST: f64 = 1.0;

pub(super) struct Fitter<'a> {
    pub run: &'a Run,
    pub ground: &'a Ground,
    /// For each surface, whether `on` names it.
    pub is_ground: &'a [bool],
    /// Whether the line's heights choose a storey, as a rim's do.
    pub has_heights: bool,
    /// What the pieces and posts of the section share.
    pub group: u64,
}

impl Fitter<'_> {
    /// Pieces that follow each other up to `end`, with their posts. Each comes with its entry of the mix.
    pub fn places(&self, spans: &[Span], end: Joint, is_loop: bool) -> Vec<(usize, Proposal)> {
        let Some(last) = spans.len().checked_sub(1) else { return Vec::new() };
        let joint = |number: usize| spans.get(number).map_or(end, |span| span.start);
        let ahead = |number: usize| plan(joint(number + 1).at - joint(number).at).normalize_or(DVec2::X);
        // The pieces before and after a joint. At an end, both are the one piece there.
        let around = |number: usize| match number {
            0 => [if is_loop { last } else { 0 }, 0],
            _ if number > last => [last, if is_loop { 0 } else { last }],
            _ => [number - 1, number],
        };
        let tilts =
            Vec::from_iter((0..=last).map(|it| self.tilt(spans[it].drawn.rest, [joint(it).at, joint(it + 1).at])));
        let yaw =
            |number: usize| yaw_between(around(number).map(ahead)) + if number == 0 && !is_loop { PI } else { 0.0 };
        let mut places = Vec::new();
        for (number, span) in spans.iter().enumerate() {
            let [from, to] = [(number, 1.0), (number + 1, -1.0)].map(|(at, side)| {
                let into_piece = ahead(number) * side;
                let trim = match joint(at).post {
                    Some(post) if [post.drawn.rest, span.drawn.rest] == [Rest::Planted; 2] => {
                        post.face(yaw(at), into_piece, span.drawn.size().y)
                    }
                    Some(post) => post.extent(yaw(at), into_piece) + PLACED_GAP,
                    None => mitre(&span.drawn, around(at).map(ahead), side > 0.0),
                };
                // Over a crest, tilted pieces part at the top. Planted ones reach on until they meet there too.
                // Placed ones, which would collide in a hollow, stop short.
                let [before, after] = around(at).map(|piece| tilts[piece] * DVec3::Y * span.drawn.size().y);
                let parting = plan(after - before).dot(ahead(number));
                let share = if joint(at).post.is_some() {
                    0.5
                } else {
                    1.0 - ahead(around(at)[0]).dot(ahead(around(at)[1])).max(0.0) / 2.0
                };
                let reach = match span.drawn.rest {
                    Rest::Planted => parting.max(0.0) * share,
                    _ if tilts[number] == DQuat::IDENTITY => 0.0,
                    _ => parting.min(0.0) * share - TILTED_GAP,
                };
                joint(at).at + lift(into_piece * (trim - reach), 0.0)
            });
            places.push(self.piece(span, [from, to], ahead(number), tilts[number]));
        }
        for number in 0..=last + usize::from(!is_loop) {
            let Joint { at, post: Some(post) } = joint(number) else { continue };
            let tilt = around(number).map(|piece| tilts[piece]);
            places.push(self.place(post.id, post.drawn, (post.base(), at), yaw(number), tilt[0].slerp(tilt[1], 0.5)));
        }
        places
    }

    /// The turn that lays a level piece along the ground between two points.
    fn tilt(&self, rest: Rest, [from, to]: [DVec3; 2]) -> DQuat {
        let height = |point: DVec3| {
            let mut hits = Vec::new();
            self.ground.column(plan(point), &mut hits);
            let heights = hits.into_iter().filter(|hit| self.is_ground[hit.surface as usize]).map(|hit| hit.y);
            heights.reduce(
                |best, y| if self.has_heights && (y - point.y).abs() < (best - point.y).abs() { y } else { best },
            )
        };
        // A placed piece has no choice.
        let follows_ground = self.run.slopes == Slopes::Tilt || rest == Rest::Placed;
        let rise = follows_ground.then(|| Some(height(to)? - height(from)?)).flatten().unwrap_or_default();
        let level = (to - from).with_y(0.0);
        let sloping = level.with_y(rise.clamp(-STEEPEST * level.length(), STEEPEST * level.length()));
        level.try_normalize().map_or(DQuat::IDENTITY, |level| DQuat::from_rotation_arc(level, sloping.normalize()))
    }

    fn piece(&self, span: &Span, [from, to]: [DVec3; 2], ahead: DVec2, tilt: DQuat) -> (usize, Proposal) {
        let Drawn { draw, asset, .. } = span.drawn;
        let length = plan(to - from).dot(ahead) / plan(tilt * lift(ahead, 0.0)).length();
        let factor = (length / span.drawn.size().x).clamp(f64::from(f32::EPSILON), LONGEST_FIT) as f32;
        let draw = match self.run.fit {
            Fit::Stretch => Draw { stretch: factor, ..draw },
            Fit::Scale => Draw { scale: draw.scale * factor, ..draw },
            Fit::Gap => draw,
        };
        let across = Rect::of(asset.footprint_points(span.drawn.rest).iter().copied().map(plan)).centre().y;
        let base = DVec3::new(asset.bounds().centre().x, asset.low.y, across);
        self.place(span.id, Drawn { draw, ..span.drawn }, (base, from.midpoint(to)), yaw_toward(left_of(ahead)), tilt)
    }

    /// The place that puts a point of an asset over a point of the world.
    fn place(&self, id: u64, drawn: Drawn, (own, at): (DVec3, DVec3), yaw: f64, tilt: DQuat) -> (usize, Proposal) {
        let rotation = (tilt * DQuat::from_rotation_y(yaw)).normalize();
        let place = Proposal {
            id,
            at: plan(at) + drawn.way_to_spot(own, rotation),
            rank: 0.0,
            height: self.has_heights.then_some(at.y),
            group: Some(self.group),
            yaw: Some(yaw as f32),
            choice: Some(Choice {
                draw: drawn.draw,
                rotation: (drawn.rest == Rest::Planted).then(|| rotation.as_quat()),
            }),
        };
        (drawn.entry, place)
    }
}

/// How far short of a joint with no post a piece stops, so that the corner is closed. It is negative past the joint.
fn mitre(drawn: &Drawn, [coming, leaving]: [DVec2; 2], is_leaving: bool) -> f64 {
    let (cosine, sine) = (coming.dot(leaving), coming.perp_dot(leaving).abs());
    let depth = drawn.size().z / 2.0 * (sine / (1.0 + cosine).max(f64::EPSILON)).min(LONGEST_MITRE);
    match drawn.rest {
        // At a right angle one butts against the other. At any other, both reach the outer corner.
        Rest::Planted if is_leaving && cosine.abs() < SQUARE => drawn.size().z / 2.0 * (1.0 - 2.0 * cosine.abs()),
        Rest::Planted => -depth,
        _ => depth + PLACED_GAP,
    }
}
