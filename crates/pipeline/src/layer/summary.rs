//! A layer's figures, and warnings for rules that had no effect.

use super::{chain::Pitch, ground::Stage, part::Part, rung, shortfall};
use crate::{
    FamilyReport, LayerReport, Result,
    jobs::summary::{Nearest, Uniform},
};
use std::{collections::BTreeMap, sync::Arc};
use strew_gate::{Field, Yield};
use strew_model::{
    Census, Diagnostic, Severity, Tile,
    settings::{Amount, Grouping},
};
use strew_topup::Account;

/// Nearest-neighbour distances are taken over whole tiles, in order, until they hold this many props.
const SAMPLE: u64 = 5000;
/// A grouping that leaves props at more than this share of a uniform draw's distance has changed nothing.
const UNGROUPED: f64 = 0.8;

pub(super) fn summarise(stage: &Stage, parts: &[Part], census: Census) -> Result<LayerReport> {
    let mut account = Account::default();
    parts.iter().for_each(|part| account.absorb(&part.account));
    let (mut families, is_judged) = (BTreeMap::new(), stage.context.options.narrowing.judges(stage.layer));
    for (entry, mix) in stage.layer.mix.iter().enumerate() {
        let own: Vec<&Part> = parts.iter().filter(|part| part.stock.name == mix.family).collect();
        let placed: u64 = own.iter().map(|part| part.account.kept).sum();
        let [nearest, uniform_nearest] =
            if placed < 2 || !is_judged { [None; 2] } else { nearest(stage, &mix.family, &own, placed)? };
        if let Some((nearest, uniform)) = nearest.zip(uniform_nearest).filter(|(own, even)| *own > UNGROUPED * even)
            && mix.grouping != Grouping::Even
        {
            let message = format!(
                "grouping changed nothing for `{}`: its props are {nearest:.2} m apart, and a uniform draw's {uniform:.2} m",
                mix.family
            );
            let key =
                format!("mix.{entry}.{}", if matches!(mix.grouping, Grouping::Bands(_)) { "bands" } else { "patches" });
            stage.context.note(
                stage
                    .at(&key, Diagnostic::warning(message).help("use fewer or tighter groups, or a smaller `spacing`")),
            );
        }
        let share = placed as f64 / account.kept.max(1) as f64;
        families.insert(mix.family.clone(), FamilyReport { placed, share, nearest, uniform_nearest });
    }
    if is_judged {
        warn_of_idle_rules(stage, &account);
    }
    let mut rejected: BTreeMap<&str, u64> =
        account.refused.iter().map(|(reason, count)| (reason.name(), *count)).collect();
    rejected.extend((account.spare > 0).then_some((LayerReport::NOT_NEEDED, account.spare)));
    Ok(LayerReport {
        name: stage.layer.name.clone(),
        requested: parts.iter().map(|part| part.requested).sum(),
        placed: account.kept,
        candidates: account.candidates(),
        rejected,
        families,
        poses: census.poses,
        gaps: census.gaps,
        cover: None,
    })
}

fn nearest(stage: &Stage, family: &str, parts: &[&Part], placed: u64) -> Result<[Option<f64>; 2]> {
    let on = |tile: &Tile| {
        parts.iter().filter_map(|part| part.kept.get(tile)).filter(|kept| kept.count > 0).collect::<Vec<_>>()
    };
    let mut held = 0;
    let mut tiles = Vec::new();
    for tile in &stage.coverage.tiles {
        if held >= SAMPLE {
            break;
        }
        held += on(tile).iter().map(|kept| kept.count).sum::<u64>();
        tiles.push(*tile);
    }
    let mut pitch = Pitch::whole(stage);
    // Being drawn to something is a grouping too, so the uniform draw goes without.
    Arc::make_mut(&mut pitch.rules).controls.near.clear();
    let tries = rung(1.5 * placed as f64 / stage.coverage.area.max(1e-6), 1.0);
    let field = Field {
        address: stage.address.named("uniform"),
        rate: Yield { spacing: 0.0, taken: 0.0 },
        density: tries,
        tries,
    };
    let subject = format!("{}/{family}/uniform", stage.layer.id);
    let uniform = stage.context.each(&subject, &tiles, |&tile| {
        stage.context.run(&subject, Some(tile), &Uniform { draw: pitch.draw(stage, tile, &field)? })
    })?;
    let placed = tiles.iter().flat_map(on).map(|kept| kept.placed).collect();
    Ok(*stage.context.get(&subject, None, &Nearest { placed, uniform })?)
}

fn warn_of_idle_rules(stage: &Stage, account: &Account) {
    let (layer, controls) = (stage.layer, &stage.layer.controls);
    if account.kept == 0 {
        let place = stage.context.place(&format!("{}.{}", stage.key, shortfall::amount_key(layer)));
        let is_told = |note: &Diagnostic| note.severity == Severity::Error && note.place.as_deref() == place;
        if !matches!(layer.amount, Amount::Hide(_)) && !stage.context.notes().iter().any(is_told) {
            stage.context.note(shortfall::with_cause(format!("`{}` placed nothing", layer.name), account).at(place));
        }
        return;
    }
    let idle = stage.rules.refusing_keys().filter(|(_, reason)| !account.refused.contains_key(reason));
    let is_far = |near: &strew_model::settings::Near| {
        !stage.bounds_of(&near.to).grown(near.distance + near.fade).overlaps(stage.coverage.bounds)
    };
    for key in idle.map(|rule| rule.0).chain(controls.near.iter().any(is_far).then_some("near")) {
        let warning = Diagnostic::warning(format!("`{key}` had no effect on `{}`", layer.name));
        stage.context.note(stage.at(key, warning.help("check that it lies on the layer's ground, or remove it")));
    }
}
