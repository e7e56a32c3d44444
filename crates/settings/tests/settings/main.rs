mod asset_paths;
mod codes;
mod edit_writer;
mod editors;
mod edits;
mod includes;
mod manual;
mod mistakes;
mod overrides;
mod text;
mod values;

use std::io::ErrorKind;
use strew_model::{
    Diagnostic,
    settings::{Layer, Pipeline, Places},
};

type Outcome = Result<(Pipeline, Vec<Diagnostic>), Vec<Diagnostic>>;

const HEAD: &str = r#"[level]
files = "level.glb"
[family.rock]
assets = "rocks/*.glb"
rest = "fallen"
[family.tree]
assets = "trees/*.glb"
rest = "planted"
"#;

/// Reads the first of `files` as the pipeline.
fn read_files(files: &[(&str, impl AsRef<[u8]>)], overrides: &[&str]) -> Outcome {
    let mut load = |path: &str| {
        let file = files.iter().find(|file| file.0 == path).ok_or(ErrorKind::NotFound)?;
        Ok(file.1.as_ref().to_vec())
    };
    strew_settings::read(files[0].0, &mut load, &Vec::from_iter(overrides.iter().map(|text| text.to_string())))
}

fn read(text: impl AsRef<[u8]>) -> Outcome {
    read_files(&[("yard.toml", text)], &[])
}

/// A pipeline with one layer that still lacks its family and its amount.
fn with_layer(keys: &str) -> String {
    format!("{HEAD}[[layer]]\nname = 'stones'\non = 'Ground'\n{keys}\n")
}

/// A sound pipeline, with more keys for its layer.
fn with_rocks(keys: &str) -> String {
    with_layer(&format!("family = 'rock'\ncount = 10\n{keys}"))
}

/// A sound pipeline, with one more family.
fn with_family(keys: &str) -> String {
    with_rocks(&format!("[family.extra]\nassets = 'a.glb'\n{keys}"))
}

#[track_caller]
fn clean(outcome: Outcome) -> Pipeline {
    let (pipeline, warnings) = outcome.unwrap();
    assert_eq!(warnings, []);
    pipeline
}

#[track_caller]
fn layer(text: String) -> Layer {
    clean(read(text)).layers.remove(0)
}

#[track_caller]
fn without_places(outcome: Outcome) -> Pipeline {
    Pipeline { places: Places::default(), ..clean(outcome) }
}

/// Checks that there is just one diagnostic, that it marks `marked`, says `words` and offers a mend.
#[track_caller]
fn assert_only(found: &[Diagnostic], marked: &str, words: &str) {
    let [only] = found else { panic!("expected only `{words}`, found {found:#?}") };
    let place = only.place.as_ref().unwrap();
    assert!(only.to_string().contains(words), "expected `{words}` in: {only}");
    assert_eq!(&place.text[place.span.clone()], marked, "{only}");
    assert!(only.help.is_some(), "{only}");
}

#[track_caller]
fn assert_refused(outcome: Outcome, marked: &str, words: &str) {
    assert_only(&outcome.err().unwrap_or_default(), marked, words);
}
