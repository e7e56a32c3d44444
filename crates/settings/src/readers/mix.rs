//! A layer's `family`, or its `[[layer.mix]]`.

use super::{grouping, scope::Scope};
use crate::{
    declaration::Group,
    document::{Table, Value},
    keys::{layer, mix_entry},
};
use strew_model::{Code, settings::MixEntry};

/// Lets shares that add up to 1 in decimal fall just short of it in binary.
const SHARE_TOLERANCE: f64 = 1e-9;

pub fn read(table: &Table, scope: &Scope) -> Option<Vec<MixEntry>> {
    let help = r#"add `family = "NAME"`, or a `[[layer.mix]]` for each family"#;
    let given = table.need_one_of(&[layer::FAMILY.name(), layer::MIX.name()], help);
    let groupings = table.names_in(Group::Grouping);
    if let Some(entries) = given.as_ref().filter(|given| given.is(layer::MIX)) {
        for grouping in groupings.into_iter().filter_map(|name| table.get_named(name)) {
            let message = format!("`{}` cannot be on a layer that has a mix", grouping.key);
            grouping.error(Code::ConflictingKeys, message, "move it under the `[[layer.mix]]` of the family to group");
        }
        return mix(entries, scope);
    }
    let family = given.and_then(|name| match name.nodes().len() {
        1 => scope.family(&name.items().next()?),
        _ => name.expected("one name", "add a `[[layer.mix]]` for each family"),
    });
    let grouping = grouping::read(table, family.as_deref(), scope);
    // The settings hold a plain family as a mix of one, so its places are found that way too.
    for name in [layer::FAMILY.name()].into_iter().chain(groupings) {
        table.alias(name, &format!("{}.0.{name}", layer::MIX.name()));
    }
    let (weight, max_share) = (mix_entry::WEIGHT.default, mix_entry::MAX_SHARE.default);
    Some(vec![MixEntry { family: family?, weight, max_share, grouping: grouping?, fields: Vec::new() }])
}

fn mix(value: &Value, scope: &Scope) -> Option<Vec<MixEntry>> {
    let mut seen = std::collections::BTreeSet::new();
    let entries = value.non_empty_list(|item| {
        item.table(&mix_entry::TABLE, |table| {
            let family = table.read_with(mix_entry::FAMILY, |name| {
                let family = scope.family(name)?;
                if !seen.insert(family.clone()) {
                    let message = format!("`{family}` is in this mix twice");
                    return name.refuse_as(Code::DuplicateName, message, "keep one, and raise its `weight`");
                }
                Some(family)
            });
            Some(MixEntry {
                weight: table.read_or_default(mix_entry::WEIGHT),
                max_share: table.read_or_default(mix_entry::MAX_SHARE),
                fields: table.read_items(mix_entry::WHERE, |item| scope.share_field(item)),
                grouping: grouping::read(table, family.as_deref(), scope)?,
                family: family?,
            })
        })
    })?;
    let total: f64 = entries.iter().map(|entry| entry.max_share).sum();
    if total < 1.0 - SHARE_TOLERANCE {
        let message = format!("the `max_share`s add up to {}, so the mix cannot fill the layer", total as f32);
        return value.refuse(message, "raise them to a total of 1 or more, or leave one family without");
    }
    Some(entries)
}
