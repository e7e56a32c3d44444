//! Which way up a prop goes, taking the surface at its spot to be a plane.

mod stable_face;
mod ways;

use glam::{DVec3, Quat};
use serde::{Deserialize, Serialize};
use strew_model::{
    Attitudes, Catalogue, Draws, GatedSpots, Measure, StableFace,
    settings::{Range, Rest},
};

/// The settings of a family that decide its props' rotations.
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
        ways::of(self).suits(asset, self)
    }
}

/// An asset without the faces that would turn its modelled up more than 45 degrees from upward.
pub fn kept_up(mut asset: Measure) -> Measure {
    let keeps_up = |face: &StableFace| (face.rotation * DVec3::Y).y >= std::f64::consts::FRAC_1_SQRT_2;
    asset.resting.retain(keeps_up);
    Measure { standing: asset.standing.filter(keeps_up), ..asset }
}

/// Draws an attitude for each spot that has an asset.
pub fn orient(gated: &GatedSpots, draws: &Draws, catalogue: &Catalogue, rules: &Rules) -> Attitudes {
    orient_held(gated, draws, &Vec::from_iter(gated.choices.iter().map(|choice| choice.rotation)), catalogue, rules)
}

/// As [`orient`], but a spot with an entry in `rotations` keeps it, provided that it is a pose which `rules` allow.
pub fn orient_held(
    gated: &GatedSpots,
    draws: &Draws,
    rotations: &[Option<Quat>],
    catalogue: &Catalogue,
    rules: &Rules,
) -> Attitudes {
    let way = ways::of(rules);
    let mut attitudes = way.choose_all(gated, draws, catalogue, rules);
    for (index, (draw, rotation)) in draws.iter().zip(rotations).enumerate() {
        if let Some((draw, rotation)) = draw.zip(*rotation) {
            let asset = &catalogue.assets[usize::from(draw.asset)];
            attitudes[index] = way.accept(&gated.spots[index].frame(), asset, rotation);
        }
    }
    attitudes
}
