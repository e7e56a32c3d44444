//! `[[layer]]`, and the rules for where its props may be.

use super::{amount, controls, grouping, mix, region, scope::Scope};
use crate::document::{Bounds, Table, Value};
use strew_model::settings::{Amount, Grouping, Layer, MixEntry, Rest, Site};

pub fn read(table: &Table, scope: &mut Scope) -> Option<Layer> {
    let mix = mix::read(table, scope);
    let amount = amount::read(table, scope);
    let site = site(table, scope);
    let controls = controls::read(table, scope);
    let stands = table.optional("stands", |stands| stands.table(|stands| grouping::stands(stands, scope)));
    let spacing = table.number("spacing", Bounds::between(0.0, 1000.0)).unwrap_or(0.0);
    let seed = table.seed();

    // The layer is named last, so that none of its own picks can name it.
    let id = table.get("id");
    let name = table.get("name").or_else(|| table.get("family").filter(Value::is_text));
    let name = name.or_else(|| table.need("name", r#"add `name = "litter"`, or whatever describes it"#));
    let names = name.and_then(|name| scope.add_layer(&name, id.as_ref().unwrap_or(&name)));

    if let (Some(mix), Some(amount)) = (&mix, &amount) {
        check_fit(table, scope, mix, amount);
    }
    if matches!(&amount, Some(Amount::Stations(stations)) if stations.spacing < spacing) {
        let message = "`spacing` is wider than the stations' own, so some will be refused";
        table.get("spacing")?.warn(message, "lower it, or remove it");
    }
    let [name, id] = names?;
    Some(Layer { name, id, seed, mix: mix?, amount: amount?, spacing, site: site?, controls, stands })
}

fn site(table: &Table, scope: &Scope) -> Option<Site> {
    let help = r#"add `on = ["Ground*"]`; `strew level` lists the names"#;
    let on = table.required("on", help, |on| on.filled_list(|item| scope.surface(item)));
    let open_sky = table.flag("open_sky").unwrap_or(true);
    if open_sky {
        table.no_effect(&["headroom"], "under open sky", "add `open_sky = false`, or remove it");
    }
    Some(Site {
        open_sky,
        headroom: table.number("headroom", Bounds::between(0.0, 1000.0)).filter(|_| !open_sky).unwrap_or(0.0),
        within: region::read_all(table, "within", scope),
        without: region::read_all(table, "without", scope),
        avoid: table.list("avoid", |item| scope.surface(item)),
        on: on?,
    })
}

/// Checks that the families and their groupings suit the way that the layer's amount is given.
fn check_fit(table: &Table, scope: &Scope, mix: &[MixEntry], amount: &Amount) {
    let given = |keys: &[&'static str]| keys.iter().find_map(|key| table.get(key));
    let grouped = mix.iter().any(|entry| entry.grouping != Grouping::Even);
    let grouping = given(&grouping::GROUPINGS).or_else(|| table.get("mix")).filter(|_| grouped);
    if !matches!(amount, Amount::Count(_) | Amount::Density(_)) {
        for value in [grouping, table.get("stands")].into_iter().flatten() {
            let help = "give the layer one of those, or remove the grouping";
            value.error("patches, bands and stands need `count` or `density`", help);
        }
    } else if let (Some(stands), true) = (table.get("stands"), grouped) {
        stands.error("`stands` cannot be used with patches or bands", "move one of them to a layer of its own");
    }
    if let (Amount::Hide(_), Some(value)) = (amount, given(&["family", "mix"])) {
        let unfit = |entry: &MixEntry| scope.rest_of(&entry.family).is_some_and(|rest| rest != Rest::Fallen);
        if mix.len() > 1 || mix.iter().any(unfit) {
            value.error("a `hide` layer takes one fallen family", r#"give it one `family` that has `rest = "fallen"`"#);
        }
    }
}
