//! The gate's jobs.

use crate::{
    failure::Result,
    job::{
        explanation::Wording::{Key, Says},
        field::borrowed,
        settings::{NEARBY_PROPS, TILE_SIZE, WINDOW},
    },
    jobs::fields::{TileField, samplers},
};
use std::sync::Arc;
use strew_gate::{Foothold, Passed, Rules, Surroundings};
use strew_geometry::{Outline, Rect};
use strew_import::Assembled;
use strew_model::{
    CandidateRequest, GatedSpots, PackedSeated, Pick, Proposal, Raster, Reason, Refusal, Seated, SizedTile, Surface,
    Terrain,
};
use strew_runner::{Artifact, Inputs};

jobs! {
    "gate.outline": Trace {
        ground: Artifact<Terrain>,
        names: Vec<Pick> => Says("the names that it is measured from changed"),
        on: Vec<Pick> => Key("on"),
        props: Vec<Artifact<PackedSeated>> => NEARBY_PROPS,
        sheets: Vec<Surface> => Says("the names that it is measured from changed"),
        window: Rect => WINDOW,
    } -> Outline, transient,
    |inputs| {
        let props = inputs.all(props)?;
        let props: Vec<&[Seated]> = props.iter().map(|tile| tile.as_slice()).collect();
        strew_gate::outline(&*inputs.get(*ground)?, names, on, &props, sheets, *window)
    };

    "gate.landmarks": TraceWhole {
        level: Artifact<Assembled>,
        names: Vec<Pick> => Says("the names that it is measured from changed"),
        on: Vec<Pick> => Key("on"),
        props: Vec<Artifact<PackedSeated>> => NEARBY_PROPS,
        sheets: Vec<Surface> => Says("the names that it is measured from changed"),
        window: Rect => WINDOW,
    } -> Outline,
    |inputs| {
        let props = inputs.all(props)?;
        let props: Vec<&[Seated]> = props.iter().map(|tile| tile.as_slice()).collect();
        strew_gate::outline(&strew_import::cut(&inputs.get(*level)?.terrain, *window), names, on, &props, sheets, *window)
    };

    "gate.enclosures": FindEnclosed { level: Artifact<Assembled>, on: Vec<Pick> => Key("on") } -> Vec<Foothold>,
    |inputs| strew_gate::enclosed(&inputs.get(*level)?.terrain, on);

    "gate.enclosed": CutEnclosed { all: Artifact<Vec<Foothold>>, window: Rect => WINDOW } -> Vec<Foothold>,
    |inputs| strew_gate::enclosed_near(&inputs.get(*all)?, *window);

    "gate.scatter": Scatter {
        square: SizedTile => TILE_SIZE,
        candidates: CandidateRequest,
        rules: Arc<Rules>,
        around: Around,
    } -> GatedSpots, transient,
    |inputs| around.with(inputs, |around| strew_gate::scatter(*square, candidates, rules, around))?;

    "gate.allowed": MayPassAny { square: SizedTile => TILE_SIZE, rules: Arc<Rules>, ground: Artifact<Terrain> } -> bool,
    |inputs| strew_gate::may_pass_any(*square, rules, &*inputs.get(*ground)?);

    "gate.admit": Admit { proposals: Artifact<Vec<Proposal>>, rules: Arc<Rules>, around: Around } -> GatedSpots, transient,
    |inputs| {
        let proposals = inputs.get(*proposals)?;
        around.with(inputs, |around| strew_gate::admit(&proposals, rules, around))?
    };

    "gate.weigh": Weigh {
        proposal: Proposal,
        first: Option<Reason>,
        rules: Arc<Rules>,
        around: Around,
    } -> std::result::Result<Passed, Refusal>,
    |inputs| around.with(inputs, |around| strew_gate::weigh(proposal, rules, around, *first))?;
}

job_struct! {
    /// The artifacts behind `Surroundings`. `around` is the structure that a band is around.
    Around {
        ground: Artifact<Terrain>,
        enclosed: Option<Artifact<Vec<Foothold>>>,
        avoid: Option<Artifact<Outline>>,
        around: Option<Artifact<Outline>>,
        against: Option<Artifact<Outline>>,
        near: Vec<Artifact<Outline>>,
        away: Vec<Artifact<Outline>>,
        masks: Vec<Artifact<Raster>>,
        fields: Vec<TileField> => Says("`where` changed"),
    }
}

job_struct! {
    /// The gate, for a job whose props leave their spots.
    Retest { rules: Arc<Rules>, around: Around }
}

impl Around {
    pub(crate) fn with<T>(&self, inputs: &Inputs, work: impl FnOnce(&Surroundings) -> T) -> Result<T> {
        let (terrain, avoid, structure) =
            (inputs.get(self.ground)?, inputs.maybe(self.avoid)?, inputs.maybe(self.around)?);
        let against = inputs.maybe(self.against)?;
        let (near, away, masks) = (inputs.all(&self.near)?, inputs.all(&self.away)?, inputs.all(&self.masks)?);
        let enclosed = self.enclosed.map(|enclosed| inputs.get(enclosed)).transpose()?;
        Ok(work(&Surroundings {
            enclosed: enclosed.as_deref().map_or(&[], Vec::as_slice),
            terrain: &terrain,
            avoid: avoid.as_deref(),
            structure: structure.as_deref(),
            against: against.as_deref(),
            near: borrowed(&near),
            away: borrowed(&away),
            masks: borrowed(&masks),
            fields: samplers(&self.fields, inputs)?,
        }))
    }
}
