//! Pictures of a dressed level, in its own materials.

use crate::{Failure, Progress, Result, Session, build, context::Context, level::Level, looks, output::Sheet};
use glam::{DAffine3, DVec2};
use rayon::prelude::*;
use std::collections::BTreeSet;
use strew_export::{Item, Kind};
use strew_geometry::{Rect, plan};
use strew_model::{Diagnostic, folded, prop_name, split_prop_name};
use strew_render::{Image, Instance, Model, Scene, Shot, Subject};

/// Heightmaps have no material, so they are drawn as turf.
const TURF: u32 = 0x8aa565;

pub struct PictureRequest {
    pub shot: Shot,
    /// The id of a prop to take as the shot's subject.
    pub prop: Option<String>,
    pub size: [u32; 2],
}

pub struct Picture {
    pub image: Image,
    pub props: u64,
    pub diagnostics: Vec<Diagnostic>,
}

impl Session {
    /// Places the props as a build would, and draws them. No output is written.
    pub fn picture(
        &mut self,
        progress: &dyn Progress,
        request: &PictureRequest,
    ) -> std::result::Result<Picture, Failure> {
        self.ask(progress, |context| draw(context, request))
    }
}

fn draw(context: &Context, request: &PictureRequest) -> Result<Picture> {
    let (level, stocks) = build::load(context)?;
    let layers = build::dress(context, &level, &stocks)?;
    let sheet = Sheet::new(context, &layers, true)?;
    let (kinds, items) = (sheet.kinds(), sheet.items(None)?);
    let mut shot = request.shot;
    if let Some(id) = &request.prop {
        shot.subject = Subject::Prop(find(id, &kinds, &items)?);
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
    for (model, transform) in level_models(context, &level, focus)? {
        scenery.push(Instance { model: models.len(), transform });
        models.push(model);
    }
    let scene = Scene::new(models, &scenery, &items.iter().map(instance).collect::<Vec<_>>());
    Ok(Picture { image: scene.draw(&shot, request.size), props: items.len() as u64, diagnostics: context.notes() })
}

fn find(id: &str, kinds: &[Kind], items: &[Item]) -> Result<usize> {
    let name = |item: &Item| prop_name(kinds[item.kind as usize].layer_id, item.prop.id);
    let number = split_prop_name(id).map(|(_, number)| number);
    let found = items.iter().position(|item| Some(item.prop.id) == number && folded(&name(item)) == folded(id));
    let example = items.first().map_or_else(String::new, |item| format!(", such as `{}`", name(item)));
    let help = format!("take one from the report or the `id` column of placements.csv{example}");
    Ok(found.ok_or_else(|| Diagnostic::error(format!("no prop has the id `{id}`")).help(help))?)
}

fn level_models(context: &Context, level: &Level, focus: DVec2) -> Result<Vec<(Model, DAffine3)>> {
    let settings = &context.settings.level;
    let mut models = context.each(
        "models",
        &Vec::from_iter(settings.files.iter().zip(looks::of_level(context)?)),
        |&(entry, look)| {
            let look = context.load(look)?;
            look.1.iter().for_each(|warning| context.note(warning.clone()));
            Ok((Model::new(&look.0), strew_import::placement(entry)))
        },
    )?;
    if !settings.heightmaps.is_empty() {
        let whole = context.load(level.whole)?;
        let fields = whole.terrain.ground.fields().par_iter();
        models.par_extend(fields.map(|field| (Model::of_field(field, focus, TURF), DAffine3::IDENTITY)));
    }
    Ok(models)
}
