//! Carries out a layer's hand edits.
//!
//! The layer is first placed without them, which tells what each edited prop is. Then the held props (pinned, moved or
//! swapped) are seated as parts of their own, and the layer is placed again around them. The originals still take part
//! in the contest for spacing and are only dropped after it, so an edit changes no more than it must.

mod seating;
mod wish;

use super::{
    chain::Plan,
    ground::Stage,
    part::Part,
    recipe::{Recipe, Target},
};
use crate::{
    Result,
    context::Context,
    edits::{self, PropEdit},
    jobs::{Neighbours, topup},
};
use std::collections::BTreeMap;
use strew_geometry::Rect;
use strew_model::{Action, Diagnostic, Reason, Seated, Seats, Tile, settings::Amount};
use strew_runner::Artifact;
use strew_topup::Verdicts;

/// An edited prop as the layer placed it.
struct Original {
    /// Indexes the layer's recipes and parts.
    part: usize,
    tile: Tile,
    seated: Seated,
    /// A station's facing.
    yaw: Option<f32>,
}

/// What the edits ask of a layer's ordinary parts, which it knows by their number.
#[derive(Default)]
pub(super) struct Hand<'a> {
    /// Each with the part that its props came from, if they came from any.
    held: Vec<(Option<usize>, Part<'a>)>,
    deleted: BTreeMap<(usize, Tile), Vec<u64>>,
    /// The originals of held props; under `None`, those that could come up anywhere.
    replaced: BTreeMap<Option<(usize, Tile)>, Vec<u64>>,
    /// How many held props count toward each part, and toward which node under `count_each`.
    credit: BTreeMap<(usize, Option<u64>), u64>,
}

impl<'a> Hand<'a> {
    pub fn deleted(&self, part: usize, tile: Tile) -> Vec<u64> {
        sorted(self.deleted.get(&(part, tile)).into_iter().flatten())
    }

    pub fn credit(&self, part: usize, home: Option<u64>) -> u64 {
        self.credit.get(&(part, home)).copied().unwrap_or_default()
    }

    /// The held props that a part keeps out of from the start, as it did of their originals. Piles keep out of all.
    pub fn before(&self, plan: &Plan) -> impl Iterator<Item = &Part<'a>> {
        let (number, is_pile) = (plan.number(), plan.recipe.pattern.is_piled());
        self.held.iter().filter(move |(from, _)| is_pile || from.is_some_and(|from| from < number)).map(|held| &held.1)
    }

    /// Drops the originals of held props from a tile, and whatever is in their way.
    pub fn make_room(
        &self,
        plan: &Plan,
        tile: Tile,
        seats: Artifact<Seats>,
        verdicts: Artifact<Verdicts>,
    ) -> Result<Artifact<Verdicts>> {
        let (stock, spacing, size) = (plan.stock, plan.stage.layer.spacing, plan.context.settings.tile_size);
        let rect: Rect = tile.rect(size).intersection(plan.pitch.coverage.bounds);
        let held: Vec<Neighbours> =
            self.held.iter().filter_map(|(_, part)| part.neighbours(rect, stock.radius, spacing, size)).collect();
        let edited =
            sorted([None, Some((plan.number(), tile))].iter().filter_map(|key| self.replaced.get(key)).flatten());
        if held.is_empty() && edited.is_empty() {
            return Ok(verdicts);
        }
        plan.run(
            tile,
            &topup::MakeRoom { seats, verdicts, assets: stock.catalogue, rest: stock.family.rest, held, edited },
        )
    }
}

fn sorted<'i>(ids: impl Iterator<Item = &'i u64>) -> Vec<u64> {
    let mut ids: Vec<u64> = ids.copied().collect();
    ids.sort_unstable();
    ids
}

/// A layer's parts with its edits carried out.
pub(super) struct Amended<'a> {
    /// The held props come first.
    pub parts: Vec<Part<'a>>,
    pub held_parts: usize,
    pub unmet: BTreeMap<u64, Diagnostic>,
}

/// Calls `place` until every edit that can be carried out has been.
pub(super) fn place_with_edits<'a, 'b>(
    stage: &mut Stage<'a, 'b>,
    index: usize,
    recipes: &[Recipe<'a>],
    place: impl Fn(&Stage<'a, 'b>) -> Result<Vec<Part<'a>>>,
) -> Result<Amended<'a>> {
    let context = stage.context;
    let edits: Vec<&PropEdit> = edits::all(context)?.iter().filter(|edit| edit.layer == index).collect();
    let notes = context.notes().len();
    let mut parts = place(stage)?;
    let (mut originals, mut unmet) = (BTreeMap::new(), BTreeMap::new());
    // A prop that only came up because of one edit may have an edit of its own.
    for round in 0..edits.len() {
        let wanted = sorted(edits.iter().map(|edit| &edit.id).filter(|id| !originals.contains_key(*id)));
        let found = find(context, &parts, &wanted)?;
        if round > 0 && found.is_empty() {
            break;
        }
        originals.extend(found);
        // Held props are seated with no regard to the last round's.
        stage.hand = Hand::default();
        let (hand, failures) = context.undivided(|| arrange(stage, recipes, &edits, &originals))?;
        (stage.hand, unmet) = (hand, failures);
        if round == 0 && unmet.len() == edits.len() {
            break;
        }
        context.retract_notes(notes);
        parts = place(stage)?;
    }
    edits.iter().filter_map(|edit| unmet.get(&edit.id)).for_each(|warning: &Diagnostic| context.note(warning.clone()));
    for (part, recipe) in parts.iter_mut().zip(recipes) {
        let dropped = |reason| part.account.refused.get(&reason).copied().unwrap_or_default();
        let unwanted = match recipe.target {
            Target::All => 0,
            Target::Density { .. } => dropped(Reason::Deleted) + dropped(Reason::Edited),
            _ => dropped(Reason::Deleted),
        };
        part.requested = part.requested.saturating_sub(unwanted);
    }
    let held = std::mem::take(&mut stage.hand).held;
    Ok(Amended { held_parts: held.len(), parts: held.into_iter().map(|held| held.1).chain(parts).collect(), unmet })
}

/// Those of `ids`, which are sorted, that a part keeps: each with its tile.
pub(super) fn kept_among(context: &Context, part: &Part, ids: &[u64]) -> Result<Vec<(Tile, Seated)>> {
    let tiles: Vec<_> = part.kept.iter().filter(|(_, kept)| kept.count > 0 && !ids.is_empty()).collect();
    let found = context.each(&part.name, &tiles, |&(&tile, kept)| {
        let job = topup::Find { seats: kept.seats, selection: kept.selection, edited: ids.to_vec() };
        Ok(context.get(&part.name, Some(tile), &job)?.iter().map(|seated| (tile, *seated)).collect::<Vec<_>>())
    })?;
    Ok(found.concat())
}

fn find(context: &Context, parts: &[Part], ids: &[u64]) -> Result<BTreeMap<u64, Original>> {
    let mut found = BTreeMap::new();
    for (number, part) in parts.iter().enumerate() {
        for (tile, seated) in kept_among(context, part, ids)? {
            let offers = part.tried.get(&tile).map(|tried| context.load(tried.offers)).transpose()?;
            let yaw = offers.and_then(|offers| offers.spots.iter().find(|spot| spot.id == seated.prop.id)?.yaw);
            found.insert(seated.prop.id, Original { part: number, tile, seated, yaw });
        }
    }
    Ok(found)
}

/// Seats the held props, and says why each edit that does not hold does not.
fn arrange<'a>(
    stage: &Stage<'a, '_>,
    recipes: &[Recipe<'a>],
    edits: &[&PropEdit],
    originals: &BTreeMap<u64, Original>,
) -> Result<(Hand<'a>, BTreeMap<u64, Diagnostic>)> {
    let (mut hand, mut wishes, mut unmet) = (Hand::default(), Vec::new(), BTreeMap::new());
    for &edit in edits {
        let original = originals.get(&edit.id);
        let trouble = match (&edit.edit.action, original) {
            _ if matches!(stage.layer.amount, Amount::Hide(_)) => Some(
                Diagnostic::warning("it is cover, whose props close a seam together")
                    .help("change the layer's `seed` or the family's `scale` instead"),
            ),
            (_, Some(original)) if recipes[original.part].pattern.is_piled() => Some(
                Diagnostic::warning("it is in a pile, whose members hold each other up")
                    .help("change the band's `pile_share`, or move the pile with the layer's `without` or `seed`"),
            ),
            (Action::Delete, Some(original)) => {
                hand.deleted.entry((original.part, original.tile)).or_default().push(edit.id);
                None
            }
            (Action::Delete, None) => Some(wish::gone()),
            (Action::Keep(keep), _) => {
                wish::wish(stage, recipes, edit, keep, original)?.map(|wish| wishes.push(wish)).err()
            }
        };
        unmet.extend(trouble.map(|trouble| (edit.id, trouble)));
    }
    hand.held = seating::seat(stage, &wishes, &mut unmet)?;
    for wish in wishes.iter().filter(|wish| !unmet.contains_key(&wish.proposal.id)) {
        let original = originals.get(&wish.proposal.id);
        hand.replaced
            .entry(original.map(|original| (original.part, original.tile)))
            .or_default()
            .push(wish.proposal.id);
        let counted = recipes
            .iter()
            .enumerate()
            .filter(|(_, recipe)| matches!(recipe.target, Target::Count(_)) && !recipe.pattern.is_piled());
        let own_family = || Some((counted.max_by_key(|(_, recipe)| recipe.stock.name == wish.stock.name)?.0, None));
        if let Some(share) = original.map(|original| (original.part, original.seated.home)).or_else(own_family) {
            *hand.credit.entry(share).or_default() += 1;
        }
    }
    let told = edits.iter().filter_map(|&PropEdit { id, edit, .. }| {
        let trouble = unmet.remove(id)?;
        let message = format!("the edit of `{}` does not hold: {}", edit.id, trouble.message);
        Some((*id, Diagnostic { help: trouble.help, ..Diagnostic::warning(message) }.at(Some(&edit.place))))
    });
    Ok((hand, told.collect()))
}
