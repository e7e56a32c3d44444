//! `rest = "planted"`: sunk until no daylight shows under any of its soles. Its crown is the whole of its hull.

use super::Way;
use crate::{
    Misfit,
    cracks::{self, HIGHEST_STEP},
    footprint::Footprint,
    local_ground::LocalGround,
    seating::{Request, Seating},
    stability::fit_plane,
};
use glam::{DMat3, DQuat, DVec2, DVec3};
use strew_geometry::{Facet, HeightField, Hit, Rect, TriangleTree, lift, plan, polygon};
use strew_model::{
    Attitude, Measure, Purpose, Reason,
    settings::{Sink, SinkFrom},
};

/// No part may go deeper than this share of the height. The audit's limit is a half.
const DEEPEST: f64 = 0.4;
/// A `sink` must leave this share of the height above the ground, or the prop would be drawn for nothing.
const LEAST_SHOWING: f64 = 0.05;
/// A sole's sides are probed this often, since the ground may dip between its corners.
const PROBE_STEP: f64 = 0.12;
/// Bounds the work on one side of a huge sole.
const MOST_SIDE_PROBES: f64 = 64.0;
/// Bounds the work on a detailed crown: only this many of its corners are compared with the ground.
const MOST_CROWN_PROBES: usize = 64;
/// Within a crown this narrow, the ground is taken to be the plane at its foot.
const SMALL_CROWN: f64 = 0.25;
/// A crown is slim if the square of its width along the slope is under this share of the square of its height.
const SLIM_CROWN: f64 = 0.5;
/// What rises no more than this over the highest ground at the foot was judged with the foot.
const FOOT_LEVEL: f64 = 0.01;
/// A plant that is wider than this share of its height may not reach into a bank, however high that is.
const SQUAT_WIDTH: f64 = 0.5;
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

fn is_obstacle(local: &LocalGround, facet: &Facet) -> bool {
    !local.is_ground[facet.surface as usize] || facet.cross().y < 0.0
}

/// The one height field under `rect`, if there is nothing else there and no hole could hide inside it.
#[inline]
fn bare_height_field<'a>(local: &LocalGround<'a>, rect: Rect) -> Option<&'a HeightField> {
    let ground = &local.around.terrain.ground;
    let mut height_fields = ground.height_fields().iter().filter(|it| it.bounds().overlaps(rect));
    let height_field = height_fields.next().filter(|it| rect.size().cmplt(it.cell_size).all())?;
    let mut is_bare = height_fields.next().is_none();
    if !ground.has_no_mesh() {
        ground.visit_loose_facets(rect, |_| is_bare = false);
    }
    is_bare.then_some(height_field)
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
        let [least, most] = foot_gaps(&posed, &footprint, local)?;
        footprint.check_regions(local)?;
        posed.pivot.y = -most;
        let depth = most - least;
        let deepest = if has_narrow_crown(&posed, local) { depth } else { depth.max(crown_depth(&posed, local)) };
        if deepest > DEEPEST * height {
            return Err(Misfit::by(Reason::TooDeep, deepest - DEEPEST * height));
        }
        if let Some(sink) = self.sink {
            let extreme = |direction: DVec3| (matrix * asset.hull.support(rotation.conjugate() * direction)).y;
            let datum = match sink.from {
                SinkFrom::Lowest => extreme(DVec3::NEG_Y),
                SinkFrom::Pivot => 0.0,
            };
            let sunk = -datum - address.purpose(Purpose::SinkDepth).stream().between(sink.depth);
            posed.pivot.y = posed.pivot.y.min(sunk);
            let showing = posed.pivot.y + extreme(DVec3::Y);
            if showing < LEAST_SHOWING * height {
                return Err(Misfit::by(Reason::TooDeep, LEAST_SHOWING * height - showing));
            }
        }
        if self.has_obstacles {
            check_crown(&posed, depth, local)?;
        }
        let radius = self.foot.iter().map(|&point| plan(point).length_squared()).fold(0.0, f64::max).sqrt();
        // A stated sink is the whole depth, with no bed-in on top.
        let bed = if self.sink.is_some() { 0.0 } else { (asset.foot_size * scale).min(height) };
        Ok(Seating {
            spot: frame.origin,
            offset: posed.pivot.as_vec3(),
            rotation: attitude.rotation,
            pose: attitude.pose,
            radius: radius as f32,
            height: height as f32,
            bed: bed as f32,
            gap: -depth as f32,
        })
    }
}

/// The least and greatest height of the soles above the ground, by the cheapest means that is exact there.
#[inline]
fn foot_gaps(posed: &Posed, footprint: &Footprint, local: &mut LocalGround) -> Result<[f64; 2], Misfit> {
    let in_world = local.in_world(footprint.bounds);
    match bare_height_field(local, in_world) {
        Some(height_field) if height_field.is_one_plane(in_world) => {
            let soles = posed.asset.pieces.iter().flat_map(|piece| &piece.sole);
            let points = soles.map(|&point| posed.matrix * point + posed.pivot);
            Ok(points.map(|point| point.y - local.rise.dot(plan(point))).fold([f64::MAX, f64::MIN], widened))
        }
        Some(height_field) => {
            sole_gaps(posed, |point| Some(height_field.sample(plan(local.origin) + point)?.0 - local.origin.y))
        }
        None => {
            footprint.check_ground_is_near(local)?;
            local.gather_under(footprint.bounds);
            let on_whole_ground = footprint.check_level(local).and_then(|()| sole_gaps(posed, |it| local.height(it)));
            on_whole_ground.or_else(|misfit| match footprint.check_over_cracks(local) {
                // A crack shows no daylight, so over one the sole is held to the plane at its spot.
                Ok(true) => sole_gaps(posed, |point| {
                    let on_plane = local.rise.dot(point);
                    let height = local.height(point);
                    let is_sunken = height.is_none_or(|height| height <= on_plane - HIGHEST_STEP);
                    if is_sunken && cracks::is_between_sides(point, local) { Some(on_plane) } else { height }
                }),
                _ => Err(misfit),
            })
        }
    }
}

/// Whether the crown is so slim and small that it cannot reach into a hill before the foot is deep.
#[inline]
fn has_narrow_crown(posed: &Posed, local: &LocalGround) -> bool {
    let size = posed.asset.size();
    let is_slim = plan(size).length_squared() * (1.0 + local.rise.length_squared()) < SLIM_CROWN * size.y * size.y;
    is_slim && plan(size).max_element() * posed.scale < SMALL_CROWN
}

#[inline]
fn widened([least, most]: [f64; 2], value: f64) -> [f64; 2] {
    [if value < least { value } else { least }, if value > most { value } else { most }]
}

/// The least and greatest height of the soles above `ground`, probed along each of their sides.
#[inline]
fn sole_gaps(posed: &Posed, ground: impl Fn(DVec2) -> Option<f64>) -> Result<[f64; 2], Misfit> {
    let Posed { asset, matrix, pivot, .. } = *posed;
    let mut gaps = [f64::MAX, f64::MIN];
    for piece in &asset.pieces {
        let mut from = matrix * piece.sole[piece.sole.len() - 1] + pivot;
        for &corner in &piece.sole {
            let to = matrix * corner + pivot;
            let is_short = from.distance_squared(to) < PROBE_STEP * PROBE_STEP;
            let steps = if is_short { 1 } else { (from.distance(to) / PROBE_STEP).min(MOST_SIDE_PROBES) as u32 + 1 };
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
fn crown_depth(posed: &Posed, local: &LocalGround) -> f64 {
    let Posed { asset, matrix, pivot, .. } = *posed;
    // Indoors, ground above the prop is another storey.
    let ceiling = if local.site.open_sky { f64::MAX } else { local.origin.y + (matrix * asset.size()).length() };
    let is_squat = !local.site.open_sky && plan(asset.size()).max_element() > SQUAT_WIDTH * asset.size().y;
    let depth = |&vertex: &DVec3| {
        let point = matrix * vertex + pivot + local.origin;
        let bank = || is_squat.then(|| bank_around(point, local)).flatten();
        let top = local.around.terrain.ground.below(plan(point), ceiling).or_else(bank);
        top.filter(|hit| local.is_ground[hit.surface as usize]).map_or(0.0, |hit| hit.y - point.y)
    };
    let stride = asset.hull.vertices.len().div_ceil(MOST_CROWN_PROBES);
    asset.hull.vertices.iter().step_by(stride).map(depth).fold(0.0, f64::max)
}

/// The nearest ground over a point that has none under it, if a side of that ground is between the point and the spot.
#[cold]
fn bank_around(point: DVec3, local: &LocalGround) -> Option<Hit> {
    let (ground, middle) = (&local.around.terrain.ground, local.origin.with_y(point.y));
    let (mut between, mut column) = (Vec::new(), Vec::new());
    ground.visit_facets(Rect::of([plan(middle), plan(point)]), |facet| between.push(facet.corners));
    ground.column(plan(point), &mut column);
    column.pop().filter(|_| TriangleTree::new(between).is_blocked(middle, point - middle, 1.0))
}

/// Refuses a crown that something cuts into or, under open sky, hangs over.
fn check_crown(posed: &Posed, depth: f64, local: &LocalGround) -> Result<(), Misfit> {
    let Posed { asset, scale, rotation, pivot, .. } = *posed;
    let points = || asset.hull.vertices.iter().map(|&vertex| rotation * vertex * scale + pivot);
    let bounds = Rect::of(points().map(plan));
    let top = points().map(|point| point.y).fold(f64::MIN, f64::max);
    let mut misfit = None;
    let mut shape = None;
    local.around.terrain.ground.visit_loose_facets(local.in_world(bounds), |facet| {
        let mut part: Vec<DVec3> = Vec::new();
        if misfit.is_none() && is_obstacle(local, &facet) && facet.span()[1] - local.origin.y > depth + FOOT_LEVEL {
            let (outline, hull) = shape.get_or_insert_with(|| {
                (polygon::convex_hull(points().map(plan)), asset.hull.transformed(scale, rotation, pivot))
            });
            part.extend(facet.corners.map(|corner| corner - local.origin));
            polygon::clip(&mut part, |point| point.y - depth - FOOT_LEVEL);
            polygon::clip_to_plan(&mut part, outline);
            for plane in hull.planes.iter().filter(|plane| plane.normal.y < 0.0 || !local.site.open_sky) {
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
