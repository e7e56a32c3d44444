//! `rest = "fallen"` with `settle = false`: lowered until it touches, with no tipping and no test of balance.

use super::{
    Way,
    hull_seater::{Descent, HullSeater, Touchdown},
    real_contacts,
};
use crate::{
    Misfit,
    body::Body,
    local_ground::LocalGround,
    seating::{Request, Seating},
    stability::check_attitude,
};
use glam::{DVec2, DVec3};
use strew_geometry::{heading, lift};

/// The greatest radius of the ring of ground samples, so that a long prop is not sunk by a dip far from its middle.
const WIDEST_RING: f64 = 0.25;
/// How far the lowest sample may sink the prop. It is well short of what the audit calls buried.
const DEEPEST_SAMPLE: f64 = 0.006;

#[derive(Default)]
pub(super) struct FallenByBox(HullSeater);

impl Way for FallenByBox {
    #[inline]
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        self.0.seat(request, local, set_down)
    }
}

fn set_down(descent: &mut Descent) -> Result<Touchdown, Misfit> {
    descent.body.shift(lift(-descent.body.bounds.centre(), 0.0));
    descent.settler.lower(&mut descent.body, descent.local).map_err(|misfit| descent.cause_of(misfit))?;
    let body = &descent.body;
    let normal = descent.check_fit(body.points.len())?;
    check_attitude(body, descent.attitude.pose, normal, descent.up_on_plane)?;
    let sink = (body.span(DVec3::Y)[0] - lowest_sample(body, descent.local)).clamp(0.0, DEEPEST_SAMPLE);
    Ok(Touchdown { normal, sink, daylight: real_contacts::daylight(descent) })
}

/// The lowest ground at the centre and six points around it.
fn lowest_sample(body: &Body, local: &LocalGround) -> f64 {
    let radius = (body.bounds.size().max_element() / 2.0).min(WIDEST_RING);
    let ring = (0..6).map(|step| heading(f64::from(step) * std::f64::consts::FRAC_PI_3) * radius);
    ring.chain([DVec2::ZERO]).filter_map(|point| local.height(point)).fold(f64::MAX, f64::min)
}
