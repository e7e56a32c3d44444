//! The schema, and the reference with its examples, which together make one pipeline.

use crate::*;
use strew_model::settings::Rest;
use strew_settings::key_docs;

const REFERENCE: &str = include_str!("../../../../docs/pipeline.md");
const SCHEMA: &str = include_str!("../../../../docs/pipeline.schema.json");
const REGENERATE: &str = "cargo run -p strew-settings --example write_key_docs";

fn examples() -> String {
    let blocks = REFERENCE.split("```toml").skip(1);
    blocks.map(|block| block.split_once("```").unwrap().0).collect()
}

#[test]
fn the_schema_is_up_to_date() {
    assert!(key_docs::schema() == SCHEMA, "docs/pipeline.schema.json is stale; run `{REGENERATE}`");
}

#[test]
fn the_reference_is_up_to_date() {
    let fresh = key_docs::with_key_tables(REFERENCE).unwrap_or_else(|help| panic!("{help}, and run `{REGENERATE}`"));
    assert!(fresh == REFERENCE, "docs/pipeline.md is stale; run `{REGENERATE}`");
}

#[test]
fn a_changed_row_is_restored_and_prose_is_kept() {
    let with_prose = format!("{REFERENCE}\nMore prose.\n");
    let changed = with_prose.replace("| `tile_size` | 64 |", "| `tile_size` | 32 |");
    assert_ne!(changed, with_prose);
    assert_eq!(key_docs::with_key_tables(&changed), key_docs::with_key_tables(&with_prose));
    assert!(key_docs::with_key_tables(&changed).unwrap().ends_with("More prose.\n"));
}

#[test]
fn a_table_with_no_place_in_the_reference_is_named() {
    let marker = "<!-- generated from keys::noise -->";
    assert!(key_docs::with_key_tables(&REFERENCE.replace(marker, "")).unwrap_err().contains(marker));
}

/// The reader takes this default from the model, so the declaration has it only in words.
#[test]
fn the_reference_gives_the_usual_bed_in() {
    let [fallen, placed] = [Rest::Fallen, Rest::Placed].map(Rest::usual_bed_in);
    assert!(REFERENCE.contains(&format!("| `bed_in` | {fallen}; {placed} if placed, leaning or attached |")));
}

#[test]
fn the_examples_are_sound() {
    assert_eq!(clean(read(examples())).layers.len(), examples().matches("[[layer]]").count());
}

#[test]
fn a_damaged_pipeline_is_read_or_refused_with_a_place() {
    let text = examples();
    let damage = ["", "[", "]]", "{", "\"", "-", "é", "\n", "0", "nan", "[]", ".", "\\"];
    for (round, start) in (0..text.len() - 4).step_by(3).enumerate() {
        let mut bytes = text.clone().into_bytes();
        bytes.splice(start..start + round % 4, damage[round % damage.len()].bytes());
        if let Err(errors) = read(&bytes) {
            assert!(!errors.is_empty());
            for error in errors {
                let place = error.place.unwrap();
                assert!(error.help.is_some() && place.text.get(place.span).is_some(), "{}", error.message);
            }
        }
    }
}
