//! A build of only some stages, layers or ground. Its props are the same as in the whole build.

use crate::{Options, Result, Stage, context::Context, layer::Dressed};
use strew_geometry::{Rect, plan};
use strew_model::{Diagnostic, Placed, Tile, closest, folded, settings::Layer};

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

    pub(crate) fn wants(&self, layer: &Layer) -> bool {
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
}

/// Refuses a layer that is not there, and a part of the world in the whole's place.
pub(crate) fn check(context: &Context) -> Result<()> {
    let (options, names) = (context.options, || context.settings.layers.iter().map(|layer| layer.name.as_str()));
    if let Some(typed) =
        options.narrowing.layers.iter().find(|typed| !names().any(|name| folded(name) == folded(typed)))
    {
        let all = || format!("its layers are {}", names().collect::<Vec<_>>().join(", "));
        let help = closest(typed, names()).map_or_else(all, |name| format!("did you mean `{name}`?"));
        return Err(Diagnostic::error(format!("the pipeline has no layer `{typed}`")).help(help).into());
    }
    let real = |path: std::path::PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let usual = Options { pipeline: options.pipeline.clone(), ..Options::default() }.out();
    if !options.narrowing.is_whole() && options.out.is_some() && real(options.out()) == real(usual) {
        let message = format!("a narrowed build would replace the whole outputs in {}", options.out().display());
        return Err(Diagnostic::error(message).help("name another folder with --out").into());
    }
    Ok(())
}

/// Leaves out the layers, props and findings that were only needed on the way.
pub(crate) fn trim(context: &Context, layers: &mut Vec<Dressed>) -> Result<()> {
    let narrowing = &context.options.narrowing;
    layers.retain(|dressed| narrowing.wants(dressed.layer));
    let Some(region) = narrowing.region else { return Ok(()) };
    for dressed in layers {
        dressed.findings.retain(|finding| region.contains(plan(finding.at)));
        for part in &mut dressed.parts {
            part.kept.retain(|&tile, _| narrowing.meets(tile, context.settings.tile_size, 0.0));
            for kept in part.kept.values_mut() {
                let mut placed = Placed::clone(&*context.load(kept.placed)?);
                placed.props.retain(|prop| region.contains(plan(prop.spot)));
                kept.count = placed.props.len() as u64;
                kept.placed = context.runner.lend_value("the region", placed);
            }
        }
    }
    Ok(())
}

/// Says what a narrowed build did about files.
pub(crate) fn remark(options: &Options, layers: &[Dressed]) -> Option<String> {
    let tiles = layers.iter().flat_map(|dressed| &dressed.parts).flat_map(|part| part.kept.values());
    let props: u64 = tiles.map(|kept| kept.count).sum();
    match options.narrowing.until.filter(|&until| until < Stage::Export) {
        _ if options.narrowing.is_whole() => None,
        Some(until) => Some(format!("Stopped after {}, so no file was written", until.name())),
        None if options.out.is_none() => Some(format!("Narrowed to {props} props; --out DIR would write them")),
        None => Some(format!("Narrowed to {props} props, which are in {}", options.out().display())),
    }
}
