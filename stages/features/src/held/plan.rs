//! Sorts a layer's edits into props to delete, props to seat, and edits that cannot hold.

use super::{
    effects::EditEffects,
    prop::{HeldProp, Original, prop_is_gone},
};
use crate::{MeasuredFamily, PartPlan};
use std::collections::BTreeMap;
use strew_geometry::Rect;
use strew_model::{
    Action, Code, Diagnostic, PropEdit, Target,
    settings::{Amount, Layer},
};

/// Seating rounds a prop's spot by far less than this many metres.
const SPOT_ROUNDING: f64 = 0.01;

/// A layer's edits: seat each of `groups`, `refuse` the props that fail, and then `finish`.
pub struct EditPlan<'a> {
    parts: &'a [PartPlan],
    edits: &'a [&'a PropEdit],
    originals: &'a BTreeMap<u64, Original>,
    effects: EditEffects,
    held: Vec<HeldProp>,
    /// By id, the reason for each edit that cannot be carried out.
    failures: BTreeMap<u64, Diagnostic>,
}

/// Held props of one family whose originals are in one part. They are seated as a part of their own.
pub struct HeldGroup<'a> {
    pub name: String,
    /// The part that their originals are in, if they have any.
    pub from: Option<usize>,
    pub family: &'a str,
    pub props: Vec<&'a HeldProp>,
    /// Holds the centre of every prop.
    pub bounds: Rect,
}

impl<'a> EditPlan<'a> {
    /// `originals` are by id, and `families` are all that the pipeline uses.
    pub fn new(
        layer: &Layer,
        parts: &'a [PartPlan],
        edits: &'a [&'a PropEdit],
        originals: &'a BTreeMap<u64, Original>,
        families: &[&MeasuredFamily],
    ) -> Self {
        let (mut effects, mut held, mut failures) = (EditEffects::default(), Vec::new(), BTreeMap::new());
        let refusal = |why: &str, help: &str| Some(Code::EditNotHeld.warning(why).help(help));
        for &edit in edits {
            let original = originals.get(&edit.id);
            let failure = match (&edit.edit.action, original) {
                _ if matches!(layer.amount, Amount::Hide(_)) => refusal(
                    "it is cover, whose props close a seam together",
                    "change the layer's `seed` or the family's `scale` instead",
                ),
                (Action::Keep(_), Some(original)) if parts[original.part].pattern.is_piled() => refusal(
                    "it is in a pile or a fill, whose members hold each other up",
                    "delete it instead, or move the pile with the layer's `without` or `seed`",
                ),
                (Action::Keep(_), None) if matches!(layer.amount, Amount::Fill(_)) => refusal(
                    "its layer is a fill, whose members hold each other up",
                    "raise `fill`, or use another layer",
                ),
                (Action::Keep(_), _) if matches!(layer.amount, Amount::Run(_)) => refusal(
                    "it is in a run, whose pieces are fitted to each other",
                    "delete it instead, or change the run's `along` or `gaps`",
                ),
                (Action::Delete | Action::DeleteHeld(_), Some(original)) => {
                    effects.delete(edit.id, original);
                    None
                }
                (Action::Delete | Action::DeleteHeld(_), None) => Some(prop_is_gone()),
                (Action::Keep(keep), _) => {
                    let family_of = |original: &Original| {
                        families.iter().copied().find(|family| family.name == parts[original.part].family)
                    };
                    let original = original.and_then(|original| Some((original, family_of(original)?)));
                    HeldProp::new(edit, keep, original, layer, families).map(|prop| held.push(prop)).err()
                }
            };
            failures.extend(failure.map(|failure| (edit.id, failure)));
        }
        Self { parts, edits, originals, effects, held, failures }
    }

    /// In the order that they are seated. Each keeps out of those before it.
    pub fn groups(&self, layer: &Layer) -> Vec<HeldGroup<'_>> {
        let mut groups: BTreeMap<(Option<usize>, &str), Vec<&HeldProp>> = BTreeMap::new();
        self.held.iter().for_each(|prop| groups.entry((prop.from, &prop.family)).or_default().push(prop));
        let mut all = Vec::new();
        for ((from, family), props) in groups {
            let name = format!("{}/edited-{}/{family}", layer.id, from.map_or(0, |part| part + 1));
            let bounds = Rect::of(props.iter().map(|prop| prop.proposal.at)).grown(SPOT_ROUNDING);
            all.push(HeldGroup { name, from, family, props, bounds });
        }
        all
    }

    /// Records that a held prop did not seat, or had no room.
    pub fn refuse(&mut self, id: u64, obstacle: impl std::fmt::Display) {
        let help = "move it elsewhere with `strew edit move`, or remove the edit with `strew edit clear`";
        self.failures.insert(id, Code::EditNotHeld.warning(format!("it is refused as {obstacle}")).help(help));
    }

    /// What the edits that hold do to the layer's parts, and by id, a warning for each that does not.
    pub fn finish(mut self) -> (EditEffects, BTreeMap<u64, Diagnostic>) {
        for prop in self.held.iter().filter(|prop| !self.failures.contains_key(&prop.proposal.id)) {
            let original = self.originals.get(&prop.proposal.id);
            self.effects.replace(prop.proposal.id, original);
            if let Some(part) = original.map(|original| original.part).or_else(|| counted_part(self.parts, prop)) {
                self.effects.count_toward(part, original.and_then(|original| original.seated.home));
            }
        }
        let warnings = self.edits.iter().filter_map(|&PropEdit { id, edit, .. }| {
            let failure = self.failures.remove(id)?;
            let warning =
                Code::EditNotHeld.warning(format!("the edit of `{}` does not hold: {}", edit.id, failure.message));
            Some((*id, Diagnostic { help: failure.help, ..warning }.at(Some(&edit.place))))
        });
        (self.effects, warnings.collect())
    }
}

/// The part that a held prop with no original counts toward: the last with a count or a density, of its own family if any is.
fn counted_part(parts: &[PartPlan], prop: &HeldProp) -> Option<usize> {
    let has_count =
        |part: &PartPlan| matches!(part.target, Target::Count(_) | Target::Density { .. }) && !part.pattern.is_piled();
    (0..parts.len())
        .filter(|&number| has_count(&parts[number]))
        .max_by_key(|&number| (matches!(parts[number].target, Target::Count(_)), parts[number].family == prop.family))
}
