//! The JSON Schema (draft 7) of the pipeline file.

use super::json::{Json, Members, members};
use crate::{
    declaration::{Bounds, Declaration, Form, InSchema, TableKeys},
    keys,
};
use regex_lite::Regex;

/// Users commit the schema beside their pipelines, so these keep their order. Any others follow, in the order met.
const FIRST_DEFINITIONS: &str = "strings range point levelFile heightmap family region softBand mask noise near away \
                                 patches band mixEntry stands stations view layer check";
/// In characters. A longer definition is spread over several lines.
const LONGEST_ONE_LINE_DEFINITION: usize = 100;

/// The text of `docs/pipeline.schema.json`.
pub fn schema() -> String {
    let markdown_link = Regex::new(r"\[([^\]]*)\]\([^)]*\)").expect("the pattern is valid");
    let mut writer = SchemaWriter { definitions: Vec::new(), markdown_link };
    let mut root = members([
        ("$schema", Json::text("http://json-schema.org/draft-07/schema#")),
        ("title", Json::text("strew pipeline")),
    ]);
    root.extend(writer.table(&keys::top::TABLE));
    let mut definitions = writer.definitions;
    definitions.sort_by_key(|(name, _)| FIRST_DEFINITIONS.split(' ').take_while(|first| first != name).count());
    root.extend(members([("definitions", Json::TallObject(definitions))]));
    Json::TallObject(root).to_text() + "\n"
}

struct SchemaWriter {
    definitions: Members,
    markdown_link: Regex,
}

impl SchemaWriter {
    fn table(&mut self, table: &TableKeys) -> Members {
        let mut schema = of_type("object");
        schema.extend(members([("additionalProperties", Json::literal(false))]));
        let required = table.keys().filter(|key| key.about.help_if_missing.is_some());
        let required: Vec<Json> = required.map(|key| Json::text(key.about.name)).collect();
        if table.schema_lists_required && !required.is_empty() {
            schema.extend(members([("required", Json::List(required))]));
        }
        let properties = table.keys().map(|key| (key.about.name.into(), self.key(&key))).collect();
        schema.extend(members([("properties", Json::TallObject(properties))]));
        schema
    }

    fn key(&mut self, key: &Declaration) -> Json {
        let default = key.default.as_ref().filter(|_| key.about.default_is_in_schema);
        let default = default.map(|default| format!(" Default: {default}.")).unwrap_or_default();
        let markdown = format!("{}.{default}", key.about.meaning);
        let description = self.markdown_link.replace_all(&markdown, "$1").replace('`', "");
        let mut schema = members([("description", Json::text(&description))]);
        let form = self.form(&key.form);
        // Draft 7 ignores whatever stands beside a `$ref`.
        let is_reference = form.iter().any(|(name, _)| name == "$ref");
        schema.extend(if is_reference { members([("allOf", Json::List(vec![Json::Object(form)]))]) } else { form });
        Json::Object(schema)
    }

    fn form(&mut self, form: &Form) -> Members {
        match form {
            Form::Flag => of_type("boolean"),
            Form::Text => of_type("string"),
            Form::Number(bounds) => number(*bounds),
            Form::Whole { least, most } => {
                let mut schema = of_type("integer");
                schema.push(limit("minimum", least));
                schema.extend(most.map(|most| limit("maximum", most)));
                schema
            }
            Form::WholeAmong(numbers) => members([("enum", Json::List(numbers.iter().map(Json::literal).collect()))]),
            Form::Words(words) => members([("enum", Json::List(words.iter().copied().map(Json::text).collect()))]),
            Form::List(item, length) => {
                let mut schema = of_type("array");
                schema.extend(members([("items", Json::Object(self.form(item)))]));
                schema.extend((*length.start() > 0).then(|| limit("minItems", length.start())));
                schema.extend((*length.end() < usize::MAX).then(|| limit("maxItems", length.end())));
                schema
            }
            Form::AnyOf(forms) => {
                members([("anyOf", Json::List(forms.iter().map(|form| Json::Object(self.form(form))).collect()))])
            }
            Form::Map(value) => {
                let mut schema = of_type("object");
                schema.extend(members([("additionalProperties", Json::Object(self.form(value)))]));
                schema
            }
            Form::Table(table) if table.is_inline_in_schema => self.table(table),
            Form::Table(table) => {
                let definition = self.table(table);
                self.define(camel_case(table.name), definition)
            }
            Form::Named(name, form) => {
                let definition = self.form(form);
                self.define((*name).into(), definition)
            }
        }
    }

    /// Gives a reference to the definition.
    fn define(&mut self, name: String, definition: Members) -> Members {
        let reference = members([("$ref", Json::text(&format!("#/definitions/{name}")))]);
        if self.definitions.iter().all(|(known, _)| *known != name) {
            let definition = Json::Object(definition);
            let is_long = definition.to_text().len() > LONGEST_ONE_LINE_DEFINITION;
            self.definitions.push(match definition {
                Json::Object(members) if is_long => (name, Json::TallObject(members)),
                short => (name, short),
            });
        }
        reference
    }
}

fn of_type(name: &str) -> Members {
    members([("type", Json::text(name))])
}

fn limit(keyword: &str, value: impl ToString) -> (String, Json) {
    (keyword.into(), Json::literal(value))
}

fn number(Bounds { least, most, least_allowed, in_schema }: Bounds) -> Members {
    let lower_end = limit(if least_allowed { "minimum" } else { "exclusiveMinimum" }, least);
    let mut schema = of_type("number");
    schema.extend(match in_schema {
        InSchema::BothEnds => vec![lower_end, limit("maximum", most)],
        InSchema::BothEndsIncluded => vec![limit("minimum", least), limit("maximum", most)],
        InSchema::LowerEnd => vec![lower_end],
        InSchema::Positive => vec![limit("exclusiveMinimum", 0)],
        InSchema::Nothing => vec![],
    });
    schema
}

fn camel_case(snake_case: &str) -> String {
    let mut words = snake_case.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
