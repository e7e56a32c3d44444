//! A project with its cache open: one build, or many in watch mode.

use crate::{
    CODE_VERSION, Failure, LevelListing, Options, Progress, Report, Shard, build,
    context::Context,
    files::Files,
    level::{self, Level},
    lone_level, shard,
};
use std::{io::ErrorKind, time::Instant};
use strew_model::{Diagnostic, settings::Pipeline};
use strew_runner::{Error, Runner, Tracker};

/// How many bytes of decoded artifacts to keep. Past this they are read back from the cache.
const MEMORY_BUDGET: usize = 96 << 20;
const MOST_STARTS: usize = 3;

pub struct Session {
    options: Options,
    pub(crate) runner: Runner,
    pub(crate) tracker: Tracker,
    reads_level: bool,
}

impl Session {
    pub fn open(options: Options) -> Self {
        let runner = Runner::open(Some(options.cache()), CODE_VERSION, MEMORY_BUDGET);
        Self { options, runner, tracker: Tracker::default(), reads_level: true }
    }

    /// A session that reads and writes no cache, for commands that only look.
    pub fn without_cache(options: Options) -> Self {
        Self {
            options,
            runner: Runner::open(None, CODE_VERSION, usize::MAX / 2),
            tracker: Tracker::default(),
            reads_level: true,
        }
    }

    /// A session that only looks at props, so its layers get no shapes from the level's lines.
    pub(crate) fn without_level(options: Options) -> Self {
        Self { reads_level: false, ..Self::without_cache(options) }
    }

    /// Builds, and starts again if an input changes meanwhile.
    pub fn build(&mut self, progress: &dyn Progress) -> Result<Report, Failure> {
        for _ in 1..MOST_STARTS {
            match self.build_once(progress) {
                Err(_) if !self.tracker.changes().is_empty() => self.tracker.clear(),
                result => return result,
            }
            tracing::warn!("starting again, because an input changed");
        }
        self.build_once(progress)
    }

    pub(crate) fn build_once(&mut self, progress: &dyn Progress) -> Result<Report, Failure> {
        let started = Instant::now();
        let mut report = self.work(progress, None, build::build)?;
        if !self.options.narrowing.is_whole() {
            self.keep_work();
        } else if let Err(error) = self.runner.finish() {
            let message = format!("could not write the cache in {}: {error}", self.options.cache().display());
            report
                .diagnostics
                .push(Diagnostic::warning(message).help("the next build will be slower; --cache names another folder"));
        }
        report.elapsed_ms = started.elapsed().as_millis() as u64;
        Ok(report)
    }

    /// Does one shard's part of a build. Its only product is cache entries, so failing to write them is an error.
    pub fn build_shard(mut self, part: Shard, progress: &dyn Progress) -> Result<Report, Failure> {
        let (started, backlog) = (Instant::now(), self.runner.hold_back());
        let report = self.work(progress, None, |context| shard::build(context, part, &backlog))?;
        self.runner.finish().map_err(|error| {
            Diagnostic::error(format!("could not write the cache in {}: {error}", self.options.cache().display()))
                .help("a shard keeps its work there; name a folder that it can write with --cache")
        })?;
        Ok(Report { elapsed_ms: started.elapsed().as_millis() as u64, ..report })
    }

    /// Caches the work of something less than a build, which the next build is not to be explained against.
    pub(crate) fn keep_work(&mut self) {
        self.runner.abandon();
    }

    /// Lists the pipeline's level, or the one model file that the options name in its place.
    pub fn list_level(&mut self, progress: &dyn Progress) -> Result<LevelListing, Failure> {
        self.work(progress, self.level_stand_in().as_deref(), |context| Level::load(context)?.listing(context))
    }

    /// A pipeline of just a level, when the options name a model file in a pipeline's place.
    pub(crate) fn level_stand_in(&self) -> Option<String> {
        let name = self.options.pipeline.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let model = || format!("level.files = {}", toml::Value::from(name.as_str()));
        (!name.to_lowercase().ends_with(".toml")).then(|| lone_level::heightmap_table(&name).unwrap_or_else(model))
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Does `work` that is no build: its jobs are cached, but the next build is not explained against it.
    pub(crate) fn ask<T>(
        &mut self,
        progress: &dyn Progress,
        work: impl Fn(&Context) -> crate::Result<T>,
    ) -> Result<T, Failure> {
        let answer = self.work(progress, None, work);
        self.keep_work();
        answer
    }

    /// Reads the pipeline, or `stand_in` in its place, and does `work`; again if the cache proves damaged.
    pub(crate) fn work<T>(
        &mut self,
        progress: &dyn Progress,
        stand_in: Option<&str>,
        work: impl Fn(&Context) -> crate::Result<T>,
    ) -> Result<T, Failure> {
        let project = std::path::absolute(&self.options.pipeline).unwrap_or_default();
        let mut repairs = 0..3;
        loop {
            self.runner.begin(&project.to_string_lossy(), self.options.explain);
            let files = Files::new(&self.options, self.tracker.clone());
            let (settings, warnings) = self.read_settings(&files, stand_in)?;
            let mut options = self.options.clone();
            options.narrowing.region = options.narrowing.region.map(|typed| settings.coordinates.rect_to_world(typed));
            let attempt = self.draw_lines(settings, warnings, &files, progress).and_then(|(settings, notes)| {
                work(&Context::new(&self.runner, &options, &settings, &files, progress, notes))
            });
            match attempt {
                Ok(result) => return Ok(result),
                Err(Error::Damaged) if repairs.next().is_some() => self.runner.repair(),
                Err(error) => {
                    self.runner.abandon();
                    return Err(Failure::of(error));
                }
            }
        }
    }

    /// Gives the layers their shapes from the level's lines. A use that cannot be met adds an error to `notes`.
    fn draw_lines(
        &self,
        mut settings: Pipeline,
        mut notes: Vec<Diagnostic>,
        files: &Files,
        progress: &dyn Progress,
    ) -> crate::Result<(Pipeline, Vec<Diagnostic>)> {
        if self.reads_level && !settings.line_uses.is_empty() {
            let lines =
                level::lines(&Context::new(&self.runner, &self.options, &settings, files, progress, Vec::new()))?;
            notes.extend(strew_import::resolve_lines(&mut settings.layers, &settings.line_uses, &lines));
        }
        Ok((settings, notes))
    }

    fn read_settings(&self, files: &Files, stand_in: Option<&str>) -> Result<(Pipeline, Vec<Diagnostic>), Failure> {
        let name = self.options.pipeline.file_name().unwrap_or_default().to_string_lossy();
        let typed = self.options.pipeline.display();
        if stand_in.is_none() && self.options.names_a_level() {
            let help = format!("`strew init {typed} PROPS` writes a pipeline for it");
            return Err(Diagnostic::error(format!("{typed} is a model or a heightmap, not a pipeline"))
                .help(help)
                .into());
        }
        let mut load = |path: &str| stand_in.map_or_else(|| files.read(path), |text| Ok(text.into()));
        let read = strew_settings::read(&name, &mut load, &self.options.overrides);
        if read.is_err() && load(&name).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            let start = "`strew init LEVEL PROPS` writes a pipeline, and `strew init --demo` a whole world to try";
            let help = files.namesake(&name).map_or(start.into(), |other| format!("did you mean `{other}`?"));
            return Err(Diagnostic::error(format!("cannot read {typed}: there is no such file")).help(help).into());
        }
        let (mut settings, warnings) = read.map_err(Failure)?;
        if !self.options.formats.is_empty() {
            settings.output.formats = self.options.formats.clone();
        }
        settings.audit.adjust(&self.options.checks);
        Ok((
            settings,
            if stand_in.is_some() { Vec::from_iter(lone_level::guess(&self.options.pipeline)) } else { warnings },
        ))
    }
}
