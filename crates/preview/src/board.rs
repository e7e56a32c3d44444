//! What the pages are being shown: the last good build, and any mistakes since.

use axum::body::Bytes;
use serde_json::{Value, json};
use std::{path::Path, sync::Arc, time::UNIX_EPOCH};
use strew_model::Diagnostic;
use strew_pipeline::{Failure, Progress, Report, SharedSession, Snapshot, View};
use tokio::sync::watch;

/// The page lists this many of the worst findings.
const MOST_FINDINGS: usize = 1000;

/// The terminal's progress bar is for builds.
pub(crate) struct Quietly;

impl Progress for Quietly {
    fn begin(&self, _: &str, _: usize) {}
    fn step(&self) {}
}

struct Good {
    snapshot: Arc<Snapshot>,
    view: View,
    summary: Value,
}

#[derive(Default)]
struct News {
    /// Differs from that of all other news, also from an earlier run on the same port.
    tag: String,
    json: Bytes,
    good: Option<Arc<Good>>,
}

pub(crate) struct Board {
    pub session: SharedSession,
    title: String,
    news: watch::Sender<News>,
}

fn summary(report: &Report, view: &View) -> Value {
    let unsaid = view.warnings.iter().filter(|warning| !report.diagnostics.contains(warning));
    json!({
        "ok": report.ok,
        "elapsed": report.elapsed_ms,
        "findings": report.findings[..report.findings.len().min(MOST_FINDINGS)],
        "findingCount": report.findings.len(),
        "diagnostics": report.diagnostics.iter().chain(unsaid).collect::<Vec<_>>(),
    })
}

impl Board {
    pub fn new(session: SharedSession, pipeline: &Path) -> Self {
        let names = [pipeline.parent().and_then(Path::file_name), pipeline.file_name()].into_iter().flatten();
        let title = names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
        let board = Self { session, title, news: watch::Sender::default() };
        board.post_building();
        board
    }

    /// Pages keep what they have. One that opens now waits for the result.
    pub fn post_building(&self) {
        self.send(json!({"isBuilding": true}), self.good());
    }

    pub fn post(&self, result: &Result<Report, Failure>) {
        let viewed = result.as_ref().map_err(Failure::clone).and_then(|report| {
            let snapshot = self.session.latest().ok_or_else(Failure::default)?;
            let view = self.session.ask(&snapshot, &Quietly, |context| View::of(&snapshot, context))?;
            self.session.flush();
            Ok(Good { summary: summary(report, &view), view, snapshot })
        });
        match viewed {
            Ok(good) => self.announce(Some(Arc::new(good)), &[]),
            // It was cancelled, so another build follows.
            Err(Failure(mistakes)) if mistakes.is_empty() => {}
            Err(Failure(mistakes)) => self.announce(self.good(), &mistakes),
        }
    }

    fn good(&self) -> Option<Arc<Good>> {
        self.news.borrow().good.clone()
    }

    fn announce(&self, good: Option<Arc<Good>>, mistakes: &[Diagnostic]) {
        let build = good.as_ref().map(|good| json!({"overview": good.view.overview, "summary": good.summary}));
        self.send(json!({"build": build, "mistakes": mistakes}), good);
    }

    fn send(&self, mut news: Value, good: Option<Arc<Good>>) {
        let tag = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string();
        (news["tag"], news["title"]) = (json!(tag), json!(self.title));
        self.news.send_replace(News { tag, json: news.to_string().into(), good });
    }

    /// Waits until there is news other than that with this tag.
    pub async fn news_after(&self, tag: &str) -> Bytes {
        self.news.subscribe().wait_for(|news| news.tag != tag).await.map(|news| news.json.clone()).unwrap_or_default()
    }

    /// The build that pages are showing.
    pub fn shown(&self) -> Option<Arc<Snapshot>> {
        self.good().map(|good| good.snapshot.clone())
    }

    pub fn piece(&self, key: &str, variant: &str) -> Option<Vec<u8>> {
        let Good { snapshot, view, .. } = &*self.good()?;
        self.session.ask(snapshot, &Quietly, |context| view.piece(snapshot, context, key, variant)).ok().flatten()
    }
}
