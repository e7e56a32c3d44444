//! What to say first about a bare place: that a prop was deleted there, or else what the layer that matters did.

use super::opening::{Lines, Opening};
use crate::candidate::candidates;
use glam::{DVec2, DVec3};
use serde::Serialize;
use std::collections::BTreeMap;
use strew_build::{Context, PartSetup, PlacedLayer, Result, Snapshot};
use strew_geometry::{Rect, lift, plan};
use strew_model::{Action, Edit, Keep, Reason, prop_name};

/// In metres. A layer with no prop this near is taken to have none near.
const SURROUNDINGS: f64 = 16.0;
/// In metres. A pattern with places of its own matters only this near to one of its props.
const BESIDE: f64 = 1.5;
/// In metres, beyond its footprint. Nobody can point at exactly where a small prop was.
const AIM: f64 = 0.3;

#[derive(Clone, Debug, Serialize)]
pub struct PlaceOpening {
    #[serde(flatten)]
    pub opening: Opening,
    /// The id of a prop that was deleted there by hand.
    pub deleted: Option<String>,
    /// The layer that matters most comes first.
    pub layers: Vec<Gist>,
}

/// A layer's answer in a word or two.
#[derive(Clone, Debug, Serialize)]
pub struct Gist {
    pub layer: String,
    pub gist: &'static str,
}

/// How much a part has to do with a place, from most to least.
#[derive(Clone, Copy, PartialEq)]
enum Bearing {
    ClearedByHand,
    Present,
    Elsewhere,
    NotItsGround,
}

/// The part that speaks for a layer.
struct Voice<'a> {
    layer: &'a PlacedLayer,
    setup: &'a PartSetup,
    /// What refused a prop of it there.
    rule: Option<Reason>,
    bearing: Bearing,
    /// To the part's nearest prop.
    distance: f64,
}

/// `rules` has, for each part of each layer, what refused a prop of it there.
pub(super) fn of_place(
    snapshot: &Snapshot,
    context: &Context,
    at: DVec2,
    height: Option<f64>,
    rules: &[Vec<Option<Reason>>],
) -> Result<PlaceOpening> {
    let distance = |other: DVec3| (plan(other) - at).extend(height.map_or(0.0, |y| other.y - y)).length();
    let order =
        |a: &Voice, b: &Voice| (a.bearing as u8).cmp(&(b.bearing as u8)).then(a.distance.total_cmp(&b.distance));
    let mut voices: Vec<Voice> = Vec::new();
    for (layer, rules) in snapshot.layers.iter().map(|built| &built.placed).zip(rules) {
        let mut of_parts = Vec::new();
        for ((setup, part), &rule) in layer.planned.iter().zip(&layer.parts[layer.held_parts..]).zip(rules) {
            let mut nearest = SURROUNDINGS;
            for kept in part.kept_in(Rect::around(at, SURROUNDINGS), context.settings.tile_size) {
                nearest =
                    context.load(kept.placed)?.props.iter().map(|prop| distance(prop.spot)).fold(nearest, f64::min);
            }
            of_parts.push(Voice { layer, setup, rule, bearing: bearing(setup, rule, nearest), distance: nearest });
        }
        voices.extend(of_parts.into_iter().min_by(order));
    }
    voices.sort_by(order);
    let deleted = deleted_at(snapshot, context, at, &distance)?;
    let opening = match (&deleted, voices.first().filter(|voice| voice.bearing != Bearing::NotItsGround)) {
        (Some((_, family, edit)), _) => {
            Opening { says: format!("A `{family}` prop was deleted here by hand."), line: Some(edit.place.clone()) }
        }
        (None, Some(voice)) => voice.opening(snapshot),
        (None, None) => Opening { says: "No layer's `on` and `within` take in this place.".into(), line: None },
    };
    let layers = voices.iter().map(|voice| Gist { layer: voice.layer.settings.name.clone(), gist: voice.gist() });
    Ok(PlaceOpening { opening, deleted: deleted.map(|(id, ..)| id), layers: layers.collect() })
}

fn bearing(setup: &PartSetup, rule: Option<Reason>, nearest: f64) -> Bearing {
    match rule {
        Some(Reason::WrongGround | Reason::OutsideRegion) => Bearing::NotItsGround,
        Some(Reason::Painted) => Bearing::ClearedByHand,
        Some(Reason::Excluded) if nearest < SURROUNDINGS => Bearing::ClearedByHand,
        _ if setup.plan.pattern.goes_anywhere() || nearest < BESIDE => Bearing::Present,
        _ => Bearing::Elsewhere,
    }
}

impl Voice<'_> {
    /// A prop in the way is not the reason where the pattern would put none anyway.
    fn refusal(&self) -> Option<Reason> {
        self.rule.filter(|rule| rule.is_from_gate() || self.setup.plan.pattern.goes_anywhere())
    }

    fn gist(&self) -> &'static str {
        self.refusal().map_or(
            if self.setup.plan.pattern.goes_anywhere() { "could go here" } else { "goes elsewhere" },
            Reason::name,
        )
    }

    fn opening(&self, snapshot: &Snapshot) -> Opening {
        let lines = Lines { settings: &snapshot.settings, layer: self.layer, plan: Some(&self.setup.plan) };
        let name = &self.layer.settings.name;
        match self.refusal() {
            Some(rule) => {
                // The words are about a candidate, which the reader has not met.
                let meaning = rule.words().meaning;
                let cause =
                    meaning.strip_prefix("it is ").map_or(meaning.into(), |rest| format!("this spot is {rest}"));
                let says = format!("No `{name}` here, because {cause}.");
                Opening { says, line: lines.of_refusal(rule) }
            }
            None => {
                let lead = if self.setup.plan.pattern.goes_anywhere() {
                    "could go here, but"
                } else {
                    "has nothing here, because its"
                };
                Opening { says: format!("`{name}` {lead} {}.", self.why_empty()), line: lines.of_pattern() }
            }
        }
    }

    fn why_empty(&self) -> &'static str {
        match &self.setup.plan.pattern {
            _ if self.setup.plan.pattern.goes_anywhere() => "by chance none did",
            pattern => pattern.why_empty(),
        }
    }
}

/// The id, family and edit of the nearest prop that was deleted by hand, if the place is about where it stood.
fn deleted_at<'a>(
    snapshot: &'a Snapshot,
    context: &Context,
    at: DVec2,
    distance: &dyn Fn(DVec3) -> f64,
) -> Result<Option<(String, &'a str, &'a Edit)>> {
    let mut found = Vec::new();
    for layer in snapshot.layers.iter().map(|built| &built.placed) {
        let deletions = snapshot.project.edits_of(layer.index()).filter(|it| it.edit.action.is_deletion());
        let held = deletions.filter(|it| !layer.unmet_edits.contains_key(&it.id));
        let edits: BTreeMap<u64, &Edit> = held.map(|it| (it.id, &it.edit)).collect();
        for part in layer.parts.iter().filter(|_| !edits.is_empty()) {
            // One that had been moved by hand stood where its edit says.
            for (&id, &edit) in &edits {
                let Action::DeleteHeld(Keep { at: Some(was), height, asset: Some(asset), .. }) = &edit.action else {
                    continue;
                };
                let away = height.map_or(was.distance(at), |y| distance(lift(*was, y)));
                if part.family.asset_named(asset).is_some() && away <= part.family.size.radius + AIM {
                    found.push((away, (prop_name(&layer.settings.id, id), part.family.name.as_str(), edit)));
                }
            }
            let window = Rect::around(at, part.family.size.reach + AIM);
            for it in candidates(context, part, window, &|id, _| edits.contains_key(&id))? {
                if it.seated.is_some_and(|seated| distance(it.at) <= f64::from(seated.radius) + AIM) {
                    let deleted = (prop_name(&layer.settings.id, it.id), part.family.name.as_str(), edits[&it.id]);
                    found.push((distance(it.at), deleted));
                }
            }
        }
    }
    Ok(found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, deleted)| deleted))
}
