//! `rest = "placed"`: settled on the face that it was modelled on, whatever `settle` says.

use super::{Way, hull_seater::HullSeater, settling};
use crate::{
    Misfit,
    local_ground::LocalGround,
    seating::{Request, Seating},
};

#[derive(Default)]
pub(super) struct Placed(HullSeater);

impl Way for Placed {
    #[inline]
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        self.0.seat(request, local, settling::set_down)
    }
}
