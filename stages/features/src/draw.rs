//! Draws an asset and a scale for each spot.

use crate::pattern::stands::StandMap;
use serde::{Deserialize, Serialize};
use strew_geometry::Outline;
use strew_model::{Address, Draw, Draws, GatedSpots, Purpose, settings::Range};

/// An asset that may be drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetChoice {
    pub asset: u16,
    /// From its first path, so that other assets coming and going do not disturb it.
    pub address: Address,
    pub weight: f64,
    pub scale: Range,
    /// At scale 1.
    pub height: f64,
    pub species: Address,
}

impl AssetChoice {
    /// The scales at which its height is inside `heights`.
    pub(crate) fn scales_within(&self, heights: Range) -> Option<Range> {
        /// This share of room keeps a tree inside its heights after its scale is rounded to f32.
        const SCALE_MARGIN: f64 = 1e-6;
        /// In metres. An asset whose scale is fixed fits even if rounding puts it this far outside.
        const HEIGHT_TOLERANCE: f64 = 1e-5;
        let low = self.scale[0].max(heights[0] / self.height * (1.0 + SCALE_MARGIN));
        let high = self.scale[1].min(heights[1] / self.height * (1.0 - SCALE_MARGIN));
        let fits_exactly = |scale: &f64| {
            (heights[0] - HEIGHT_TOLERANCE..=heights[1] + HEIGHT_TOLERANCE).contains(&(scale * self.height))
        };
        if low <= high { Some([low, high]) } else { self.scale.into_iter().find(fits_exactly).map(|scale| [scale; 2]) }
    }
}

/// The assets of a family that may be drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AssetPool {
    pub choices: Vec<AssetChoice>,
}

/// Weighted rendezvous hashing: each asset scores the spot, and the best wins. A new asset only takes spots for itself.
#[inline]
fn pick<'a>(id: u64, choices: impl Iterator<Item = &'a AssetChoice>, is_weighted: bool) -> Option<&'a AssetChoice> {
    let spot = Address(id).purpose(Purpose::Asset);
    let mut best = (f64::MIN, None);
    for choice in choices {
        // The top 53 bits of the hash, as a number above 0 and up to 1.
        let uniform = ((spot.with(choice.address.0).0 >> 11) as i64 + 1) as f64 / (1u64 << 53) as f64;
        // With equal weights, the logarithm would not change the order.
        let score = if is_weighted { libm::log(uniform) / choice.weight } else { uniform };
        if score > best.0 {
            best = (score, Some(choice));
        }
    }
    best.1
}

#[inline]
fn sized(id: u64, choice: &AssetChoice, scales: Range, group: Option<u64>) -> Draw {
    let scale = Address(id).purpose(Purpose::Scale).stream().between(scales) as f32;
    Draw { asset: choice.asset, scale, stretch: 1.0, group }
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

/// The asset and scale for each spot. `front` is the outline that height ranks run away from, if they have one.
pub fn draw(gated: &GatedSpots, pool: &AssetPool, stand_map: Option<&StandMap>, front: Option<&Outline>) -> Draws {
    if !gated.choices.is_empty() {
        return gated.choices.iter().map(|choice| Some(choice.draw)).collect();
    }
    let is_weighted = pool.is_weighted();
    let spots = gated.spots.iter();
    let Some(stand_map) = stand_map else {
        let plain = |id| pick(id, pool.choices.iter(), is_weighted).map(|choice| sized(id, choice, choice.scale, None));
        return spots.map(|spot| plain(spot.id)).collect();
    };
    let in_stand = |spot: &strew_model::Spot| {
        let at = strew_geometry::plan(spot.at);
        let (stand, heights) =
            (stand_map.stand_at(at)?, stand_map.ranks.as_ref().map(|ranks| ranks.heights_at(at, front)));
        let scales = |choice: &AssetChoice| heights.map_or(Some(choice.scale), |heights| choice.scales_within(heights));
        let suited = pool.choices.iter().filter(|choice| choice.species == stand.species && scales(choice).is_some());
        let choice = pick(spot.id, suited, is_weighted)?;
        Some(sized(spot.id, choice, scales(choice)?, Some(stand.id)))
    };
    spots.map(in_stand).collect()
}
