//! Fills: which props each container is offered, and the order in which containers are filled. `seat` lays them.

use crate::{AssetPool, draw::draw_one, shares::entry_at};
use strew_geometry::{PlanGrid, Rect};
use strew_model::{Address, Draw, Purpose, settings::Layer};

/// The share of each entry of the layer's mix.
pub fn shares(layer: &Layer) -> Vec<f64> {
    crate::shares::shares(&layer.mix)
}

/// The `group` of a container's props. Their ids follow from it, so they last as long as the container does.
pub fn group(layer_address: Address, container: u64) -> u64 {
    layer_address.purpose(Purpose::Fill).with(container).0
}

/// The entry of the mix, the id and the asset of a container's prop of this number. `pools` run parallel to `shares`.
pub fn member(group: u64, number: u64, shares: &[f64], pools: &[&AssetPool]) -> Option<(usize, u64, Draw)> {
    let id = Address(group).purpose(Purpose::PileMember).with(number);
    let entry = entry_at(shares, id.purpose(Purpose::Mix).stream().unit());
    Some((entry, id.0, draw_one(id.0, pools[entry])?))
}

/// A container, and the earlier ones whose props it must keep out of.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub container: usize,
    pub after: Vec<usize>,
}

/// Sorts containers into waves, by greedy colouring. Those of one wave are too far apart for their props to meet.
///
/// Each of `extents` holds all the props of one container.
pub fn waves(extents: &[Rect]) -> Vec<Vec<Turn>> {
    let grid = PlanGrid::new(extents.len(), Rect::EVERYWHERE, |index| extents[index]);
    let (mut waves, mut wave_of): (Vec<Vec<Turn>>, Vec<usize>) = Default::default();
    for (container, &extent) in extents.iter().enumerate() {
        let mut after = grid.near(extent);
        after.retain(|&other| other < container && extents[other].overlaps(extent));
        let wave = after.iter().map(|&other| wave_of[other] + 1).max().unwrap_or(0);
        waves.resize(waves.len().max(wave + 1), Vec::new());
        waves[wave].push(Turn { container, after });
        wave_of.push(wave);
    }
    waves
}
