//! A build of only some stages, layers or ground. Its props are the same as in the whole build.

use crate::stage::Stage;
use strew_geometry::Rect;
use strew_model::{Code, Diagnostic, Tile, closest, folded, settings::Layer};

#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    pub until: Option<Stage>,
    /// By name; all when there are none.
    pub layers: Vec<String>,
    /// In the pipeline's `coordinates`. A build's context has it in the world's.
    pub region: Option<Rect>,
}

impl Narrowing {
    pub fn is_whole(&self) -> bool {
        self.reaches(Stage::Export) && self.layers.is_empty() && self.region.is_none()
    }

    pub(crate) fn reaches(&self, stage: Stage) -> bool {
        self.until.is_none_or(|until| stage <= until)
    }

    pub fn wants(&self, layer: &Layer) -> bool {
        self.layers.is_empty() || self.layers.iter().any(|typed| folded(typed) == folded(&layer.name))
    }

    pub(crate) fn audits(&self, layer: &Layer) -> bool {
        self.reaches(Stage::Audit) && self.wants(layer)
    }

    /// Whether all of a layer is audited, so that its spacing and the effect of its rules can be judged.
    pub(crate) fn judges(&self, layer: &Layer) -> bool {
        self.audits(layer) && self.region.is_none()
    }

    /// Whether a tile is within `reach` of the region.
    pub(crate) fn meets(&self, tile: Tile, size: f64, reach: f64) -> bool {
        self.region.is_none_or(|region| region.grown(reach).overlaps(tile.rect(size)))
    }

    /// How many layers must be placed: those wanted, and all that they keep out of.
    pub(crate) fn layer_count(&self, layers: &[Layer]) -> usize {
        layers.iter().rposition(|layer| self.wants(layer)).map_or(0, |last| last + 1)
    }

    /// Refuses a layer that is not there.
    pub(crate) fn check_layers(&self, layers: &[Layer]) -> Result<(), Diagnostic> {
        let names = || layers.iter().map(|layer| layer.name.as_str());
        let Some(typed) = self.layers.iter().find(|typed| !names().any(|name| folded(name) == folded(typed))) else {
            return Ok(());
        };
        let all = || format!("its layers are {}", names().collect::<Vec<_>>().join(", "));
        let help = closest(typed, names()).map_or_else(all, |name| format!("did you mean `{name}`?"));
        Err(Code::BadArgument.error(format!("the pipeline has no layer `{typed}`")).help(help))
    }
}
