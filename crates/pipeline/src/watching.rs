//! Building on every save, in a session that can be asked about at any time.

use crate::session::Session;
use std::{
    sync::{Arc, Mutex, atomic::Ordering},
    time::{Duration, Instant},
};
use strew_build::{Built, Context, Failure, Progress, Report, Snapshot};
use strew_query::{Change, Edited, Editor, HandEdit};
use strew_runner::{Cache, Error, Watcher, locked};

/// Restoring reads the whole cache, and every question that finds something lost asks for it.
const BETWEEN_RESTORES: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct SharedSession(Arc<Shared>);

struct Shared {
    /// Held by whatever builds: a rebuild, an edit, or restoring a cache that was emptied.
    session: Mutex<Session>,
    /// The last good build. It is locked only to be copied or replaced.
    latest: Mutex<Option<Arc<Snapshot>>>,
    last_restored: Mutex<Option<Instant>>,
    cache: Arc<Cache>,
}

impl SharedSession {
    pub fn new(session: Session) -> Self {
        let cache = session.project.cache().clone();
        Self(Arc::new(Shared {
            session: Mutex::new(session),
            latest: Mutex::default(),
            last_restored: Mutex::default(),
            cache,
        }))
    }

    /// The last build that got through. This never waits for one that is running.
    pub fn latest(&self) -> Option<Arc<Snapshot>> {
        locked(&self.0.latest).clone()
    }

    /// Puts a question to a snapshot of this session. If the cache has lost what that needs, it is made again first.
    pub fn ask<T>(
        &self,
        snapshot: &Snapshot,
        progress: &dyn Progress,
        question: impl Fn(&Context) -> strew_build::Result<T>,
    ) -> Result<T, Failure> {
        let answer = match snapshot.ask(progress, &question) {
            Err(Error::Damaged) => {
                self.restore(progress)?;
                snapshot.ask(progress, &question)
            }
            answer => answer,
        };
        answer.map_err(Failure::of)
    }

    /// Someone has emptied the cache. The same inputs give the same artifacts again.
    fn restore(&self, progress: &dyn Progress) -> Result<(), Failure> {
        let mut last = locked(&self.0.last_restored);
        if last.is_some_and(|time| time.elapsed() < BETWEEN_RESTORES) {
            return Ok(());
        }
        let mut session = locked(&self.0.session);
        self.0.cache.repair();
        let restored = session.snapshot(progress);
        *last = Some(Instant::now());
        restored.map(drop)
    }

    /// Writes what questions have added to the cache. Otherwise that waits for the next build.
    pub fn flush(&self) {
        self.0.cache.flush();
    }

    /// As `Session::edit`. It waits for any build to end.
    pub fn edit(&self, id: &str, change: &Change, progress: &dyn Progress) -> Result<Edited, Failure> {
        locked(&self.0.session).edit(id, change, progress)
    }

    /// Makes an edit that `editor` can undo. It too waits for any build to end.
    pub fn edit_with(
        &self,
        editor: &mut Editor,
        edit: &HandEdit,
        gesture: Option<String>,
        progress: &dyn Progress,
    ) -> Result<Edited, Failure> {
        editor.edit(&locked(&self.0.session).project, edit, gesture, progress)
    }

    /// Builds now and after every change, until `built` returns false or the watcher is stopped.
    pub fn watch(
        &self,
        watcher: Watcher,
        progress: &dyn Progress,
        starting: impl Fn() + Sync,
        mut built: impl FnMut(Result<Report, Failure>) -> bool + Send,
    ) {
        let (tracker, cancel) = {
            let project = &mut locked(&self.0.session).project;
            project.is_watched = true;
            (project.tracker.clone(), project.cancel.clone())
        };
        watcher.run(&tracker, cancel.clone(), || {
            starting();
            // Freeing a large snapshot takes a while, so it waits until the new one has been reported.
            let mut _replaced = None;
            let result = locked(&self.0.session).build_once(progress).map(|Built { snapshot, report }| {
                _replaced = locked(&self.0.latest).replace(Arc::new(snapshot));
                report
            });
            // An error from a file that has since been saved again is stale too.
            let is_stale = result.is_err() && (cancel.load(Ordering::Relaxed) || !tracker.final_changes().is_empty());
            cancel.fetch_or(is_stale, Ordering::Relaxed);
            is_stale || built(result)
        });
    }
}
