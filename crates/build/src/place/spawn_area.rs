//! Where candidates may be, and the gate's jobs there.

use crate::{context::side_by_side, failure::Result, jobs::gate, place::layer_driver::LayerDriver};
use std::sync::Arc;
use strew_features::{Conditions, PropSize};
use strew_gate::{Rules, reach};
use strew_geometry::Rect;
use strew_import::{GroundTiles, LEAST_GROUND_MARGIN, ground_margin};
use strew_model::{AGAINST_REACH, CandidateRequest, Pick, Tile, settings::Range};

/// The search for allowed ground usually ends on the first tiles, so it takes only this many at a time.
const TILES_ASKED_AT_ONCE: usize = 32;

/// The gate's rules, with the tiles that they leave.
#[derive(Clone)]
pub struct SpawnArea<'a> {
    layer: &'a LayerDriver<'a>,
    pub rules: Arc<Rules>,
    /// What the rules' band is around.
    structure: &'a [Pick],
    pub ground: Arc<GroundTiles>,
}

impl<'a> SpawnArea<'a> {
    pub fn whole(layer: &'a LayerDriver<'a>) -> Self {
        Self { layer, rules: layer.setup.rules.clone(), structure: &[], ground: Arc::new(layer.setup.ground.clone()) }
    }

    /// The layer's ground at `distance` from `structure`.
    pub fn band(layer: &'a LayerDriver<'a>, subject: &str, structure: &'a [Pick], distance: Range) -> Result<Self> {
        let rules = Arc::new(layer.setup.rules.in_band(layer.bounds_of(structure), distance));
        Ok(Self { layer, ground: Arc::new(layer.ground_tiles(subject, rules.window)?), rules, structure })
    }

    /// The part of it that is inside `window`.
    pub fn inside(&self, subject: &str, window: Rect) -> Result<Self> {
        let area = self.clone().under(|rules| Rules { window: window.intersection(rules.window), ..rules.clone() });
        Ok(Self { ground: Arc::new(self.layer.ground_tiles(subject, area.rules.window)?), ..area })
    }

    /// The same tiles under other rules.
    pub fn under(self, rules: impl FnOnce(&Rules) -> Rules) -> Self {
        Self { rules: Arc::new(rules(&self.rules)), ..self }
    }

    /// What a planner needs to know, to put props of this size here.
    pub fn conditions(&self, props: PropSize) -> Conditions {
        Conditions {
            spacing: self.layer.layer.spacing,
            tile_size: self.layer.tile_size(),
            area: self.ground.area,
            bounds: self.ground.bounds,
            greatest_weight: self.rules.greatest_weight(),
            props,
        }
    }

    pub fn scatter_job(&self, tile: Tile, candidates: CandidateRequest) -> Result<gate::Scatter> {
        let square = self.layer.context.square(tile);
        Ok(gate::Scatter { square, candidates, rules: self.rules.clone(), around: self.around(tile, 0.0)? })
    }

    /// False only if the gate would refuse every point of these tiles.
    pub fn may_pass_any(&self, subject: &str, tiles: &[Tile]) -> Result<bool> {
        let context = self.layer.context;
        let may_pass = |&tile: &Tile| {
            let (square, rules, ground) = (context.square(tile), self.rules.clone(), self.layer.ground(tile, 0.0)?);
            Ok(*context.get(subject, Some(tile), &gate::MayPassAny { square, rules, ground })?)
        };
        for some in tiles.chunks(TILES_ASKED_AT_ONCE) {
            if side_by_side(some, may_pass)?.contains(&true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// All that the gate reads on a tile, with the ground out to `ground_reach` beyond it.
    pub fn around(&self, tile: Tile, ground_reach: f64) -> Result<gate::Around> {
        self.around_under(&self.rules, tile, ground_reach, 0.0)
    }

    /// The gate, for props that may end this far beyond a tile.
    pub fn gate_beyond(&self, tile: Tile, beyond: f64) -> Result<gate::Retest> {
        let rules = Arc::new(self.rules.for_moved_props());
        Ok(gate::Retest { around: self.around_under(&rules, tile, beyond + LEAST_GROUND_MARGIN, beyond)?, rules })
    }

    fn around_under(&self, rules: &Rules, tile: Tile, ground_reach: f64, beyond: f64) -> Result<gate::Around> {
        let (layer, Rules { site, controls, band, .. }) = (self.layer, rules);
        let outline = |key: &str, picks: &[Pick], reach: f64| layer.outline(key, picks, tile, reach + beyond);
        let near = controls.near.iter().zip(reach::of_near(controls)).enumerate();
        let near = near.map(|(index, (near, reach))| outline(&format!("near.{index}"), &near.to, reach));
        let away = controls.away.iter().zip(reach::of_away(controls)).enumerate();
        let away = away.map(|(index, (away, reach))| outline(&format!("away.{index}"), &away.from, reach));
        let named = |key, picks: &[Pick], reach| (!picks.is_empty()).then(|| outline(key, picks, reach)).transpose();
        let window = layer.context.square(tile).rect().grown(ground_margin(ground_reach));
        let enclosed = |all| layer.context.run(&layer.layer.id, Some(tile), &gate::CutEnclosed { all, window });
        Ok(gate::Around {
            ground: layer.ground(tile, ground_reach)?,
            enclosed: layer.setup.enclosed.map(enclosed).transpose()?,
            avoid: named("avoid", &site.avoid, reach::of_avoided(0.0))?,
            around: band
                .map(|[_, far]| layer.structure(self.structure, tile, reach::of_moved(far, beyond)))
                .transpose()?,
            against: named("against", &site.against, AGAINST_REACH)?,
            near: near.collect::<Result<_>>()?,
            away: away.collect::<Result<_>>()?,
            masks: if controls.masks.is_empty() { Vec::new() } else { layer.setup.masks.clone() },
            fields: rules.field_uses().map(|used| layer.fields().on_tile(used, tile, beyond)).collect::<Result<_>>()?,
        })
    }
}
