//! Waits for a build's inputs to change.
//!
//! A file system event is only a hint to look: the tracker decides whether anything that was read has changed. That
//! one rule copes with save-by-rename, editors' scratch files, lost events and the build's own writes.

use crate::Tracker;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    time::{Duration, Instant},
};

/// A burst of writes is over when it has been quiet for this long.
const DEBOUNCE: Duration = Duration::from_millis(12);
/// After a pause this long an idle watch starts to build, but the build is not believed until the burst is over.
const EARLY_START: Duration = Duration::from_millis(2);
/// Writes that never pause delay a look by no more than this.
const LONGEST_BURST: Duration = Duration::from_millis(500);
/// How often to look with no event, for folders that cannot be subscribed to.
const IDLE_POLL_INTERVAL: Duration = Duration::from_secs(2);
/// How often to look during a build, whose folders are not all subscribed to yet.
const BUILDING_POLL_INTERVAL: Duration = Duration::from_millis(100);

enum Message {
    Hint,
    Stop,
    /// A build has ended, so its inputs are all known.
    Built,
}

/// Lets another thread, such as a Ctrl-C handler, end the watch.
#[derive(Clone)]
pub struct Signal(Sender<Message>);

impl Signal {
    pub fn stop(&self) {
        // The watch may have ended already.
        let _ = self.0.send(Message::Stop);
    }
}

pub struct Watcher {
    events: Option<RecommendedWatcher>,
    subscribed: BTreeSet<PathBuf>,
    interval: Duration,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl Watcher {
    /// With `poll`, looks at that interval instead of asking the system for events, as network drives need.
    pub fn new(poll: Option<Duration>) -> Self {
        let (sender, messages) = mpsc::channel();
        let hints = sender.clone();
        let hint = move |_: notify::Result<notify::Event>| drop(hints.send(Message::Hint));
        // The default mask includes opening a file, so a build would wake the watch by reading.
        let listen = || RecommendedWatcher::new(hint, Config::default().with_event_kinds(EventKindMask::CORE));
        let warn = |error: &notify::Error| tracing::warn!("polling, because files cannot be watched: {error}");
        let events = if poll.is_some() { None } else { listen().inspect_err(warn).ok() };
        Self { events, subscribed: BTreeSet::new(), interval: poll.unwrap_or(IDLE_POLL_INTERVAL), sender, messages }
    }

    pub fn signal(&self) -> Signal {
        Signal(self.sender.clone())
    }

    /// Subscribes afresh, since a folder that was deleted and made again has lost its subscription.
    fn subscribe(&mut self, tracker: &Tracker) {
        let Some(events) = &mut self.events else { return };
        let existing = |folder: &PathBuf| folder.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
        let wanted: BTreeSet<PathBuf> = tracker.folders().iter().filter_map(existing).collect();
        for folder in self.subscribed.difference(&wanted) {
            let _ = events.unwatch(folder);
        }
        for folder in &wanted {
            if let Err(error) = events.watch(folder, RecursiveMode::NonRecursive) {
                tracing::debug!("polling {}: {error}", folder.display());
            }
        }
        self.subscribed = wanted;
    }

    /// Calls `build` now and after each change, until it returns false or the watch is stopped. `build` must read
    /// through `tracker`; `cancel` is raised when its inputs change under it. A build that ends with `cancel` raised,
    /// by either side, is always followed by another.
    pub fn run(mut self, tracker: &Tracker, cancel: Arc<AtomicBool>, mut build: impl FnMut() -> bool + Send) {
        let (start, starts) = mpsc::channel();
        let ended = self.sender.clone();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                // Also on a panic, so that the watch does not wait for ever.
                let _stop = StopOnDrop(Signal(ended.clone()));
                while starts.recv().is_ok() && build() {
                    let _ = ended.send(Message::Built);
                }
            });
            let mut building = start.send(()).is_ok();
            let has_changed = || tracker.has_changed();
            while let Some(built) = self.wait(building) {
                building &= !built;
                if building {
                    cancel.fetch_or(has_changed(), Ordering::Relaxed);
                    continue;
                }
                // What cancelled a build may have changed back since, and the build must still be made up for.
                if !cancel.swap(false, Ordering::Relaxed) && !has_changed() {
                    self.subscribe(tracker);
                    // A change just before the subscription sent no event.
                    if self.events.is_none() || !has_changed() {
                        continue;
                    }
                }
                tracker.clear();
                tracker.doubt_for(DEBOUNCE - EARLY_START);
                building = start.send(()).is_ok();
            }
            cancel.store(true, Ordering::Relaxed);
            drop(start);
        });
    }

    /// Waits for a reason to look, then for quiet. Says whether a build ended meanwhile; `None` means stop.
    fn wait(&self, building: bool) -> Option<bool> {
        let timeout = if building && self.events.is_some() { BUILDING_POLL_INTERVAL } else { self.interval };
        let mut message = self.messages.recv_timeout(timeout).ok();
        let (since, mut built) = (Instant::now(), false);
        while let Some(next) = message {
            match next {
                Message::Stop => return None,
                Message::Built => built = true,
                Message::Hint => {}
            }
            let pause = if building { DEBOUNCE } else { EARLY_START };
            message = if since.elapsed() < LONGEST_BURST { self.messages.recv_timeout(pause).ok() } else { None };
        }
        Some(built)
    }
}

struct StopOnDrop(Signal);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}
