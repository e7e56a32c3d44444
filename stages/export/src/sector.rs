//! The cubes of the world that far props are placed within, so that their positions fit in f32.

use glam::DVec3;
use strew_geometry::floor;

/// Most readers hold a node's translation as f32. Within half this many metres of its parent, that is good to 0.07 mm,
/// and the multiples of a power of two that the parents get are exact.
const SECTOR_SIZE: f64 = 4096.0;

/// A cube of the world. Cubes are centred on the origin, so an ordinary level lies in one that needs no offset.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sector([i64; 3]);

impl Sector {
    #[inline]
    pub fn of(position: DVec3) -> Self {
        Self((position / SECTOR_SIZE + 0.5).to_array().map(floor))
    }

    #[inline]
    pub fn centre(self) -> DVec3 {
        DVec3::from_array(self.0.map(|index| index as f64)) * SECTOR_SIZE
    }

    /// The name of the node that holds `layer`'s props here. The sector at the origin needs none.
    pub fn node_name(self, layer: &str) -> Option<String> {
        let Self([x, y, z]) = self;
        (self != Self::default()).then(|| format!("{layer}_{x}_{y}_{z}"))
    }
}
