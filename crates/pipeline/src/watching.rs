//! Building on every save, in a session that can be asked about between builds.

use crate::{Failure, Progress, Report, Session};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, atomic::Ordering};
use strew_runner::Watcher;

#[derive(Clone)]
pub struct SharedSession(Arc<RwLock<Session>>);

impl SharedSession {
    pub fn new(session: Session) -> Self {
        Self(Arc::new(RwLock::new(session)))
    }

    /// Waits for any build to end.
    pub fn read(&self) -> RwLockReadGuard<'_, Session> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Session> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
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
            let session = self.read();
            (session.tracker.clone(), session.runner.cancel_flag())
        };
        watcher.run(&tracker, cancel.clone(), || {
            starting();
            let result = self.write().build_once(progress);
            // An error from a file that has since been saved again is stale too.
            let is_stale = result.is_err() && (cancel.load(Ordering::Relaxed) || !tracker.changes().is_empty());
            cancel.fetch_or(is_stale, Ordering::Relaxed);
            is_stale || built(result)
        });
    }
}
