//! The project's files. Everything is read through here, so that watch mode knows what to watch.

use crate::{failure::Result, options::Options};
use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::Mutex,
};
use strew_files::{Match, TileFiles, expand_glob, in_any_case, may_refer, names_in};
use strew_formats::{Companions, godot::ImportFile};
use strew_model::{Code, Diagnostic, Source, closest};
use strew_runner::{Artifact, Digest, Runner, Tracker, locked};

pub(crate) struct Files {
    folder: PathBuf,
    /// What models may refer within: the pipeline's folder, or with no pipeline, the current one.
    project: PathBuf,
    /// What messages call `folder`.
    folder_name: &'static str,
    /// The folders that strew writes, which no glob enters.
    own_folders: [PathBuf; 2],
    tracker: Tracker,
    /// A file that holds many props is asked for once for each.
    lent: Mutex<BTreeMap<(String, Companions, bool), Artifact<Source>>>,
    /// The files of heightmaps, by name.
    lent_heights: Mutex<BTreeMap<String, Artifact<Source>>>,
    /// Whether the pipeline or the command line asks for a Godot format.
    pub is_for_godot: bool,
}

impl Files {
    pub fn new(options: &Options, tracker: Tracker) -> Self {
        let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
        Self {
            folder: absolute(options.folder()),
            project: absolute(if options.names_a_level() { Path::new("") } else { options.folder() }),
            folder_name: "the pipeline's file",
            own_folders: [absolute(&options.out()), absolute(&options.cache())],
            tracker,
            lent: Mutex::default(),
            lent_heights: Mutex::default(),
            is_for_godot: false,
        }
    }

    /// For a pipeline of strew's own making, whose paths were typed on the command line.
    pub fn in_current_folder(self) -> Self {
        Self { folder_name: "the current folder", ..self }
    }

    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// `name` is relative to the pipeline. A path typed in the wrong letter case is found, as it would be on Windows.
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match self.tracker.read(&self.folder.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                in_any_case(&self.folder, name).map_or(Err(error), |path| self.tracker.read(&path))
            }
            result => result,
        }
    }

    /// The model files that `pattern` matches, sorted.
    pub fn matching(&self, pattern: &str) -> Vec<Match> {
        let (folder, own_folders, text) = (self.folder.clone(), self.own_folders.clone(), pattern.to_owned());
        let expand = move || expand_glob(&folder, &text, &own_folders);
        let (found, visited) = expand();
        let seen = found.clone();
        self.tracker.observe(&self.folder.join(pattern).join("*"), visited, move |folders| {
            // A folder that is still empty changes no match, but must be watched from now on.
            let (found, visited) = expand();
            folders.extend(visited);
            found != seen
        });
        found
    }

    /// The files that fit a name with `{x}` and `{y}` in it, sorted.
    pub fn tiles(&self, pattern: &str) -> Vec<String> {
        let tiles = TileFiles::new(&self.folder, pattern);
        let (found, visited) = (tiles.list(), vec![tiles.folder.clone()]);
        let seen = found.clone();
        self.tracker.observe(&self.folder.join(pattern), visited, move |_| tiles.list() != seen);
        found
    }

    /// The name in its folder that `name` may be a slip for.
    pub fn namesake(&self, name: &str) -> Option<String> {
        let (parent, file) = name.rsplit_once('/').unwrap_or(("", name));
        closest(file, names_in(&self.folder.join(parent)).iter().map(String::as_str)).map(String::from)
    }

    /// Says that `name`, a path or a glob, is not there, and what is.
    pub fn missing(&self, name: &str) -> Diagnostic {
        let fixed = &name[..name.find(['*', '?', '[']).unwrap_or(name.len())];
        let parent = fixed.rsplit_once('/').map_or("", |(parent, _)| parent);
        let help = match self.namesake(name) {
            _ if name.split_once('{').is_some_and(|(_, rest)| rest.contains(',')) => {
                "globs have no `{a,b}`; list a pattern for each".into()
            }
            _ if self.folder.join(name).is_dir() => {
                format!("it is a folder; `{}/**/*` takes every model in it", name.trim_end_matches('/'))
            }
            Some(other) => format!("did you mean `{other}`?"),
            None if in_any_case(&self.folder, parent).is_none() => {
                format!("there is no folder `{parent}`; paths are relative to {}", self.folder_name)
            }
            None if fixed != name && !parent.is_empty() => format!("`{parent}` is there, so check what follows it"),
            None => format!("paths are relative to {}", self.folder_name),
        };
        Code::MissingFile.error(format!("cannot find `{name}`")).help(help)
    }

    /// Reads a file with its companions and lends it to this build's jobs.
    pub fn lend(&self, runner: &Runner, name: &str, companions: Companions) -> Result<Artifact<Source>> {
        self.lend_imported(runner, name, companions, None)
    }

    /// The same, with the text of the `.import` file by which Godot reads it.
    pub fn lend_imported(
        &self,
        runner: &Runner,
        name: &str,
        companions: Companions,
        import_file: Option<&[u8]>,
    ) -> Result<Artifact<Source>> {
        let (key, lent) = ((name.to_owned(), companions, import_file.is_some()), || locked(&self.lent));
        if let Some(&artifact) = lent().get(&key) {
            return Ok(artifact);
        }
        let (digest, source) = self.read_source(name, companions, import_file)?;
        let artifact = runner.lend_file(&format!("`{name}`"), digest, source);
        lent().insert(key, artifact);
        Ok(artifact)
    }

    /// Lends a file of a heightmap. It outlasts the build, so the heights need not be stored.
    pub fn lend_heights(&self, runner: &Runner, name: &str) -> Result<Artifact<Source>> {
        if let Some(&artifact) = locked(&self.lent_heights).get(name) {
            return Ok(artifact);
        }
        let (digest, source) = self.read_source(name, Companions::None, None)?;
        let artifact = runner.lend_lasting_file(&format!("`{name}`"), digest, source);
        locked(&self.lent_heights).insert(name.into(), artifact);
        Ok(artifact)
    }

    fn read_source(&self, name: &str, companions: Companions, import_file: Option<&[u8]>) -> Result<(Digest, Source)> {
        let bytes = self.read(name).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => self.missing(name),
            _ => Code::UnreadableFile
                .error(format!("cannot read `{name}`: {error}"))
                .help("check that it is a file that you may read"),
        })?;
        let mut digest = Digest::of(name.as_bytes()).and(&bytes);
        let mut source = strew_formats::resolve_source(name, bytes, companions, |reference| {
            let path = format!("{}{reference}", &name[..name.rfind('/').map_or(0, |slash| slash + 1)]);
            let bytes = self.may_refer(name, &path).then(|| self.read(&path).ok())??;
            digest = digest.and(reference.as_bytes()).and(&bytes);
            Some(bytes)
        })?;
        if let Some(text) = import_file {
            digest = digest.and(ImportFile::COMPANION.as_bytes()).and(text);
            source.companions.insert(ImportFile::COMPANION.into(), text.into());
        }
        Ok((digest, source))
    }

    /// Covers the name and content of every file that has been lent, unless only as heights.
    pub fn digest(&self) -> Digest {
        Digest::of_value(&Vec::from_iter(locked(&self.lent).values()))
    }

    fn may_refer(&self, model: &str, companion: &str) -> bool {
        let find = |name: &str| {
            Some(self.folder.join(name)).filter(|path| path.exists()).or_else(|| in_any_case(&self.folder, name))
        };
        // One that is missing is read all the same, so that a watch sees it arrive.
        find(model).zip(find(companion)).is_none_or(|(model, companion)| may_refer(&self.project, &model, &companion))
    }

    /// Fails if anything is no longer as it was read, since the result could then mix two versions of the project.
    pub fn check_unchanged(&self) -> Result<()> {
        let Some(path) = self.tracker.final_changes().into_iter().next() else { return Ok(()) };
        let name = path.strip_prefix(&self.folder).unwrap_or(&path).display();
        let message = format!("`{name}` kept changing while strew worked");
        Err(Code::InputChanged.error(message).help("wait until it is saved, and run strew again").into())
    }
}
