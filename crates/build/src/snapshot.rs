//! A finished build, which questions are answered from.

use crate::{
    check::CheckedLayer,
    context::{Context, Progress},
    failure::Result,
    files::Files,
    journal::JournalEntry,
    load::project::LoadedProject,
    options::Options,
    place::{fields::FieldJobs, layer_driver::LayerDriver},
    placed::PlacedLayer,
};
use std::sync::Arc;
use strew_model::{Diagnostic, settings::Pipeline};
use strew_runner::{Results, Tracker};

pub struct BuiltLayer {
    pub placed: PlacedLayer,
    pub checked: CheckedLayer,
}

/// It owns all that it refers to and never changes, so any thread may ask about it while later builds run.
///
/// Props are not in it, only the artifacts that hold them, which the cache keeps for as long as the snapshot lives.
pub struct Snapshot {
    pub options: Arc<Options>,
    pub settings: Arc<Pipeline>,
    pub project: LoadedProject,
    /// In the pipeline's order. A narrowed build has only some.
    pub layers: Vec<BuiltLayer>,
    /// The warnings and missed targets from loading, placing and auditing.
    pub diagnostics: Vec<Diagnostic>,
    /// The jobs that made it, if its `Scope` asked for them.
    pub jobs: Vec<JournalEntry>,
    results: Results,
    tracker: Tracker,
}

impl Snapshot {
    pub(crate) fn new(context: &Context, project: LoadedProject, layers: Vec<BuiltLayer>) -> Self {
        Self {
            options: context.options.clone(),
            settings: context.settings.clone(),
            project,
            layers,
            diagnostics: context.notes(),
            jobs: context.journal.entries(),
            results: context.runner.results(),
            tracker: context.files.tracker().clone(),
        }
    }

    /// Does `question` with a context that loads this build's artifacts, and runs further jobs on them.
    pub fn ask<T>(&self, progress: &dyn Progress, question: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
        let (options, settings) = (self.options.clone(), self.settings.clone());
        let files = Files::new(&options, self.tracker.clone());
        question(&Context::new(self.results.runner(), options, settings, files, progress, self.diagnostics.clone()))
    }

    /// The driver of one of its layers, which can try further spots as the build would have.
    pub fn driver<'a>(&'a self, context: &'a Context<'a>, layer: &'a PlacedLayer) -> LayerDriver<'a> {
        let earlier = self.layers.iter().map(|built| &built.placed).take_while(|other| other.index() < layer.index());
        LayerDriver::resume(context, &self.project, earlier.collect(), layer)
    }

    /// The fields as the first layer that reads this one sees them. If none does, over all of the level and its props.
    pub fn fields<'a>(&'a self, context: &'a Context<'a>, name: &str) -> FieldJobs<'a> {
        let layers = self.layers.iter().map(|built| &built.placed);
        let is_reader =
            |placed: &&PlacedLayer| placed.settings.field_uses().any(|used| self.settings.reads(used, name));
        match layers.clone().find(is_reader) {
            Some(reader) => self.driver(context, reader).fields(),
            None => FieldJobs::new(context, &self.project, layers.collect(), &[]),
        }
    }

    /// The layer with this place in the pipeline, if it was built.
    pub fn layer(&self, index: usize) -> Option<&BuiltLayer> {
        self.layers.iter().find(|built| built.placed.index() == index)
    }
}
