//! Looks up the prop that left another no room.

use crate::{
    failure::Result,
    load::family::LoadedFamily,
    place::layer_driver::{EarlierPart, LayerDriver},
    placed::PlacedPart,
};
use strew_geometry::{Rect, plan};
use strew_model::{Seated, prop_name};
use strew_topup::{Obstacle, conflict_reach};

/// The nearest prop that leaves no room for `seated`, among `own` parts of its layer and the earlier layers.
pub fn nearest_obstacle(
    driver: &LayerDriver,
    own: &[&PlacedPart],
    family: &LoadedFamily,
    seated: &Seated,
) -> Result<Option<Obstacle>> {
    let (context, at, newcomer) =
        (driver.context, plan(seated.prop.spot), family.occupants(0.0, driver.keep_out(driver.layer)));
    let own = own.iter().map(|&part| EarlierPart { layer: driver.layer, part });
    let mut nearest: Option<(f64, Obstacle)> = None;
    for EarlierPart { layer, part } in own.chain(driver.obstacles()) {
        let is_same_layer = layer.id == driver.layer.id;
        let others = part.family.occupants(if is_same_layer { layer.spacing } else { 0.0 }, driver.keep_out(layer));
        let radius = if newcomer.has_crown_among(&others) { family.size.reach } else { f64::from(seated.radius) };
        let reach = conflict_reach(others.spacing, radius, part.family.size.radius);
        for kept in part.kept_in(Rect::around(at, reach), driver.tile_size()) {
            let (seats, selection) = (context.load(kept.seats)?, context.load(kept.selection)?);
            for other in selection.of(&seats).filter(|other| other.prop.id != seated.prop.id) {
                let distance = plan(other.prop.spot).distance(at);
                if let Some(obstacle) = Obstacle::between(seated, &newcomer, other, &others, is_same_layer)
                    && nearest.as_ref().is_none_or(|(least, _)| distance < *least)
                {
                    let blocker = Some(prop_name(&layer.id, other.prop.id));
                    nearest = Some((distance, Obstacle { blocker, ..obstacle }));
                }
            }
        }
    }
    Ok(nearest.map(|(_, obstacle)| obstacle))
}
