//! The one sentence that an answer opens with, and the line of the user's own files that is behind it.

use crate::candidate::Candidate;
use serde::Serialize;
use strew_build::{PlacedLayer, PlacedPart};
use strew_features::{PartPlan, Pattern};
use strew_model::{
    Action, Edit, Pick, Place, Reason, grouped,
    settings::{Amount, Band, Course, Grouping, Layer, PileKind, Pipeline},
};

#[derive(Clone, Debug, Serialize)]
pub struct Opening {
    pub says: String,
    pub line: Option<Place>,
}

pub(super) fn of_edit(edit: &Edit) -> Opening {
    let says = match edit.action {
        Action::Delete | Action::DeleteHeld(_) => "Not here, because it was deleted by hand.",
        Action::Keep(_) => "Here because it was pinned, moved or added by hand.",
    };
    Opening { says: says.into(), line: Some(edit.place.clone()) }
}

pub(super) fn of_candidate(settings: &Pipeline, layer: &PlacedLayer, part: &PlacedPart, it: &Candidate) -> Opening {
    let mut planned = layer.parts[layer.held_parts..].iter().zip(&layer.planned);
    let plan = planned.find(|(other, _)| std::ptr::eq(*other, part)).map(|(_, setup)| &setup.plan);
    let lines = Lines { settings, layer, plan };
    match (it.refusal.as_ref().map(|refusal| refusal.reason).or(it.verdict), plan) {
        (_, Some(plan)) if it.placed.is_some() => {
            Opening { says: format!("{}.", cause(&layer.settings, plan)), line: lines.of_pattern() }
        }
        (Some(Reason::Deleted), _) => {
            Opening { says: "Not here, because a prop that held it up was deleted by hand.".into(), line: None }
        }
        (Some(reason), _) => {
            Opening { says: format!("Not placed, because {}.", reason.words().meaning), line: lines.of_refusal(reason) }
        }
        (None, _) => {
            let says = format!("Not placed, because `{}` had enough props without it.", layer.settings.name);
            Opening { says, line: lines.of_amount() }
        }
    }
}

/// Why a part has a prop where it does.
fn cause(layer: &Layer, plan: &PartPlan) -> String {
    let (name, family, on) = (&layer.name, &plan.family, names(&layer.site.on));
    let band = |Band { around, distance: [near, far], .. }: &Band| format!("{near} to {far} m from {}", names(around));
    match &plan.pattern {
        Pattern::Even => {
            let verb = if layer.stands.is_some() { "Planted" } else { "Scattered" };
            let near = layer.controls.near.first().map(|near| format!(", thickest near {}", names(&near.to)));
            let walls = (!layer.site.against.is_empty()).then(|| format!(", against {}", names(&layer.site.against)));
            let amount = amount(&layer.amount);
            format!("{verb} here because `{name}` asks for {amount} {on}{}", walls.or(near).unwrap_or_default())
        }
        Pattern::Band(own) => format!("Strewn here because `{family}` is scattered {}", band(own)),
        Pattern::Piles(piling) => {
            let verb = match piling.kind {
                PileKind::Stacked | PileKind::Column => "Stacked",
                PileKind::Heaped => "Heaped",
                PileKind::Loose => "Dropped",
            };
            let place = piling.band.as_ref().map_or_else(|| format!("on {on}, {} at a time", piling.size), band);
            format!("{verb} here because `{family}` is piled {place}")
        }
        Pattern::Patches(patches) if patches.around.is_empty() => {
            format!("Here because `{family}` comes in patches on {on}, and one is here")
        }
        Pattern::Patches(patches) => {
            format!("Here because `{family}` comes in patches around {}", names(&patches.around))
        }
        Pattern::Stations(stations) => {
            format!("Here because `{name}` puts a prop every {} m along {}", stations.spacing, course(&stations.along))
        }
        Pattern::Cover(hide) => format!("Laid here because `{name}` hides {} where it shows", names(&hide.meshes)),
        Pattern::Fill(_) => format!("Here because `{name}` fills {on}"),
        Pattern::Grid(_) => format!("Here because `{name}` puts a prop at each point of a grid on {on}"),
        Pattern::Slots(slots) => format!("Set here because `{name}` has a place at each of {}", names(&slots.of)),
        Pattern::Rows(_) => format!("Set here because `{name}` stocks {on} in rows"),
        Pattern::Run(run) => format!("Here because `{name}` is a run of pieces along {}", course(&run.along)),
    }
}

fn amount(amount: &Amount) -> String {
    match *amount {
        Amount::Count(1) => "1 prop on".into(),
        Amount::Count(count) => format!("{} props on", grouped(count)),
        Amount::Density(density) => format!("{density} props to the square metre on"),
        Amount::CountEach([least, most]) if least == most => format!("{least} on each of"),
        Amount::CountEach([least, most]) => format!("{least} to {most} props on each of"),
        _ => "props on".into(),
    }
}

fn course(course: &Course) -> String {
    match course {
        Course::Paths(_) => "its line".into(),
        Course::EdgeOf(picks) if picks.contains(&Pick::Edge) => names(picks),
        Course::EdgeOf(picks) => format!("the edge of {}", names(picks)),
    }
}

fn names(picks: &[Pick]) -> String {
    let name = |pick: &Pick| match pick {
        Pick::Node(name) | Pick::Material(name) => name.clone(),
        Pick::Layer(name) => format!("the `{name}`"),
        Pick::Edge => "the edge of its ground".into(),
    };
    Vec::from_iter(picks.iter().map(name)).join(" or ")
}

/// Finds where the keys of one part were typed.
pub(super) struct Lines<'a> {
    pub settings: &'a Pipeline,
    pub layer: &'a PlacedLayer,
    pub plan: Option<&'a PartPlan>,
}

impl Lines<'_> {
    /// The first of `keys` that was typed, in the part's entry of the mix or else in its layer.
    fn first(&self, keys: &[&str]) -> Option<Place> {
        let layer = format!("layer.{}", self.layer.index());
        let tables = [self.plan.map(|plan| format!("{layer}.mix.{}", plan.entry)), Some(layer)];
        let mut paths = keys.iter().flat_map(|key| tables.iter().flatten().map(move |table| format!("{table}.{key}")));
        paths.find_map(|path| self.settings.places.0.get(&path)).cloned()
    }

    fn of_amount(&self) -> Option<Place> {
        let key = self.layer.settings.amount.key();
        self.first(&[&format!("{key}.along"), key])
    }

    fn of_band(&self) -> Option<Place> {
        let plan = self.plan?;
        let Grouping::Bands(bands) = &self.layer.settings.mix[plan.entry].grouping else { return None };
        let number = bands.iter().position(|band| Some(band) == plan.pattern.band())?;
        self.first(&[&format!("bands.{number}.around"), "bands"])
    }

    pub fn of_pattern(&self) -> Option<Place> {
        self.of_band().or_else(|| self.first(&["piles", "patches"])).or_else(|| self.of_amount())
    }

    /// None for a rule that no key of the layer sets.
    pub fn of_refusal(&self, reason: Reason) -> Option<Place> {
        match reason {
            Reason::WrongGround | Reason::OffEdge | Reason::OffFace | Reason::NoHollow => self.first(&["on"]),
            Reason::OutsideRegion => self.first(&["within"]),
            Reason::Excluded => self.first(&["without"]),
            Reason::UnderCover => self.first(&["headroom", "open_sky"]),
            Reason::Slope => self.first(&["slope", "max_slope"]),
            Reason::Field => self.first(&["where"]),
            Reason::Painted => self.first(&["strokes"]),
            Reason::Avoided => self.first(&["avoid"]),
            Reason::KeptAway => self.first(&["away"]),
            Reason::OutsideBand => self.of_band().or_else(|| self.first(&["near"])),
            Reason::FarFromWall | Reason::NoWall => self.first(&["against"]),
            // Such as `spacing`, `mask` and `noise`.
            other => self.first(&[other.name()]),
        }
    }
}
