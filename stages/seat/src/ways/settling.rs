//! Sets a prop down by letting it settle, which is how both fallen and placed props come to rest.
//!
//! Its hull settles far sooner than its triangles would, and gives the same answer on most ground. So that goes first.

use super::{
    hull_seater::{Descent, Touchdown},
    on_triangles, real_contacts,
};
use crate::{
    Misfit,
    contacts::Contact,
    footprint::Footprint,
    stability::{check_attitude, check_balance, normal_over_cracks},
};
use glam::{DVec2, DVec3};
use strew_geometry::{Hull, lift, plan, polygon};
use strew_model::{Measure, Reason};

/// The cosine of 20 degrees. A prop that rolls farther than this nears the rough part of its sketch.
const ON_SKETCH: f64 = 0.94;
/// The cosine of just under a degree. A face this near to down is the one that the prop was posed on.
const IS_POSED_FACE: f64 = 0.9999;
/// On a ridge, a prop may sink this far to bring a vertex to the ground too.
const RIDGE_SINK: f64 = 0.002;
/// A point of a hull is real if the mesh is this near, which allows for the hull having been simplified.
const ON_MESH: f64 = 0.0025;

/// The prop will be bedded in by at least `bed_in`.
pub(super) fn set_down(descent: &mut Descent, bed_in: f64) -> Result<Touchdown, Misfit> {
    Footprint { points: &descent.body.points, bounds: descent.body.bounds, top: 0.0 }
        .check_ground_is_near(descent.local)?;
    let mut is_real = true;
    let on_hull = on_hull(descent, bed_in, &mut is_real);
    if is_real && !on_hull.as_ref().is_err_and(|misfit| may_be_the_floor(descent, misfit)) {
        return on_hull;
    }
    descent.start_again();
    descent.body.shift(lift(-descent.body.bounds.centre(), 0.0));
    let [bottom, _] = descent.body.span(DVec3::Y);
    descent.body.shift(DVec3::NEG_Y * bottom);
    let is_own_ground = |misfit: &Misfit| misfit.surface.is_some_and(|it| descent.local.is_ground[it as usize]);
    let runs_into_ground = on_hull.as_ref().is_err_and(is_own_ground);
    let on_triangles = match descent.body.footprint().check_over_cracks(descent.local) {
        Ok(false) if is_real && !runs_into_ground => return on_hull,
        Ok(_) => on_triangles::set_down(descent, !is_real && descent.has_free_yaw),
        Err(misfit) => Err(misfit),
    };
    on_triangles.map_err(|misfit| on_hull.err().filter(|_| misfit.reason != Reason::Unstable).unwrap_or(misfit))
}

/// Whether a refusal could be down to cracks, or to a steep part of the prop's own ground.
fn may_be_the_floor(descent: &Descent, misfit: &Misfit) -> bool {
    let local = &descent.local;
    match (misfit.reason, misfit.surface) {
        (Reason::Obstructed, Some(surface)) => local.is_ground[surface as usize],
        (Reason::OffEdge | Reason::Uneven | Reason::Unstable, _) => local.edges.iter().any(|it| it.bend.is_infinite()),
        _ => false,
    }
}

/// `is_real` is cleared if the hull came to rest on parts of it where the prop has no surface.
fn on_hull(descent: &mut Descent, bed_in: f64, is_real: &mut bool) -> Result<Touchdown, Misfit> {
    let (asset, whole) = (descent.body.asset, descent.body.bounds);
    let sketch = sketch_of(asset, descent.up_on_plane);
    sketch.into_iter().for_each(|sketch| descent.body.reshape(sketch));
    let held_centre = descent.body.bounds.centre() - whole.centre();
    let rested = descent.settler.settle(&mut descent.body, descent.local, held_centre);
    rested.map_err(|misfit| descent.cause_of(misfit))?;
    let vertices = descent.body.points.len();
    *is_real = rests_on_its_mesh(descent, vertices, bed_in);
    if sketch.is_some() {
        descent.body.reshape(&asset.hull);
        descent.local.gather_under(descent.body.bounds);
    }
    let normal = match descent.check_fit(vertices) {
        Err(Misfit { reason: Reason::OffEdge | Reason::Uneven, .. })
            if *is_real && stands_across_cracks(descent, vertices) =>
        {
            descent.body.footprint().check_regions(descent.local)?;
            normal_over_cracks(&descent.body, descent.local)?
        }
        fit => fit?,
    };
    let Descent { body, attitude, up_on_plane, settler, .. } = descent;
    if sketch.is_some() && (body.rotation * *up_on_plane).dot(normal) < ON_SKETCH {
        return Err(Reason::Unstable.into());
    }
    check_attitude(body, attitude.pose, normal, *up_on_plane)?;
    check_balance(settler, body, normal, f64::from(attitude.margin))?;
    let sink = settler.contacts[..vertices].iter().map(|contact| contact.gap).fold(RIDGE_SINK, f64::min);
    let [bottom, top] = body.span(normal);
    *is_real = *is_real && real_contacts::would_stay(descent, vertices, sink + bed_in * (top - bottom));
    Ok(Touchdown { normal, sink, daylight: 0.0 })
}

/// Whether the prop bridges cracks, but stands on its own corners just as it would on a whole floor.
fn stands_across_cracks(Descent { body, settler, local, .. }: &mut Descent, vertices: usize) -> bool {
    /// A corner this near to the ground is on it, and the weight must be this share of the prop's reach inside those.
    const TOUCHING: f64 = 1e-4;
    const INSIDE: f64 = 0.15;
    let feet = settler.contacts[..vertices].iter().filter(|contact| contact.gap <= TOUCHING);
    let support = polygon::convex_hull(feet.map(|contact| plan(contact.point - body.centre)));
    support.len() >= 3
        && polygon::depth(&support, DVec2::ZERO) > INSIDE * body.reach()
        && body.footprint().check_over_cracks(local).is_ok_and(|bridges| bridges)
}

/// Whether the weight is over contacts that the prop really has, once it is bedded in.
///
/// The first `vertices` contacts are corners, which all are real.
fn rests_on_its_mesh(Descent { body, settler, up_on_plane, .. }: &Descent, vertices: usize, bed_in: f64) -> bool {
    let (corners, between) = settler.contacts.split_at(vertices);
    let is_on_mesh = |contact: &&Contact| body.bounded().shape.is_near(contact.point, ON_MESH);
    if between.iter().filter(|contact| contact.gap <= RIDGE_SINK).all(|contact| is_on_mesh(&contact)) {
        return true;
    }
    let [bottom, top] = body.span(body.rotation * *up_on_plane);
    let is_touching = |contact: &&Contact| contact.gap <= RIDGE_SINK + bed_in * (top - bottom);
    let real = corners.iter().filter(is_touching).chain(between.iter().filter(is_touching).filter(is_on_mesh));
    let support = polygon::convex_hull(real.map(|contact| plan(contact.point - body.centre)));
    support.len() >= 3 && polygon::depth(&support, DVec2::ZERO) > 0.0
}

/// The sketch for the face that is down when `up` is up, if the asset is detailed enough to have them.
fn sketch_of(asset: &Measure, up: DVec3) -> Option<&Hull> {
    let faces = asset.resting.iter().chain(&asset.standing).chain(&asset.base);
    let mut sketched = faces.map_while(|face| Some((face.rotation, face.sketch.as_ref()?)));
    sketched.find(|(rotation, _)| (*rotation * up).y > IS_POSED_FACE).map(|(_, sketch)| sketch)
}
