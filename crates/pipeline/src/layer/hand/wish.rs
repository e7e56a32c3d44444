//! What an edit asks for, with whatever it leaves unsaid taken from the original.

use super::Original;
use crate::{
    Result,
    edits::{PropEdit, without_axes},
    family::Stock,
    layer::{World, ground::Stage, recipe::Recipe},
};
use glam::Quat;
use strew_geometry::plan;
use strew_model::{Diagnostic, Draw, Keep, Proposal, Seated, closest, last_step, settings::Layer};

/// Numbers that differ by less than this are one number, written with fewer digits.
const SAME: f64 = 1e-6;

pub(super) struct Wish<'a> {
    pub stock: &'a Stock,
    /// The part that its original is in.
    pub from: Option<usize>,
    pub proposal: Proposal,
    pub draw: Draw,
    pub rotation: Option<Quat>,
    /// The original, when that is already all that is asked.
    pub as_built: Option<Seated>,
}

pub(super) fn gone() -> Diagnostic {
    Diagnostic::warning("its prop is gone")
        .help("the edit is kept in case the prop comes back; `strew edit clear` removes it")
}

impl<'a> World<'a> {
    /// An asset of a family in use: of `own` if it has one of that name, or else of the layer's, or else of any.
    pub fn asset_named(
        self,
        layer: &Layer,
        own: Option<&'a Stock>,
        name: &str,
    ) -> std::result::Result<(&'a Stock, u16), Diagnostic> {
        let mixed = self.stocks.iter().filter(|stock| layer.mix.iter().any(|entry| entry.family == stock.name));
        let found =
            own.into_iter().chain(mixed).chain(self.stocks).find_map(|stock| Some((stock, stock.asset_named(name)?)));
        found.ok_or_else(|| {
            let paths = self.stocks.iter().flat_map(|stock| &stock.assets).map(|asset| asset.path.as_str());
            let names = paths.map(|path| if name.contains('/') { path } else { last_step(path) });
            let guess =
                closest(name, names).filter(|other| *other != name).map(|other| format!("did you mean `{other}`? "));
            Diagnostic::error(format!("`{name}` is not one asset of a family in use"))
                .help(format!("{}`strew assets` lists them", guess.unwrap_or_default()))
        })
    }
}

/// The inner error says why the edit cannot be tried.
pub(super) fn wish<'a>(
    stage: &Stage<'a, '_>,
    recipes: &[Recipe<'a>],
    edit: &PropEdit,
    keep: &Keep,
    original: Option<&Original>,
) -> Result<std::result::Result<Wish<'a>, Diagnostic>> {
    let (built, own) = original.map(|it| (it.seated.prop, recipes[it.part].stock)).unzip();
    let named = keep.asset.as_ref().map(|name| stage.world.asset_named(stage.layer, own, name));
    let chosen = named.or(own.zip(built.map(|prop| prop.asset)).map(Ok));
    let ((stock, asset), at) = match chosen.zip(keep.at.or(built.map(|prop| plan(prop.spot)))) {
        Some((Ok(chosen), at)) => (chosen, at),
        Some((Err(unknown), _)) => return Ok(Err(unknown)),
        None => return Ok(Err(gone())),
    };
    let (catalogue, (scale, rotation)) = (stage.context.load(stock.catalogue)?, without_axes(keep, stock));
    let scale = scale.unwrap_or_else(|| stock.scale_near(&catalogue, asset, built.map_or(1.0, |prop| prop.scale)));
    if !stock.takes_in(&catalogue.assets[usize::from(asset)], scale) {
        return Ok(Err(Diagnostic::warning("the prop would be too large").help("lower its `scale`")));
    }
    let in_place = built.filter(|prop| {
        own.is_some_and(|own| own.name == stock.name) && prop.asset == asset && plan(prop.spot).distance(at) < SAME
    });
    let is_as_built = in_place.is_some_and(|prop| {
        (f64::from(prop.scale) / scale - 1.0).abs() < SAME
            && rotation.is_none_or(|rotation| rotation.abs_diff_eq(prop.turn(), SAME))
            && keep.height.is_none_or(|height| (height - prop.spot.y).abs() < 0.1)
    });
    // Of two held props that leave each other no room, the earlier line wins.
    let rank = edit.edit.place.line as f32;
    let (height, group) = (keep.height.or(built.map(|prop| prop.spot.y)), in_place.and_then(|prop| prop.group));
    Ok(Ok(Wish {
        stock,
        from: original.map(|original| original.part),
        proposal: Proposal { id: edit.id, at, rank, height, group, yaw: original.and_then(|original| original.yaw) },
        draw: Draw { asset, scale: scale as f32, group: None },
        rotation: rotation.map(|rotation| rotation.as_quat()),
        as_built: original.filter(|_| is_as_built).map(|original| Seated { rank, ..original.seated }),
    }))
}
