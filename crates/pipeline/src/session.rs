//! One method for each command that works on a project.

use glam::DVec3;
use strew_build::{
    Built, Context, Failure, Options, Progress, Project, Report, Scope, Snapshot,
    load::{edits, level::Level},
    snapshot,
};
use strew_query::{
    self as query, Change, Cutaway, Edited, Inspected, Inspection, LevelListing, Picture, PictureRequest, PlaceAnswer,
    Point, Story, SurveyReport, SurveyRequest,
};
use strew_runner::Shard;

/// Changes whenever the source of any crate behind this one does.
const CODE_VERSION: &str = env!("STREW_CODE_VERSION");
/// How many times a build starts, if its inputs keep changing under it.
const MOST_STARTS: usize = 3;

/// A project with its cache open.
pub struct Session {
    pub(crate) project: Project,
}

impl Session {
    pub fn open(options: Options) -> Self {
        Self { project: Project::open(options, CODE_VERSION) }
    }

    /// A session that reads and writes no cache, for commands that only look.
    pub fn without_cache(options: Options) -> Self {
        Self { project: Project::without_cache(options) }
    }

    /// Builds and writes the outputs, and starts again if an input changes meanwhile.
    pub fn build(&mut self, progress: &dyn Progress) -> Result<Report, Failure> {
        for _ in 1..MOST_STARTS {
            match self.build_once(progress) {
                Err(_) if !self.project.tracker.changes().is_empty() => self.project.tracker.clear(),
                result => return result.map(|built| built.report),
            }
            tracing::warn!("starting again, because an input changed");
        }
        self.build_once(progress).map(|built| built.report)
    }

    pub(crate) fn build_once(&self, progress: &dyn Progress) -> Result<Built, Failure> {
        self.project.build(progress, &strew_report::page)
    }

    /// Does one shard's part of a build. It fills the cache, and writes no outputs.
    pub fn build_shard(self, shard: Shard, progress: &dyn Progress) -> Result<Report, Failure> {
        self.project.build_shard(shard, progress)
    }

    /// Builds without writing outputs. Any number of questions can then be put to the result.
    pub fn snapshot(&mut self, progress: &dyn Progress) -> Result<Snapshot, Failure> {
        self.project.work(progress, None, |context| snapshot(context, Scope::default()))
    }

    /// What each stage made of one prop. Later layers have no bearing on that, so they are not built.
    pub fn why_prop(&mut self, id: &str, near: Option<DVec3>, progress: &dyn Progress) -> Result<Story, Failure> {
        self.project.work(progress, None, |context| {
            let last_layer = Some(edits::resolve(&context.settings, id)?.layer);
            query::why_prop(&snapshot(context, Scope { last_layer, ..Scope::default() })?, context, id, near)
        })
    }

    /// For each layer, what would become of a prop at one point.
    pub fn why_place(&mut self, point: Point, progress: &dyn Progress) -> Result<PlaceAnswer, Failure> {
        self.project
            .work(progress, None, |context| query::why_place(&snapshot(context, Scope::default())?, context, point))
    }

    /// Hands each chosen artifact to `show` until it returns false.
    pub fn inspect(
        &mut self,
        progress: &dyn Progress,
        inspection: &Inspection,
        show: &dyn Fn(&Inspected) -> bool,
    ) -> Result<(), Failure> {
        self.project.work(progress, None, |context| {
            query::inspect(
                &snapshot(context, Scope { lists_jobs: true, ..Scope::default() })?,
                context,
                inspection,
                show,
            )
        })
    }

    /// Draws the dressed level, or the one model file that the options name in a pipeline's place.
    pub fn picture(&mut self, progress: &dyn Progress, request: &PictureRequest) -> Result<Picture, Failure> {
        self.cutaway_picture(progress, request, &Cutaway::default()).map(|(picture, _)| picture)
    }

    /// The same with a field or a cut. With a field, it also gives the values of its darkest and its lightest colour.
    pub fn cutaway_picture(
        &mut self,
        progress: &dyn Progress,
        request: &PictureRequest,
        cutaway: &Cutaway,
    ) -> Result<(Picture, Option<[f64; 2]>), Failure> {
        let text = self.project.level_pipeline().filter(|_| self.project.options().names_a_level());
        self.project.work(progress, text.as_deref(), |context| {
            query::picture(&snapshot(context, Scope::default())?, context, request, cutaway)
        })
    }

    /// Changes the edit of one prop. One that would not hold, or would undo another, is refused and not written.
    pub fn edit(&mut self, id: &str, change: &Change, progress: &dyn Progress) -> Result<Edited, Failure> {
        query::edit(&self.project, id, change, progress)
    }

    pub fn list_level(&mut self, progress: &dyn Progress) -> Result<LevelListing, Failure> {
        self.with_level(progress, query::list_level)
    }

    pub fn survey(&mut self, progress: &dyn Progress, request: &SurveyRequest) -> Result<SurveyReport, Failure> {
        self.with_level(progress, |level, context| query::survey(level, context, request))
    }

    /// Loads only the pipeline's level, or the one model file that the options name in its place.
    fn with_level<T>(
        &self,
        progress: &dyn Progress,
        question: impl Fn(&Level, &Context) -> strew_build::Result<T>,
    ) -> Result<T, Failure> {
        let text = self.project.level_pipeline();
        self.project.work(progress, text.as_deref(), |context| question(&Level::load(context)?, context))
    }
}
