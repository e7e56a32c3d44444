//! The table of formats, and what each needs and writes.

use crate::item::{Item, Kind};
use crate::{csv, gltf, godot, paths, report, unity, unreal, usd};
use std::collections::BTreeSet;
use strew_model::settings::{AssetPath, Engine, Format};
use strew_model::{Diagnostic, Tile, split_asset};

/// Scripts and scenes say this near their start.
pub const SIGNATURE: &str = "Written by strew.";

type Writer = fn(&[Kind], &[Item], &[AssetPath]) -> Result<Vec<u8>, Diagnostic>;

/// A file that goes beside a format's scenes, once for all of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Companion<'a> {
    pub name: String,
    pub bytes: &'a [u8],
}

pub(crate) struct Exporter {
    /// Its file's name when it holds the whole world.
    pub file: &'static str,
    pub write: Writer,
    pub companions: for<'a> fn(&[Kind<'a>]) -> Vec<Companion<'a>>,
    /// Whose asset paths it writes.
    pub engine: Option<Engine>,
    /// Whether it takes only what is drawn from each asset, and so leaves colliders behind.
    pub meshes_only: bool,
}

impl Exporter {
    /// A format that names each asset's file and needs nothing beside it.
    pub const fn new(file: &'static str, write: Writer) -> Self {
        Self { file, write, companions: |_| Vec::new(), engine: None, meshes_only: false }
    }

    fn of(format: Format) -> Self {
        match format {
            Format::Csv => csv::TABLE,
            Format::Gltf => gltf::PLAIN,
            Format::GltfInstanced => gltf::INSTANCED,
            Format::Usd => usd::INSTANCERS,
            Format::Godot => godot::SCENES,
            Format::GodotMultimesh => godot::MULTIMESHES,
            Format::Unreal => unreal::DATA_TABLE,
            Format::Unity => unity::PREFABS,
            Format::Report => report::PAGE,
        }
    }
}

/// The companions of a format whose importer is the file of this name in `scripts/`.
macro_rules! script {
    ($name:literal) => {
        |_| {
            let bytes = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/", $name));
            vec![$crate::Companion { name: $name.into(), bytes }]
        }
    };
}
pub(crate) use script;

/// The file that holds the whole world in `format`, or one `square` of it. The CSV and the report are always one file.
pub fn file_name(format: Format, square: Option<Tile>) -> String {
    let whole = Exporter::of(format).file;
    match square.filter(|_| !matches!(format, Format::Csv | Format::Report)) {
        Some(Tile { x, z }) => whole.replace('.', &format!("_{x}_{z}.")),
        None => whole.into(),
    }
}

/// Whether a file that begins with `head` was written by one of these exporters.
pub fn is_own_output(head: &[u8]) -> bool {
    let has = |mark: &[u8]| head.windows(mark.len()).any(|window| window == mark);
    let is_table = [&csv::csv_header(), unreal::HEADER].iter().any(|header| head.starts_with(header.trim_ascii_end()));
    is_table || has(br#""generator":"strew""#) || has(SIGNATURE.as_bytes())
}

/// One file of `format`.
pub fn export(format: Format, kinds: &[Kind], items: &[Item], paths: &[AssetPath]) -> Result<Vec<u8>, Diagnostic> {
    (Exporter::of(format).write)(kinds, items, paths)
}

pub fn companions<'a>(format: Format, kinds: &[Kind<'a>]) -> Vec<Companion<'a>> {
    (Exporter::of(format).companions)(kinds)
}

/// Whether `format` reads [`Kind::appearance`].
pub fn needs_appearance(format: Format) -> bool {
    Exporter::of(format).meshes_only
}

/// What `format` loses of `kinds`, and which of its engine's `paths` have no effect.
pub fn warnings(format: Format, kinds: &[Kind], paths: &[AssetPath]) -> Vec<Diagnostic> {
    let Exporter { engine, meshes_only, .. } = Exporter::of(format);
    let idle = paths.iter().filter(|rule| {
        Some(rule.engine) == engine && kinds.iter().all(|kind| paths::below(rule, kind.asset).is_none())
    });
    let idle = idle.map(|AssetPath { engine, from, .. }| {
        Diagnostic::warning(format!("`{from}` in `output.paths.{}` matches no asset", engine.name()))
            .help("name a prop's file or a folder above it, relative to the pipeline")
    });
    let unmapped = engine.and_then(|engine| unmapped_node(engine, kinds, paths));
    idle.chain(unmapped).chain(meshes_only.then(|| dropped_colliders(format, kinds)).flatten()).collect()
}

fn unmapped_node(engine: Engine, kinds: &[Kind], rules: &[AssetPath]) -> Option<Diagnostic> {
    let is_mapped = |asset: &str| rules.iter().any(|rule| rule.engine == engine && paths::below(rule, asset).is_some());
    let asset =
        kinds.iter().map(|kind| kind.asset).find(|asset| split_asset(asset).1.is_some() && !is_mapped(asset))?;
    let (name, path) = (engine.name(), paths::engine_path(engine, rules, asset));
    let warning = Diagnostic::warning(format!("{asset} is one node of a file, so `{name}` will look for it at {path}"));
    Some(warning.help(format!("save each node as an asset of its own, and name their folder in `output.paths.{name}`")))
}

fn dropped_colliders(format: Format, kinds: &[Kind]) -> Option<Diagnostic> {
    let solid = kinds.iter().filter(|kind| kind.appearance.is_some_and(|appearance| appearance.has_collider));
    let assets: BTreeSet<&str> = solid.map(|kind| kind.asset).collect();
    let first = assets.first()?;
    let which = match assets.len() {
        1 => format!("collider of {first}"),
        count => format!("colliders of {first} and {} more", count - 1),
    };
    let warning = Diagnostic::warning(format!("the `{}` format drops the {which}", format.name()));
    Some(warning.help("to keep colliders, use `godot`, `unity` or `unreal`, or place the assets' own files from `csv`"))
}
