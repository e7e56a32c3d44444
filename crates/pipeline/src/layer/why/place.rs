//! Why nothing is at a point: puts the point itself through the stages.

use super::slope;
use crate::{
    Result,
    jobs::gate,
    layer::{
        Dressed,
        candidate::candidates,
        chain::Plan,
        ground::Stage,
        obstacle::{Obstacle, in_the_way},
        recipe::{self, Recipe},
    },
};
use glam::{DVec2, DVec3};
use serde::Serialize;
use strew_geometry::{Rect, plan as in_plan};
use strew_model::{Address, Offers, Proposal, Tile, last_step, prop_name};

const NEAREST: usize = 3;
/// The search for real candidates widens through these distances, in metres.
const SEARCHES: [f64; 4] = [1.0, 4.0, 16.0, 64.0];

#[derive(Clone, Debug, Serialize)]
pub struct PlaceAnswer {
    /// In the world, as every position here is.
    pub at: DVec2,
    pub height: Option<f64>,
    pub layers: Vec<LayerAnswer>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LayerAnswer {
    pub layer: String,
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

pub(super) fn answer<'a>(
    stage: &Stage<'a, '_>,
    dressed: &Dressed,
    at: DVec2,
    height: Option<f64>,
) -> Result<LayerAnswer> {
    let id = Address::of("trial").with(at.x.to_bits()).with(at.y.to_bits()).0;
    let proposal = Proposal { id, at, rank: 0.0, height, group: None, yaw: None };
    let recipes = recipe::recipes(stage)?;
    let trials = recipes.iter().map(|recipe| trial(stage, dressed, recipe, proposal)).collect::<Result<_>>()?;
    Ok(LayerAnswer { layer: stage.layer.name.clone(), trials, nearest: nearest(stage, dressed, at, height)? })
}

fn trial<'a>(stage: &Stage<'a, '_>, dressed: &Dressed, recipe: &Recipe<'a>, proposal: Proposal) -> Result<Trial> {
    let (context, plan) = (stage.context, Plan::new(stage, recipe, &[], false)?);
    let tile = Tile::of(proposal.at, context.settings.tile_size);
    let (rules, around) = (plan.pitch.rules.clone(), stage.around(tile, &plan.pitch.rules, plan.pitch.structure)?);
    let passed = match &*context.load(plan.run(tile, &gate::Weigh { proposal, rules, around })?)? {
        Ok(passed) => *passed,
        Err(refusal) => {
            let obstacle = Obstacle::from(refusal);
            let says = format!("the gate refuses it as {obstacle}; {}", obstacle.rule.words().mend);
            let part = recipe.name.clone();
            return Ok(Trial {
                part,
                says,
                stage: Some("gate"),
                refusal: Some(obstacle),
                weight: 0.0,
                height: None,
                asset: None,
            });
        }
    };
    let offers = Offers { spots: vec![passed.spot], ..Offers::default() };
    let tried = plan.try_spots(tile, context.runner.lend_value("the point", offers))?;
    let (draw, attitude, seats) =
        (context.load(tried.draws)?[0], context.load(tried.attitudes)?[0], context.load(tried.seats)?);
    let refused = match seats.seated.first() {
        Some(seated) => {
            in_the_way(stage, &Vec::from_iter(&dressed.parts), plan.stock, seated)?.map(|obstacle| ("topup", obstacle))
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
    let asset = draw.map(|draw| plan.stock.assets[usize::from(draw.asset)].path.clone());
    let (at, slope) = (context.settings.coordinates.show(passed.spot.at), slope(passed.spot.normal.as_dvec3()));
    let mut says = format!("the gate passes {at} (slope {slope:.1}°) with weight {:.2}", passed.weight);
    says.extend((passed.weight < 1.0).then(|| format!(", thinned most by `{}`", passed.weakest.name())));
    let prop = asset.as_deref().map_or("a prop".into(), |path| format!("`{}`", last_step(path)));
    says += &match &refused {
        Some((_, obstacle)) => format!(", but {prop} is refused as {obstacle}; {}", obstacle.rule.words().mend),
        None => format!(", and {prop} would fit; {}", recipe.pattern.why_empty()),
    };
    let (stage, refusal) = refused.unzip();
    Ok(Trial {
        part: recipe.name.clone(),
        says,
        stage,
        refusal,
        weight: passed.weight,
        height: Some(passed.spot.at.y),
        asset,
    })
}

fn nearest(stage: &Stage, dressed: &Dressed, at: DVec2, height: Option<f64>) -> Result<Vec<Neighbour>> {
    let distance = |other: DVec3| (in_plan(other) - at).extend(height.map_or(0.0, |y| other.y - y)).length();
    let mut found = Vec::new();
    for reach in SEARCHES {
        found.clear();
        for part in &dressed.parts {
            let near = candidates(stage.context, part, Rect::around(at, reach), &|_, other| distance(other) <= reach)?;
            found.extend(near.into_iter().map(|it| (distance(it.at), it.id, it.at, it.fate())));
        }
        if found.len() >= NEAREST {
            break;
        }
    }
    // The sort is stable, so a pin comes before its original.
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.dedup_by_key(|entry| entry.1);
    let neighbour = |(distance, id, at, fate)| Neighbour { id: prop_name(&stage.layer.id, id), at, distance, fate };
    Ok(found.into_iter().take(NEAREST).map(neighbour).collect())
}
