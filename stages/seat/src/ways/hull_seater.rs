//! The steps that are the same for every prop whose hull lies on the ground by its own weight.

use crate::{
    Misfit,
    body::Body,
    fixed::FixedShapes,
    footprint::Footprint,
    local_ground::LocalGround,
    seating::{Request, Seating},
    settle::Settler,
    stability::ground_normal,
};
use glam::DVec3;
use strew_geometry::lift;
use strew_model::Attitude;

/// A sheet lying in the ground's own plane would flicker, so the middle of any prop stays this far above it.
const SHEET_LIFT: f64 = 0.0002;
/// Any tile's ground is whole out to this many of a prop's radii.
const RADII_OF_GROUND: f64 = 1.7;

/// Buffers that are kept from one prop to the next.
#[derive(Default)]
pub(super) struct HullSeater {
    settler: Settler,
    points: Vec<DVec3>,
}

/// One prop on its way to the ground.
pub(super) struct Descent<'a, 'ground> {
    pub body: Body<'a>,
    pub attitude: &'a Attitude,
    /// The direction, in the asset's space, that `attitude` puts along the spot's normal.
    pub up_on_plane: DVec3,
    /// Whether its spot leaves it to face any way.
    pub has_free_yaw: bool,
    pub settler: &'a mut Settler,
    pub local: &'a mut LocalGround<'ground>,
}

/// How a prop that has come down meets the ground.
pub(super) struct Touchdown {
    /// Of the plane that best fits the ground under it.
    pub normal: DVec3,
    /// How much farther down it should go.
    pub sink: f64,
    /// The gap under its triangles, if only its hull touches.
    pub daylight: f64,
}

impl HullSeater {
    /// Seats a prop, which `set_down` brings to the ground or refuses.
    #[inline]
    pub fn seat(
        &mut self,
        request: &Request,
        local: &mut LocalGround,
        set_down: impl FnOnce(&mut Descent) -> Result<Touchdown, Misfit>,
    ) -> Result<Seating, Misfit> {
        let Request { frame, asset, scale, attitude, .. } = *request;
        local.move_to(&frame);
        let body = Body::new(asset, scale, attitude.rotation.as_dquat(), std::mem::take(&mut self.points));
        let up_on_plane = body.rotation.conjugate() * lift(-local.rise, 1.0).normalize();
        let has_free_yaw = frame.yaw.is_none();
        let mut descent = Descent { body, attitude, up_on_plane, has_free_yaw, settler: &mut self.settler, local };
        let touchdown = set_down(&mut descent);
        let body = &mut descent.body;
        let seating = touchdown.map(|Touchdown { normal, sink, daylight }| {
            let [low, high] = body.span(normal);
            let sink = sink.min((high - low) / 2.0 - SHEET_LIFT);
            body.shift(DVec3::NEG_Y * sink);
            let gap = (daylight - sink) as f32;
            Seating {
                gap,
                daylight: if daylight > 0.0 { gap.max(0.0) } else { 0.0 },
                ..body.seating(frame.origin, attitude.pose, DVec3::ZERO, normal)
            }
        });
        self.points = descent.body.points;
        seating
    }
}

impl<'ground> Descent<'_, 'ground> {
    /// The level around it, for its real triangles to meet.
    pub fn level(&self) -> FixedShapes<'ground> {
        FixedShapes::new(self.local.around.terrain, self.local.origin, RADII_OF_GROUND * self.body.radius())
    }

    /// Puts the body back as the orient stage posed it.
    pub fn start_again(&mut self) {
        self.body.shape = &self.body.asset.hull;
        self.body.put(self.attitude.rotation.as_dquat().normalize(), DVec3::ZERO);
    }

    /// Why the body did not come to rest. What it ran into, if anything, says more than `misfit` does.
    pub fn cause_of(&self, misfit: Misfit) -> Misfit {
        let [bottom, top] = self.body.span(DVec3::Y);
        Footprint { top: top - bottom, ..self.body.footprint() }.check_level(self.local).err().unwrap_or(misfit)
    }

    /// The ground's normal, if the body fits there. The first `vertices` contacts are those of the hull that came down.
    #[inline]
    pub fn check_fit(&self, vertices: usize) -> Result<DVec3, Misfit> {
        let footprint = self.body.footprint();
        footprint.check_level(self.local)?;
        footprint.check_regions(self.local)?;
        ground_normal(&self.settler.contacts[..vertices], self.body.reach())
    }
}
