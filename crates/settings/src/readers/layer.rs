//! `[[layer]]`, and the rules for where its props may be.

use super::{
    amount, controls, grouping, mix, region,
    scope::{LayerName, Scope},
};
use crate::{
    declaration::Group,
    document::{Table, Value},
    keys::layer,
};
use strew_model::{
    Code,
    settings::{Amount, Grouping, Layer, MixEntry, Rest, Site},
};

pub fn read(table: &Table, scope: &mut Scope) -> Option<Layer> {
    let mix = mix::read(table, scope);
    let amount = amount::read(table, scope);
    let site = site(table, scope);
    let controls = controls::read(table, scope);
    let stands = table.read_table(layer::STANDS, |stands| grouping::stands(stands, scope));
    let spacing = table.read_or_default(layer::SPACING);
    let seed = table.read_or_default(layer::SEED);

    // The layer is named last, so that none of its own picks can name it.
    let id = table.get(layer::ID);
    let name = table.get(layer::NAME).or_else(|| table.get(layer::FAMILY).filter(Value::is_text));
    let name = name.or_else(|| table.need(layer::NAME, r#"add `name = "litter"`, or whatever describes it"#));
    let names = name.and_then(|name| scope.add_layer(&name, id.as_ref().unwrap_or(&name)));

    if let (Some(mix), Some(amount)) = (&mix, &amount) {
        check_mix_suits_amount(table, scope, mix, amount);
        check_contact_keys(table, scope, mix, amount);
    }
    if matches!(&amount, Some(Amount::Stations(stations)) if stations.spacing < spacing) {
        let message = "`spacing` is wider than the stations' own, so some will be refused";
        table.get(layer::SPACING)?.warn(Code::ConflictingKeys, message, "lower it, or remove it");
    }
    let LayerName { name, id } = names?;
    Some(Layer { name, id, seed, mix: mix?, amount: amount?, spacing, site: site?, controls, stands })
}

fn site(table: &Table, scope: &Scope) -> Option<Site> {
    let on = table.read_with(layer::ON, |on| on.non_empty_list(|item| scope.surface(item)));
    let open_sky = table.read_or_default(layer::OPEN_SKY);
    if open_sky {
        table.no_effect(&[layer::HEADROOM.name()], "under open sky", "add `open_sky = false`, or remove it");
    }
    Some(Site {
        open_sky,
        headroom: table.read(layer::HEADROOM).filter(|_| !open_sky).unwrap_or(layer::HEADROOM.default),
        within: region::read_all(table, layer::WITHIN, scope),
        without: region::read_all(table, layer::WITHOUT, scope),
        avoid: table.read_items(layer::AVOID, |item| scope.surface(item)),
        against: table
            .read_with(layer::AGAINST, |it| it.non_empty_list(|item| scope.surface(item)))
            .unwrap_or_default(),
        collide: table.read_or_default(layer::COLLIDE),
        on: on?,
    })
}

fn check_mix_suits_amount(table: &Table, scope: &Scope, mix: &[MixEntry], amount: &Amount) {
    let grouped = mix.iter().any(|entry| entry.grouping != Grouping::Even);
    let own_grouping = table.names_in(Group::Grouping).into_iter().find_map(|name| table.get_named(name));
    let grouping = own_grouping.or_else(|| table.get(layer::MIX)).filter(|_| grouped);
    let is_only_piled = mix.iter().all(|entry| matches!(entry.grouping, Grouping::Even | Grouping::Piles(_)));
    if grouped && is_only_piled && !table.has(layer::STANDS) {
        if let Some(value) =
            grouping.filter(|_| matches!(amount, Amount::Stations(_) | Amount::Hide(_) | Amount::Fill(_)))
        {
            let help = "give the layer one of those, or remove `piles`";
            value.error(Code::ConflictingKeys, "piles need `count`, `density` or `count_each`", help);
        }
    } else if !matches!(amount, Amount::Count(_) | Amount::Density(_)) {
        for value in [grouping, table.get(layer::STANDS)].into_iter().flatten() {
            let help = "give the layer one of those, or remove the grouping";
            value.error(Code::ConflictingKeys, "patches, bands and stands need `count` or `density`", help);
        }
    } else if let (Some(stands), true) = (table.get(layer::STANDS), grouped) {
        let help = "move one of them to a layer of its own";
        stands.error(Code::ConflictingKeys, "`stands` cannot be used with patches, bands or piles", help);
    }
    if let (Amount::Hide(_), Some(value)) = (amount, table.get(layer::FAMILY).or_else(|| table.get(layer::MIX))) {
        let is_not_fallen = |entry: &MixEntry| scope.rest_of(&entry.family).is_some_and(|rest| rest != Rest::Fallen);
        if mix.len() > 1 || mix.iter().any(is_not_fallen) {
            let help = r#"give it one `family` that has `rest = "fallen"`"#;
            value.error(Code::ConflictingKeys, "a `hide` layer takes one fallen family", help);
        }
    }
}

/// Refuses the combinations of `fill`, `against` and `rest` that mean nothing.
fn check_contact_keys(table: &Table, scope: &Scope, mix: &[MixEntry], amount: &Amount) {
    let resting = |wanted: &[Rest]| {
        mix.iter().find_map(|it| Some((&it.family, scope.rest_of(&it.family).filter(|rest| wanted.contains(rest))?)))
    };
    let Some(families) = table.get(layer::FAMILY).or_else(|| table.get(layer::MIX)) else { return };
    match (amount, table.get(layer::AGAINST), resting(&[Rest::Leaning])) {
        (Amount::Fill(_) | Amount::Hide(_), Some(against), _) => {
            let message =
                format!("`against` cannot be used with `{}`, which already says where props go", amount.key());
            against.error(Code::ConflictingKeys, message, "remove `against`, or use `count` or `density`");
        }
        (Amount::Fill(_) | Amount::Hide(_), ..) => {}
        (_, None, Some((family, _))) => {
            let help = r#"add `against = "Wall*"`, or whatever it leans on"#;
            families.error(
                Code::ConflictingKeys,
                format!("`{family}` leans, and the layer does not say on what"),
                help,
            );
        }
        _ => {}
    }
    if matches!(amount, Amount::Fill(_)) {
        table.no_effect(&[layer::COLLIDE.name()], "in a fill, which always goes by shape", "remove it");
        if let Some((family, rest)) = resting(&[Rest::Planted, Rest::Leaning]) {
            let message = format!("`{family}` is {}, so it cannot fill a container", rest.name());
            families.error(Code::ConflictingKeys, message, r#"give it `rest = "fallen"`, or use `count_each`"#);
        }
    }
}
