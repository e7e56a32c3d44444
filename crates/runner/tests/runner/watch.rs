//! Watching files.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};
use strew_runner::{Tracker, Watcher};
use tempfile::TempDir;

#[test]
fn the_tracker_sees_a_file_arrive_change_and_leave() {
    let (folder, tracker) = (TempDir::new().unwrap(), Tracker::default());
    let path = folder.path().join("file");
    for content in [Some("one"), Some("two"), None] {
        tracker.clear();
        assert_eq!(tracker.read(&path).is_ok(), content != Some("one"));
        assert!(tracker.changes().is_empty());
        content.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        assert_eq!(tracker.changes(), std::slice::from_ref(&path));
    }
}

#[test]
fn a_cancelled_build_is_made_up_for_even_if_its_input_changes_back() {
    for poll in [None, Some(Duration::from_millis(5))] {
        let (watcher, tracker, cancel) = (Watcher::new(poll), Tracker::default(), Arc::new(AtomicBool::new(false)));
        let (signal, mut builds) = (watcher.signal(), Vec::new());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_secs(30));
            signal.stop();
        });
        watcher.run(&tracker, cancel.clone(), || {
            builds.push(cancel.load(SeqCst));
            if builds.len() > 1 {
                return false;
            }
            let is_changed = Arc::new(AtomicBool::new(true));
            let seen = is_changed.clone();
            tracker.observe("glob".as_ref(), Vec::new(), move |_| seen.load(SeqCst));
            while !cancel.load(SeqCst) {
                std::thread::sleep(Duration::from_millis(1));
            }
            is_changed.store(false, SeqCst);
            true
        });
        assert_eq!(builds, [false, false]);
    }
}
