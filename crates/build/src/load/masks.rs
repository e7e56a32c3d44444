//! Mask images, and where they lie.

use crate::{
    context::Context,
    failure::{Result, blame, gather},
    jobs::import::{LayMask, ReadMask},
    load::level::{height_field, image_files},
};
use strew_formats::Companions;
use strew_model::{Code, Glob, Raster, closest, settings::Mask};
use strew_runner::Artifact;

/// A mask's image, with settings that say where it lies even if a heightmap decides that.
#[derive(Clone)]
pub struct LaidMask {
    pub settings: Mask,
    pub raster: Artifact<Raster>,
}

pub fn of_layer(context: &Context, layer: usize) -> Result<Vec<LaidMask>> {
    let masks = context.settings.layers[layer].controls.masks.iter().enumerate();
    gather(masks.map(|(number, mask)| load(context, &format!("layer.{layer}.mask.{number}"), mask)))
}

/// `key` is where the mask was typed.
pub(crate) fn load(context: &Context, key: &str, mask: &Mask) -> Result<LaidMask> {
    let (heightmaps, file) = (&context.settings.level.heightmaps, &mask.image.file);
    let terrain = mask.heightmap.as_deref().map(|name| terrain_named(context, key, name)).transpose()?;
    let image = terrain.map_or(mask.image.clone(), |it| strew_import::mask_image_over(&mask.image, &heightmaps[it]));
    let raster = image_files(context, file, |name| context.lend_file(name, Companions::None))
        .and_then(|files| context.run(file, None, &ReadMask { files, image }));
    let raster = raster.map_err(|error| blame(error, context.place(&format!("{key}.file"))))?;
    let Some(index) = terrain else { return Ok(LaidMask { settings: mask.clone(), raster }) };
    let (heightmap, samples) = (heightmaps[index].clone(), height_field(context, index)?);
    let laid = context.get(file, None, &LayMask { mask: mask.clone(), raster, heightmap, samples })?;
    Ok(LaidMask { settings: Mask::clone(&laid), raster })
}

fn terrain_named(context: &Context, key: &str, name: &str) -> Result<usize> {
    let (names, glob) =
        (Vec::from_iter(context.settings.level.heightmaps.iter().map(|it| it.name.as_str())), Glob::new(name));
    let named = Vec::from_iter((0..names.len()).filter(|&index| glob.matches(names[index])));
    let mistake = match (&named[..], closest(name, names.iter().copied())) {
        ([only], _) => return Ok(*only),
        ([], Some(meant)) => {
            Code::NoMatch.error(format!("no heightmap is named `{name}`")).help(format!("did you mean `{meant}`?"))
        }
        ([], None) => Code::NoMatch
            .error(format!("no heightmap is named `{name}`"))
            .help("give the `name` of a `[[level.heightmap]]`, or place the mask with `origin` and `size`"),
        _ => Code::BadValue
            .error(format!("{} heightmaps are named `{name}`", named.len()))
            .help("give each its own `name`"),
    };
    Err(mistake.at(context.place(&format!("{key}.heightmap"))).into())
}
