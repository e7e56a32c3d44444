//! What stood in a prop's way, in words.

use super::{ground::Stage, part::Part};
use crate::{Result, family::Stock};
use serde::Serialize;
use strew_geometry::{Rect, plan, polygon};
use strew_model::{CLEARANCE, Occupants, Reason, Refusal, Seated, Words, prop_name};

#[derive(Clone, Debug, Serialize)]
pub struct Obstacle {
    pub rule: Reason,
    /// By how much the rule was missed: degrees for `slope`, and otherwise metres.
    pub by: Option<f64>,
    /// The node or prop in the way.
    pub blocker: Option<String>,
}

impl From<&Refusal> for Obstacle {
    fn from(refusal: &Refusal) -> Self {
        let by = (refusal.by > 0.0).then_some(f64::from(refusal.by));
        Self { rule: refusal.reason, by, blocker: refusal.node.as_deref().map(str::to_owned) }
    }
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Words { name, meaning, .. } = self.rule.words();
        write!(out, "`{name}`: {meaning}")?;
        if let Some(blocker) = &self.blocker {
            write!(out, " (`{blocker}`)")?;
        }
        match (self.by, self.rule) {
            (Some(by), Reason::Slope) => write!(out, ", by {by:.1}°"),
            // The gate looks only a metre beyond a band.
            (Some(by), Reason::OutsideBand) if by >= 0.999 => write!(out, ", by {by:.2} m or more"),
            (Some(by), _) => write!(out, ", by {by:.3} m"),
            (None, _) => Ok(()),
        }
    }
}

/// The nearest prop that leaves no room for `seated`, among `own` parts of its layer and the earlier layers.
pub(super) fn in_the_way(stage: &Stage, own: &[&Part], stock: &Stock, seated: &Seated) -> Result<Option<Obstacle>> {
    let (context, at, catalogue) = (stage.context, plan(seated.prop.spot), stage.context.load(stock.catalogue)?);
    let newcomer = Occupants { seated: &[], catalogue: &catalogue, rest: stock.family.rest, spacing: 0.0 };
    let own = own.iter().map(|part| (stage.layer, *part, stage.layer.spacing));
    let mut nearest: Option<(f64, Obstacle)> = None;
    for (layer, part, spacing) in own.chain(stage.obstacles().map(|(layer, part)| (layer, part, 0.0))) {
        let (assets, rest) = (context.load(part.stock.catalogue)?, part.stock.family.rest);
        let others = Occupants { seated: &[], catalogue: &assets, rest, spacing };
        let reach = spacing.max(f64::from(seated.radius) + part.stock.radius + CLEARANCE);
        for kept in part.kept_in(Rect::around(at, reach), context.settings.tile_size) {
            let (seats, selection) = (context.load(kept.seats)?, context.load(kept.selection)?);
            for other in selection.of(&seats).filter(|other| other.prop.id != seated.prop.id) {
                let distance = plan(other.prop.spot).distance(at);
                let (rule, by) = if seated.crowds(other, spacing) {
                    (Reason::Spacing, spacing - distance)
                } else if newcomer.overlaps(seated, &others, other) {
                    let outline = seated.footprint(&catalogue, newcomer.rest, at);
                    let rule = if layer.id == stage.layer.id { Reason::Overlap } else { Reason::Occupied };
                    (rule, polygon::overlap(&outline, &other.footprint(&assets, rest, at)) + CLEARANCE)
                } else {
                    continue;
                };
                if nearest.as_ref().is_none_or(|(least, _)| distance < *least) {
                    let blocker = Some(prop_name(&layer.id, other.prop.id));
                    nearest = Some((distance, Obstacle { rule, by: Some(by), blocker }));
                }
            }
        }
    }
    Ok(nearest.map(|(_, obstacle)| obstacle))
}
