//! What the pages are being shown: the last good build, and any mistakes since.

use axum::body::Bytes;
use serde_json::{Value, json};
use std::{
    path::Path,
    sync::{Arc, Once},
    time::UNIX_EPOCH,
};
use strew_model::Diagnostic;
use strew_pipeline::{Failure, Progress, Report, SharedSession, Unavailable, View};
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
    view: View,
    summary: Value,
    restoring: Once,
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

fn summary(report: &Report) -> Value {
    json!({
        "ok": report.ok,
        "elapsed": report.elapsed_ms,
        "findings": report.findings[..report.findings.len().min(MOST_FINDINGS)],
        "findingCount": report.findings.len(),
        "diagnostics": report.diagnostics,
    })
}

impl Board {
    pub fn new(session: SharedSession, pipeline: &Path) -> Self {
        let names = [pipeline.parent().and_then(Path::file_name), pipeline.file_name()].into_iter().flatten();
        let title = names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
        let board = Self { session, title, news: watch::Sender::default() };
        board.announce(None, &[]);
        board
    }

    pub fn post(&self, result: &Result<Report, Failure>) {
        let viewed = result.as_ref().map_err(Failure::clone).and_then(|report| {
            Ok(Good { view: self.session.write().view(&Quietly)?, summary: summary(report), restoring: Once::new() })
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
        let tag = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string();
        let build = good.as_ref().map(|good| json!({"overview": good.view.overview, "summary": good.summary}));
        let json = json!({"tag": tag, "title": self.title, "build": build, "mistakes": mistakes}).to_string().into();
        self.news.send_replace(News { tag, json, good });
    }

    /// Waits until there is news other than that with this tag.
    pub async fn news_after(&self, tag: &str) -> Bytes {
        self.news.subscribe().wait_for(|news| news.tag != tag).await.map(|news| news.json.clone()).unwrap_or_default()
    }

    /// Blocks during a build.
    pub fn piece(&self, key: &str, variant: &str) -> Option<Vec<u8>> {
        let good = self.good()?;
        let make = || self.session.read().piece(&good.view, key, variant);
        match make() {
            Err(Unavailable::Lost) => {
                // Someone has emptied the cache. The same inputs give the same pieces again.
                good.restoring.call_once(|| drop(self.session.write().restore_view(&Quietly)));
                make().ok()
            }
            made => made.ok(),
        }
    }
}
