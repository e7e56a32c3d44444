//! Lists the files that a layer names, in all of its variants, without composing anything.

use super::files::{is_layer, is_package, normalised};
use super::{binary, panics::guarded};
use crate::models::resolver::{Companions, Reference};
use crate::paths::extension;
use crate::text::decode_text;
use openusd::sdf::{AbstractData, Value};
use openusd::usdc::{CrateData, MAGIC};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

/// What a scan of a text layer finds, outside its strings and comments.
#[derive(Default)]
pub struct Scan<'a> {
    assets: Vec<&'a str>,
    /// The names of its prims, and the paths between angle brackets.
    pub names: Vec<&'a str>,
    /// How deep its brackets nest.
    pub depth: usize,
}

/// Far quicker than parsing, which matters since a watch lists a model's files at every save.
pub fn scan(mut text: &str) -> Scan<'_> {
    let (mut found, mut depth) = (Scan::default(), 0usize);
    while let Some(at) = text.find(['#', '@', '"', '\'', '(', ')', '[', ']', '{', '}', '<']) {
        let is_prim_name =
            text[..at].split_whitespace().rev().take(2).any(|word| ["def", "over", "class"].contains(&word));
        text = &text[at..];
        let mark = ["@@@", "\"\"\"", "'''"].into_iter().find(|mark| text.starts_with(mark)).unwrap_or(&text[..1]);
        text = &text[mark.len()..];
        match mark {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "#" => text = text.split_once('\n').unwrap_or_default().1,
            "@" | "@@@" => {
                let asset;
                (asset, text) = text.split_once(mark).unwrap_or_default();
                found.assets.push(asset);
            }
            "<" => {
                let path;
                (path, text) = text.split_once('>').unwrap_or_default();
                found.names.push(path);
            }
            quote => {
                let rest = after_string(text, quote);
                let quoted = &text[..text.len() - rest.len()];
                found.names.extend(is_prim_name.then(|| quoted.strip_suffix(quote).unwrap_or(quoted)));
                text = rest;
            }
        }
        found.depth = found.depth.max(depth);
    }
    found
}

fn after_string<'a>(text: &'a str, quote: &str) -> &'a str {
    let is_escaped = |at: usize| text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    text.match_indices(quote).find(|&(at, _)| !is_escaped(at)).map_or("", |(at, _)| &text[at + quote.len()..])
}

/// The paths in a value, or in the dictionaries that describe value clips.
fn push_assets(value: &Value, assets: &mut Vec<String>) {
    match value {
        Value::AssetPath(asset) => assets.push(asset.authored_path.clone()),
        Value::AssetPathVec(all) => assets.extend(all.iter().map(|asset| asset.authored_path.clone())),
        Value::Dictionary(entries) => {
            BTreeMap::from_iter(entries).into_values().for_each(|value| push_assets(value, assets));
        }
        _ => {}
    }
}

fn in_binary(bytes: &[u8], wanted: Companions) -> Vec<String> {
    let Ok(layer) = CrateData::open(Cursor::new(bytes), true) else { return Vec::new() };
    let mut assets = Vec::new();
    for path in layer.spec_paths() {
        let field = |name| layer.try_field(&path, name).ok().flatten();
        let is_asset = || matches!(field("typeName").as_deref(), Some(Value::Token(name)) if name.as_str() == "asset");
        let texture = (wanted == Companions::All && is_asset()).then_some("default");
        for value in ["subLayers", "references", "payload", "clips"].into_iter().chain(texture).filter_map(field) {
            match &*value {
                Value::StringVec(layers) => assets.extend_from_slice(layers),
                Value::ReferenceListOp(list) => assets.extend(list.iter().map(|it| it.asset_path.clone())),
                Value::PayloadListOp(list) => assets.extend(list.iter().map(|it| it.asset_path.clone())),
                Value::Payload(payload) => assets.push(payload.asset_path.clone()),
                other => push_assets(other, &mut assets),
            }
        }
    }
    assets
}

/// `holder` is the layer's path from the model's folder. A package holds all that it needs.
pub fn of_layer(holder: &str, bytes: &[u8], wanted: Companions) -> Vec<Reference> {
    let assets = match () {
        () if is_package(bytes) => Vec::new(),
        () if bytes.starts_with(MAGIC) => {
            guarded(|| binary::check(bytes).map(|()| in_binary(bytes, wanted))).unwrap_or_default()
        }
        () => scan(&decode_text(bytes)).assets.into_iter().map(String::from).collect(),
    };
    let outermost =
        |asset: &String| normalised(asset.split_once(".usdz[").map_or(asset, |it| &asset[..it.0.len() + 5])).ok();
    let reference = |path: String| match Reference::from_holder(holder, &path) {
        reference if is_layer(&path) => Some(reference.with_references(of_layer)),
        reference => (wanted == Companions::All && is_texture(&path)).then_some(reference),
    };
    BTreeSet::from_iter(assets.iter().filter_map(outermost)).into_iter().filter_map(reference).collect()
}

fn is_texture(path: &str) -> bool {
    ["png", "jpg", "jpeg", "webp", "ktx2", "tga", "bmp", "dds"].contains(&extension(path).as_str())
}
