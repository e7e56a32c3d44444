//! Checks that the globs fit the scene, and suggests others when they do not.

use super::{Choice, assignment::Assignment, tree::Tree};
use std::collections::BTreeMap;
use strew_model::{Code, Diagnostic, Glob, Pick, Surface, closest, split_prop_name};

const EXPORT_AGAIN: &str = "export them again if they have lost their transforms";

/// The most names that one line of help lists.
const MOST_LISTED: usize = 8;

pub(super) fn check_props(tree: &Tree, choice: &Choice) -> Result<(), Diagnostic> {
    let names = || tree.nodes.iter().filter(|node| !node.is_ignored).map(|node| (node.name.as_str(), node.uses.len()));
    if choice.props.is_empty() {
        return Err(Code::BadArgument.error("nothing says which nodes are props").help(how_to_name(tree)));
    }
    for (rest, text) in &choice.props {
        let glob = Glob::new(text);
        if names().any(|(name, _)| glob.matches(name)) {
            continue;
        }
        let flag = format!("--{}", rest.name());
        return Err(if tree.nodes.iter().any(|node| glob.matches(&node.name)) {
            Code::NoMatch.error(format!("`{flag} {text}` matches only ignored nodes")).help("narrow `--ignore`")
        } else {
            Code::NoMatch.error(format!("`{flag} {text}` matches no node")).help(suggestion(text, names()))
        });
    }
    Ok(())
}

fn how_to_name(tree: &Tree) -> String {
    let names = tree.nodes.iter().filter(|node| !node.is_ignored).map(|node| (node.name.as_str(), node.uses.len()));
    format!(
        "name them with `--fallen GLOB` (litter, rocks), `--planted GLOB` (trees, posts) or `--placed GLOB` \
         (furniture, crockery){}",
        commonest(names)
    )
}

pub(super) fn check_guess(tree: &Tree, guessed: &Assignment, kit: Option<&Diagnostic>) -> Result<(), Diagnostic> {
    match kit {
        _ if !guessed.props.is_empty() => Ok(()),
        None => Err(Code::NoMatch.error("no node looks like a prop").help(how_to_name(tree))),
        Some(kit) => Err(Code::NoMatch.error(&kit.message).help(format!("{EXPORT_AGAIN}, or {}", how_to_name(tree)))),
    }
}

/// A correction may outlive its node, so one that matches nothing is only a warning.
pub(super) fn idle_corrections(tree: &Tree, choice: &Choice, level: &[String]) -> Vec<Diagnostic> {
    let names = || tree.nodes.iter().map(|node| (node.name.as_str(), node.uses.len()));
    let props = choice.props.iter().map(|(rest, text)| (rest.name(), text));
    let idle = |(role, text): (&str, &String)| {
        let glob = Glob::new(text);
        let warning = || Code::NoMatch.warning(format!("`{text}`, under `{role}`, matches no node"));
        (!names().any(|(name, _)| glob.matches(name))).then(|| warning().help(suggestion(text, names())))
    };
    props.chain(level.iter().map(|text| ("level", text))).filter_map(idle).collect()
}

pub(super) fn check_ground(surfaces: &[Surface], on: &[Pick], is_guessed: bool) -> Result<(), Diagnostic> {
    if surfaces.is_empty() {
        let help = if is_guessed {
            "name the ground with `--on NAME`, or under `level` in the `[nodes]` of a `--settings` file"
        } else {
            "narrow the globs, or export the props together with their level"
        };
        return Err(Code::NoGround
            .error("there is no ground: every mesh is a prop, is ignored or has no area")
            .help(help));
    }
    let Some(pick) = on.iter().find(|pick| !pick.among(surfaces).contains(&true)) else { return Ok(()) };
    let help = match pick {
        Pick::Node(text) => {
            suggestion(text, surfaces.iter().flat_map(|surface| &surface.path).map(|name| (&**name, 1)))
        }
        Pick::Material(text) => suggestion(text, surfaces.iter().map(|surface| (surface.material.as_str(), 1))),
        Pick::Layer(_) | Pick::Edge => "a scene's ground is picked by node name or by `material:GLOB`".into(),
    };
    Err(Code::NoMatch.error(format!("`--on {pick}` matches nothing in the level, which leaves out props")).help(help))
}

/// The warning for an entry that took nothing out of the level, unless it took a whole node away beforehand.
pub(super) fn idle_ignore(tree: &Tree, pick: &Pick) -> Option<Diagnostic> {
    let warning = Code::NoMatch.warning(format!("`--ignore {pick}` matches nothing"));
    let Pick::Node(text) = pick else { return Some(warning) };
    let (glob, names) = (Glob::new(text), tree.nodes.iter().map(|node| (node.name.as_str(), node.uses.len())));
    (!names.clone().any(|(name, _)| glob.matches(name))).then(|| warning.help(suggestion(text, names)))
}

pub(super) fn kit_in_one_place(tree: &Tree, nodes: &[usize]) -> Option<Diagnostic> {
    let (first, count) = (&tree.nodes[*nodes.first()?].name, nodes.len());
    let message = format!("{count} objects, such as `{first}`, are in one place like a kit, and are not checked");
    let confirm = "start a file with `strew audit --write-settings FILE`, and give it to `--settings`";
    Some(Code::NoMatch.warning(message).help(format!("{EXPORT_AGAIN}; if they are meant to be so, {confirm}")))
}

pub(super) fn sizeless_props(names: &[String]) -> Option<Diagnostic> {
    let others = if names.len() > 1 { format!(", like {} more", names.len() - 1) } else { String::new() };
    let message = format!("`{}` has no size and is not checked{others}", names.first()?);
    Some(Code::NoGeometry.warning(message).help("look for a scale of zero"))
}

/// `names` come with how many meshes each has.
fn suggestion<'a>(typed: &str, names: impl Iterator<Item = (&'a str, usize)>) -> String {
    let names: Vec<_> = names.collect();
    let name_groups = name_groups(names.iter().copied());
    match closest(typed, name_groups.iter().map(|group| group.glob.as_str())) {
        Some(glob) => format!("did you mean `{glob}`?"),
        None => format!("a glob must match a whole name, in any letter case{}", commonest(names.into_iter())),
    }
}

fn commonest<'a>(names: impl Iterator<Item = (&'a str, usize)>) -> String {
    let name_groups = name_groups(names);
    let used = name_groups.iter().filter(|group| group.meshes > 0).take(MOST_LISTED);
    let listed: Vec<String> = used.map(|NameGroup { glob, meshes }| format!("`{glob}` ({meshes})")).collect();
    if listed.is_empty() { String::new() } else { format!("; the commonest names are {}", listed.join(", ")) }
}

/// Names that differ only in their numbering.
struct NameGroup {
    glob: String,
    meshes: usize,
}

/// The group with the most meshes is first.
fn name_groups<'a>(names: impl Iterator<Item = (&'a str, usize)>) -> Vec<NameGroup> {
    let mut counts = BTreeMap::<String, usize>::new();
    for (name, meshes) in names.filter(|(name, _)| !name.is_empty()) {
        let glob = match (split_prop_name(name), name.find(|letter: char| letter.is_ascii_digit())) {
            (Some((layer, _)), _) => format!("{layer}-*"),
            (_, Some(digit)) if digit > 0 => format!("{}*", &name[..digit]),
            _ => name.into(),
        };
        *counts.entry(glob).or_default() += meshes;
    }
    let mut name_groups: Vec<_> = counts.into_iter().map(|(glob, meshes)| NameGroup { glob, meshes }).collect();
    name_groups.sort_by_key(|group| std::cmp::Reverse(group.meshes));
    name_groups
}
