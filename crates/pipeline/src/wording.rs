//! The words of `--explain`: a job's fields as the keys that people type.

use crate::layer::amount_key;
use strew_model::settings::Layer;
use strew_runner::{Change, Rerun};

/// Stands for `count`, `density` or the like, since a job does not know which its layer has.
const AMOUNT: &str = "`amount`";

pub(crate) fn describe(change: &Change) -> String {
    let mut fields: Vec<&str> = change.path.split('.').collect();
    fields.retain(|field| !["draw", "rules", "controls", "site", "axes"].contains(field));
    let phrase = match fields[..] {
        ["slope", "range"] if change.old[0] == change.new[0] => {
            return Change { path: change.path, old: &change.old[1], new: &change.new[1] }.of("max_slope");
        }
        [key @ ("slope" | "altitude"), "range"] => return change.of(key),
        [key @ ("on" | "within" | "without" | "avoid" | "ignore" | "audit" | "hide"), ..] => return change.of(key),
        ["masks", ref rest @ ..] => return change.of(&[&["mask"][..], rest].concat().join(".")),
        ["slope" | "altitude" | "noise" | "near" | "away" | "stations" | "sink", ..] => {
            return change.of(&fields.join("."));
        }
        ["band"] => return change.of("distance"),
        ["square", ..] => return change.of("tile_size"),
        ["keep_up"] => return change.of("keep_up"),
        ["count"] => return change.of("amount"),
        ["field", "density" | "tries"] => return format!("the number of candidates to try for {AMOUNT} changed"),
        ["assets", "choices", "scale"] | ["sizes", ..] => "the family's `scale` or `size` changed",
        ["assets", "choices", "weight"] => "`weights` changed",
        ["assets", "choices", "species"] => "`species` changed",
        ["assets", ..] => "the family's assets changed",
        ["world" | "address" | "seed"] | ["field", "address"] => "`seed` changed",
        ["field", "rate", "taken"] => "the share of the families before it changed",
        ["window", ..] => "the area that it covers changed",
        ["radius"] => "the size of the props changed",
        ["cut", ..] => "the layer takes other props from this tile",
        ["per_node"] => "the layer changed to or from `count_each`",
        ["patches", ..] => "the patches moved",
        ["members"] if change.new.is_number() => "the number of props in a patch changed",
        ["members", ..] | ["at" | "id" | "normal" | "rank" | "group"] => "the pile's site or members changed",
        ["scenes" | "heightmaps"] => "the list of level files changed",
        ["names", ..] => "the names that it is measured from changed",
        ["deleted"] => "the hand edits changed",
        ["around" | "earlier" | "neighbours" | "platforms" | "props"] | [.., "footprints" | "placed"] => {
            "the props nearby changed"
        }
        ["tiles" | "uniform" | "spots" | "groups"] => "the layer's tiles changed",
        _ => return change.of(change.field()),
    };
    phrase.into()
}

/// Names the key that says how many props each rerun's layer wants.
pub(crate) fn name_amounts(mut reruns: Vec<Rerun>, layers: &[Layer]) -> Vec<Rerun> {
    for rerun in &mut reruns {
        let owners = layers.iter().filter(|layer| rerun.subject.starts_with(&layer.id));
        let key = format!("`{}`", owners.max_by_key(|layer| layer.id.len()).map_or("count", amount_key));
        rerun.reasons.iter_mut().for_each(|reason| *reason = reason.replace(AMOUNT, &key));
    }
    reruns
}
