//! All that is known of a scene before it is read: the command line's flags, on top of a settings file.

use crate::request::Request;
use std::path::{Path, PathBuf};
use strew_import::Choice;
use strew_model::{
    Check, Code, Diagnostic, Glob,
    settings::{Audit, Axes, CheckSetting, Heightmap, LevelFile, SceneSettings, Up},
};

/// Heightmaps in these formats hold metres...
const HEIGHTS_IN_METRES: [&str; 4] = ["tif", "tiff", "exr", "asc"];
/// ...and in these, numbers that mean nothing without a range or a size.
const HEIGHTS_TO_SCALE: [&str; 5] = ["png", "raw", "r8", "r16", "r32"];

#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Models and heightmaps.
    pub files: Vec<PathBuf>,
    pub unit: Option<f64>,
    pub up: Option<Up>,
    pub choice: Choice,
    pub headroom: Option<f64>,
    pub checks: Vec<(Check, CheckSetting)>,
}

/// A scene's files, and what to hold its props to.
#[derive(Clone, Debug)]
pub struct Setup {
    /// There is at least one. Only the first can be mended.
    pub(crate) models: Vec<(PathBuf, LevelFile)>,
    /// Each with the folder that its paths start from.
    pub(crate) heightmaps: Vec<(PathBuf, Heightmap)>,
    /// Whether the user has said what unit the first model is in.
    pub(crate) has_unit: bool,
    pub(crate) choice: Choice,
    /// Set if the props are to be worked out. It has the globs of the nodes that are level.
    pub(crate) level_nodes: Option<Vec<String>>,
    /// Whether the user has said which way is up in it.
    pub(crate) has_up: bool,
    /// Whether the user has said nothing of what any node is, or of how it is judged.
    pub(crate) is_all_guessed: bool,
    /// The globs of the props that are to be mended even if they may be meant as they are.
    pub(crate) also: Vec<String>,
    pub(crate) headroom: Option<f64>,
    pub(crate) checks: Audit,
    /// The one that the settings file names.
    pub(crate) baseline: Option<PathBuf>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Setup {
    /// Reads this baseline, if there is one, in place of any that the settings name.
    pub fn with_baseline(self, baseline: Option<PathBuf>) -> Self {
        Self { baseline: baseline.or(self.baseline), ..self }
    }

    /// Has a reseat mend the props that these globs name, even if they may be meant as they are.
    pub fn with_also(self, also: Vec<String>) -> Self {
        Self { also, ..self }
    }

    pub fn new(flags: Flags, settings_file: Option<&Path>) -> Result<Self, Vec<Diagnostic>> {
        let (settings, warnings) = settings_file.map(read_settings).transpose()?.unwrap_or_default();
        let folder = settings_file.and_then(Path::parent).unwrap_or(Path::new(""));
        let SceneSettings {
            axes,
            has_unit,
            has_up,
            level,
            props,
            level_nodes,
            ignore,
            on,
            headroom,
            audit: mut checks,
        } = settings;
        let axes = Axes { unit: flags.unit.unwrap_or(axes.unit), up: flags.up.unwrap_or(axes.up), ..axes };
        let (mut models, mut heightmaps) = (Vec::new(), Vec::new());
        for path in flags.files {
            match heightmap(&path).map_err(|error| vec![error])? {
                Some(heightmap) => heightmaps.push((PathBuf::new(), heightmap)),
                None => models.push((path, LevelFile { axes, ..LevelFile::default() })),
            }
        }
        for file in level.files {
            models.push((folder.join(&file.file), file));
        }
        // A file that is named twice would be a copy of itself. Its entry in the settings says more of it.
        for index in (0..models.len()).rev() {
            if let Some(same) = (0..index).find(|&other| is_same_use(&models[other], &models[index])) {
                models[same] = models.remove(index);
            }
        }
        heightmaps.extend(level.heightmaps.into_iter().map(|heightmap| (folder.to_owned(), heightmap)));
        if models.is_empty() {
            let help = "name the model that holds the props with `--level FILE`";
            return Err(vec![Code::BadArgument.error("the scene has no model").help(help)]);
        }
        checks.adjust(&flags.checks);
        Ok(Self {
            has_up: flags.up.is_some() || has_up || models[0].1.axes.up != Up::Y,
            has_unit: flags.unit.is_some() || has_unit || models[0].1.axes.unit != 1.0,
            models,
            heightmaps,
            is_all_guessed: settings_file.is_none() && flags.choice.props.is_empty() && flags.checks.is_empty(),
            level_nodes: (settings_file.is_some() || flags.choice.props.is_empty()).then_some(level_nodes),
            also: Vec::new(),
            choice: Choice {
                props: [flags.choice.props, props].concat(),
                on: [flags.choice.on, on].concat(),
                ignore: [flags.choice.ignore, ignore, level.ignore].concat(),
            },
            headroom: flags.headroom.or(headroom),
            baseline: checks.baseline.as_ref().map(|file| folder.join(file)),
            checks,
            warnings,
        })
    }

    /// Whether the user has said that this is a loose thing. A settings file does not, as strew's own guesses begin it.
    pub(crate) fn vouches_for(&self, name: &str) -> bool {
        self.level_nodes.is_none() || self.also.iter().any(|glob| Glob::new(glob).matches(name))
    }

    pub(crate) fn first_model(&self) -> &Path {
        &self.models[0].0
    }
}

impl From<&Request> for Setup {
    fn from(request: &Request) -> Self {
        Self {
            is_all_guessed: false,
            has_up: true,
            models: vec![(request.level.clone(), LevelFile::default())],
            heightmaps: Vec::new(),
            has_unit: false,
            also: Vec::new(),
            choice: request.choice.clone(),
            level_nodes: request.choice.props.is_empty().then(Vec::new),
            headroom: request.headroom,
            checks: request.checks.clone(),
            baseline: None,
            warnings: Vec::new(),
        }
    }
}

/// Whether the first is from the command line, and the second names its file again.
fn is_same_use(first: &(PathBuf, LevelFile), second: &(PathBuf, LevelFile)) -> bool {
    first.1.file.is_empty() && crate::files::is_same_file(&first.0, &second.0)
}

fn read_settings(path: &Path) -> Result<(SceneSettings, Vec<Diagnostic>), Vec<Diagnostic>> {
    let name = path.display().to_string();
    let bytes = strew_runner::read_file(path).map_err(|error| {
        let help = "check the path in `--settings`, or make the file with `strew audit --write-settings`";
        vec![Code::of_failed_read(&error).error(format!("cannot read {name}: {error}")).help(help)]
    })?;
    strew_settings::read_scene_settings(&name, &bytes)
}

/// The settings of a heightmap that the command line names. None for a model.
fn heightmap(path: &Path) -> Result<Option<Heightmap>, Diagnostic> {
    let is_among =
        |endings: &[&str]| path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)));
    let file = path.display().to_string();
    if is_among(&HEIGHTS_TO_SCALE) {
        return Err(Code::BadArgument.error(format!("{file} does not say what its heights are")).help(
            "give it a `[[level.heightmap]]` with `file` and `height_range`, in a file that `--settings` names",
        ));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(is_among(&HEIGHTS_IN_METRES).then(|| Heightmap { name, file, ..Heightmap::default() }))
}
