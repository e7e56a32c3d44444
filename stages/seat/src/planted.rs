//! Sinks a planted prop until no daylight shows under any of its soles.

use crate::{Misfit, Order, Rules, fit::Footprint, patch::Patch};
use glam::{DMat3, DVec2, DVec3};
use strew_geometry::{Facet, HeightField, Rect, lift, plan, polygon};
use strew_model::{Address, Measure, Prop, Purpose, Reason, Seated, settings::SinkFrom};

/// No part may go deeper than this share of the height. The audit's limit is a half.
const DEEPEST: f64 = 0.4;
/// A `sink` must leave this share of the height above the ground.
const LEAST_SHOWING: f64 = 0.05;
/// A sole's sides are probed this often, since the ground may dip between its corners.
const PROBE_STEP: f64 = 0.12;
/// Within a crown this narrow, the ground is taken to be the plane at its foot.
const SMALL_CROWN: f64 = 0.25;

pub(crate) struct Seater {
    foot: Vec<DVec3>,
    /// Whether the tile has anything that a crown could run into.
    has_obstacles: bool,
}

fn is_obstacle(patch: &Patch, facet: &Facet) -> bool {
    !patch.is_ground[facet.surface as usize] || facet.cross().y < 0.0
}

/// The one height field under `rect`, if there is nothing else there and no hole could hide inside it.
#[inline]
fn open_field<'a>(patch: &Patch<'a>, rect: Rect) -> Option<&'a HeightField> {
    let ground = &patch.around.terrain.ground;
    let mut fields = ground.fields().iter().filter(|field| field.bounds().overlaps(rect));
    let field = fields.next().filter(|field| rect.size().cmplt(field.cell_size).all())?;
    let mut is_open = fields.next().is_none();
    ground.visit_loose_facets(rect, |_| is_open = false);
    is_open.then_some(field)
}

impl Seater {
    pub fn new(patch: &Patch) -> Self {
        let ground = &patch.around.terrain.ground;
        Self { foot: Vec::new(), has_obstacles: ground.facets().iter().any(|facet| is_obstacle(patch, facet)) }
    }

    pub fn seat(&mut self, order: Order, rules: &Rules, patch: &mut Patch) -> Result<Seated, Misfit> {
        let Order { spot, draw, attitude, asset } = order;
        let (rotation, scale) = (attitude.rotation.as_dquat(), f64::from(draw.scale));
        let matrix = DMat3::from_quat(rotation) * scale;
        self.foot.clear();
        self.foot.extend(asset.foot.iter().map(|&point| matrix * point));
        let bounds = Rect::of(self.foot.iter().copied().map(plan));
        let mut pivot = lift(-bounds.centre(), 0.0);
        self.foot.iter_mut().for_each(|point| *point += pivot);
        let bounds = Rect { min: bounds.min + plan(pivot), max: bounds.max + plan(pivot) };
        let height = asset.size().y * scale;
        let footprint = Footprint { points: &self.foot, bounds, top: height };
        let field = open_field(patch, patch.in_world(bounds));
        let [least, most] = if field.is_some_and(|field| field.is_one_plane(patch.in_world(bounds))) {
            let gaps = asset.pieces.iter().flat_map(|piece| &piece.sole).map(|&point| matrix * point + pivot);
            gaps.map(|point| point.y - patch.rise.dot(plan(point))).fold([f64::MAX, f64::MIN], widened)
        } else if let Some(field) = field {
            let ground = |point: DVec2| Some(field.sample(plan(spot.at) + point)?.0 - spot.at.y);
            sole_gaps(asset, matrix, pivot, ground)?
        } else {
            patch.cover(bounds);
            footprint.check_level(patch)?;
            sole_gaps(asset, matrix, pivot, |point| patch.height(point))?
        };
        footprint.check_regions(patch)?;
        pivot.y = -most;
        let depth = most - least;
        // A crown can reach into the hill before the foot is deep, unless it is slim and small.
        let is_slim = plan(asset.size()).length_squared() * (1.0 + patch.rise.length_squared())
            < 0.5 * asset.size().y * asset.size().y;
        let is_small = plan(asset.size()).max_element() * scale < SMALL_CROWN;
        let deepest = if is_slim && is_small { depth } else { depth.max(crown_depth(asset, matrix, pivot, patch)) };
        if deepest > DEEPEST * height {
            return Err(Misfit::by(Reason::TooDeep, deepest - DEEPEST * height));
        }
        if let Some(sink) = rules.sink {
            let lowest = || (matrix * asset.hull.support(rotation.conjugate() * DVec3::NEG_Y)).y;
            let datum = if sink.from == SinkFrom::Lowest { lowest() } else { 0.0 };
            pivot.y = pivot.y.min(-datum - Address(spot.id).purpose(Purpose::SinkDepth).stream().between(sink.depth));
            let showing = pivot.y + (matrix * asset.hull.support(rotation.conjugate() * DVec3::Y)).y;
            if showing < LEAST_SHOWING * height {
                return Err(Misfit::by(Reason::TooDeep, LEAST_SHOWING * height - showing));
            }
        }
        if self.has_obstacles {
            check_crown(asset, scale, rotation, pivot, depth, patch)?;
        }
        let radius = self.foot.iter().map(|&point| plan(point).length_squared()).fold(0.0, f64::max).sqrt();
        let prop = Prop {
            id: spot.id,
            spot: spot.at,
            offset: pivot.as_vec3(),
            rotation: attitude.rotation,
            scale: draw.scale,
            asset: draw.asset,
            pose: attitude.pose,
            group: draw.group.or(spot.group),
        };
        // A stated sink is the whole depth, with no bed-in on top.
        let bed = if rules.sink.is_some() { 0.0 } else { (asset.foot_size * scale).min(height) };
        let (radius, height, bed, gap) = (radius as f32, height as f32, bed as f32, -depth as f32);
        Ok(Seated { prop, rank: spot.rank, home: spot.home, radius, height, bed, gap })
    }
}

#[inline]
fn widened([least, most]: [f64; 2], value: f64) -> [f64; 2] {
    [if value < least { value } else { least }, if value > most { value } else { most }]
}

/// The least and greatest height of the soles above the ground.
#[inline]
fn sole_gaps(
    asset: &Measure,
    matrix: DMat3,
    pivot: DVec3,
    ground: impl Fn(DVec2) -> Option<f64>,
) -> Result<[f64; 2], Misfit> {
    let mut gaps = [f64::MAX, f64::MIN];
    for piece in &asset.pieces {
        let mut from = matrix * piece.sole[piece.sole.len() - 1] + pivot;
        for &corner in &piece.sole {
            let to = matrix * corner + pivot;
            let is_short = from.distance_squared(to) < PROBE_STEP * PROBE_STEP;
            let steps = if is_short { 1 } else { (from.distance(to) / PROBE_STEP).min(64.0) as u32 + 1 };
            for step in 0..steps {
                let point = if step == 0 { to } else { to.lerp(from, f64::from(step) / f64::from(steps)) };
                gaps = widened(gaps, point.y - ground(plan(point)).ok_or(Reason::OffEdge)?);
            }
            from = to;
        }
    }
    Ok(gaps)
}

/// How far the layer's ground rises over any corner of the hull.
fn crown_depth(asset: &Measure, matrix: DMat3, pivot: DVec3, patch: &Patch) -> f64 {
    // Indoors, ground above the prop is another storey.
    let ceiling = if patch.site.open_sky { f64::MAX } else { patch.origin.y + (matrix * asset.size()).length() };
    let depth = |&vertex: &DVec3| {
        let point = matrix * vertex + pivot + patch.origin;
        let top = patch.around.terrain.ground.below(plan(point), ceiling);
        top.filter(|hit| patch.is_ground[hit.surface as usize]).map_or(0.0, |hit| hit.y - point.y)
    };
    let stride = asset.hull.vertices.len().div_ceil(64);
    asset.hull.vertices.iter().step_by(stride).map(depth).fold(0.0, f64::max)
}

/// Refuses a crown that something cuts into or, under open sky, hangs over.
fn check_crown(
    asset: &Measure,
    scale: f64,
    rotation: glam::DQuat,
    pivot: DVec3,
    depth: f64,
    patch: &Patch,
) -> Result<(), Misfit> {
    let points = || asset.hull.vertices.iter().map(|&vertex| rotation * vertex * scale + pivot);
    let bounds = Rect::of(points().map(plan));
    let top = points().map(|point| point.y).fold(f64::MIN, f64::max);
    let mut misfit = None;
    let mut shape = None;
    patch.around.terrain.ground.visit_loose_facets(patch.in_world(bounds), |facet| {
        let mut part: Vec<DVec3> = Vec::new();
        // What lies no higher than the ground at the foot was judged with the foot.
        if misfit.is_none() && is_obstacle(patch, &facet) && facet.span()[1] - patch.origin.y > depth + 0.01 {
            let (outline, hull) = shape.get_or_insert_with(|| {
                (polygon::convex_hull(points().map(plan)), asset.hull.transformed(scale, rotation, pivot))
            });
            part.extend(facet.corners.map(|corner| corner - patch.origin));
            polygon::clip(&mut part, |point| point.y - depth - 0.01);
            polygon::clip_to_plan(&mut part, outline);
            for plane in hull.planes.iter().filter(|plane| plane.normal.y < 0.0 || !patch.site.open_sky) {
                polygon::clip(&mut part, |point| -plane.distance(point));
            }
        }
        if !part.is_empty() {
            let reason = if part.iter().all(|point| point.y > top) { Reason::UnderCover } else { Reason::Obstructed };
            misfit = Some(Misfit { reason, by: 0.0, surface: Some(facet.surface) });
        }
    });
    misfit.map_or(Ok(()), Err)
}
