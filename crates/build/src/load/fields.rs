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

/// Fails for each name in a field that matches nothing in the level, and warns of each that matches no layer.
pub fn check_names(context: &Context, level: &Level, Field { name, source, on, .. }: &Field) -> Result<()> {
    let key =
        format!("field.{name}.{}", if matches!(source, FieldSource::Canopy { .. }) { "canopy" } else { "distance" });
    // A field that some layer uses has been held to the layers above that one. This one may be waiting for its layers.
    for pick in source.picks().iter().filter(|pick| matches!(pick, Pick::Layer(_))) {
        if !context.settings.layers.iter().any(|layer| names_layer(std::slice::from_ref(pick), &layer.name)) {
            let idle = Code::NoMatch.warning(format!("`{pick}` names no layer"));
            context.note(idle.help("write a layer's `name` after `layer:`").at(context.place(&key)));
        }
    }
    gather([level.check(context, &format!("field.{name}.on"), on), level.check(context, &key, source.picks())])
        .map(drop)
}
