//! Which way up a prop goes, taking the ground at its spot to be a plane.

mod boxed;
mod given;
mod planted;
mod settled;

pub use given::as_given;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use strew_model::{
    Address, Attitude, Attitudes, Catalogue, Draws, Measure, Offers, Purpose, Spot, StableFace, Stream,
    settings::{Range, Rest},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub rest: Rest,
    pub upright_share: f64,
    pub settle: bool,
    pub lean: Range,
    pub align: f64,
}

impl Rules {
    /// Whether an asset has any pose under these rules.
    pub fn suits(&self, asset: &Measure) -> bool {
        match self.rest {
            Rest::Fallen => {
                !self.settle || !asset.resting.is_empty() || (asset.standing.is_some() && self.upright_share > 0.0)
            }
            Rest::Placed => asset.base.is_some(),
            Rest::Planted => true,
        }
    }
}

/// An asset without the faces that would turn its modelled up more than 45 degrees from upward.
pub fn kept_up(mut asset: Measure) -> Measure {
    let keeps_up = |face: &StableFace| (face.rotation * DVec3::Y).y >= std::f64::consts::FRAC_1_SQRT_2;
    asset.resting.retain(keeps_up);
    Measure { standing: asset.standing.filter(keeps_up), ..asset }
}

pub fn orient(offers: &Offers, draws: &Draws, catalogue: &Catalogue, rules: &Rules) -> Attitudes {
    let spots = offers.spots.iter().zip(draws);
    spots.map(|(spot, draw)| attitude(spot, &catalogue.assets[usize::from(draw.as_ref()?.asset)], rules)).collect()
}

fn attitude(spot: &Spot, asset: &Measure, rules: &Rules) -> Option<Attitude> {
    let mut stream = Address(spot.id).purpose(Purpose::Orientation).stream();
    let yaw = yaw(spot, &mut stream);
    match rules.rest {
        Rest::Planted => Some(planted::attitude(spot, yaw, rules, &mut stream)),
        Rest::Placed => settled::on_face(spot, yaw, asset.base.as_ref()?),
        Rest::Fallen => {
            let stands = stream.unit() < rules.upright_share;
            if rules.settle {
                settled::fallen(spot, yaw, asset, stands, &mut stream)
            } else {
                Some(boxed::attitude(spot, yaw, asset, stands, &mut stream))
            }
        }
    }
}

/// A station's own turn about the vertical, or else a free one.
fn yaw(spot: &Spot, stream: &mut Stream) -> DQuat {
    let free = stream.angle();
    DQuat::from_rotation_y(spot.yaw.map_or(free, f64::from))
}
