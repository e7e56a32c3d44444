//! Notices a level or a prop that is in the wrong unit, or on its side.

use crate::{families::is_tall_by_name, values::rounded};
use strew_features::MeasuredFamily;
use strew_geometry::{Bounds, Facet};
use strew_import::Inventory;
use strew_model::Terrain;

/// In metres. No one walks in a smaller level, and nothing larger is a prop.
const SMALLEST_LEVEL: f64 = 2.0;
const LARGEST_PROP: f64 = 60.0;
/// In metres. A level with walls this tall, and mostly walls, is a building in centimetres.
const TALLEST_WALLS: f64 = 150.0;
/// So many props are named in one remark.
const MOST_NAMED: usize = 3;

fn bounds(inventory: &Inventory) -> Bounds {
    Bounds::of(inventory.extents.iter().flat_map(|extent| [extent.low, extent.high]))
}

fn area(level: &Terrain, counts: impl Fn(&Facet) -> bool) -> f64 {
    level.ground.facets().filter(|facet| counts(facet)).map(|facet| facet.cross().length() / 2.0).sum()
}

/// Whether it is shallow along Z, and far more of it faces that way than up.
pub(super) fn is_z_up(level: &Terrain, inventory: &Inventory) -> bool {
    let size = bounds(inventory).size();
    size.z < 0.6 * size.x.min(size.y)
        && area(level, |it| it.normal().z > 0.7) > 1.5 * area(level, |it| it.normal().y > 0.7)
}

pub(super) fn of_level(level: &Terrain, inventory: &Inventory) -> Option<String> {
    let size = bounds(inventory).size();
    let across = rounded(size.x.max(size.z));
    let is_mostly_walls = || area(level, |it| it.normal().y.abs() < 0.02) > 0.5 * area(level, |it| it.normal().y > 0.7);
    if across < SMALLEST_LEVEL {
        Some(format!(
            "The level is only {across} m across. If it should be larger, give its file a `unit`, such as 100."
        ))
    } else {
        (size.y > TALLEST_WALLS && is_mostly_walls())
            .then(|| format!("The level is {across} m across, with walls {} m tall. If it is in centimetres, give its file `unit = \"cm\"`.", rounded(size.y)))
    }
}

pub(super) fn of_props(pack: &MeasuredFamily) -> Vec<String> {
    let remark = |is_odd: &dyn Fn(&str, glam::DVec3) -> bool, what: &str| {
        let sizes = pack.assets.iter().zip(&pack.measures.assets).map(|(asset, measure)| (&asset.path, measure.size()));
        let odd = Vec::from_iter(sizes.filter(|(path, size)| is_odd(path, *size)).map(|(path, _)| format!("`{path}`")));
        let more = if odd.len() > MOST_NAMED { format!(" and {} more", odd.len() - MOST_NAMED) } else { String::new() };
        (!odd.is_empty()).then(|| format!("{}{more}: {what}", odd[..odd.len().min(MOST_NAMED)].join(", ")))
    };
    let too_large = format!("over {LARGEST_PROP} m long. For props in centimetres, give their family `unit = \"cm\"`.");
    let lying = "longer along Z than tall. For props that lie on their sides, give their family `up = \"z\"`.";
    let is_lying = |path: &str, size: glam::DVec3| is_tall_by_name(path) && size.z > 1.5 * size.x.max(size.y);
    [remark(&|_, size| size.max_element() > LARGEST_PROP, &too_large), remark(&is_lying, lying)]
        .into_iter()
        .flatten()
        .collect()
}
