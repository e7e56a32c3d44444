//! Finds what Godot will draw for a level or a prop: the model with its import settings, or the plug-in's copy of it.

use crate::{context::Context, failure::Result, jobs::import};
use glam::DAffine3;
use strew_export::{GodotAsset, godot_path};
use strew_files::GodotProject;
use strew_formats::{
    Companions,
    godot::{ExportedCopy, GltfSupport, ImportFile},
};
use strew_model::{Code, Diagnostic, Source, is_godot_file, settings::LevelFile, split_asset};
use strew_runner::Artifact;

const EXPORT_HELP: &str = "press Build in Godot's strew panel, or run \
                           `godot --headless --script addons/strew/build.gd -- PIPELINE` in the project. \
                           With no pipeline yet, export the scene with `addons/strew/export_level.gd`";

/// The file to read for a level or an asset.
pub(crate) struct ModelFile {
    /// Relative to the pipeline.
    pub name: String,
    /// Godot's import settings, if they scale or move the model.
    import_file: Option<Vec<u8>>,
    pub in_godot: Option<GodotAsset>,
    /// Why Godot would not draw it where it is placed.
    refusal_as_prop: Option<Diagnostic>,
}

impl ModelFile {
    fn plain(name: &str) -> Self {
        Self { name: name.into(), import_file: None, in_godot: None, refusal_as_prop: None }
    }

    pub fn lend(&self, context: &Context, companions: Companions) -> Result<Artifact<Source>> {
        context.files.lend_imported(&context.runner, &self.name, companions, self.import_file.as_deref())
    }

    /// The node to take from it for `asset`. A copy of what Godot places holds nothing else.
    pub fn node_of<'a>(&self, asset: &'a str) -> Option<&'a str> {
        let (file, node) = split_asset(asset);
        node.filter(|_| file == self.name)
    }

    pub fn of_level(context: &Context, LevelFile { file, axes, .. }: &LevelFile) -> Result<Self> {
        let found = Godot::around(context, file).and_then(|godot| Some((godot.resource_path(file)?, godot)));
        let Some((resource, godot)) = found else { return Ok(Self::plain(file)) };
        if is_godot_file(file) {
            return godot.own_copy(file, &resource);
        }
        let scale = ImportFile::read(&godot.import_file(&resource)).transform().matrix3.x_axis.x;
        if context.files.is_for_godot && scale != 1.0 && axes.unit == 1.0 {
            let message =
                format!("Godot imports `{file}` at {scale} times its size, but strew reads the level as it is");
            let help = format!("name the `.tscn` scene that holds it, or set its `unit` to {scale}");
            context.note(Code::ExportLoss.warning(message).help(help));
        }
        Ok(Self::plain(file))
    }

    /// Also gives the warnings of what Godot will not draw as it is measured.
    pub fn of_asset(context: &Context, asset: &str) -> Result<(Self, Vec<Diagnostic>)> {
        let file = split_asset(asset).0;
        let is_wanted = context.files.is_for_godot || is_godot_file(file);
        let Some(godot) = is_wanted.then(|| Godot::around(context, file)).flatten() else {
            return Ok((Self::plain(file), Vec::new()));
        };
        let own = godot.resource_path(file);
        let resource = godot_path(&context.settings.output.paths, asset, own.as_deref());
        let is_own = own.as_ref() == Some(&resource);
        if is_own && is_godot_file(file) {
            return Ok((godot.own_copy(file, &resource)?.fit_to_place()?, Vec::new()));
        }
        let settings = ImportFile::read(&godot.import_file(&resource));
        let as_it_is =
            Self { in_godot: Some(GodotAsset::at(resource.clone(), settings.importer())), ..Self::plain(file) };
        let support = godot.read(&resource).map(|bytes| GltfSupport::read(&bytes));
        if let Some(warning) = godot.unloadable(asset, &resource, &settings, support.as_ref()) {
            return Ok((as_it_is, vec![warning]));
        }
        let support = support.unwrap_or_default();
        let is_partly_scaled = support.has_mesh_at_root() && settings.transform() != DAffine3::IDENTITY;
        let mut warnings = Vec::new();
        if !is_own || settings.alters_nodes() || is_partly_scaled {
            match godot.copy(&resource) {
                Ok(copy) => return Ok((copy.fit_to_place()?, warnings)),
                Err(missing) if is_godot_file(file) => return Err(missing.into()),
                Err(Diagnostic { message, .. }) => {
                    let message = format!("{message}, so `{asset}` is measured in its place, and may differ");
                    warnings.push(Code::NeedsExport.warning(message).help(EXPORT_HELP));
                }
            }
        }
        if !is_own {
            return Ok((as_it_is, warnings));
        }
        let is_moved = settings.transform() != DAffine3::IDENTITY;
        let root = settings.root(support.root());
        let model = Self {
            import_file: is_moved.then(|| godot.import_file(&resource)),
            in_godot: as_it_is.in_godot.map(|asset| GodotAsset { root, is_unlike_its_file: is_moved, ..asset }),
            ..as_it_is
        };
        warnings.extend(model.unmeasured_mesh(context)?);
        Ok((model, warnings))
    }

    fn fit_to_place(mut self) -> Result<Self> {
        self.refusal_as_prop.take().map_or(Ok(self), |refusal| Err(refusal.into()))
    }

    fn unmeasured_mesh(&self, context: &Context) -> Result<Option<Diagnostic>> {
        let job = import::FindGodotExtras { source: self.lend(context, Companions::Geometry)? };
        Ok(context.get(&self.name, None, &job)?.as_deref().map(|node| {
            Code::ExportLoss
                .warning(format!("Godot will also draw `{node}` of `{}`, which strew does not measure", self.name))
                .help("name a collider `NAME-colonly`, and give levels of detail visibility ranges in a `.tscn` scene")
        }))
    }
}

struct Godot<'a> {
    context: &'a Context<'a>,
    project: GodotProject,
}

impl<'a> Godot<'a> {
    /// The project that holds the pipeline, or else the outputs, or else `file`.
    fn around(context: &'a Context<'a>, file: &str) -> Option<Self> {
        let folder = context.options.folder();
        let places = [folder.into(), context.options.out(), folder.join(file)];
        places.iter().find_map(|place| GodotProject::around(place)).map(|project| Self { context, project })
    }

    fn resource_path(&self, file: &str) -> Option<String> {
        let folder = self.context.options.folder();
        self.project.resource_path(&strew_files::in_any_case(folder, file).unwrap_or_else(|| folder.join(file)))
    }

    fn name_of(&self, resource: &str) -> String {
        self.project.path_from(self.context.options.folder(), resource)
    }

    fn read(&self, resource: &str) -> Option<Vec<u8>> {
        self.context.files.read(&self.name_of(resource)).ok()
    }

    /// A model that Godot has not seen yet has none, and will get the usual settings.
    fn import_file(&self, resource: &str) -> Vec<u8> {
        self.read(&format!("{resource}.import")).unwrap_or_default()
    }

    /// There is no `support` if there is no file.
    fn unloadable(
        &self,
        asset: &str,
        resource: &str,
        settings: &ImportFile,
        support: Option<&GltfSupport>,
    ) -> Option<Diagnostic> {
        let cannot_load = |why: &str| Code::ExportLoss.warning(format!("Godot cannot load `{resource}`: {why}"));
        let Some(support) = support else {
            let warning = Code::MissingFile.warning(format!("Godot will not find `{asset}` at `{resource}`"));
            return Some(warning.help("put it in the project, or say where it is in `output.paths.godot`"));
        };
        if strew_formats::is_usd_file(resource) {
            Some(
                cannot_load("it does not read USD")
                    .help("convert it to glTF, or map it to a scene in `output.paths.godot`"),
            )
        } else if let Some(folder) = self.project.ignored_folder(resource).filter(|_| !is_godot_file(resource)) {
            Some(
                cannot_load(&format!("it imports nothing in `{folder}`"))
                    .help("move the model, or remove the folder's `.gdignore`"),
            )
        } else if let Some(extension) = support.unread_extension() {
            Some(cannot_load(&format!("it uses {extension}")).help("export it again without compression or instancing"))
        } else {
            settings.refusal().map(|why| cannot_load(why).help("import it as a scene in Godot's Import dock"))
        }
    }

    /// The copy of a scene that the pipeline itself names as `file`.
    fn own_copy(&self, file: &str, resource: &str) -> Result<ModelFile> {
        self.context.files.read(file).map_err(|_| self.context.files.missing(file))?;
        Ok(self.copy(resource)?)
    }

    /// The plug-in takes the scene to export from the start of the error's message.
    fn copy(&self, resource: &str) -> std::result::Result<ModelFile, Diagnostic> {
        let needs_export = |why: String| Code::NeedsExport.error(format!("`{resource}` {why}")).help(EXPORT_HELP);
        let path = ExportedCopy::path_for(resource);
        let copy = self.read(&path).and_then(|bytes| ExportedCopy::read(&bytes));
        let copy = copy.ok_or_else(|| needs_export("has not been exported from Godot".into()))?;
        if let Some(source) = copy.changed_source(|source| self.read(source)) {
            let what = if source == resource { "it".into() } else { format!("`{source}`") };
            return Err(needs_export(format!("was exported from Godot before {what} last changed")));
        }
        let in_godot =
            GodotAsset { path: resource.into(), is_mesh: copy.is_mesh, root: copy.root(), is_unlike_its_file: true };
        let refusal_as_prop = (!copy.problem_as_prop.is_empty()).then(|| {
            let mistake = format!("cannot use {resource} as a prop: {}", copy.problem_as_prop);
            Code::ExportLoss
                .error(mistake)
                .help("a prop's meshes must move with its root; change the scene and save it")
        });
        Ok(ModelFile { name: self.name_of(&path), import_file: None, in_godot: Some(in_godot), refusal_as_prop })
    }
}
