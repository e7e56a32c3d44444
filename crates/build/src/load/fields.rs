//! What fields read from files, once for the whole world.

use crate::{
    context::Context,
    failure::{Result, blame, gather},
    jobs::fields::ReadPaint,
    load::{
        level::Level,
        looks,
        masks::{self, LaidMask},
    },
};
use std::collections::BTreeMap;
use strew_gate::fields::Paint;
use strew_model::{
    Code, Pick, names_layer,
    settings::{Field, FieldSource},
};
use strew_runner::Artifact;

#[derive(Default)]
pub struct FieldFiles {
    pub mask: Option<LaidMask>,
    pub paint: Option<Artifact<Paint>>,
}

/// By the name of each field.
pub fn load(context: &Context) -> Result<BTreeMap<String, FieldFiles>> {
    let files = |Field { name, source, .. }: &Field| {
        let mut files = FieldFiles::default();
        match *source {
            FieldSource::Mask(ref mask) => {
                files.mask = Some(masks::load(context, &format!("field.{name}.mask"), mask)?)
            }
            FieldSource::Paint { channel } => {
                let paint = context.run(name, None, &ReadPaint { files: looks::of_level(context)?, channel });
                files.paint = Some(paint.map_err(|error| blame(error, context.place(&format!("field.{name}.paint"))))?);
            }
            _ => {}
        }
        Ok((name.clone(), files))
    };
    Ok(BTreeMap::from_iter(gather(context.settings.fields.iter().map(files))?))
}

/// Fails for each name in a field that matches nothing in the level, or no layer.
pub fn check_names(context: &Context, level: &Level, Field { name, source, on, .. }: &Field) -> Result<()> {
    let key =
        format!("field.{name}.{}", if matches!(source, FieldSource::Canopy { .. }) { "canopy" } else { "distance" });
    let of_layers = source.picks().iter().filter(|pick| matches!(pick, Pick::Layer(_))).map(|pick| {
        if context.settings.layers.iter().any(|layer| names_layer(std::slice::from_ref(pick), &layer.name)) {
            return Ok(());
        }
        let mistake =
            Code::NoMatch.error(format!("`{pick}` names no layer")).help("write a layer's `name` after `layer:`");
        Err(mistake.at(context.place(&key)).into())
    });
    let of_level = [level.check(context, &format!("field.{name}.on"), on), level.check(context, &key, source.picks())];
    gather(of_layers.chain(of_level)).map(drop)
}
