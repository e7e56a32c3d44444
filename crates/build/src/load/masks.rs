//! A layer's mask images.

use crate::{
    context::Context,
    failure::{Result, blame, gather},
    jobs::import::ReadMask,
};
use strew_formats::Companions;
use strew_model::Raster;
use strew_runner::Artifact;

pub fn of_layer(context: &Context, layer: usize) -> Result<Vec<Artifact<Raster>>> {
    gather(context.settings.layers[layer].controls.masks.iter().enumerate().map(|(number, mask)| {
        let source = context.lend_file(&mask.file, Companions::None);
        let raster =
            source.and_then(|source| context.run(&mask.file, None, &ReadMask { source, channel: mask.channel }));
        raster.map_err(|error| blame(error, context.place(&format!("layer.{layer}.mask.{number}.file"))))
    }))
}
