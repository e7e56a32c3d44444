//! `rest = "planted"`: sunk until no daylight shows under any of its soles.

mod crown;
mod foot;

use super::Way;
use crate::{
    Misfit,
    footprint::Footprint,
    local_ground::LocalGround,
    seating::{Request, Seating},
    stability::fit_plane,
};
use crown::{check_crown, crown_depth, is_obstacle};
use foot::{FootGaps, foot_gaps, hump};
use glam::{DMat3, DQuat, DVec3};
use strew_geometry::{Rect, lift, plan};
use strew_model::{
    Attitude, Measure, Purpose, Reason, Seated,
    settings::{Rest, Sink, SinkFrom},
};

/// No part may go deeper than this share of the height. The audit's limit is a half.
const DEEPEST: f64 = 0.4;
/// Ground that rises inside the outline of a foot is hidden by the prop, so there it may reach this share of the height.
const DEEPEST_INSIDE: f64 = 0.5;
/// A `sink` must leave this share of the height above the ground, or the prop would be drawn for nothing.
const LEAST_SHOWING: f64 = 0.05;
/// A prop is flat if its foot is this many times as wide as the prop is high, even across its narrower way.
/// A stump is less, and would look felled if it were tilted.
const FLAT_WIDTH: f64 = 4.0;

pub(super) struct Planted {
    sink: Option<Sink>,
    /// Whether the tile may have anything that a crown could run into.
    has_obstacles: bool,
    /// A buffer for the outline of the foot.
    foot: Vec<DVec3>,
}

/// An asset under a transform, measured from the spot.
struct Posed<'a> {
    asset: &'a Measure,
    scale: f64,
    rotation: DQuat,
    /// The rotation and the scale together.
    matrix: DMat3,
    pivot: DVec3,
}

impl Posed<'_> {
    /// The height over the pivot of its farthest point in some direction.
    fn extreme(&self, direction: DVec3) -> f64 {
        (self.matrix * self.asset.hull.support(self.rotation.conjugate() * direction)).y
    }
}

impl Planted {
    pub fn new(sink: Option<Sink>, local: &LocalGround) -> Self {
        let ground = &local.around.terrain.ground;
        let has_obstacles = !ground.instances().list().is_empty()
            || ground.baked_facets().iter().any(|facet| is_obstacle(local, facet));
        Self { sink, has_obstacles, foot: Vec::new() }
    }
}

impl Way for Planted {
    /// A flat prop that the hill would swallow is laid on it instead, whatever its `align`.
    #[inline]
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        self.sink_in(request, local).or_else(|misfit| {
            let foot = Rect::of(request.asset.foot.iter().copied().map(plan));
            if misfit.reason != Reason::TooDeep || foot.size().min_element() < FLAT_WIDTH * request.asset.size().y {
                return Err(misfit);
            }
            let attitude = Attitude { rotation: self.along_ground(request, local).as_quat(), ..*request.attitude };
            self.sink_in(&Request { attitude: &attitude, ..*request }, local)
        })
    }
}

impl Planted {
    /// The prop's rotation, tilted to the plane that best fits the ground under the foot that was just tried.
    fn along_ground(&self, request: &Request, local: &mut LocalGround) -> DQuat {
        local.gather_under(Rect::of(self.foot.iter().copied().map(plan)));
        let ground = Vec::from_iter(self.foot.iter().filter_map(|&it| Some(lift(plan(it), local.height(plan(it))?))));
        let rise = if ground.len() < 3 { local.rise } else { fit_plane(ground.iter().copied(), ground.len()).1 };
        let rotation = request.attitude.rotation.as_dquat().normalize();
        DQuat::from_rotation_arc(rotation * DVec3::Y, lift(-rise, 1.0).normalize()) * rotation
    }

    #[inline]
    fn sink_in(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        let Request { frame, address, asset, scale, attitude } = *request;
        local.move_to(&frame);
        let (rotation, scale) = (attitude.rotation.as_dquat(), f64::from(scale));
        let matrix = DMat3::from_quat(rotation) * scale;
        self.foot.clear();
        self.foot.extend(asset.foot.iter().map(|&point| matrix * point));
        let bounds = Rect::of(self.foot.iter().copied().map(plan));
        let mut posed = Posed { asset, scale, rotation, matrix, pivot: lift(-bounds.centre(), 0.0) };
        self.foot.iter_mut().for_each(|point| *point += posed.pivot);
        let bounds = Rect { min: bounds.min + plan(posed.pivot), max: bounds.max + plan(posed.pivot) };
        let height = asset.size().y * scale;
        let footprint = Footprint { points: &self.foot, bounds, top: height };
        let FootGaps { outline: [least, most], inner } = foot_gaps(&posed, &footprint, local)?;
        footprint.check_regions(local)?;
        posed.pivot.y = -most;
        let depth = most - least;
        let deepest = depth.max(crown_depth(&posed, local));
        if deepest > DEEPEST * height {
            return Err(Misfit::by(Reason::TooDeep, deepest - DEEPEST * height));
        }
        let depths = Depths { outline: deepest, inner: most - inner[0], at_hump: hump(&posed, &footprint, local) };
        if let Some(sink) = self.sink {
            let datum = match sink.from {
                SinkFrom::Lowest => posed.extreme(DVec3::NEG_Y),
                SinkFrom::Pivot => 0.0,
            };
            let sunk = -datum - address.purpose(Purpose::SinkDepth).stream().between(sink.depth);
            posed.pivot.y = posed.pivot.y.min(sunk);
            let showing = posed.pivot.y + posed.extreme(DVec3::Y);
            if showing < LEAST_SHOWING * height {
                return Err(Misfit::by(Reason::TooDeep, LEAST_SHOWING * height - showing));
            }
        }
        // A stated sink is the whole depth, with no bed-in on top.
        let bed = if self.sink.is_some() { 0.0 } else { (asset.foot_size * scale).min(height) };
        let daylight = (inner[1] + posed.pivot.y).max(0.0);
        check_inside(&posed, depths, daylight, bed)?;
        if self.has_obstacles {
            check_crown(&posed, depth, local)?;
        }
        let radius = self.foot.iter().map(|&point| plan(point).length_squared()).fold(0.0, f64::max).sqrt();
        // A slab that is tilted with its hillside reaches far over its spot.
        let top = self.foot.iter().map(|point| point.y).fold(f64::MIN, f64::max) + posed.pivot.y + height;
        Ok(Seating {
            spot: frame.origin,
            offset: posed.pivot.as_vec3(),
            rotation: attitude.rotation,
            pose: attitude.pose,
            radius: radius as f32,
            height: top.max(height) as f32,
            bed: bed as f32,
            gap: -depth as f32,
            daylight: daylight as f32,
        })
    }
}

/// How deep a prop is once the outline of its foot is down.
struct Depths {
    /// The deepest point of that outline, or of its crown.
    outline: f64,
    inner: f64,
    /// A sole, at the highest hump under it.
    at_hump: f64,
}

/// Refuses a prop that is too deep in a hump inside its foot, or that would be too deep once it was lowered into a hollow
/// there.
#[inline]
fn check_inside(posed: &Posed, depths: Depths, daylight: f64, bed: f64) -> Result<(), Misfit> {
    // Later layers must not depend on `bed_in`, so the usual one stands in for it.
    let (height, usual_bed) = (posed.asset.size().y * posed.scale, Rest::Planted.usual_bed_in() * bed);
    let closing = if daylight - usual_bed < Seated::LEAST_DAYLIGHT { 0.0 } else { daylight };
    let lowered = closing.max(usual_bed);
    let inside = depths.inner + lowered;
    let mut excess = (depths.outline + closing - DEEPEST * height).max(depths.at_hump + lowered - height);
    if inside > DEEPEST_INSIDE * height {
        let as_tilted = posed.extreme(DVec3::Y) - posed.extreme(DVec3::NEG_Y);
        excess = excess.max(inside - height.min(DEEPEST_INSIDE * height.max(as_tilted)));
    }
    if excess > 0.0 { Err(Misfit::by(Reason::TooDeep, excess)) } else { Ok(()) }
}
