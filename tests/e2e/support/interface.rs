//! What scripts and pipelines can rely on, as sets of one-line facts. A later version may add facts, and lose none.

use super::Project;
use regex_lite::Regex;
use serde_json::Value;
use std::collections::BTreeSet;

pub type Facts = BTreeSet<String>;

/// The command made of `words` and all its subcommands, with their flags.
pub fn commands_and_flags(project: &Project, words: &[&str]) -> Facts {
    let help = project.run_recorded(&[words, &["-h"]].concat()).exits(0).stdout;
    let command = [&["command strew"], words].concat().join(" ");
    let flag_lines = Regex::new(r"(?m)^ +(?:(-\w), )?(--[\w-]+)").unwrap();
    let flags = flag_lines.captures_iter(&help).flat_map(|line| [line.get(1), line.get(2)]).flatten();
    let mut facts: Facts = flags.map(|flag| format!("{command} {}", flag.as_str())).collect();
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in listing.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        facts.extend(commands_and_flags(project, &[words, &[name]].concat()));
    }
    facts.insert(command);
    facts
}

/// Every key of the pipeline file, and every word that a key takes.
pub fn keys(project: &Project) -> Facts {
    let schema: Value = serde_json::from_str(&project.run_recorded(&["schema"]).exits(0).stdout).unwrap();
    let mut facts = Facts::new();
    add_keys(&schema, &schema, "key ", &[], &mut facts);
    facts
}

/// `entered` lists the definitions on the way to `node`, since one may refer to itself.
fn add_keys(schema: &Value, node: &Value, path: &str, entered: &[&str], facts: &mut Facts) {
    if let Some(reference) = node["$ref"].as_str().filter(|reference| !entered.contains(reference)) {
        add_keys(schema, schema.pointer(&reference[1..]).unwrap(), path, &[entered, &[reference]].concat(), facts);
    }
    let list = |keyword: &str| node[keyword].as_array().into_iter().flatten();
    facts.extend(list("enum").map(|word| format!("{path} = {word}")));
    for inner in list("anyOf").chain(list("allOf")).chain(list("oneOf")).chain(node.get("items")) {
        add_keys(schema, inner, path, entered, facts);
    }
    let named = node["properties"].as_object().into_iter().flatten().map(|(key, inner)| (key.as_str(), inner));
    let any_name = node.get("additionalProperties").filter(|inner| inner.is_object()).map(|inner| ("*", inner));
    for (key, inner) in named.chain(any_name) {
        let path = format!("{path}.{key}");
        add_keys(schema, inner, &path, entered, facts);
        facts.insert(path);
    }
}

/// The exit code of each command, and the fields of all the JSON that each subcommand prints.
pub fn results(project: &Project, commands: &str) -> Facts {
    let mut facts = Facts::new();
    for command in commands.lines() {
        let arguments: Vec<&str> = command.split(' ').collect();
        let run = project.run_recorded(&arguments);
        facts.insert(format!("exit {} from strew {command}", run.code.unwrap()));
        for line in run.stdout.lines() {
            add_fields(&serde_json::from_str(line).unwrap(), &format!("field {} ", arguments[0]), &mut facts);
        }
    }
    facts
}

fn add_fields(value: &Value, path: &str, facts: &mut Facts) {
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| add_fields(item, &format!("{path}[]"), facts));
            "array"
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                // A field that is null here still has to be there.
                facts.insert(format!("{path}.{name}"));
                add_fields(field, &format!("{path}.{name}"), facts);
            }
            return;
        }
    };
    facts.insert(format!("{path}: {kind}"));
}
