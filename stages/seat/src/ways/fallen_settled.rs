//! `rest = "fallen"`: tipped until its weight is over its contacts.

use super::{Way, hull_seater::HullSeater, settling};
use crate::{
    Misfit,
    local_ground::LocalGround,
    seating::{Request, Seating},
};

pub(super) struct FallenSettled {
    seater: HullSeater,
    bed_in: f64,
}

impl FallenSettled {
    pub fn new(bed_in: f64) -> Self {
        Self { seater: HullSeater::default(), bed_in }
    }
}

impl Way for FallenSettled {
    #[inline]
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        self.seater.seat(request, local, |descent| settling::set_down(descent, self.bed_in))
    }
}
