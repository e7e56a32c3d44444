//! Puts into words what each stage made of one candidate.

use crate::candidate::{Candidate, candidates};
use glam::DVec3;
use serde::Serialize;
use serde_json::{Value, json};
use strew_audit::Role;
use strew_build::{
    PlacedLayer, PlacedPart, Result,
    place::{LayerDriver, obstacles},
};
use strew_geometry::{Collider, Facet, Rect, angle_between, plan};
use strew_model::{Pose, Reason, Seated, Tile, prop_name, settings::Amount};
use strew_topup::{Obstacle, conflict_reach, shortfall::mend_for};

/// The ground is sought from this many metres over a spot, so that rounding cannot put the start beneath it.
const PROBE_LIFT: f64 = 1e-3;
/// In metres. A prop that was scaled to the very end of a rank can round to just outside it.
const HEIGHT_TOLERANCE: f64 = 1e-4;

/// What one stage made of a candidate.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub stage: &'static str,
    pub says: String,
    /// The figures behind the words.
    #[serde(flatten)]
    pub facts: Value,
}

impl Step {
    /// What people call it, which is the name of the preview's button for that stage.
    pub fn title(&self) -> &'static str {
        match self.stage {
            "gate" => "Candidates",
            "features" => "Drawn",
            "orient" => "Oriented",
            "seat" => "Seated",
            "topup" => "Kept",
            "edits" => "By hand",
            _ => "Finished",
        }
    }
}

/// In degrees, from a unit normal.
fn slope(normal: DVec3) -> f64 {
    angle_between(normal, DVec3::Y).to_degrees()
}

pub(super) struct StageExplainer<'t> {
    pub driver: &'t LayerDriver<'t>,
    pub layer: &'t PlacedLayer,
    pub part: &'t PlacedPart,
    pub candidate: &'t Candidate,
}

impl StageExplainer<'_> {
    fn name(&self, id: u64) -> String {
        prop_name(&self.driver.layer.id, id)
    }

    fn refusal(&self, stage: &'static str, obstacle: &Obstacle) -> Step {
        let says = format!("refused as {obstacle}; {}", mend_for(self.driver.layer, obstacle.rule));
        Step { stage, says, facts: json!(obstacle) }
    }

    pub fn gate(&self) -> Result<Step> {
        let (context, at) = (self.driver.context, self.candidate.at);
        let terrain = context.load(self.driver.ground(Tile::of(plan(at), context.settings.tile_size), 0.0)?)?;
        let mut face = terrain.ground.below(plan(at), at.y + PROBE_LIFT).map(|hit| (hit.surface, hit.up()));
        if self.driver.layer.site.any_face {
            let mut near = Vec::new();
            terrain.ground.visit_facets(Rect::around(plan(at), PROBE_LIFT), |facet| near.push(facet));
            let is_at = |facet: &&Facet| Collider::welded(&[facet.corners]).in_place().is_near(at, PROBE_LIFT);
            face = near.iter().find(is_at).map(|facet| (facet.surface, facet.normal() * facet.normal().y.signum()));
        }
        let (node, slope) = face.map(|(surface, up)| (terrain.surfaces[surface as usize].name(), slope(up))).unzip();
        let mut says = format!("at {}", context.settings.coordinates.show(at));
        says.extend(node.zip(slope).map(|(node, slope)| format!(" on `{node}`, which slopes {slope:.1}°")));
        let mut facts = json!({});
        if let Some(refused) = self.candidate.refusal.as_ref().filter(|_| self.candidate.spot.is_none()) {
            let step = self.refusal("gate", &refused.into());
            (says, facts) = (format!("{says}; {}", step.says), step.facts);
        }
        (facts["ground"], facts["slope"]) = (json!(node), json!(slope));
        Ok(Step { stage: "gate", says, facts })
    }

    pub fn features(&self) -> Result<Option<Step>> {
        let Candidate { spot, draw, seated, .. } = self.candidate;
        let drawn = draw.map(|draw| (draw.asset, draw.scale, draw.group.or(spot.and_then(|spot| spot.group))));
        let Some((asset, scale, group)) = seated.map(|it| (it.prop.asset, it.prop.scale, it.prop.group)).or(drawn)
        else {
            return Ok(self
                .candidate
                .refusal
                .as_ref()
                .filter(|_| spot.is_some())
                .map(|it| self.refusal("features", &it.into())));
        };
        let parent = self.layer.parts.iter().find_map(|part| part.parents.get(group?));
        let stretch = seated.map(|it| it.prop.stretch).or(draw.map(|it| it.stretch)).filter(|&stretch| stretch != 1.0);
        let (family, group) = (&self.part.family, group.map(|group| self.name(group)));
        let size = family.measure(asset).size() * f64::from(scale);
        let asset = family.asset(asset);
        let mut says = format!(
            "`{}` ({}) at scale {scale:.3}, {:.2} x {:.2} x {:.2} m",
            asset.path, asset.species, size.x, size.y, size.z
        );
        let kind = match self.part.role {
            Role::Pile => "pile",
            Role::Fill => "fill",
            Role::Run { .. } => "run",
            _ if self.driver.layer.stands.is_some() => "stand",
            _ => "group",
        };
        says.extend(group.as_ref().map(|group| format!(", in {kind} `{group}`")));
        says.extend(parent.map(|parent| format!(", as a child of `{parent}`")));
        says.extend(stretch.map(|stretch| format!(", made {stretch:.3} times as long to fit")));
        let ranks = self.driver.layer.stands.iter().flat_map(|stands| &stands.rank_heights);
        let height_rank = (1_u32..)
            .zip(ranks)
            .find(|(_, [low, high])| (low - HEIGHT_TOLERANCE..=high + HEIGHT_TOLERANCE).contains(&size.y))
            .map(|it| it.0);
        says.extend(height_rank.map(|rank| format!(", the height of rank {rank}")));
        let mut facts = json!({"asset": asset.path, "species": asset.species, "scale": scale, "size": size, "group": group, "height_rank": height_rank});
        parent.into_iter().for_each(|parent| facts["parent"] = json!(parent));
        stretch.into_iter().for_each(|stretch| facts["stretch"] = json!(stretch));
        Ok(Some(Step { stage: "features", says, facts }))
    }

    pub fn orient(&self) -> Option<Step> {
        let Candidate { draw, attitude, seated, refusal: refused, .. } = self.candidate;
        let posed = seated.map(|it| (it.prop.pose, it.prop.rotation)).or(attitude.map(|it| (it.pose, it.rotation)));
        let Some((pose, rotation)) = posed else {
            return refused.as_ref().filter(|_| draw.is_some()).map(|refused| self.refusal("orient", &refused.into()));
        };
        let tilt = slope(rotation.as_dquat() * DVec3::Y);
        let says = format!("{}, with its own up {tilt:.1}° from the vertical", pose.name());
        Some(Step { stage: "orient", says, facts: json!({"pose": pose, "tilt": tilt}) })
    }

    pub fn seat(&self) -> Option<Step> {
        let Candidate { attitude, seated, refusal: refused, .. } = self.candidate;
        let Some(seated) = seated else {
            return refused
                .as_ref()
                .filter(|_| attitude.is_some())
                .map(|refused| self.refusal("seat", &refused.into()));
        };
        if seated.prop.pose == Pose::Attached {
            let says = "it touches its face, and all of it is over that".into();
            return Some(Step { stage: "seat", says, facts: json!({"radius": seated.radius}) });
        }
        let (sunk, bed_in) = (0.0 - f64::from(seated.gap.min(0.0)), seated.bed_depth(self.part.family.settings.bed_in));
        let says = format!(
            "its footprint fits, within {:.2} m of its centre; sunk {:.1} mm to meet its support, then bedded in {:.1} mm",
            seated.radius,
            1e3 * sunk,
            1e3 * bed_in
        );
        Some(Step { stage: "seat", says, facts: json!({"radius": seated.radius, "sunk": sunk, "bed_in": bed_in}) })
    }

    /// The candidates of its own part that cannot be placed together with it.
    fn conflicting(&self, seated: &Seated) -> Result<Vec<(Seated, Candidate)>> {
        let (context, family, spacing) = (self.driver.context, &self.part.family, self.driver.layer.spacing);
        let rect =
            Rect::around(plan(seated.prop.spot), conflict_reach(spacing, family.size.radius, family.size.radius));
        let own = family.occupants(spacing, self.driver.layer.keep_out());
        let near = candidates(context, self.part, rect, &|id, at| id != seated.prop.id && rect.contains(plan(at)))?;
        let conflicting = near.into_iter().filter_map(|other| Some((other.seated?, other)));
        Ok(conflicting
            .filter(|(other, _)| seated.crowds(other, spacing) || own.overlaps(seated, &own, other))
            .collect())
    }

    pub fn topup(&self, seated: &Seated) -> Result<Step> {
        let step = |says: &str, facts| Ok(Step { stage: "topup", says: says.into(), facts });
        match self.part.role {
            Role::Fill => return step("kept as part of its container's fill, which was laid as a whole", json!({})),
            Role::Pile => return step("kept as a member of its pile, which was built as a whole", json!({})),
            Role::Cover => return step("kept because it hides some of what still showed", json!({})),
            _ => {}
        }
        let (rank, conflicting) = (seated.rank, self.conflicting(seated)?);
        let (ahead, behind): (Vec<_>, Vec<_>) =
            conflicting.into_iter().partition(|(it, _)| (it.rank, it.prop.id) < (rank, seated.prop.id));
        match self.candidate.verdict {
            Some(Reason::Deleted | Reason::Edited) => {
                step("won its place, which an edit then left empty", json!({"rank": rank}))
            }
            Some(rule) => {
                let parts = Vec::from_iter(&self.layer.parts);
                let in_the_way = obstacles(self.driver, &parts, &self.part.name, &self.part.family, seated)?;
                let placed = in_the_way.into_iter().find(|obstacle| obstacle.rule == rule);
                // It may have yielded to a candidate that was then dropped itself.
                let other = ahead
                    .iter()
                    .min_by_key(|(_, it)| !matches!(it.verdict, None | Some(Reason::Deleted | Reason::Edited)));
                let blocker = other.map(|(_, other)| self.name(other.id));
                Ok(self.refusal("topup", &placed.unwrap_or(Obstacle { rule, by: None, blocker })))
            }
            None if self.candidate.placed.is_none() => {
                step("not needed: the count was met before its turn", json!({"rank": rank}))
            }
            None => {
                let beat: Vec<String> = behind.iter().map(|(_, other)| self.name(other.id)).collect();
                let why = match self.driver.layer.amount {
                    Amount::Density(_) => "is within the layer's density",
                    Amount::Stations(_) => "is a station",
                    Amount::Grid(_) => "is a point of the grid",
                    Amount::Slots(_) => "is in a slot",
                    Amount::Rows(_) => "is in a row",
                    Amount::Run(_) => "is in the run",
                    _ => "came up before the count was met",
                };
                let contest = match &beat[..] {
                    [] => "shut out no other candidate".into(),
                    [only] => format!("beat `{only}`"),
                    [first, rest @ ..] => format!("beat `{first}` and {} more", rest.len()),
                };
                step(&format!("kept: it {why}, and it {contest}"), json!({"rank": rank, "beat": beat}))
            }
        }
    }
}
