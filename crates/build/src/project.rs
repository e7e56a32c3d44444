//! A project with its cache open: one build, or many in watch mode.

use crate::{
    build::{self, MakePage},
    context::{Context, Progress},
    failure::{Failure, Result},
    files::Files,
    load::level,
    lone_level,
    options::Options,
    report::Report,
    reuse::Reuse,
    shard,
    snapshot::Snapshot,
};
use std::{
    io::ErrorKind,
    sync::{Arc, atomic::AtomicBool},
    time::Instant,
};
use strew_model::{Code, Diagnostic, settings::Pipeline};
use strew_runner::{Cache, Error, Runner, Shard, Tracker};

/// How many bytes of decoded artifacts to keep. Past this they are read back from the cache.
const MEMORY_BUDGET: usize = 128 << 20;
/// How many bytes the cache may hold beyond what a build uses, unless the options say.
const CACHE_SPARE: u64 = 1_000_000_000;
/// How many times to start again on finding the cache damaged.
const MOST_REPAIRS: usize = 3;

pub struct Project {
    options: Options,
    cache: Arc<Cache>,
    /// What has been read, so that a watch knows when to build again.
    pub tracker: Tracker,
    /// Raise this to cancel the work in hand.
    pub cancel: Arc<AtomicBool>,
    reads_level: bool,
    has_pipeline_file: bool,
    is_shard: bool,
    /// Whether builds follow one another, as they do under a watch.
    pub is_watched: bool,
    reuse: Reuse,
}

/// What a build returns.
pub struct Built {
    pub snapshot: Snapshot,
    pub report: Report,
}

impl Project {
    /// `code_version` must change whenever the code of any job does.
    pub fn open(options: Options, code_version: &str) -> Self {
        Self::with_cache(Cache::open(Some(options.cache()), code_version, MEMORY_BUDGET), options)
    }

    /// Reads and writes no cache, for commands that only look.
    pub fn without_cache(options: Options) -> Self {
        Self::with_cache(Cache::open(None, "", usize::MAX / 2), options)
    }

    /// Only looks at props, so its layers get no shapes from the level's lines.
    pub fn without_level(options: Options) -> Self {
        Self { reads_level: false, ..Self::without_cache(options) }
    }

    /// For pipelines of strew's own making, which are given to `work` as text. Paths are from the current folder.
    pub fn in_current_folder(name: &str) -> Self {
        Self {
            has_pipeline_file: false,
            ..Self::without_cache(Options { pipeline: name.into(), ..Options::default() })
        }
    }

    fn with_cache(cache: Arc<Cache>, options: Options) -> Self {
        Self {
            options,
            cache,
            tracker: Tracker::default(),
            cancel: Arc::default(),
            reads_level: true,
            has_pipeline_file: true,
            is_shard: false,
            is_watched: false,
            reuse: Reuse::default(),
        }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn cache(&self) -> &Arc<Cache> {
        &self.cache
    }

    /// Builds and writes the outputs.
    pub fn build(&self, progress: &dyn Progress, page: MakePage) -> std::result::Result<Built, Failure> {
        let started = Instant::now();
        let Options { explain, bundle, narrowing, .. } = &self.options;
        // A build that is to explain, save or leave out jobs must ask for each one.
        let reuse = (self.is_watched && !explain && bundle.is_none() && narrowing.is_whole()).then_some(&self.reuse);
        let mut built = self.retrying(|| {
            let mut context = self.context(progress, None)?;
            context.reuse = reuse;
            let (snapshot, mut report) = build::build(&context, page)?;
            let finish = || reuse.map_or_else(|| context.runner.finish(), |reuse| reuse.finish(&context.runner));
            // A narrowed build is nothing to explain the next one against.
            if let Some(Err(error)) = narrowing.is_whole().then(finish) {
                let warning = Code::Cache.warning(self.cannot_write_cache(&error));
                report.diagnostics.push(warning.help("the next build will be slower; --cache names another folder"));
            }
            Ok(Built { snapshot, report })
        })?;
        built.report.elapsed_ms = started.elapsed().as_millis() as u64;
        Ok(built)
    }

    /// Does one shard's part of a build. Its only product is cache entries, so failing to write them is an error.
    pub fn build_shard(mut self, shard: Shard, progress: &dyn Progress) -> std::result::Result<Report, Failure> {
        let started = Instant::now();
        self.is_shard = true;
        let report = self.work(progress, None, |context| {
            let report = shard::build(context, shard)?;
            let help = "a shard keeps its work there; name a folder that it can write with --cache";
            context.runner.finish().map_err(|error| Code::Cache.error(self.cannot_write_cache(&error)).help(help))?;
            Ok(report)
        })?;
        Ok(Report { elapsed_ms: started.elapsed().as_millis() as u64, ..report })
    }

    fn cannot_write_cache(&self, error: &std::io::Error) -> String {
        format!("could not write the cache in {}: {error}", self.options.cache().display())
    }

    /// The text of a pipeline of just a level, when the options name a model or a heightmap in a pipeline's place.
    pub fn level_pipeline(&self) -> Option<String> {
        let name = self.options.pipeline.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let model = || format!("level.files = {}", toml::Value::from(name.as_str()));
        (!name.to_lowercase().ends_with(".toml")).then(|| lone_level::heightmap_table(&name).unwrap_or_else(model))
    }

    /// Reads the pipeline, or `text` in its place, and does `work`; again if the cache proves damaged.
    pub fn work<T>(
        &self,
        progress: &dyn Progress,
        text: Option<&str>,
        work: impl Fn(&Context) -> Result<T>,
    ) -> std::result::Result<T, Failure> {
        self.retrying(|| work(&self.context(progress, text)?))
    }

    fn retrying<T>(&self, work: impl Fn() -> Result<T>) -> std::result::Result<T, Failure> {
        let mut repairs = 0..MOST_REPAIRS;
        loop {
            match work() {
                Err(Error::Damaged) if repairs.next().is_some() => {
                    self.reuse.forget();
                    self.cache.repair();
                }
                result => {
                    self.cache.flush();
                    let result = result.map_err(Failure::of);
                    return if self.has_pipeline_file { result } else { result.map_err(Failure::unplaced) };
                }
            }
        }
    }

    fn context<'a>(&self, progress: &'a dyn Progress, text: Option<&str>) -> Result<Context<'a>> {
        let pipeline = std::path::absolute(&self.options.pipeline).unwrap_or_default();
        let runner = Runner::new(self.cache.clone()).building(&pipeline.to_string_lossy(), self.options.explain);
        let spare = self.options.cache_spare.unwrap_or(CACHE_SPARE);
        // What a shard does not use is the other shards' work.
        let runner =
            if self.is_shard { runner.sharded() } else { runner.trimming_to(spare) }.cancelled_by(self.cancel.clone());
        let files = Files::new(&self.options, self.tracker.clone());
        let mut files = if self.has_pipeline_file { files } else { files.in_current_folder() };
        let (mut settings, warnings) = self.read_settings(&files, text)?;
        // The pipeline's own formats count too, so that `--format gltf` moves no prop.
        files.is_for_godot =
            settings.output.formats.iter().chain(&self.options.formats).any(|format| format.is_godot());
        if !self.options.formats.is_empty() {
            settings.output.formats = self.options.formats.clone();
        }
        let mut options = self.options.clone();
        options.narrowing.region = options.narrowing.region.map(|typed| settings.coordinates.rect_to_world(typed));
        let mut context = Context::new(runner, Arc::new(options), Arc::new(settings), files, progress, warnings);
        if self.reads_level && !context.settings.line_uses.is_empty() {
            // A use of a line that cannot be met is noted here, and fails the build along with the other names.
            let (lines, settings) = (level::lines(&context)?, Arc::make_mut(&mut context.settings));
            let mistakes =
                strew_import::resolve_lines(&mut settings.layers, &mut settings.fields, &settings.line_uses, &lines);
            mistakes.into_iter().for_each(|mistake| context.note(mistake));
        }
        Ok(context)
    }

    fn read_settings(&self, files: &Files, text: Option<&str>) -> Result<(Pipeline, Vec<Diagnostic>)> {
        let name = self.options.pipeline.file_name().unwrap_or_default().to_string_lossy();
        let typed = self.options.pipeline.display();
        if text.is_none() && self.options.names_a_level() {
            let mistake = Code::BadArgument.error(format!("{typed} is a model or a heightmap, not a pipeline"));
            return Err(mistake.help(format!("`strew init {typed} PROPS` writes a pipeline for it")).into());
        }
        let mut load = |path: &str| text.map_or_else(|| files.read(path), |text| Ok(text.into()));
        let read = strew_settings::read(&name, &mut load, &self.options.overrides);
        if read.is_err() && load(&name).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            let start = "`strew init LEVEL PROPS` writes a pipeline, and `strew init --demo` a whole world to try";
            let help = files.namesake(&name).map_or(start.into(), |other| format!("did you mean `{other}`?"));
            return Err(Code::MissingFile
                .error(format!("cannot read {typed}: there is no such file"))
                .help(help)
                .into());
        }
        let (mut settings, warnings) = read.map_err(Failure)?;
        settings.audit.adjust(&self.options.checks);
        Ok((
            settings,
            if text.is_some() { Vec::from_iter(lone_level::guess(&self.options.pipeline)) } else { warnings },
        ))
    }
}
