//! Reads a scene from disk, and writes beside it without harming it.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};
use strew_files::{TileFiles, cannot_write, in_any_case, may_refer};
use strew_formats::{Companions, referenced_paths, resolve_source};
use strew_geometry::HeightField;
use strew_model::{
    Code, Diagnostic, Source,
    settings::{Heightmap, is_tiled},
};

/// A scene with the buffers that it refers to. With no pipeline, the current folder is the project.
pub(super) fn read_level(path: &Path) -> Result<Source, Diagnostic> {
    let name = path.display().to_string();
    let bytes = strew_runner::read_file(path).map_err(|error| {
        Code::of_failed_read(&error).error(format!("cannot read {name}: {error}")).help("check the path in `--level`")
    })?;
    resolve_source(&name, bytes, Companions::Geometry, |reference| {
        fs::read(find(path, reference).filter(|file| may_refer(Path::new("."), path, file))?).ok()
    })
}

/// The heights of a heightmap whose paths start from `folder`.
pub(super) fn read_heightmap(folder: &Path, settings: &Heightmap) -> Result<HeightField, Diagnostic> {
    // An empty path cannot be listed.
    let folder = &Path::new(".").join(folder);
    let read = |name: &String| {
        let path = Some(folder.join(name)).filter(|path| path.exists()).or_else(|| in_any_case(folder, name));
        let bytes = strew_runner::read_file(&path.unwrap_or_else(|| folder.join(name))).map_err(|error| {
            Code::of_failed_read(&error)
                .error(format!("cannot read {name}: {error}"))
                .help("check the heightmap's path")
        })?;
        Ok::<_, Diagnostic>(Source { name: name.clone(), bytes, ..Source::default() })
    };
    let names = if is_tiled(&settings.file) {
        TileFiles::new(folder, &settings.file).list()
    } else {
        vec![settings.file.clone()]
    };
    let files: Vec<Source> = names.iter().map(read).collect::<Result<_, _>>()?;
    let holes = settings.holes.as_ref().map(|holes| read(&holes.file)).transpose()?;
    strew_formats::read_heightmap(&Vec::from_iter(&files), holes.as_ref(), settings)
}

/// Warns if `output`, which is written, refers to a file of the scene's that strew would not follow it to.
pub(super) fn out_of_reach(level: &Path, source: &Source, output: &Path) -> Option<Diagnostic> {
    let mut files = referenced_paths(source).ok()?.into_iter().filter_map(|name| find(level, &name));
    let may = |model: &Path, file: &Path| may_refer(Path::new("."), model, file);
    let file = files.find(|file| may(level, file) && !may(output, file))?;
    let (output, file) = (output.display(), file.display());
    let message = format!("{output} refers to {file}, which is outside the project, so strew will not follow it there");
    Some(
        Code::ExportLoss
            .warning(message)
            .help("put `--output` beside the scene, or copy the scene into the project first"),
    )
}

/// The file that a scene means by `reference`, in any letter case.
fn find(level: &Path, reference: &str) -> Option<PathBuf> {
    let as_typed = Some(folder_of(level).join(reference)).filter(|path| path.exists());
    as_typed.or_else(|| in_any_case(folder_of(level), reference)).filter(|path| path.is_file())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes the folder for `outputs`, which share one, and refuses any that is the scene or a file that it refers to.
///
/// Returns the way from that folder back to the scene's, or nothing if the scene has no use for one.
pub(super) fn prepare_outputs(level: &Path, source: &Source, outputs: [&Path; 2]) -> Result<String, Diagnostic> {
    let resolved = |folder: &Path| fs::create_dir_all(folder).and_then(|()| fs::canonicalize(folder));
    let from = resolved(folder_of(outputs[0])).map_err(|error| cannot_write(outputs[0], &error))?;
    let to = fs::canonicalize(folder_of(level)).map_err(|error| cannot_write(outputs[0], &error))?;
    let companions: Vec<PathBuf> =
        referenced_paths(source)?.iter().map(|name| find(level, name).unwrap_or_else(|| to.join(name))).collect();
    for output in outputs {
        let what = if is_same_file(output, level) {
            "the scene that is being read"
        } else if companions.iter().any(|companion| is_same_file(output, companion)) {
            "a file that the scene refers to"
        } else {
            continue;
        };
        return Err(Code::InTheWay
            .error(format!("{} is {what}, and strew never overwrites its input", output.display()))
            .help("give `--output` another name"));
    }
    if companions.is_empty() {
        return Ok(String::new());
    }
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let steps = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    let way: Option<String> = steps.map(|step| Some(format!("{}/", step.as_os_str().to_str()?))).collect();
    way.filter(|_| shared > 0).ok_or_else(|| {
        Code::BadArgument
            .error(format!("no relative path leads from {} to the scene's buffers and textures", from.display()))
            .help("put `--output` in the scene's own folder")
    })
}

#[cfg(unix)]
pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(a).is_some_and(|a| identity(b) == Some(a))
}

/// A hard link goes unseen here, but a rename over one leaves the other names' content alone.
#[cfg(not(unix))]
pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}
