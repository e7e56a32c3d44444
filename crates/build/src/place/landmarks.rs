//! Asks for rims and outlines over the whole world, for rules that have no bounded reach of their own.

use crate::{
    failure::Result,
    jobs::{features, gate, import},
    place::layer_driver::{EarlierPart, LayerDriver},
};
use glam::DVec3;
use strew_geometry::{Outline, Rect};
use strew_model::{
    Pick,
    settings::{Aim, Amount, Course, Landmark},
};
use strew_runner::Artifact;

/// A rim or an outline is traced this many metres beyond the box of its surfaces, so that none lies on the window's edge.
const MARGIN: f64 = 1.0;

/// The rim that a course follows, unless it follows paths. What goes along it is `inset` from it.
pub fn rim(layer: &LayerDriver, course: &Course, inset: f64) -> Result<Option<Artifact<Vec<[DVec3; 2]>>>> {
    let (names, level) = (course.picks(&layer.layer.site.on), &layer.project.level);
    let platforms = |earlier: EarlierPart| earlier.as_platforms(Rect::EVERYWHERE, layer.tile_size());
    let (bounds, props) = (level.bounds(&names), layer.parts_named(&names).map(platforms).collect());
    let job = import::FindRim {
        level: (!bounds.is_empty()).then_some(level.whole),
        names,
        window: bounds.grown(MARGIN),
        props,
        inset,
        run_on: matches!(layer.layer.amount, Amount::Run(_)).then(|| layer.layer.site.on.clone()),
    };
    matches!(course, Course::EdgeOf(_)).then(|| layer.context.run(&layer.layer.id, None, &job)).transpose()
}

/// The outline of a landmark, unless it is a point.
pub fn outline(layer: &LayerDriver, landmark: &Landmark) -> Result<Option<Artifact<Outline>>> {
    let names: &[Pick] = landmark.picks();
    let kept = layer.parts_named(names).flat_map(|earlier| earlier.part.occupied());
    let window = layer.bounds_of(names).grown(MARGIN);
    let job = gate::TraceWhole {
        level: layer.project.level.whole,
        names: names.to_vec(),
        on: layer.layer.site.on.clone(),
        props: kept.filter_map(|(_, kept)| kept.footprints).collect(),
        sheets: layer.project.level.sheets(names, window, layer.layer.site.open_sky),
        window,
    };
    (!names.is_empty()).then(|| layer.context.run(&layer.layer.id, None, &job)).transpose()
}

/// What the picks of a layer's `facing` name.
pub fn faced(layer: &LayerDriver) -> Result<Option<Artifact<Outline>>> {
    match layer.layer.facing.as_ref().and_then(|heading| heading.aim.as_ref()) {
        Some(Aim::Toward(landmark) | Aim::Away(landmark)) => outline(layer, landmark),
        Some(Aim::Along(course)) => rim(layer, course, 0.0)?
            .map(|rim| layer.context.run(&layer.layer.id, None, &features::Guides { rim }))
            .transpose(),
        Some(Aim::Angle(_) | Aim::Downhill | Aim::Uphill) | None => Ok(None),
    }
}
