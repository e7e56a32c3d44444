//! `rest = "placed"`: settled on the face that it was modelled on, whatever `settle` says.

use super::{Way, hull_seater::HullSeater, settling};
use crate::{
    Misfit,
    local_ground::LocalGround,
    seating::{Request, Seating},
};

pub(super) struct Placed {
    seater: HullSeater,
    bed_in: f64,
}

impl Placed {
    pub fn new(bed_in: f64) -> Self {
        Self { seater: HullSeater::default(), bed_in }
    }
}

impl Way for Placed {
    #[inline]
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        self.seater.seat(request, local, |descent| settling::set_down(descent, self.bed_in))
    }
}
