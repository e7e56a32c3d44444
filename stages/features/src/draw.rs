//! Draws an asset and a scale for each spot.

use crate::pattern::stands::StandMap;
use serde::{Deserialize, Serialize};
use strew_geometry::Outline;
use strew_model::{Address, Draw, Draws, GatedSpots, Purpose, settings::Range};

/// An asset that may be drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetChoice {
    pub asset: u16,
    /// From its path, so that other assets coming and going do not disturb it.
    pub address: Address,
    pub weight: f64,
    pub scale: Range,
    /// At scale 1.
    pub height: f64,
    pub species: Address,
}

impl AssetChoice {
    /// The scales at which its height is inside `band`.
    pub(crate) fn scales_within(&self, band: Range) -> Option<Range> {
        // The hair of room keeps a tree inside its band after its scale is rounded to f32.
        let low = self.scale[0].max(band[0] / self.height * (1.0 + 1e-6));
        let high = self.scale[1].min(band[1] / self.height * (1.0 - 1e-6));
        let fits_exactly = |scale: &f64| (band[0] - 1e-5..=band[1] + 1e-5).contains(&(scale * self.height));
        if low <= high { Some([low, high]) } else { self.scale.into_iter().find(fits_exactly).map(|scale| [scale; 2]) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AssetPool {
    pub choices: Vec<AssetChoice>,
}

/// Rendezvous hashing: each asset scores the spot, and the best wins. A new asset only takes spots for itself.
#[inline]
fn pick<'a>(id: u64, choices: impl Iterator<Item = &'a AssetChoice>, is_weighted: bool) -> Option<&'a AssetChoice> {
    let spot = Address(id).purpose(Purpose::Asset);
    let mut best = (f64::MIN, None);
    for choice in choices {
        let luck = ((spot.with(choice.address.0).0 >> 11) as i64 + 1) as f64 / (1u64 << 53) as f64;
        // With equal weights, the logarithm would not change the order.
        let score = if is_weighted { libm::log(luck) / choice.weight } else { luck };
        if score > best.0 {
            best = (score, Some(choice));
        }
    }
    best.1
}

#[inline]
fn sized(id: u64, choice: &AssetChoice, scales: Range, group: Option<u64>) -> Draw {
    Draw { asset: choice.asset, scale: Address(id).purpose(Purpose::Scale).stream().between(scales) as f32, group }
}

impl AssetPool {
    fn is_weighted(&self) -> bool {
        self.choices.windows(2).any(|pair| pair[0].weight != pair[1].weight)
    }
}

/// The asset and scale for one id.
pub(crate) fn draw_one(id: u64, pool: &AssetPool) -> Option<Draw> {
    pick(id, pool.choices.iter(), pool.is_weighted()).map(|choice| sized(id, choice, choice.scale, None))
}

/// The asset and scale for each spot. `front` is what a woodland's ranks run away from, if they run from nodes.
pub fn draw(gated: &GatedSpots, pool: &AssetPool, stand_map: Option<&StandMap>, front: Option<&Outline>) -> Draws {
    let is_weighted = pool.is_weighted();
    let spots = gated.spots.iter();
    let Some(stand_map) = stand_map else {
        let plain = |id| pick(id, pool.choices.iter(), is_weighted).map(|choice| sized(id, choice, choice.scale, None));
        return spots.map(|spot| plain(spot.id)).collect();
    };
    let in_stand = |spot: &strew_model::Spot| {
        let at = strew_geometry::plan(spot.at);
        let (stand, band) = (stand_map.stand_at(at)?, stand_map.ranks.as_ref().map(|ranks| ranks.band_at(at, front)));
        let scales = |choice: &AssetChoice| band.map_or(Some(choice.scale), |band| choice.scales_within(band));
        let suited = pool.choices.iter().filter(|choice| choice.species == stand.species && scales(choice).is_some());
        let choice = pick(spot.id, suited, is_weighted)?;
        Some(sized(spot.id, choice, scales(choice)?, Some(stand.id)))
    };
    spots.map(in_stand).collect()
}
