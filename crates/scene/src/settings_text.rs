//! Writes what the nodes were taken for as a settings file.

use crate::setup::Setup;
use strew_import::{Decision, NodeRole};
use strew_model::settings::{Axes, Rest, Up};

const HEAD: &str = "# What strew takes each node for. Move a name or a glob to another list to correct it, then run\n\
    # `strew audit` or `strew reseat` with `--settings` and this file. A node in no list is worked out afresh.\n";

const ROLES: [(NodeRole, &str); 6] = [
    (NodeRole::Level, "Props rest on these, which are not checked."),
    (NodeRole::Ignored, "Left out, such as skies and colliders."),
    (NodeRole::Prop(Rest::Fallen), "These lie as they fell, such as litter and rocks."),
    (NodeRole::Prop(Rest::Planted), "Rooted in the ground, such as trees and posts."),
    (NodeRole::Prop(Rest::Placed), "Set down, such as furniture and crockery."),
    (NodeRole::Prop(Rest::Attached), "Fixed to a wall or a ceiling. These need only touch it."),
];

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(super) fn of(setup: &Setup, decisions: &[Decision]) -> String {
    let (mut text, Axes { unit, up, .. }) = (HEAD.to_owned(), setup.models[0].1.axes);
    text.extend(setup.has_unit.then(|| format!("unit = {unit:?}\n")));
    let axis = [(Up::X, "x"), (Up::Y, "y"), (Up::Z, "z")].into_iter().find(|it| setup.has_up && it.0 == up);
    text.extend(axis.map(|(_, axis)| format!("up = \"{axis}\"\n")));
    text.extend(setup.headroom.map(|headroom| format!("headroom = {headroom:?}\n")));
    let on = Vec::from_iter(setup.choice.on.iter().map(|pick| quoted(&pick.to_string())));
    text.extend((!on.is_empty()).then(|| format!("on = [{}]\n", on.join(", "))));
    text += "\n[nodes]\n";
    // Namesakes with different roles cannot be told apart by a name, so they stay to be worked out.
    let is_clear = |one: &&Decision| decisions.iter().all(|other| other.nodes != one.nodes || other.role == one.role);
    for (role, meaning) in ROLES {
        text += &format!("# {meaning}\n{} = [\n", role.name());
        let own = decisions
            .iter()
            .filter(|it| it.role == role && !it.is_ambiguous && !it.nodes.trim().is_empty())
            .filter(is_clear);
        let mut names = Vec::from_iter(own.map(|decision| decision.nodes.clone()));
        names.extend(setup.choice.ignore.iter().filter(|_| role == NodeRole::Ignored).map(ToString::to_string));
        names.sort();
        text.extend(names.iter().map(|name| format!("  {},\n", quoted(name))));
        text += "]\n";
    }
    text
}
