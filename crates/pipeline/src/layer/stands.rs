//! Lays out a family's stands, and checks that its species can fill every rank.

use super::{centres::Centres, chain::Pitch, ground::Stage, rung, shortfall};
use crate::{Result, family::Stock};
use std::collections::BTreeMap;
use strew_features::{Layout, Ranks, Woodland, assign_species, missing_rank, odd_species};
use strew_geometry::{Outline, OutlinePiece, Shape};
use strew_model::{
    Address, Diagnostic, Tile,
    settings::{Front, StandAmount, Stands},
};
use strew_runner::Artifact;

pub(super) fn woodland(
    stage: &Stage,
    stock: &Stock,
    stands: &Stands,
    name: &str,
    address: Address,
) -> Result<Artifact<Woodland>> {
    let (species, address) = (eligible(stage, stock, stands)?, address.named("stands"));
    let layout = match stands.amount {
        StandAmount::Size(size) => Layout::Sized { address, size, species },
        StandAmount::Count(count) => {
            let centres = Centres { stage, pitch: &Pitch::whole(stage), subject: format!("{name}/stands"), address };
            let (found, account) =
                centres.by_count(count, rung(0.65 * (stage.coverage.area / count as f64).sqrt(), 4.0))?;
            if (found.len() as u64) < count {
                let what = format!("`{name}` found room for {} of {count} stands", found.len());
                stage.context.note(stage.at("stands", shortfall::with_cause(what, &account)));
            }
            Layout::Listed(assign_species(&found, &species))
        }
    };
    let (region, depth) = match &stands.front {
        Front::Region => {
            let bounds = stage.coverage.bounds;
            let whole = Shape::Box { center: bounds.centre(), size: bounds.size(), angle: 0.0 };
            (Some(if let [region] = &stage.layer.site.within[..] { region.shape.clone() } else { whole }), 0.0)
        }
        Front::Nodes { depth, .. } | Front::Path { depth, .. } => (None, *depth),
    };
    let ranks =
        (!stands.rank_heights.is_empty()).then(|| Ranks { heights: stands.rank_heights.clone(), region, depth });
    Ok(stage.context.runner.lend_value(&format!("the stands of `{name}`"), Woodland { layout, ranks }))
}

/// The species that have an asset for every rank. There is no substitute for the others: they are left out and named.
fn eligible(stage: &Stage, stock: &Stock, stands: &Stands) -> Result<Vec<Address>> {
    let choices = &stock.menu.choices;
    let names: Vec<&str> =
        choices.iter().map(|choice| stock.assets[usize::from(choice.asset)].species.as_str()).collect();
    if let Some(oddity) = odd_species(&names) {
        let warning = Diagnostic::warning(format!("the species of family `{}` look wrong: {oddity}", stock.name));
        stage.context.note(
            stage.at("stands", warning.help("`strew assets` shows them, and the family's `species` pattern sets them")),
        );
    }
    let all: BTreeMap<&str, Address> = names.into_iter().zip(choices.iter().map(|choice| choice.species)).collect();
    let (mut eligible, mut left_out) = (Vec::new(), Vec::new());
    for (name, species) in all {
        match missing_rank(choices, species, &stands.rank_heights) {
            Some([low, high]) => left_out.push(format!("{name} (none from {low} to {high} m)")),
            None => eligible.push(species),
        }
    }
    let about_ranks = |diagnostic: Diagnostic| {
        stage.at(
            "stands.rank_heights",
            diagnostic.help("widen the ranks or the family's `scale` or `size`, or add assets"),
        )
    };
    if eligible.is_empty() {
        let message =
            format!("no species of family `{}` has an asset for every rank: {}", stock.name, left_out.join(", "));
        return Err(about_ranks(Diagnostic::error(message)).into());
    }
    if !left_out.is_empty() {
        let message = format!("species left out of the stands of `{}`: {}", stage.layer.name, left_out.join(", "));
        stage.context.note(about_ranks(Diagnostic::warning(message)));
    }
    Ok(eligible)
}

/// What the ranks run away from near a tile, if that is not the front of the region.
pub(super) fn front(stage: &Stage, tile: Tile) -> Result<Option<Artifact<Outline>>> {
    let Some(stands) = stage.layer.stands.as_ref().filter(|stands| !stands.rank_heights.is_empty()) else {
        return Ok(None);
    };
    match &stands.front {
        Front::Region => Ok(None),
        Front::Nodes { from, depth } => {
            stage.outline("stands.from", from, tile, depth * stands.rank_heights.len() as f64).map(Some)
        }
        Front::Path { points, .. } => {
            let piece = |ends: &[glam::DVec2]| OutlinePiece {
                corners: [ends[0], ends[1], ends[1]],
                pad: 0.0,
                span: [0.0; 2],
                is_wall: false,
            };
            Ok(Some(
                stage.context.runner.lend_value("`stands.path`", Outline::new(points.windows(2).map(piece).collect())),
            ))
        }
    }
}
