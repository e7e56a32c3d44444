//! Fields as people see them: their values at a place, and their colours on the ground.

use glam::{DVec2, DVec3};
use serde::Serialize;
use std::{collections::BTreeMap, sync::Arc};
use strew_build::{
    Context, Result, Snapshot,
    jobs::{fields::TileField, import},
};
use strew_gate::{GroundPoint, fields::Sampler};
use strew_geometry::{Hit, Rect, lift, plan};
use strew_import::Assembled;
use strew_model::{
    Code, Pick, Tile, closest, colour_along, picked,
    settings::{Field, FieldUse, Range},
};

/// sRGB, from low to high. It gets lighter all the way, so it reads in grey too.
pub(crate) const FIELD_COLOURS: [u32; 5] = [0x30185c, 0x2f5fa0, 0x1fa091, 0x8fd145, 0xfff06a];
/// sRGB, for all that is not the field's ground.
const OTHER_COLOUR: u32 = 0xb9b5ad;

#[derive(Clone, Debug, Serialize)]
pub struct FieldValue {
    pub name: String,
    /// Null where the field has no ground.
    pub value: Option<f64>,
    /// What its source gives, if it has a `ramp`.
    pub before_ramp: Option<f64>,
}

fn plain_use(field: &Field) -> FieldUse {
    FieldUse { name: field.name.clone(), is_inverted: false }
}

/// Each field's value on its own ground at `at`: on the top storey, or the nearest to `height`.
pub(crate) fn values_at(
    snapshot: &Snapshot,
    context: &Context,
    at: DVec2,
    height: Option<f64>,
) -> Result<Vec<FieldValue>> {
    let value = |field: &Field| {
        let (jobs, whole) = (snapshot.fields(context, &field.name), context.load(snapshot.project.level.whole)?);
        let (is_ground, mut hits) = (picked(jobs.ground_of(field), &whole.terrain.surfaces), Vec::new());
        whole.terrain.ground.column(at, &mut hits);
        let apart = |hit: &&Hit| height.map_or(0.0, |height| (hit.y - height).abs());
        let own = hits.iter().filter(|hit| is_ground[hit.surface as usize]);
        let Some(hit) = own.min_by(|a, b| apart(a).total_cmp(&apart(b))) else {
            return Ok(FieldValue { name: field.name.clone(), value: None, before_ramp: None });
        };
        let point = GroundPoint::new(lift(at, hit.y), hit.up());
        let sampler =
            jobs.on_tile(&plain_use(field), Tile::of(at, snapshot.settings.tile_size), 0.0)?.load(&context.runner)?;
        let before_ramp = field.ramp.map(|_| sampler.before_ramp(&point));
        Ok(FieldValue { name: field.name.clone(), value: Some(sampler.value(&point)), before_ramp })
    };
    snapshot.settings.fields.iter().map(value).collect()
}

/// One field over the whole level.
pub(crate) struct FieldMap {
    /// The values that get the first and the last colour.
    pub range: Range,
    pub on: Vec<Pick>,
    /// Holds its ground.
    pub bounds: Rect,
    /// Each tile that has any of its ground.
    pub tiles: BTreeMap<Tile, TileField>,
}

impl FieldMap {
    pub fn of(snapshot: &Snapshot, context: &Context, name: &str) -> Result<Self> {
        let (settings, level) = (&snapshot.settings, &snapshot.project.level);
        let Some(field) = settings.field(name) else {
            let names = Vec::from_iter(settings.fields.iter().map(|field| field.name.as_str()));
            let help = match closest(name, names.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if names.is_empty() => format!("add `[field.{name}]` to the pipeline"),
                None => format!("the fields are {}", names.join(", ")),
            };
            return Err(Code::BadArgument.error(format!("there is no field `{name}`")).help(help).into());
        };
        let jobs = snapshot.fields(context, name);
        let (on, tile_size) = (jobs.ground_of(field).to_vec(), settings.tile_size);
        let search = import::FindTiles {
            level: level.whole,
            on: on.clone(),
            window: Rect::EVERYWHERE,
            tile_size,
            any_face: false,
        };
        let ground = context.get(&format!("field {name}"), None, &search)?;
        let tiles =
            context.each(name, &ground.tiles, |&tile| Ok((tile, jobs.on_tile(&plain_use(field), tile, 0.0)?)))?;
        let widened =
            |[low, high]: Range, (_, it): (_, &strew_import::Extent)| [low.min(it.low.y), high.max(it.high.y)];
        let heights = level.picked(&on).fold([f64::MAX, f64::MIN], widened);
        let range =
            if field.ramp.is_some() { [0.0, 1.0] } else { strew_gate::fields::usual_range(&field.source, heights) };
        Ok(Self { range, bounds: ground.bounds, on, tiles: BTreeMap::from_iter(tiles) })
    }

    /// Gives the colour of any point of the level that has a given normal.
    pub fn painter(
        &self,
        context: &Context,
        level: Arc<Assembled>,
    ) -> Result<impl Fn(DVec3, DVec3) -> u32 + Sync + use<>> {
        let (range, size, is_ground) =
            (self.range, context.settings.tile_size, picked(&self.on, &level.terrain.surfaces));
        let samplers = self.tiles.iter().map(|(&tile, field)| Ok((tile, field.load(&context.runner)?)));
        let samplers: BTreeMap<Tile, Sampler> = samplers.collect::<Result<_>>()?;
        Ok(move |at: DVec3, normal: DVec3| {
            /// The level's own surface is looked for this many metres above and below a drawn one, which may be coarser.
            const SEARCHED: f64 = 2.0;
            /// A face steeper than about 84 degrees is a wall.
            const LEAST_NORMAL_Y: f64 = 0.1;
            let (mut nearest, mut own) = (SEARCHED, None);
            level.terrain.ground.visit_column(plan(at), |hit| {
                // Of two surfaces that are flush, the field's ground is taken.
                let apart = (hit.y - at.y).abs() + if is_ground[hit.surface as usize] { 0.0 } else { 1e-4 };
                if apart < nearest {
                    (nearest, own) = (apart, is_ground[hit.surface as usize].then_some(hit));
                }
            });
            let found = own.filter(|_| normal.y > LEAST_NORMAL_Y).zip(samplers.get(&Tile::of(plan(at), size)));
            colour(found.map(|(hit, field)| field.value(&GroundPoint::new(at.with_y(hit.y), hit.up()))), range)
        })
    }
}

/// sRGB. There is no value off the field's ground.
pub(crate) fn colour(value: Option<f64>, [low, high]: Range) -> u32 {
    let share = |value: f64| if high > low { (value - low) / (high - low) } else { 0.5 };
    value.map_or(OTHER_COLOUR, |value| colour_along(&FIELD_COLOURS, share(value), 1.0))
}
