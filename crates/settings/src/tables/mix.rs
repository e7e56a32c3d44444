//! A layer's `family`, or its `[[layer.mix]]`.

use super::{
    grouping::{self, GROUPINGS},
    scope::Scope,
};
use crate::document::{Bounds, Table, Value};
use strew_model::settings::MixEntry;

pub fn read(layer: &Table, scope: &Scope) -> Option<Vec<MixEntry>> {
    let help = r#"add `family = "NAME"`, or a `[[layer.mix]]` for each family"#;
    let given = layer.need_one_of(&["family", "mix"], help);
    if let Some(("mix", entries)) = &given {
        for stray in GROUPINGS.into_iter().filter_map(|key| layer.get(key)) {
            let help = "move it under the `[[layer.mix]]` of the family to group";
            stray.error(format!("`{}` cannot be on a layer that has a mix", stray.key), help);
        }
        return mix(entries, scope);
    }
    let family = given.and_then(|(_, name)| match name.nodes().len() {
        1 => scope.family(&name.items().next()?),
        _ => name.expected("one name", "add a `[[layer.mix]]` for each family"),
    });
    let grouping = grouping::read(layer, family.as_deref(), scope);
    // The settings hold a plain family as a mix of one, so its places are found that way too.
    for key in ["family"].into_iter().chain(GROUPINGS) {
        layer.alias(key, &format!("mix.0.{key}"));
    }
    Some(vec![MixEntry { family: family?, weight: 1.0, max_share: 1.0, grouping: grouping? }])
}

fn mix(value: &Value, scope: &Scope) -> Option<Vec<MixEntry>> {
    let mut seen = std::collections::BTreeSet::new();
    let entries = value.filled_list(|item| {
        item.table(|table| {
            let family = table.required("family", r#"add `family = "NAME"`"#, |name| {
                let family = scope.family(name)?;
                if !seen.insert(family.clone()) {
                    return name.refuse(format!("`{family}` is in this mix twice"), "keep one, and raise its `weight`");
                }
                Some(family)
            });
            Some(MixEntry {
                weight: table.number("weight", Bounds::positive(1e6)).unwrap_or(1.0),
                max_share: table.number("max_share", Bounds::positive(1.0)).unwrap_or(1.0),
                grouping: grouping::read(table, family.as_deref(), scope)?,
                family: family?,
            })
        })
    })?;
    let total: f64 = entries.iter().map(|entry| entry.max_share).sum();
    if total < 1.0 - 1e-9 {
        let message = format!("the `max_share`s add up to {}, so the mix cannot fill the layer", total as f32);
        return value.refuse(message, "raise them to a total of 1 or more, or leave one family without");
    }
    Some(entries)
}
