//! Seats props that lie on the ground by their own weight: fallen and placed.

use crate::{Misfit, Order, Rules, body::Body, contacts::Contact, fit::Footprint, patch::Patch, settle::Settler};
use glam::{DMat2, DVec2, DVec3};
use strew_geometry::{Hull, heading, lift, plan};
use strew_model::{Attitude, Measure, Pose, Reason, Seated, settings::Rest};

/// A contact steeper than this (35 degrees) would slip.
const STEEPEST_CONTACT: f64 = 0.7;
/// The cosines of 18.5 and 71.5 degrees: the forbidden band, with room for a different fit of the ground.
const LYING: f64 = 0.948;
const STANDING: f64 = 0.317;
/// The cosine of 10 degrees, by which a prop that stands or was placed may differ from its pose on a plane.
const UPRIGHT: f64 = 0.985;
/// The cosine of 20 degrees. A prop that rolls farther than this nears the rough part of its sketch.
const ON_SKETCH: f64 = 0.94;
/// On a ridge, a prop may sink this far to bring a vertex to the ground too.
const RIDGE_SINK: f64 = 0.002;
const SHEET_LIFT: f64 = 0.0002;
/// With `settle = false`, the widest ring of samples, and how far its lowest may sink the prop.
const WIDEST_RING: f64 = 0.25;
const DEEPEST_SAMPLE: f64 = 0.006;

#[derive(Default)]
pub(crate) struct Seater {
    settler: Settler,
    points: Vec<DVec3>,
}

impl Seater {
    pub fn seat(&mut self, order: Order, rules: &Rules, patch: &mut Patch) -> Result<Seated, Misfit> {
        let Order { spot, draw, attitude, asset } = order;
        let mut body = Body::new(asset, draw.scale, attitude.rotation.as_dquat(), std::mem::take(&mut self.points));
        let seated = self.set_down(&mut body, attitude, rules, patch).map(|(normal, gap)| Seated {
            gap: gap as f32,
            ..body.seated(spot, draw, attitude.pose, DVec3::ZERO, normal)
        });
        self.points = body.points;
        seated
    }

    /// Gives the ground's normal and the gap.
    fn set_down(
        &mut self,
        body: &mut Body,
        attitude: &Attitude,
        rules: &Rules,
        patch: &mut Patch,
    ) -> Result<(DVec3, f64), Misfit> {
        let up_on_plane = body.rotation.conjugate() * lift(-patch.rise, 1.0).normalize();
        let settles = rules.settle || rules.rest == Rest::Placed;
        let (asset, whole) = (body.asset, body.bounds);
        let sketch = sketch_of(asset, up_on_plane).filter(|_| settles);
        sketch.into_iter().for_each(|sketch| body.reshape(sketch));
        let rested = if settles {
            self.settler.settle(body, patch, Some(body.bounds.centre() - whole.centre()))
        } else {
            body.shift(lift(-body.bounds.centre(), 0.0));
            self.settler.lower(body, patch)
        };
        if let Err(misfit) = rested {
            // What it ran into says more than that it did not come to rest.
            let top = body.span(DVec3::Y);
            Footprint { points: &body.points, bounds: body.bounds, top: top[1] - top[0] }.check_level(patch)?;
            return Err(misfit);
        }
        let vertices = &self.settler.contacts[..body.points.len()];
        if sketch.is_some() {
            body.reshape(&asset.hull);
            patch.cover(body.bounds);
        }
        let footprint = Footprint { points: &body.points, bounds: body.bounds, top: body.span(DVec3::Y)[1] };
        footprint.check_level(patch)?;
        footprint.check_regions(patch)?;
        let normal = ground_normal(vertices, body.reach())?;
        if sketch.is_some() && (body.rotation * up_on_plane).dot(normal) < ON_SKETCH {
            return Err(Reason::Unstable.into());
        }
        check_attitude(body, attitude.pose, normal, up_on_plane)?;
        let sink = if settles {
            check_balance(&self.settler, body, normal, f64::from(attitude.margin))?;
            vertices.iter().map(|contact| contact.gap).fold(RIDGE_SINK, f64::min)
        } else {
            (body.span(DVec3::Y)[0] - lowest_sample(body, patch)).clamp(0.0, DEEPEST_SAMPLE)
        };
        // A sheet lying in the ground's own plane would flicker, so its top is kept just clear.
        let [low, high] = body.span(normal);
        let sink = sink.min((high - low) / 2.0 - SHEET_LIFT);
        body.shift(DVec3::NEG_Y * sink);
        Ok((normal, -sink))
    }
}

/// The sketch for the face that is down when `up` is up, if the asset is detailed enough to have them.
fn sketch_of(asset: &Measure, up: DVec3) -> Option<&Hull> {
    let faces = asset.resting.iter().chain(&asset.standing).chain(&asset.base);
    let mut sketched = faces.map_while(|face| Some((face.rotation, face.sketch.as_ref()?)));
    sketched.find(|(rotation, _)| (*rotation * up).y > 0.9999).map(|(_, sketch)| sketch)
}

/// The normal of the plane that best fits the ground under the hull's vertices, unless that ground is too rough.
pub(crate) fn ground_normal(vertices: &[Contact], reach: f64) -> Result<DVec3, Misfit> {
    let ground = || vertices.iter().map(|contact| contact.point - DVec3::Y * contact.gap);
    let mean = ground().sum::<DVec3>() / vertices.len() as f64;
    let (mut spread, mut pull) = (DMat2::IDENTITY * 1e-12, DVec2::ZERO);
    for offset in ground().map(|point| point - mean) {
        spread += DMat2::from_cols(plan(offset) * offset.x, plan(offset) * offset.z);
        pull += plan(offset) * offset.y;
    }
    let rise = spread.inverse() * pull;
    let roughness = ground().map(|point| (point.y - mean.y - rise.dot(plan(point - mean))).abs()).fold(0.0, f64::max);
    let allowed = 0.005 + 0.12 * reach;
    if roughness <= allowed {
        Ok(lift(-rise, 1.0).normalize())
    } else {
        Err(Misfit::by(Reason::Uneven, roughness - allowed))
    }
}

pub(crate) fn check_attitude(body: &Body, pose: Pose, normal: DVec3, up_on_plane: DVec3) -> Result<(), Misfit> {
    let up = body.rotation.conjugate() * normal;
    let mut cosines = body.asset.short_axes.iter().map(|axis| axis.dot(up).abs());
    let is_right = match pose {
        Pose::Resting => cosines.any(|cosine| cosine >= LYING),
        Pose::Standing => up.dot(up_on_plane) >= UPRIGHT && cosines.all(|cosine| cosine <= STANDING),
        _ => up.dot(up_on_plane) >= UPRIGHT && up.y >= LYING,
    };
    if is_right { Ok(()) } else { Err(Reason::Unstable.into()) }
}

/// Whether the weight is `margin` inside contacts that do not slip.
pub(crate) fn check_balance(settler: &Settler, body: &Body, normal: DVec3, margin: f64) -> Result<(), Misfit> {
    let slips =
        settler.bearing(body.centre).any(|contact| contact.rise.length_squared() > STEEPEST_CONTACT * STEEPEST_CONTACT);
    // A crease takes a little of the margin that the pose had on a plane.
    let needed = 0.75 * margin * (body.centre.dot(normal) - body.span(normal)[0]);
    let short = needed - settler.clearance(body.centre);
    if slips || short > 0.0 { Err(Misfit::by(Reason::Unstable, short.max(0.0))) } else { Ok(()) }
}

/// The lowest ground at the centre and six points around it.
fn lowest_sample(body: &Body, patch: &Patch) -> f64 {
    let radius = (body.bounds.size().max_element() / 2.0).min(WIDEST_RING);
    let ring = (0..6).map(|step| heading(f64::from(step) * std::f64::consts::FRAC_PI_3) * radius);
    ring.chain([DVec2::ZERO]).filter_map(|point| patch.height(point)).fold(f64::MAX, f64::min)
}
