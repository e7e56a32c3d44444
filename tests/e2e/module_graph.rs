//! The files of the driver crates form layers: none uses another that uses it, however indirectly.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// The source of each module under `folder`, by its path from the crate's root.
fn read_modules(folder: &Path, parent: &[String], found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if ["lib", "mod"].contains(&name.as_str()) { parent.to_vec() } else { [parent, &[name]].concat() };
        if path.is_dir() {
            read_modules(&path, &own, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.insert(own, fs::read_to_string(path).unwrap());
        }
    }
}

/// Words and single marks, without comments.
fn tokens(source: &str) -> Vec<String> {
    let code = source.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join(" ");
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let spaced: String = code.chars().map(|it| if is_word(it) { it.to_string() } else { format!(" {it} ") }).collect();
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Follows the path or `use` tree that starts at `tokens[*at]`, and adds each full path in it to `paths`.
fn follow(tokens: &[String], at: &mut usize, mut path: Module, paths: &mut Vec<Module>) {
    while tokens[*at] == ":" && tokens[*at + 1] == ":" {
        *at += 3;
        if tokens[*at - 1] != "{" {
            path.push(tokens[*at - 1].clone());
            continue;
        }
        while tokens[*at] != "}" {
            *at += 1;
            if tokens[*at - 1] != "," {
                follow(tokens, at, [&path[..], &tokens[*at - 1..*at]].concat(), paths);
            }
        }
        *at += 1;
        return;
    }
    paths.push(path);
}

/// Who uses whom. A module uses those that it declares, and those that its `crate::` and `super::` paths lead into.
fn graph(modules: &BTreeMap<Module, String>) -> Graph {
    let uses = |(module, source): (&Module, &String)| {
        let (tokens, mut paths) = (tokens(source), Vec::new());
        for (index, token) in tokens.iter().enumerate().filter(|(index, _)| *index == 0 || tokens[index - 1] != "$") {
            match (token.as_str(), tokens.get(index + 1).map(String::as_str)) {
                ("crate", Some(":")) => follow(&tokens, &mut (index + 1), Vec::new(), &mut paths),
                ("super", Some(":")) => {
                    follow(&tokens, &mut (index + 1), module[..module.len() - 1].to_vec(), &mut paths)
                }
                ("mod", Some(child)) => paths.push([&module[..], &[child.to_owned()]].concat()),
                _ => {}
            }
        }
        let owner =
            |path: Module| (0..=path.len()).rev().map(|end| path[..end].to_vec()).find(|it| modules.contains_key(it));
        (module.clone(), paths.into_iter().filter_map(owner).filter(|used| used != module).collect())
    };
    modules.iter().map(uses).collect()
}

/// The modules that are in a circle or use one: those left when modules that use nothing are taken away, repeatedly.
fn tangled(mut graph: Graph) -> Vec<String> {
    while let Some(leaf) = graph.iter().find(|(_, used)| used.is_empty()).map(|(module, _)| module.clone()) {
        graph.remove(&leaf);
        graph.values_mut().for_each(|used| used.retain(|module| *module != leaf));
    }
    graph.keys().map(|module| module.join("::")).collect()
}

#[test]
fn the_drivers_have_no_circle_among_them() {
    for name in ["build", "query", "pipeline", "scene", "starter", "report", "preview"] {
        let mut modules = BTreeMap::new();
        read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates").join(name).join("src"), &[], &mut modules);
        assert_eq!(tangled(graph(&modules)), [""; 0], "in crates/{name}");
    }
}

#[test]
fn a_circle_through_a_nested_use_is_found() {
    let sources = [
        ("", "mod a; mod b; mod c;"),
        ("a", "mod inner;"),
        ("a/inner", "use crate::{c::Leaf, b::{self, Other}};"),
        ("b", "fn f() { super::a::inner::g(); }"),
        ("c", "// crate::b\nstruct Leaf;"),
    ];
    let module = |path: &str| path.split('/').filter(|step| !step.is_empty()).map(str::to_owned).collect();
    let modules = BTreeMap::from(sources.map(|(path, source)| (module(path), source.to_owned())));
    assert_eq!(tangled(graph(&modules)), ["", "a", "a::inner", "b"]);
}
