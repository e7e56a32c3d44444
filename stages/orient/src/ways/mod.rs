//! The ways of resting, and the one choice among them. Only a way's own file knows how it stands to gravity.

mod attached;
mod fallen;
mod fallen_by_box;
mod fallen_settled;
mod leaning;
mod placed;
mod planted;

use crate::Rules;
use glam::{DQuat, Quat};
use strew_model::{
    Address, Attitude, Attitudes, Catalogue, Draw, Draws, GatedSpots, Measure, Purpose, Spot, SpotFrame, Stream,
    settings::WayOfResting,
};

pub(crate) fn of(rules: &Rules) -> &'static dyn Way {
    match WayOfResting::of(rules.rest, rules.settle) {
        WayOfResting::Attached => &attached::Attached,
        WayOfResting::FallenSettled => &fallen_settled::FallenSettled,
        WayOfResting::FallenByBox => &fallen_by_box::FallenByBox,
        WayOfResting::Leaning => &leaning::Leaning,
        WayOfResting::Placed => &placed::Placed,
        WayOfResting::Planted => &planted::Planted,
    }
}

/// How one way of resting turns its props.
pub(crate) trait Way {
    /// Whether the asset has any pose.
    fn suits(&self, asset: &Measure, rules: &Rules) -> bool;

    /// Draws an attitude from the spot's own `stream`, unless none would stay there.
    fn choose(&self, frame: &SpotFrame, asset: &Measure, rules: &Rules, stream: &mut Stream) -> Option<Attitude>;

    /// The attitude of a rotation that was given by hand, if it is a pose of this way.
    fn accept(&self, frame: &SpotFrame, asset: &Measure, rotation: Quat) -> Option<Attitude>;

    /// `choose` for every spot. This is compiled once for each way, so its loop makes no dynamic call.
    fn choose_all(&self, gated: &GatedSpots, draws: &Draws, catalogue: &Catalogue, rules: &Rules) -> Attitudes {
        let choose = |(spot, draw): (&Spot, &Option<Draw>)| {
            let asset = &catalogue.assets[usize::from(draw.as_ref()?.asset)];
            self.choose(&spot.frame(), asset, rules, &mut Address(spot.id).purpose(Purpose::Orientation).stream())
        };
        gated.spots.iter().zip(draws).map(choose).collect()
    }
}

/// The turn about Y that the spot prescribes, or else a free one. One is drawn either way, so later draws do not shift.
#[inline]
fn draw_yaw(frame: &SpotFrame, stream: &mut Stream) -> DQuat {
    let free = stream.angle();
    DQuat::from_rotation_y(frame.yaw.unwrap_or(free))
}
