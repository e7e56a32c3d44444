//! What the pages are being shown: the last good build, and any mistakes since.

use axum::body::Bytes;
use serde_json::{Value, json};
use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant, UNIX_EPOCH},
};
use strew_model::Diagnostic;
use strew_pipeline::{Failure, Progress, Report, SharedSession, Unavailable, View};
use tokio::sync::watch;

/// The page lists this many of the worst findings.
const MOST_FINDINGS: usize = 1000;
/// Restoring reads the whole cache, and every piece that was lost asks for it.
const BETWEEN_RESTORES: Duration = Duration::from_secs(5);

/// The terminal's progress bar is for builds.
pub(crate) struct Quietly;

impl Progress for Quietly {
    fn begin(&self, _: &str, _: usize) {}
    fn step(&self) {}
}

struct Good {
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
    last_restored: Mutex<Option<Instant>>,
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
        let board = Self { session, title, last_restored: Mutex::default(), news: watch::Sender::default() };
        board.post_building();
        board
    }

    /// Pages keep what they have. One that opens now waits, as it would have to for its pieces.
    pub fn post_building(&self) {
        self.send(json!({"isBuilding": true}), self.good());
    }

    pub fn post(&self, result: &Result<Report, Failure>) {
        let viewed = result.as_ref().map_err(Failure::clone).and_then(|report| {
            let view = self.session.write().view(&Quietly)?;
            Ok(Good { summary: summary(report, &view), view })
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

    /// Someone has emptied the cache. The same inputs give the same pieces again.
    fn restore(&self) {
        let Ok(mut last) = self.last_restored.lock() else { return };
        if last.is_none_or(|time| time.elapsed() > BETWEEN_RESTORES) {
            drop(self.session.write().restore_view(&Quietly));
            *last = Some(Instant::now());
        }
    }

    /// Blocks during a build.
    pub fn piece(&self, key: &str, variant: &str) -> Option<Vec<u8>> {
        let good = self.good()?;
        let make = || self.session.read().piece(&good.view, key, variant);
        match make() {
            Err(Unavailable::Lost) => {
                self.restore();
                make().ok()
            }
            made => made.ok(),
        }
    }
}
