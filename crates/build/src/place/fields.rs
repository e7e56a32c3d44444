//! Asks for what a field reads around each tile. Layers that have the same ground share these jobs.

use crate::{
    context::Context,
    failure::{Result, blame},
    jobs::{
        fields::{Bake, CutPaint, FindCrowns, TileField},
        gate::Trace,
    },
    load::project::LoadedProject,
    placed::{PlacedLayer, PlacedPart},
};
use strew_gate::{
    fields::{Term, ground_reach},
    reach,
};
use strew_geometry::Outline;
use strew_import::ground_margin;
use strew_model::{
    Address, KeepOut, Pick, Tile, names_layer,
    settings::{Field, FieldSource, FieldUse},
};
use strew_runner::Artifact;

/// The fields as one layer sees them.
pub struct FieldJobs<'a> {
    context: &'a Context<'a>,
    project: &'a LoadedProject,
    earlier: Vec<&'a PlacedLayer>,
    /// The layer's ground in the level, or all of the level if it stands only on props.
    on: Vec<Pick>,
}

impl<'a> FieldJobs<'a> {
    pub(crate) fn new(
        context: &'a Context<'a>,
        project: &'a LoadedProject,
        earlier: Vec<&'a PlacedLayer>,
        on: &[Pick],
    ) -> Self {
        let mut on = Vec::from_iter(on.iter().filter(|pick| !matches!(pick, Pick::Layer(_))).cloned());
        if on.is_empty() {
            on.push(Pick::Node("*".into()));
        }
        Self { context, project, earlier, on }
    }

    /// The ground whose shape a field reads.
    pub fn ground_of<'f>(&'f self, field: &'f Field) -> &'f [Pick] {
        if field.on.is_empty() { &self.on } else { &field.on }
    }

    /// A field on a tile, and at least so many metres `beyond` it.
    pub fn on_tile(&self, used: &FieldUse, tile: Tile, beyond: f64) -> Result<TileField> {
        let (context, name) = (self.context, &used.name);
        let field = context.settings.field(name).expect("the settings check each field's name");
        let (files, on, margin) = (&self.project.field_files[name], self.ground_of(field), ground_margin(beyond));
        let (size, names) = (context.settings.tile_size, Vec::from_iter(on.iter().map(Pick::to_string)).join(", "));
        let (window, subject) =
            (tile.rect(size).grown(margin), format!("field {name} on {names} with a {margin} m margin"));
        let (mut source, mut baked, mut outline) = (field.source.clone(), None, None);
        if let Some(reach) = ground_reach(&source) {
            let ground = self.project.level.ground(context, tile, margin + reach)?;
            let job =
                context.run(&subject, Some(tile), &Bake { ground, source: source.clone(), on: on.to_vec(), window });
            baked = Some(job.map_err(|error| blame(error, context.place(&format!("field.{name}"))))?);
        } else if let FieldSource::Canopy { of } = &source {
            let near =
                |part: &PlacedPart| part.neighbours(window.grown(part.family.size.reach), 0.0, KeepOut::Nothing, size);
            let props = self.parts_named(of).filter_map(near).collect();
            baked = Some(context.run(&subject, Some(tile), &FindCrowns { props, window })?);
        } else if let FieldSource::Distance { to, reach, .. } = &source {
            outline = (!to.is_empty()).then(|| self.outline(&subject, to, on, tile, beyond + reach)).transpose()?;
        } else if let Some(paint) = files.paint {
            baked = Some(context.run(&subject, Some(tile), &CutPaint { paint, window })?);
        } else if let Some(mask) = &files.mask {
            source = FieldSource::Mask(mask.settings.clone());
        }
        let parts = source.parts().iter().map(|part| self.on_tile(part, tile, beyond)).collect::<Result<_>>()?;
        let (ramp, world) = (field.ramp, Address(context.settings.seed));
        let term = Term { source, ramp, is_inverted: used.is_inverted, world };
        Ok(TileField { term, baked, outline, mask: files.mask.as_ref().map(|mask| mask.raster), parts })
    }

    fn parts_named(&self, picks: &[Pick]) -> impl Iterator<Item = &'a PlacedPart> {
        self.earlier.iter().filter(|placed| names_layer(picks, &placed.settings.name)).flat_map(|placed| &placed.parts)
    }

    fn outline(&self, subject: &str, picks: &[Pick], on: &[Pick], tile: Tile, reach: f64) -> Result<Artifact<Outline>> {
        let (margin, size, level) =
            (ground_margin(reach::of_outline_ground(reach)), self.context.settings.tile_size, &self.project.level);
        let window = tile.rect(size).grown(margin - reach::RIM_INSET);
        let props = self.parts_named(picks).flat_map(|part| part.kept_in(window.grown(part.family.size.radius), size));
        let job = Trace {
            ground: level.ground(self.context, tile, margin)?,
            names: picks.to_vec(),
            on: on.to_vec(),
            props: props.filter_map(|kept| kept.footprints).collect(),
            sheets: level.sheets(picks, window, true),
            window,
        };
        self.context.run(&format!("{subject}, within {margin} m"), Some(tile), &job)
    }
}
