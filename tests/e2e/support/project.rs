use super::{Row, Run};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use strew_fixtures::{Mesh, Node, demo, glb};
use tempfile::TempDir;

/// A family `thing` of every prop under `props/` and a layer `things` of it, each with these further lines.
pub fn one_layer(family: &[&str], layer: &[&str]) -> String {
    let (family, layer) = (family.join("\n"), layer.join("\n"));
    format!(
        "[family.thing]\nassets = ['props/**/*.glb']\n{family}\n\n[[layer]]\nname = 'things'\nfamily = 'thing'\n{layer}\n"
    )
}

/// A folder that lasts as long as the test, and remembers the meshes written to it.
pub struct Project {
    folder: TempDir,
    level: Option<Mesh>,
    assets: BTreeMap<String, Mesh>,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), level: None, assets: BTreeMap::new() }
    }

    /// A project with this level, and these props in `props/`, each named after its root node.
    pub fn with(level: &[Node], props: &[Node]) -> Self {
        let mut project = Self::new();
        project.level(level);
        props.iter().for_each(|prop| project.prop(&format!("props/{}.glb", prop.name), prop));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"))
    }

    /// Every file under `folder` by its path from the project, with its bytes.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let Ok(entries) = fs::read_dir(self.path(folder)) else { return [(folder.into(), self.read(folder))].into() };
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.flat_map(|name| self.files(&format!("{folder}/{name}"))).collect()
    }

    /// Writes `level.glb`, which `pipeline` names from then on.
    pub fn level(&mut self, roots: &[Node]) {
        self.write("level.glb", glb(roots));
        self.level = Some(roots.iter().map(Node::baked).collect());
    }

    /// The triangles of `level.glb`, in the world.
    pub fn ground(&self) -> &Mesh {
        self.level.as_ref().expect("the project has a level")
    }

    pub fn prop(&mut self, path: &str, prop: &Node) {
        self.write(path, glb(std::slice::from_ref(prop)));
        self.expect_asset(path, prop.baked());
    }

    /// Says what an asset that the test wrote by other means looks like.
    pub fn expect_asset(&mut self, name: &str, mesh: Mesh) {
        self.assets.insert(name.into(), mesh);
    }

    /// Adds the demo world's props from these folders, such as `litter` or `trees`, under `props/`.
    pub fn demo_props(mut self, folders: &[&str]) -> Self {
        for (path, prop) in demo::props() {
            if folders.iter().any(|folder| path.starts_with(&format!("props/{folder}"))) {
                self.prop(&path, &prop);
            }
        }
        self
    }

    /// Writes `pipeline.toml`: a seed, the level if there is one, then `text`, which may begin with top-level keys.
    pub fn pipeline(&self, text: &str) -> &Self {
        let level = if self.level.is_some() { "level.files = ['level.glb']\n" } else { "" };
        self.write("pipeline.toml", format!("seed = 7\n{level}{text}"));
        self
    }

    /// The binary, ready to start in the project's folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(Path::new(env!("CARGO_BIN_EXE_strew")), arguments)
    }

    pub(super) fn command_of(&self, binary: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary);
        command.args(arguments).current_dir(self.folder.path()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).output().unwrap())
    }

    /// Runs the binary from a shell that has first done `setup`.
    #[cfg(unix)]
    pub fn run_after(&self, setup: &str, arguments: &[&str]) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup} && exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_strew")]).args(arguments);
        Run::of(shell.current_dir(self.folder.path()).env("NO_COLOR", "1").output().unwrap())
    }

    /// On Linux, runs it in 1 GB of address space, and ends it if it would run for ever.
    pub fn run_capped(&self, arguments: &[&str]) -> Run {
        let arguments = [arguments, &["--jobs", "2"]].concat();
        #[cfg(target_os = "linux")]
        return self.run_after("ulimit -v 1000000 && ulimit -t 120", &arguments);
        #[cfg(not(target_os = "linux"))]
        self.run(&arguments)
    }

    /// Runs `strew build --json --format csv` with these further flags.
    pub fn build(&self, flags: &[&str]) -> Run {
        self.run(&[&["build", "--json", "--format", "csv"], flags].concat())
    }

    /// Writes the pipeline, builds it, insists on a clean result and returns the props.
    #[track_caller]
    pub fn dress(&self, text: &str) -> Vec<Row> {
        self.pipeline(text).build(&[]).clean();
        let rows = self.rows();
        assert!(!rows.is_empty(), "a clean build placed nothing");
        rows
    }

    pub fn csv(&self) -> String {
        String::from_utf8(self.read("out/placements.csv")).unwrap()
    }

    pub fn rows(&self) -> Vec<Row> {
        Row::parse(&self.csv(), &self.assets)
    }
}
