//! `rest = "placed"`: settled on the face that it was modelled on, whatever `settle` says.

use super::{
    Way,
    hull_seater::{Descent, HullSeater},
    settling,
};
use crate::{
    Misfit, Rules,
    local_ground::LocalGround,
    seating::{Request, Seating},
};
use glam::DVec3;
use strew_geometry::{Rect, plan};
use strew_model::{Piece, Reason};

/// A separate piece hangs in the air once the gap under it is this share of the prop's longest side.
const HANGING_GAP: f64 = 0.04;

pub(super) struct Placed {
    seater: HullSeater,
    least_bed_in: f64,
    clump_bed_in: f64,
}

impl Placed {
    pub fn new(&Rules { least_bed_in, clump_bed_in, .. }: &Rules) -> Self {
        Self { seater: HullSeater::default(), least_bed_in, clump_bed_in }
    }
}

impl Way for Placed {
    #[inline]
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit> {
        self.seater.seat(request, local, |descent| {
            let touchdown = settling::set_down(descent, self.least_bed_in)?;
            if descent.body.asset.pieces.len() > 1 {
                let [bottom, top] = descent.body.span(touchdown.normal);
                check_pieces(descent, touchdown.sink + self.clump_bed_in * (top - bottom))?;
            }
            Ok(touchdown)
        })
    }
}

/// A clump of stumps or a ring of stones is set down as one rigid thing, so over a hollow some of it would hang. It has
/// yet to go down by `sink`.
fn check_pieces(Descent { body, local, .. }: &mut Descent, sink: f64) -> Result<(), Misfit> {
    let (asset, pivot) = (body.asset, body.pivot());
    let place = |point: DVec3| pivot + body.rotation * (point * body.scale);
    local.gather_under(Rect::of(asset.foot.iter().map(|&point| plan(place(point)))));
    // Through a crack in its own ground, any surface may be the nearest.
    let through_crack = |at: DVec3| {
        let at = at + local.origin;
        Some(local.around.terrain.ground.below(plan(at), at.y)?.y - local.origin.y)
    };
    // A piece that was modelled off the floor may stay as far off it.
    let gap_at = |&point: &DVec3| {
        let at = place(point);
        Some(at.y - local.height(plan(at)).or_else(|| through_crack(at))? - (point.y - asset.low.y) * body.scale)
    };
    let gap_under = |piece: &Piece| piece.sole.iter().chain(&piece.inner).filter_map(gap_at).reduce(f64::min);
    let widest = asset.pieces.iter().filter_map(gap_under).fold(0.0, f64::max);
    let excess = widest - sink - HANGING_GAP * asset.size().max_element() * body.scale;
    if excess > 0.0 { Err(Misfit::by(Reason::Uneven, excess)) } else { Ok(()) }
}
