//! The jobs that bake fields, and those that give props values from them.

use crate::{
    failure::Result,
    job::{
        explanation::Wording::{Key, Says, Table},
        settings::{FIELD_SOURCE, NEARBY_PROPS, WINDOW},
    },
    jobs::{
        import::PlacedLook,
        neighbours::{Neighbours, with_occupants},
    },
};
use strew_features::variation;
use strew_gate::{
    GroundPoint,
    fields::{Baked, Crowns, Paint, Sampler, SourceData, Term},
};
use strew_geometry::{Outline, Rect};
use strew_model::{
    GatedSpots, PackedDraws, Pick, Placed, PropValues, Raster, Terrain,
    settings::{Channel, FieldSource, Range, Tint},
};
use strew_runner::{Artifact, Inputs, Runner};

jobs! {
    "gate.field": Bake {
        ground: Artifact<Terrain>,
        source: FieldSource => FIELD_SOURCE,
        on: Vec<Pick> => Key("on"),
        window: Rect => WINDOW,
    } -> Baked,
    |inputs| strew_gate::fields::bake(source, &*inputs.get(*ground)?, on, *window)?;

    "gate.crowns": FindCrowns { props: Vec<Neighbours> => NEARBY_PROPS, window: Rect => WINDOW } -> Baked,
    |inputs| Baked::Crowns(with_occupants(inputs, props, |props| Crowns::of(props, *window))?);

    "gate.paint": ReadPaint { files: Vec<PlacedLook> => Says("the list of level files changed"), channel: Channel } -> Paint,
    |inputs| {
        let looks = inputs.all(&Vec::from_iter(files.iter().map(|file| file.look)))?;
        Paint::of(&Vec::from_iter(looks.iter().zip(files).map(|(look, file)| (&look.0, file.placement))), *channel)?
    };

    "gate.painted": CutPaint { paint: Artifact<Paint>, window: Rect => WINDOW } -> Baked,
    |inputs| Baked::Paint(inputs.get(*paint)?.cut(*window));

    "features.scale": Scale {
        spots: Artifact<GatedSpots>,
        draws: Artifact<PackedDraws>,
        field: TileField,
        to: Range => Key("scale_by.to"),
    } -> PackedDraws,
    |inputs| {
        let field = field.sampler(inputs)?;
        let share = |spot: &strew_model::Spot| field.share(&GroundPoint::new(spot.at, spot.normal.as_dvec3()));
        variation::scaled(&*inputs.get(*spots)?, &*inputs.get(*draws)?, *to, share).into()
    };

    "features.values": Values {
        placed: Artifact<Placed>,
        ground: Artifact<Terrain>,
        tint: Option<Tint> => Table("tint"),
        tint_field: Option<TileField> => Key("tint.field"),
        attributes: Vec<TileField> => Says("`attributes` changed"),
    } -> PropValues,
    |inputs| {
        let (placed, terrain) = (inputs.get(*placed)?, inputs.get(*ground)?);
        let points = Vec::from_iter(placed.props.iter().map(|prop| GroundPoint::on(&terrain.ground, prop.spot)));
        let tint_field = tint_field.as_ref().map(|field| field.sampler(inputs)).transpose()?;
        let tints = placed.props.iter().zip(&points).filter_map(|(prop, point)| {
            Some(variation::tint(prop.id, tint.as_ref()?, tint_field.as_ref().map(|field| field.share(point))))
        });
        let column = |field: &Sampler| points.iter().map(|point| field.value(point) as f32).collect();
        PropValues { tints: tints.collect(), attributes: samplers(attributes, inputs)?.iter().map(column).collect() }
    };
}

job_struct! {
    /// The artifacts behind a `Sampler`.
    TileField {
        term: Term,
        baked: Option<Artifact<Baked>>,
        outline: Option<Artifact<Outline>>,
        mask: Option<Artifact<Raster>>,
        parts: Vec<TileField> => FIELD_SOURCE,
    }
}

pub(crate) fn samplers(fields: &[TileField], inputs: &Inputs) -> Result<Vec<Sampler>> {
    fields.iter().map(|field| field.sampler(inputs)).collect()
}

impl TileField {
    fn sampler(&self, inputs: &Inputs) -> Result<Sampler> {
        let (baked, outline, mask) = (inputs.maybe(self.baked)?, inputs.maybe(self.outline)?, inputs.maybe(self.mask)?);
        Ok(Sampler::new(&self.term, SourceData { baked, outline, mask, parts: samplers(&self.parts, inputs)? }))
    }

    /// Its sampler, outside any job.
    pub fn load(&self, runner: &Runner) -> Result<Sampler> {
        let data = SourceData {
            baked: self.baked.map(|it| runner.load(it)).transpose()?,
            outline: self.outline.map(|it| runner.load(it)).transpose()?,
            mask: self.mask.map(|it| runner.load(it)).transpose()?,
            parts: self.parts.iter().map(|part| part.load(runner)).collect::<Result<_>>()?,
        };
        Ok(Sampler::new(&self.term, data))
    }
}
