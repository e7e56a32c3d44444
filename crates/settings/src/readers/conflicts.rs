//! Refuses the keys of a layer that make no sense together, and says what to use in their place.

use super::scope::Scope;
use crate::{
    declaration::Group,
    document::{Table, Value},
    keys::layer,
};
use strew_model::{
    Code,
    settings::{Amount, Grouping, Heading, MixEntry, Overlap, Rest},
};

/// A layer that has been read, with its table.
pub struct TypedLayer<'a> {
    pub table: &'a Table<'a>,
    pub scope: &'a Scope,
    pub mix: &'a [MixEntry],
    pub amount: &'a Amount,
    pub facing: Option<&'a Heading>,
    pub overlap: &'a Overlap,
}

fn conflict(value: Option<Value>, message: impl Into<String>, help: impl Into<String>) {
    if let Some(value) = value {
        value.error(Code::ConflictingKeys, message, help);
    }
}

impl TypedLayer<'_> {
    pub fn check(&self) {
        self.check_groupings();
        self.check_against();
        self.check_rests();
        self.check_attached();
        self.check_facing();
        self.check_fitted();
        self.check_blend();
    }

    fn check_blend(&self) {
        let is_blended = self.mix.iter().any(|entry| !entry.fields.is_empty());
        let is_counted = matches!(self.amount, Amount::Count(_) | Amount::CountEach(_));
        if is_blended && !is_counted && self.mix.iter().any(|entry| entry.max_share < 1.0) {
            let message =
                format!("with `{}`, the `where` of a mix decides its shares, so `max_share` cannot", self.amount.key());
            conflict(self.families(), message, "remove `max_share`, or use `count`");
        }
    }

    /// Some patterns fit their props to each other, so they choose the family and the size for themselves.
    fn check_fitted(&self) {
        let is_piled = |entry: &MixEntry| match &entry.grouping {
            Grouping::Bands(bands) => bands.iter().any(|band| band.pile_share > 0.0),
            other => matches!(other, Grouping::Piles(_)),
        };
        let is_fitted = matches!(self.amount, Amount::Fill(_) | Amount::Hide(_) | Amount::Rows(_) | Amount::Run(_));
        if !is_fitted && !self.mix.iter().any(is_piled) {
            return;
        }
        let key = if is_fitted { self.amount.key() } else { "piles" };
        let message = |what: &str| format!("{what} cannot be used with `{key}`, whose props are fitted to each other");
        let help = "remove it, or give each size a family and a layer of its own, with `where`";
        conflict(self.table.get(layer::SCALE_BY), message("`scale_by`"), help);
        conflict(self.table.get(layer::OVERLAP).filter(|_| self.overlap.own), message("`self`"), "remove `self`");
        if is_fitted && self.mix.iter().any(|entry| !entry.fields.is_empty()) {
            conflict(self.families(), message("`where` in a mix"), "give each family a layer of its own, with `where`");
        }
    }

    fn families(&self) -> Option<Value<'_>> {
        self.table.get(layer::FAMILY).or_else(|| self.table.get(layer::MIX))
    }

    /// The first family that rests in a way that `is_wanted`.
    fn resting(&self, is_wanted: impl Fn(Rest) -> bool) -> Option<(&str, Rest)> {
        let with_rest = self.mix.iter().filter_map(|it| Some((it.family.as_str(), self.scope.rest_of(&it.family)?)));
        with_rest.into_iter().find(|&(_, rest)| is_wanted(rest))
    }

    fn grouping(&self) -> Option<Value<'_>> {
        let own = self.table.names_in(Group::Grouping).into_iter().find_map(|name| self.table.get_named(name));
        own.or_else(|| self.table.get(layer::MIX)).filter(|_| self.mix.iter().any(|it| it.grouping != Grouping::Even))
    }

    fn check_groupings(&self) {
        let (grouping, stands) = (self.grouping(), self.table.get(layer::STANDS));
        let is_only_piled = self.mix.iter().all(|entry| matches!(entry.grouping, Grouping::Even | Grouping::Piles(_)));
        if grouping.is_some() && is_only_piled && stands.is_none() {
            if !matches!(self.amount, Amount::Count(_) | Amount::Density(_) | Amount::CountEach(_)) {
                let help = "give the layer one of those, or remove `piles`";
                conflict(grouping, "piles need `count`, `density` or `count_each`", help);
            }
        } else if !matches!(self.amount, Amount::Count(_) | Amount::Density(_)) {
            for value in [grouping, stands] {
                let help = "give the layer one of those, or remove the grouping";
                conflict(value, "patches, bands and stands need `count` or `density`", help);
            }
        } else if grouping.is_some() {
            let help = "move one of them to a layer of its own";
            conflict(stands, "`stands` cannot be used with patches, bands or piles", help);
        }
    }

    fn check_against(&self) {
        let (key, against) = (self.amount.key(), self.table.get(layer::AGAINST));
        if matches!(self.amount, Amount::Fill(_) | Amount::Hide(_) | Amount::Rows(_) | Amount::Run(_)) {
            let message = format!("`against` cannot be used with `{key}`, which already says where props go");
            conflict(against, message, "remove `against`, or use `count` or `density`");
        } else if let (None, Some((family, _))) = (against, self.resting(|rest| rest == Rest::Leaning)) {
            let help = r#"add `against = "Wall*"`, or whatever it leans on"#;
            conflict(self.families(), format!("`{family}` leans, and the layer does not say on what"), help);
        }
    }

    /// Some amounts take only some ways of resting, and decide for themselves how near their props come.
    fn check_rests(&self) {
        let (rests, cannot, help): (&[Rest], _, _) = match self.amount {
            Amount::Fill(_) => {
                (&[Rest::Fallen, Rest::Placed], "fill a container", r#"give it `rest = "fallen"`, or use `count_each`"#)
            }
            Amount::Rows(_) => (&[Rest::Placed], "stand in rows", r#"give it `rest = "placed"`, or use `count_each`"#),
            Amount::Run(_) => {
                (&[Rest::Planted, Rest::Placed], "make a run", r#"give it `rest = "planted"`, or use `stations`"#)
            }
            Amount::Hide(_) if self.mix.len() > 1 || self.resting(|rest| rest != Rest::Fallen).is_some() => {
                let help = r#"give it one `family` that has `rest = "fallen"`"#;
                return conflict(self.families(), "a `hide` layer takes one fallen family", help);
            }
            _ => (&Rest::ALL, "", ""),
        };
        if let Some((family, rest)) = self.resting(|rest| !rests.contains(&rest)) {
            conflict(self.families(), format!("`{family}` is {}, so it cannot {cannot}", rest.name()), help);
        }
        let key = self.amount.key();
        if matches!(self.amount, Amount::Fill(_) | Amount::Slots(_) | Amount::Rows(_) | Amount::Run(_)) {
            self.table.no_effect(
                &[layer::COLLIDE.name()],
                &format!("with `{key}`, which always goes by shape"),
                "remove it",
            );
        }
        if matches!(self.amount, Amount::Rows(_) | Amount::Run(_)) {
            let help = if key == "rows" { "use `rows.gap`" } else { r#"use `stations`, or `fit = "gap"`"# };
            conflict(self.table.get(layer::SPACING), format!("`spacing` cannot be used with `{key}`"), help);
        }
    }

    fn check_attached(&self) {
        let Some((family, _)) = self.resting(|rest| rest == Rest::Attached) else {
            if self.resting(|_| true).is_some() {
                let help = r#"use `altitude`, or give the family `rest = "attached"`"#;
                conflict(self.table.get(layer::HEIGHT), "`height` is only for attached props", help);
            }
            return;
        };
        if let Some((other, rest)) = self.resting(|rest| rest != Rest::Attached) {
            let message = format!("`{family}` is attached and `{other}` is {}, so they cannot be mixed", rest.name());
            conflict(self.families(), message, "give each a layer of its own");
        }
        let message = format!("`{family}` is attached, so it goes on a wall and not against one");
        conflict(self.table.get(layer::AGAINST), message, "name the wall in `on`, and remove `against`");
        for value in [self.grouping(), self.table.get(layer::STANDS)] {
            conflict(
                value,
                format!("`{family}` is attached, so it cannot be grouped"),
                "use `near` or `noise` for clumps",
            );
        }
    }

    fn check_facing(&self) {
        let (Some(value), Some(heading), key) = (self.table.get(layer::FACING), self.facing, self.amount.key()) else {
            return;
        };
        let has_own = matches!(self.amount, Amount::Stations(_) | Amount::Slots(_));
        let types_own =
            || self.table.get_named(key).is_some_and(|it| it.node.entries().iter().any(|it| it.key == "facing"));
        let (message, help) = match self.amount {
            Amount::Fill(_) | Amount::Hide(_) | Amount::Rows(_) | Amount::Run(_) => (
                format!("`facing` cannot be used with `{key}`, which turns its own props"),
                "remove it, or set the family's `front`",
            ),
            _ if self.table.has(layer::AGAINST) => (
                "`facing` cannot be used with `against`, whose props face away from their wall".into(),
                "remove it, or set the family's `front`",
            ),
            _ if self.mix.iter().all(|entry| matches!(entry.grouping, Grouping::Piles(_))) => {
                ("`facing` cannot be used with `piles`".into(), "remove it, or line the piles up with `against`")
            }
            _ if heading.aim.is_none() && !has_own => {
                ("`facing` does not say which way".into(), "add one of `angle`, `toward`, `away`, `along` and `slope`")
            }
            _ if heading.aim.is_some() && has_own && types_own() => {
                (format!("`facing` is given both here and in `{key}`"), "remove one, or keep only `jitter` here")
            }
            _ => return,
        };
        conflict(Some(value), message, help);
    }
}
