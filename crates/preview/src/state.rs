//! What the pages are being shown: the last good build, and any mistakes since.

use axum::body::Bytes;
use serde_json::{Value, json};
use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::UNIX_EPOCH,
};
use strew_model::{Diagnostic, Severity};
use strew_pipeline::{Editor, Failure, Progress, Report, SharedSession, Snapshot, View};
use tokio::sync::watch;

/// The page lists this many of the worst findings, which bounds the size of a status.
const MOST_FINDINGS: usize = 1000;

/// The terminal's progress bar is for builds.
pub(crate) struct NoProgress;

impl Progress for NoProgress {
    fn begin(&self, _: &str, _: usize) {}
    fn step(&self) {}
}

/// The last build that got through.
struct ShownBuild {
    snapshot: Arc<Snapshot>,
    view: View,
    summary: Value,
}

/// What a page learns by long polling.
#[derive(Default)]
struct Status {
    /// Differs from that of every other status, also from an earlier run on the same port.
    tag: String,
    json: Bytes,
    build: Option<Arc<ShownBuild>>,
}

pub(crate) struct PreviewState {
    pub session: SharedSession,
    /// The history is the server's, so it outlasts a reload and every page shares it.
    pub editor: Mutex<Editor>,
    title: String,
    status: watch::Sender<Status>,
}

fn summary(report: &Report, view: &View) -> Value {
    let view_warnings = view.warnings.iter().filter(|warning| !report.diagnostics.contains(warning));
    // These are counted as the report counts them, so that the two give one verdict.
    let severities =
        report.findings.iter().map(|it| it.severity).chain(report.diagnostics.iter().map(|it| it.severity));
    let count = |wanted: Severity| severities.clone().filter(|&found| found == wanted).count();
    json!({
        "ok": report.ok,
        "elapsed": report.elapsed_ms,
        "findings": report.findings[..report.findings.len().min(MOST_FINDINGS)],
        "findingCount": report.findings.len(),
        "faults": count(Severity::Error),
        "warnings": count(Severity::Warning),
        "diagnostics": report.diagnostics.iter().chain(view_warnings).collect::<Vec<_>>(),
    })
}

impl PreviewState {
    pub fn new(session: SharedSession, pipeline: &Path) -> Self {
        let names = [pipeline.parent().and_then(Path::file_name), pipeline.file_name()].into_iter().flatten();
        let title = names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
        let state = Self { session, editor: Mutex::default(), title, status: watch::Sender::default() };
        state.publish_building();
        state
    }

    /// Pages keep what they have. One that opens now waits for the result.
    pub fn publish_building(&self) {
        self.send(json!({"isBuilding": true}), self.shown_build());
    }

    pub fn publish(&self, result: &Result<Report, Failure>) {
        let viewed = result.as_ref().map_err(Failure::clone).and_then(|report| {
            let snapshot = self.session.latest().ok_or_else(Failure::default)?;
            let view = self.session.ask(&snapshot, &NoProgress, |context| View::of(&snapshot, context))?;
            self.session.flush();
            Ok(ShownBuild { summary: summary(report, &view), view, snapshot })
        });
        match viewed {
            Ok(build) => self.publish_outcome(Some(Arc::new(build)), &[]),
            // It was cancelled, so another build follows.
            Err(Failure(mistakes)) if mistakes.is_empty() => {}
            Err(Failure(mistakes)) => self.publish_outcome(self.shown_build(), &mistakes),
        }
    }

    fn shown_build(&self) -> Option<Arc<ShownBuild>> {
        self.status.borrow().build.clone()
    }

    fn publish_outcome(&self, build: Option<Arc<ShownBuild>>, mistakes: &[Diagnostic]) {
        let contents = build.as_ref().map(|build| json!({"overview": build.view.overview, "summary": build.summary}));
        self.send(json!({"build": contents, "mistakes": mistakes}), build);
    }

    fn send(&self, mut status: Value, build: Option<Arc<ShownBuild>>) {
        let tag = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string();
        (status["tag"], status["title"]) = (json!(tag), json!(self.title));
        self.status.send_replace(Status { tag, json: status.to_string().into(), build });
    }

    /// Waits until there is a status other than the one with this tag.
    pub async fn status_after(&self, tag: &str) -> Bytes {
        self.status
            .subscribe()
            .wait_for(|status| status.tag != tag)
            .await
            .map(|status| status.json.clone())
            .unwrap_or_default()
    }

    /// The build that pages are showing.
    pub fn shown(&self) -> Option<Arc<Snapshot>> {
        self.shown_build().map(|build| build.snapshot.clone())
    }

    pub fn piece(&self, key: &str, variant: &str) -> Option<Vec<u8>> {
        let ShownBuild { snapshot, view, .. } = &*self.shown_build()?;
        self.session.ask(snapshot, &NoProgress, |context| view.piece(snapshot, context, key, variant)).ok().flatten()
    }
}
