//! Pictures of a dressed level, in its own materials.

use crate::{fields::FieldMap, point::Point};
use glam::{DAffine3, DVec2};
use rayon::prelude::*;
use std::collections::BTreeSet;
use strew_build::{
    Context, PropList, Result, Rows, Snapshot,
    load::{level::Level, looks},
};
use strew_export::{Item, Kind};
use strew_geometry::{Rect, plan};
use strew_import::HEIGHTMAP_COLOUR;
use strew_model::{Code, Diagnostic, folded, prop_name, settings::Range, split_prop_name};
use strew_render::{Image, Instance, Model, Scene, Shot, Subject, View};

pub struct PictureRequest {
    pub view: View,
    /// The subject is this place, or the prop with this id, or else all the props.
    pub at: Option<Point>,
    pub prop: Option<String>,
    pub from: Option<Point>,
    pub distance: Option<f64>,
    pub size: [u32; 2],
}

pub struct Picture {
    pub image: Image,
    pub props: u64,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a picture may show in place of the level as it is.
#[derive(Clone, Debug, Default)]
pub struct Cutaway {
    /// A field to paint on the ground, with no props.
    pub field: Option<String>,
    /// All that is above this height, in the pipeline's `coordinates`, is left out.
    pub above: Option<f64>,
}

/// With a field, it also gives the values that the darkest and the lightest colour stand for.
pub fn picture(
    snapshot: &Snapshot,
    context: &Context,
    request: &PictureRequest,
    cutaway: &Cutaway,
) -> Result<(Picture, Option<Range>)> {
    let map = cutaway.field.as_ref().map(|field| FieldMap::of(snapshot, context, field)).transpose()?;
    let ceiling = cutaway.above.map(|height| ceiling(snapshot, height)).transpose()?;
    Ok((draw(snapshot, context, request, map.as_ref(), ceiling)?, map.map(|map| map.range)))
}

/// A typed height in the world. It must leave some of the level.
fn ceiling(snapshot: &Snapshot, typed: f64) -> Result<f64> {
    let coordinates = snapshot.settings.coordinates;
    let lowest = snapshot.project.level.inventory.extents.iter().map(|extent| extent.low.y).fold(f64::MAX, f64::min);
    if coordinates.height_to_world(typed) > lowest {
        return Ok(coordinates.height_to_world(typed));
    }
    let help = format!("its lowest point is at {:.2}", lowest / coordinates.height_to_world(1.0));
    Err(Code::BadArgument.error(format!("a cut at {typed} leaves none of the level")).help(help).into())
}

fn draw(
    snapshot: &Snapshot,
    context: &Context,
    request: &PictureRequest,
    field: Option<&FieldMap>,
    ceiling: Option<f64>,
) -> Result<Picture> {
    let level = &snapshot.project.level;
    let from = request.from.map(|point| place(context, level, point, false)).transpose()?;
    let at = request.at.map(|point| place(context, level, point, from.is_none())).transpose()?;
    let props = PropList::new(context, snapshot, field.is_none())?;
    let (kinds, Rows { items, tints, .. }) =
        (props.kinds(), if field.is_none() { props.rows(None)? } else { Rows::default() });
    let subject = match &request.prop {
        Some(id) => Subject::Prop(find(id, &kinds, &items)?),
        None => at.map_or(Subject::Everything, Subject::Point),
    };
    let mut shot = Shot { view: request.view, subject, from, distance: request.distance };
    if let (Some(FieldMap { bounds, .. }), Subject::Everything, None, View::Plan | View::Overview) =
        (field, subject, from, shot.view)
    {
        /// From this many times its width away, all of the field's ground is in the picture.
        const WIDTHS_AWAY: [f64; 2] = [1.05, 1.8];
        shot.subject = Subject::Point(strew_render::Point { plan: bounds.centre(), height: None });
        shot.distance =
            shot.distance.or(Some(bounds.size().max_element() * WIDTHS_AWAY[usize::from(shot.view != View::Plan)]));
    }
    let focus = match (shot.from, shot.subject) {
        (Some(point), _) | (_, Subject::Point(point)) => point.plan,
        (_, Subject::Prop(index)) => plan(items[index].prop.spot),
        (_, Subject::Everything) => Rect::of(items.iter().map(|item| plan(item.prop.spot))).centre(),
    };
    let _drawing = context.phase("drawing", 1);
    let used: Vec<u32> = BTreeSet::from_iter(items.iter().map(|item| item.kind)).into_iter().collect();
    let model = |&kind: &u32| Model::new(kinds[kind as usize].appearance.unwrap_or(&Default::default()));
    let mut models: Vec<Model> = used.par_iter().map(model).collect();
    let instance = |item: &Item| {
        let to_metres = strew_import::to_metres(kinds[item.kind as usize].axes);
        Instance { model: used.partition_point(|&kind| kind < item.kind), transform: item.prop.transform() * to_metres }
    };
    let mut scenery = Vec::new();
    for (model, transform) in level_models(context, level, focus)? {
        scenery.push(Instance { model: models.len(), transform });
        models.push(model);
    }
    let mut scene =
        Scene::new(models, &scenery, &items.iter().map(instance).collect::<Vec<_>>()).tinted(tints).cut_at(ceiling);
    if let Some(field) = field {
        scene = scene.painted(field.painter(context, context.load(level.whole)?)?);
    }
    Ok(Picture {
        image: scene.draw(&shot, request.size),
        props: items.len() as u64,
        diagnostics: context.notes_on_level(),
    })
}

/// A typed place in the world. It needs ground if it has no height, and must be near the level if it is all that shows.
fn place(context: &Context, level: &Level, typed: Point, is_framed: bool) -> Result<strew_render::Point> {
    let coordinates = context.settings.coordinates;
    let (at, height) = typed.in_world(coordinates);
    let extent = Rect::of(level.inventory.extents.iter().flat_map(|extent| [plan(extent.low), plan(extent.high)]));
    let is_near = extent.grown(extent.size().max_element()).contains(at);
    let mut is_grounded = height.is_some();
    if !is_grounded {
        context.load(level.whole)?.terrain.ground.visit_column(at, |_| is_grounded = true);
    }
    if is_grounded && (is_near || !is_framed) {
        return Ok(strew_render::Point { plan: at, height });
    }
    let [x, y] = coordinates.point_from_world(at).as_vec2().to_array();
    let in_the_air = if is_near && height.is_none() { "; X,Y,Z gives a place in the air" } else { "" };
    Err(Code::NoGround
        .error(format!("the level has no ground at {x},{y}"))
        .help(format!("it spans {}{in_the_air}", coordinates.show_rect(extent)))
        .into())
}

fn find(id: &str, kinds: &[Kind], items: &[Item]) -> Result<usize> {
    let name = |item: &Item| prop_name(kinds[item.kind as usize].layer_id, item.prop.id);
    let number = split_prop_name(id).map(|(_, number)| number);
    let found = items.iter().position(|item| Some(item.prop.id) == number && folded(&name(item)) == folded(id));
    let example = items.first().map_or_else(String::new, |item| format!(", such as `{}`", name(item)));
    let help = format!("take one from the report or the `id` column of placements.csv{example}");
    Ok(found.ok_or_else(|| Code::UnknownProp.error(format!("no prop has the id `{id}`")).help(help))?)
}

fn level_models(context: &Context, level: &Level, focus: DVec2) -> Result<Vec<(Model, DAffine3)>> {
    let settings = &context.settings.level;
    let mut models = context.each("models", &looks::of_level(context)?, |file| {
        let (appearance, warnings) = &*context.load(file.look)?;
        warnings.iter().for_each(|warning| context.note(warning.clone()));
        Ok((Model::new(appearance), file.placement))
    })?;
    if !settings.heightmaps.is_empty() {
        let whole = context.load(level.whole)?;
        let heightmaps = whole.terrain.ground.height_fields().par_iter();
        models.par_extend(
            heightmaps.map(|heightmap| (Model::of_heightmap(heightmap, focus, HEIGHTMAP_COLOUR), DAffine3::IDENTITY)),
        );
    }
    Ok(models)
}
