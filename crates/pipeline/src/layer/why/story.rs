//! One prop's way through the stages.

use super::slope;
use crate::{
    Result, edits,
    layer::{
        Dressed,
        candidate::{Candidate, candidates},
        ground::Stage,
        obstacle::{Obstacle, in_the_way},
        part::Part,
    },
};
use glam::DVec3;
use serde::Serialize;
use serde_json::{Value, json};
use strew_audit::Role;
use strew_geometry::{Rect, plan};
use strew_model::{CLEARANCE, Diagnostic, Finding, Occupants, Reason, Seated, Tile, prop_name, settings::Amount};

#[derive(Clone, Debug, Serialize)]
pub struct Story {
    pub id: String,
    pub layer: String,
    pub family: String,
    /// `placed`, `not-needed`, or the rule that refused it.
    pub fate: &'static str,
    /// The centre of its footprint, in the world.
    pub at: DVec3,
    /// Members of piles and cover cannot be edited by hand.
    pub editable: bool,
    pub steps: Vec<Step>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub stage: &'static str,
    pub says: String,
    /// The figures behind the words.
    #[serde(flatten)]
    pub facts: Value,
}

fn refusal(stage: &'static str, obstacle: &Obstacle) -> Step {
    Step { stage, says: format!("refused as {obstacle}; {}", obstacle.rule.words().mend), facts: json!(obstacle) }
}

/// The first of `parts` that has this candidate, in a state that `accepts`.
fn search<'p>(
    stage: &Stage,
    parts: &'p [Part<'p>],
    id: u64,
    near: Option<DVec3>,
    accepts: fn(&Candidate) -> bool,
) -> Result<Option<(&'p Part<'p>, Candidate)>> {
    let nearby = near.map(|at| Rect::around(plan(at), stage.context.settings.tile_size));
    for rect in nearby.into_iter().chain([Rect::EVERYWHERE]) {
        for part in parts {
            let found = candidates(stage.context, part, rect, &|other, _| other == id)?;
            if let Some(candidate) = found.into_iter().find(accepts) {
                return Ok(Some((part, candidate)));
            }
        }
    }
    Ok(None)
}

pub(super) fn tell(stage: &Stage, dressed: &Dressed, index: usize, id: u64, near: Option<DVec3>) -> Result<Story> {
    let (name, (held, ordinary)) = (prop_name(&stage.layer.id, id), dressed.parts.split_at(dressed.held_parts));
    let held = search(stage, held, id, None, |candidate| candidate.placed.is_some())?;
    let is_held = held.is_some();
    let found = match (held, search(stage, ordinary, id, near, |_| true)?) {
        // A pin that changed nothing has its original's story.
        (Some((_, held)), Some((part, original))) if held.spot.is_none() => {
            Some((part, Candidate { placed: held.placed, verdict: None, ..original }))
        }
        (held, original) => held.or(original),
    };
    let Some((part, candidate)) = found else {
        let help = "it may be from a build with another seed, level or amount; `strew why X,Z` asks about a place";
        let unknown = Diagnostic::error(format!("`{name}` is not a candidate of `{}`", stage.layer.name)).help(help);
        return Err(dressed
            .unmet_edits
            .get(&id)
            .map_or(unknown.clone(), |edit| unknown.at(edit.place.as_deref()))
            .into());
    };
    let teller = Teller { stage, dressed, part, candidate: &candidate };
    let mut steps = vec![teller.gate()?];
    steps.extend(teller.features()?);
    steps.extend(teller.orient());
    steps.extend(teller.seat());
    if let Some(seated) = candidate.seated.as_ref().filter(|_| !is_held) {
        steps.push(teller.topup(seated)?);
    }
    if let Some(edit) = edits::all(stage.context)?.iter().find(|edit| (edit.layer, edit.id) == (index, id)) {
        let (place, unmet) = (&edit.edit.place, dressed.unmet_edits.get(&id));
        let outcome = if is_held { "held by hand, so the layer makes room for it" } else { "deleted by hand" };
        let says =
            format!("{}:{}: {}", place.file, place.line, unmet.map_or(outcome, |warning| warning.message.as_str()));
        steps.push(Step {
            stage: "edits",
            says,
            facts: json!({"file": place.file, "line": place.line, "holds": unmet.is_none()}),
        });
    }
    let findings: Vec<Finding> = dressed.findings.iter().filter(|finding| finding.id == name).cloned().collect();
    if candidate.placed.is_some() {
        let faults: Vec<String> =
            findings.iter().map(|it| format!("`{}`: {}; {}", it.check.name(), it.message, it.mend)).collect();
        let says = if faults.is_empty() { "passed every check".into() } else { faults.join(". ") };
        steps.push(Step { stage: "audit", says, facts: json!({"clean": findings.is_empty()}) });
    }
    let (layer, family) = (stage.layer.name.clone(), part.stock.name.clone());
    Ok(Story {
        id: name,
        layer,
        family,
        fate: candidate.fate(),
        at: candidate.at,
        editable: !matches!(part.role, Role::Pile | Role::Cover),
        steps,
        findings,
    })
}

struct Teller<'t> {
    stage: &'t Stage<'t, 't>,
    dressed: &'t Dressed<'t>,
    part: &'t Part<'t>,
    candidate: &'t Candidate,
}

impl Teller<'_> {
    fn name(&self, id: u64) -> String {
        prop_name(&self.stage.layer.id, id)
    }

    fn gate(&self) -> Result<Step> {
        let (context, at) = (self.stage.context, self.candidate.at);
        let terrain = context.load(self.stage.ground(Tile::of(plan(at), context.settings.tile_size), 0.0)?)?;
        let hit = terrain.ground.below(plan(at), at.y + 1e-3);
        let (node, slope) = hit.map(|hit| (terrain.surfaces[hit.surface as usize].name(), slope(hit.up()))).unzip();
        let mut says = format!("at {}", context.settings.coordinates.show(at));
        says.extend(node.zip(slope).map(|(node, slope)| format!(" on `{node}`, which slopes {slope:.1}°")));
        let mut facts = json!({});
        if let Some(refused) = self.candidate.refusal.as_ref().filter(|_| self.candidate.spot.is_none()) {
            let step = refusal("gate", &refused.into());
            (says, facts) = (format!("{says}; {}", step.says), step.facts);
        }
        (facts["ground"], facts["slope"]) = (json!(node), json!(slope));
        Ok(Step { stage: "gate", says, facts })
    }

    fn features(&self) -> Result<Option<Step>> {
        let Candidate { spot, draw, seated, .. } = self.candidate;
        let drawn = draw.map(|draw| (draw.asset, draw.scale, draw.group.or(spot.and_then(|spot| spot.group))));
        let Some((asset, scale, group)) = seated.map(|it| (it.prop.asset, it.prop.scale, it.prop.group)).or(drawn)
        else {
            return Ok(self
                .candidate
                .refusal
                .as_ref()
                .filter(|_| spot.is_some())
                .map(|it| refusal("features", &it.into())));
        };
        let (stock, group) = (self.part.stock, group.map(|group| self.name(group)));
        let size = self.stage.context.load(stock.catalogue)?.assets[usize::from(asset)].size() * f64::from(scale);
        let asset = &stock.assets[usize::from(asset)];
        let mut says = format!(
            "`{}` ({}) at scale {scale:.3}, {:.2} x {:.2} x {:.2} m",
            asset.path, asset.species, size.x, size.y, size.z
        );
        let kind = match self.part.role {
            Role::Pile => "pile",
            _ if self.stage.layer.stands.is_some() => "stand",
            _ => "group",
        };
        says.extend(group.as_ref().map(|group| format!(", in {kind} `{group}`")));
        let ranks = self.stage.layer.stands.iter().flat_map(|stands| &stands.rank_heights);
        let height_rank =
            (1_u32..).zip(ranks).find(|(_, [low, high])| (low - 1e-4..=high + 1e-4).contains(&size.y)).map(|it| it.0);
        says.extend(height_rank.map(|rank| format!(", the height of rank {rank}")));
        let facts = json!({"asset": asset.path, "species": asset.species, "scale": scale, "size": size, "group": group, "height_rank": height_rank});
        Ok(Some(Step { stage: "features", says, facts }))
    }

    fn orient(&self) -> Option<Step> {
        let Candidate { draw, attitude, seated, refusal: refused, .. } = self.candidate;
        let posed = seated.map(|it| (it.prop.pose, it.prop.rotation)).or(attitude.map(|it| (it.pose, it.rotation)));
        let Some((pose, rotation)) = posed else {
            return refused.as_ref().filter(|_| draw.is_some()).map(|refused| refusal("orient", &refused.into()));
        };
        let tilt = slope(rotation.as_dquat() * DVec3::Y);
        let says = format!("{}, with its own up {tilt:.1}° from the vertical", pose.name());
        Some(Step { stage: "orient", says, facts: json!({"pose": pose, "tilt": tilt}) })
    }

    fn seat(&self) -> Option<Step> {
        let Candidate { attitude, seated, refusal: refused, .. } = self.candidate;
        let Some(seated) = seated else {
            return refused.as_ref().filter(|_| attitude.is_some()).map(|refused| refusal("seat", &refused.into()));
        };
        let (sunk, bed_in) = (0.0 - f64::from(seated.gap), self.part.stock.family.bed_in * f64::from(seated.bed));
        let says = format!(
            "its footprint fits, within {:.2} m of its centre; sunk {:.1} mm to meet its support, then bedded in {:.1} mm",
            seated.radius,
            1e3 * sunk,
            1e3 * bed_in
        );
        Some(Step { stage: "seat", says, facts: json!({"radius": seated.radius, "sunk": sunk, "bed_in": bed_in}) })
    }

    /// The candidates of its own part that cannot be placed together with it.
    fn rivals(&self, seated: &Seated) -> Result<Vec<(Seated, Candidate)>> {
        let (context, stock, spacing) = (self.stage.context, self.part.stock, self.stage.layer.spacing);
        let rect = Rect::around(plan(seated.prop.spot), spacing.max(2.0 * stock.radius + CLEARANCE));
        let catalogue = context.load(stock.catalogue)?;
        let own = Occupants { seated: &[], catalogue: &catalogue, rest: stock.family.rest, spacing };
        let near = candidates(context, self.part, rect, &|id, at| id != seated.prop.id && rect.contains(plan(at)))?;
        let rivals = near.into_iter().filter_map(|other| Some((other.seated?, other)));
        Ok(rivals.filter(|(other, _)| seated.crowds(other, spacing) || own.overlaps(seated, &own, other)).collect())
    }

    fn topup(&self, seated: &Seated) -> Result<Step> {
        let step = |says: &str, facts| Ok(Step { stage: "topup", says: says.into(), facts });
        match self.part.role {
            Role::Pile => return step("kept as a member of its pile, which was built as a whole", json!({})),
            Role::Cover => return step("kept because it hides some of what still showed", json!({})),
            _ => {}
        }
        let (rank, rivals) = (seated.rank, self.rivals(seated)?);
        let (ahead, behind): (Vec<_>, Vec<_>) =
            rivals.into_iter().partition(|(it, _)| (it.rank, it.prop.id) < (rank, seated.prop.id));
        match self.candidate.verdict {
            Some(Reason::Deleted | Reason::Edited) => {
                step("won its place, which an edit then left empty", json!({"rank": rank}))
            }
            Some(rule) => {
                let placed = in_the_way(self.stage, &Vec::from_iter(&self.dressed.parts), self.part.stock, seated)?;
                // It may have yielded to a candidate that was then dropped itself.
                let rival = ahead
                    .iter()
                    .min_by_key(|(_, it)| !matches!(it.verdict, None | Some(Reason::Deleted | Reason::Edited)));
                let blocker = rival.map(|(_, rival)| self.name(rival.id));
                Ok(refusal("topup", &placed.unwrap_or(Obstacle { rule, by: None, blocker })))
            }
            None if self.candidate.placed.is_none() => step(
                &format!("not needed: at rank {rank:.5}, the count was met before its turn"),
                json!({"rank": rank}),
            ),
            None => {
                let beat: Vec<String> = behind.iter().map(|(_, rival)| self.name(rival.id)).collect();
                let why = match self.stage.layer.amount {
                    Amount::Density(_) => "is within the layer's density",
                    Amount::Stations(_) => "is a station",
                    _ => "is early enough for the count",
                };
                let contest = match &beat[..] {
                    [] => "shut out no other candidate".into(),
                    [only] => format!("beat `{only}`"),
                    [first, rest @ ..] => format!("beat `{first}` and {} more", rest.len()),
                };
                step(
                    &format!("kept: at rank {rank:.5} it {why}, and it {contest}"),
                    json!({"rank": rank, "beat": beat}),
                )
            }
        }
    }
}
