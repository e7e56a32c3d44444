//! Sets a prop down by letting it settle, which is how both fallen and placed props come to rest.

use super::hull_seater::{Descent, Touchdown};
use crate::{
    Misfit,
    stability::{check_attitude, check_balance},
};
use glam::DVec3;
use strew_geometry::Hull;
use strew_model::{Measure, Reason};

/// The cosine of 20 degrees. A prop that rolls farther than this nears the rough part of its sketch.
const ON_SKETCH: f64 = 0.94;
/// The cosine of just under a degree. A face this near to down is the one that the prop was posed on.
const IS_POSED_FACE: f64 = 0.9999;
/// On a ridge, a prop may sink this far to bring a vertex to the ground too.
const RIDGE_SINK: f64 = 0.002;

pub(super) fn set_down(descent: &mut Descent) -> Result<Touchdown, Misfit> {
    let (asset, whole) = (descent.body.asset, descent.body.bounds);
    let sketch = sketch_of(asset, descent.up_on_plane);
    sketch.into_iter().for_each(|sketch| descent.body.reshape(sketch));
    let held_centre = descent.body.bounds.centre() - whole.centre();
    let rested = descent.settler.settle(&mut descent.body, descent.local, Some(held_centre));
    rested.map_err(|misfit| descent.cause_of(misfit))?;
    let vertices = descent.body.points.len();
    if sketch.is_some() {
        descent.body.reshape(&asset.hull);
        descent.local.gather_under(descent.body.bounds);
    }
    let normal = descent.check_fit(vertices)?;
    let Descent { body, attitude, up_on_plane, settler, .. } = descent;
    if sketch.is_some() && (body.rotation * *up_on_plane).dot(normal) < ON_SKETCH {
        return Err(Reason::Unstable.into());
    }
    check_attitude(body, attitude.pose, normal, *up_on_plane)?;
    check_balance(settler, body, normal, f64::from(attitude.margin))?;
    let sink = settler.contacts[..vertices].iter().map(|contact| contact.gap).fold(RIDGE_SINK, f64::min);
    Ok(Touchdown { normal, sink })
}

/// The sketch for the face that is down when `up` is up, if the asset is detailed enough to have them.
fn sketch_of(asset: &Measure, up: DVec3) -> Option<&Hull> {
    let faces = asset.resting.iter().chain(&asset.standing).chain(&asset.base);
    let mut sketched = faces.map_while(|face| Some((face.rotation, face.sketch.as_ref()?)));
    sketched.find(|(rotation, _)| (*rotation * up).y > IS_POSED_FACE).map(|(_, sketch)| sketch)
}
