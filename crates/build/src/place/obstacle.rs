//! Looks up the props that leave another no room.

use crate::{
    failure::Result,
    load::family::LoadedFamily,
    place::layer_driver::{EarlierPart, LayerDriver},
    placed::PlacedPart,
};
use strew_geometry::{Rect, plan};
use strew_model::{Seated, prop_name};
use strew_topup::{Obstacle, conflict_reach};

/// The props that leave no room for `seated`, which is of the part `name`, among `own` parts of its layer and the
/// earlier layers. They come in the order that thinning would blame them, and then the nearest first.
pub fn obstacles(
    driver: &LayerDriver,
    own: &[&PlacedPart],
    name: &str,
    family: &LoadedFamily,
    seated: &Seated,
) -> Result<Vec<Obstacle>> {
    let (context, at, newcomer) =
        (driver.context, plan(seated.prop.spot), family.occupants(0.0, driver.keep_out(driver.layer)));
    let own = own.iter().map(|&part| EarlierPart { layer: driver.layer, part });
    let mut found = Vec::new();
    for EarlierPart { layer, part } in own.chain(driver.obstacles()) {
        let is_same_layer = layer.id == driver.layer.id;
        let is_same_part = is_same_layer && part.name == name;
        let others = part.family.occupants(if is_same_layer { layer.spacing } else { 0.0 }, driver.keep_out(layer));
        let radius = if newcomer.has_crown_among(&others) { family.size.reach } else { f64::from(seated.radius) };
        let reach = conflict_reach(others.spacing, radius, part.family.size.radius);
        for kept in part.kept_in(Rect::around(at, reach), driver.tile_size()) {
            let (seats, selection) = (context.load(kept.seats)?, context.load(kept.selection)?);
            for other in selection.of(&seats).filter(|other| other.prop.id != seated.prop.id) {
                let distance = plan(other.prop.spot).distance(at);
                if let Some(obstacle) = Obstacle::between(seated, &newcomer, other, &others, is_same_part) {
                    let blocker = Some(prop_name(&layer.id, other.prop.id));
                    found.push((obstacle.turn(is_same_part), distance, Obstacle { blocker, ..obstacle }));
                }
            }
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    Ok(found.into_iter().map(|(.., obstacle)| obstacle).collect())
}
