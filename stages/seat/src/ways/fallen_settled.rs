//! `rest = "fallen"`: tipped until its weight is over its contacts.

use super::{Way, hull_seater::HullSeater, settling};
use crate::{
    Misfit,
    local_ground::LocalGround,
    seating::{Request, Seating},
};

#[derive(Default)]
pub(super) struct FallenSettled(HullSeater);

impl Way for FallenSettled {
    #[inline]
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        self.0.seat(request, local, settling::set_down)
    }
}
