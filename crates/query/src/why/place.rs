//! Why nothing is at a point: puts the point itself through the stages.

use super::place_opening::{PlaceOpening, of_place};
use crate::{
    candidate::candidates,
    fields::{FieldValue, values_at},
    point::Point,
};
use glam::{DVec2, DVec3};
use serde::Serialize;
use strew_build::{
    Context, PartSetup, PlacedLayer, Result, Snapshot,
    place::{LayerDriver, TileJobs, obstacles},
};
use strew_geometry::{Rect, angle_between, plan as in_plan};
use strew_model::{Address, Code, Diagnostic, GatedSpots, Proposal, Purpose, Reason, Tile, last_step, prop_name};
use strew_topup::{
    Obstacle,
    shortfall::{blamed, mend_for},
};

/// Enough to show what goes on near the point, in a short answer.
const NEIGHBOURS_LISTED: usize = 3;
/// The search for real candidates widens through these distances, in metres.
const SEARCH_RADII: [f64; 4] = [1.0, 4.0, 16.0, 64.0];

#[derive(Clone, Debug, Serialize)]
pub struct PlaceAnswer {
    /// In the world, as every position here is.
    pub at: DVec2,
    pub height: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FieldValue>,
    pub layers: Vec<LayerAnswer>,
    pub opening: PlaceOpening,
}

#[derive(Clone, Debug, Serialize)]
pub struct LayerAnswer {
    pub layer: String,
    /// What the build said of the layer's falling short, which may have its cause elsewhere than at this point.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shortfalls: Vec<String>,
    /// One for each family and each of its groupings.
    pub trials: Vec<Trial>,
    pub nearest: Vec<Neighbour>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub part: String,
    pub says: String,
    /// The stage that refuses, and why. Both are null where a prop could go.
    pub stage: Option<&'static str>,
    pub refusal: Option<Obstacle>,
    /// What the soft controls multiply the density by.
    pub weight: f64,
    /// The height of the ground that the gate passed.
    pub height: Option<f64>,
    /// The asset that was tried.
    pub asset: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Neighbour {
    pub id: String,
    pub at: DVec3,
    pub distance: f64,
    pub fate: &'static str,
}

/// For each layer, what would become of a prop at one point, and what became of the nearest real candidates.
pub fn why_place(snapshot: &Snapshot, context: &Context, point: Point) -> Result<PlaceAnswer> {
    let (at, height) = point.in_world(snapshot.settings.coordinates);
    let id = Address(Purpose::Trial.number()).with(at.x.to_bits()).with(at.y.to_bits()).0;
    let proposal = Proposal { id, at, height, ..Proposal::default() };
    let answer = |layer: &PlacedLayer| {
        let driver = snapshot.driver(context, layer);
        let shortfalls = shortfalls_of(snapshot, layer);
        let trials = layer.planned.iter().map(|part| {
            let own = shortfalls.iter().find(|it| it.message.starts_with(&format!("`{}`", part.plan.name)));
            trial(&driver, layer, part, proposal, own.or(shortfalls.first()).and_then(|it| blamed(it)))
        });
        let words = |it: &&Diagnostic| Diagnostic { place: None, ..(*it).clone() }.to_string();
        Ok(LayerAnswer {
            layer: layer.settings.name.clone(),
            shortfalls: shortfalls.iter().map(words).collect(),
            trials: trials.collect::<Result<_>>()?,
            nearest: nearest(context, layer, at, height)?,
        })
    };
    let layers: Vec<LayerAnswer> = snapshot.layers.iter().map(|built| answer(&built.placed)).collect::<Result<_>>()?;
    let rules = |answer: &LayerAnswer| answer.trials.iter().map(|trial| Some(trial.refusal.as_ref()?.rule)).collect();
    let opening = of_place(snapshot, context, at, height, &Vec::from_iter(layers.iter().map(rules)))?;
    Ok(PlaceAnswer { at, height, fields: values_at(snapshot, context, at, height)?, layers, opening })
}

/// Those of the build's shortfalls that point at one of the layer's keys.
fn shortfalls_of<'a>(snapshot: &'a Snapshot, layer: &PlacedLayer) -> Vec<&'a Diagnostic> {
    let own = format!("layer.{}.", layer.index());
    let places = || snapshot.settings.places.0.iter().filter(|(key, _)| format!("{key}.").starts_with(&own));
    let is_own = |note: &Diagnostic| places().any(|(_, place)| note.place.as_deref() == Some(place));
    snapshot.diagnostics.iter().filter(|note| note.code == Code::Shortfall && is_own(note)).collect()
}

/// `usual` is the rule that the gate comes to first, under which the build counted such points.
fn refused_by_gate(layer: &PlacedLayer, setup: &PartSetup, obstacle: Obstacle, usual: Obstacle) -> Trial {
    let mut says = format!("the gate refuses it as {obstacle}; {}", mend_for(&layer.settings, obstacle.rule));
    says.extend((usual.rule != obstacle.rule).then(|| format!(". It is also refused as {usual}")));
    Trial {
        part: setup.plan.name.clone(),
        says,
        stage: Some("gate"),
        refusal: Some(obstacle),
        weight: 0.0,
        height: None,
        asset: None,
    }
}

/// What the stages make of a prop of one part at the proposed point. Of several refusals, it gives `first`.
fn trial(
    driver: &LayerDriver,
    layer: &PlacedLayer,
    setup: &PartSetup,
    proposal: Proposal,
    first: Option<Reason>,
) -> Result<Trial> {
    let (context, jobs) = (driver.context, TileJobs::for_part(driver, setup)?);
    let tile = Tile::of(proposal.at, context.settings.tile_size);
    let passed = match &*context.load(jobs.weigh(tile, proposal, None)?)? {
        Ok(passed) => *passed,
        Err(usual) => {
            let again = context.load(jobs.weigh(tile, proposal, first)?)?;
            let leading = (*again).as_ref().err().unwrap_or(usual);
            return Ok(refused_by_gate(layer, setup, leading.into(), usual.into()));
        }
    };
    let gated = GatedSpots { spots: vec![passed.spot], ..GatedSpots::default() };
    let tried = jobs.try_spots(tile, context.runner.lend_value("the point", gated))?;
    let (draw, attitude, seats) =
        (context.load(tried.draws)?[0], context.load(tried.attitudes)?[0], context.load(tried.seats)?);
    let refused = match seats.seated.first() {
        Some(seated) => {
            let all = obstacles(driver, &Vec::from_iter(&layer.parts), &setup.plan.name, &setup.family, seated)?;
            all.into_iter().min_by_key(|obstacle| Some(obstacle.rule) != first).map(|obstacle| ("topup", obstacle))
        }
        None => {
            let name = if attitude.is_some() {
                "seat"
            } else if draw.is_some() {
                "orient"
            } else {
                "features"
            };
            seats.refused.first().map(|refusal| (name, Obstacle::from(refusal)))
        }
    };
    let asset = draw.map(|draw| setup.family.asset(draw.asset).path.clone());
    let (at, slope) = (
        context.settings.coordinates.show(passed.spot.at),
        angle_between(passed.spot.normal.as_dvec3(), DVec3::Y).to_degrees(),
    );
    let mut says = format!("the gate passes {at} (slope {slope:.1}°) with weight {:.2}", passed.weight);
    says.extend((passed.weight < 1.0).then(|| format!(", thinned most by `{}`", passed.weakest.name())));
    let prop = asset.as_deref().map_or("a prop".into(), |path| format!("`{}`", last_step(path)));
    says += &match &refused {
        Some((_, obstacle)) if layer.settings.amount.is_arranged() => {
            format!(", but {}, and here {prop} would be refused as {obstacle}", setup.plan.pattern.why_empty())
        }
        Some((_, obstacle)) => {
            format!(", but {prop} is refused as {obstacle}; {}", mend_for(&layer.settings, obstacle.rule))
        }
        None => format!(", and {prop} would fit; {}", setup.plan.pattern.why_empty()),
    };
    let (stage, refusal) = refused.unzip();
    Ok(Trial {
        part: setup.plan.name.clone(),
        says,
        stage,
        refusal,
        weight: passed.weight,
        height: Some(passed.spot.at.y),
        asset,
    })
}

fn nearest(context: &Context, layer: &PlacedLayer, at: DVec2, height: Option<f64>) -> Result<Vec<Neighbour>> {
    let distance = |other: DVec3| (in_plan(other) - at).extend(height.map_or(0.0, |y| other.y - y)).length();
    let mut found = Vec::new();
    for reach in SEARCH_RADII {
        found.clear();
        for part in &layer.parts {
            let near = candidates(context, part, Rect::around(at, reach), &|_, other| distance(other) <= reach)?;
            found.extend(near.into_iter().map(|it| Neighbour {
                id: prop_name(&layer.settings.id, it.id),
                at: it.at,
                distance: distance(it.at),
                fate: it.fate(),
            }));
        }
        if found.len() >= NEIGHBOURS_LISTED {
            break;
        }
    }
    // The sort is stable, so a pin comes before its original.
    found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    found.dedup_by(|a, b| a.id == b.id);
    found.truncate(NEIGHBOURS_LISTED);
    Ok(found)
}
