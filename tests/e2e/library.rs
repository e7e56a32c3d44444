//! Snapshots, through the library that programs call.

use crate::support::{scenes::yard, *};
use serde_json::{Value, to_value};
use std::{
    fs,
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};
use strew_pipeline::{Options, Point, Progress, Session, SharedSession, Snapshot, Watcher, why_place, why_prop};

/// Calls a function at the start of each phase.
struct OnPhase<F>(F);

impl<F: Fn() + Sync> Progress for OnPhase<F> {
    fn begin(&self, _: &str, _: usize) {
        self.0();
    }

    fn step(&self) {}
}

const QUIET: OnPhase<fn()> = OnPhase(|| {});

fn open(project: &Project) -> Session {
    Session::open(Options { pipeline: project.path("pipeline.toml"), ..Options::default() })
}

fn story(snapshot: &Snapshot, id: &str) -> Value {
    to_value(snapshot.ask(&QUIET, |context| why_prop(snapshot, context, id, None)).unwrap()).unwrap()
}

#[test]
fn a_snapshot_answers_as_the_command_does_with_its_files_and_its_session_gone() {
    let project = yard();
    project.build(&[]).clean();
    let id = project.rows().pop().unwrap().id;
    let [of_prop, of_place] =
        [id.as_str(), "1,2"].map(|subject| project.run(&["why", subject, "--json"]).exits(0).json());
    let snapshot = open(&project).snapshot(&QUIET).unwrap();
    ["pipeline.toml", "level.glb"].iter().for_each(|name| fs::remove_file(project.path(name)).unwrap());
    fs::remove_dir_all(project.path("props")).unwrap();

    // Through text, as the command's numbers have been.
    let as_printed = |answer: String| serde_json::from_str::<Value>(&answer).unwrap();
    assert_eq!(as_printed(story(&snapshot, &id).to_string()), of_prop);
    let (answer, jobs) = snapshot
        .ask(&QUIET, |context| {
            let answer = why_place(&snapshot, context, "1,2".parse::<Point>().unwrap())?;
            Ok((answer, context.runner.tallies()))
        })
        .unwrap();
    assert_eq!(as_printed(serde_json::to_string(&answer).unwrap()), of_place);
    // It tried the point, and asked for none of the build's own candidates, thinning or audit.
    assert!(jobs.contains_key("gate.weigh"), "{jobs:?}");
    assert!(!["gate.scatter", "topup.thin", "audit.check"].iter().any(|job| jobs.contains_key(job)), "{jobs:?}");
}

#[test]
fn a_question_is_answered_from_the_last_build_while_the_next_is_running() {
    let project = yard();
    project.build(&[]).clean();
    let id = project.rows().remove(0).id;
    let session = SharedSession::new(open(&project));
    let answers = Mutex::new(Vec::new());
    // The build stands still in each phase until another thread has its answer.
    let ask_meanwhile = OnPhase(|| {
        let Some(snapshot) = session.latest() else { return };
        let ((sender, receiver), session, id) = (mpsc::channel(), session.clone(), id.clone());
        thread::spawn(move || {
            // This callback can hold every thread of the shared pool at once, since layers are audited side by side.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
            let story =
                pool.install(|| session.ask(&snapshot, &QUIET, |context| why_prop(&snapshot, context, &id, None)));
            sender.send(story.unwrap().fate).unwrap();
        });
        let fate = receiver.recv_timeout(Duration::from_secs(60)).expect("the question waited for the build");
        answers.lock().unwrap().push(fate);
    });
    let mut builds = 0;
    session.watch(
        Watcher::new(Some(Duration::from_millis(20))),
        &ask_meanwhile,
        || {},
        |report| {
            assert!(report.unwrap().ok);
            builds += 1;
            if builds == 1 {
                project.write(
                    "pipeline.toml",
                    String::from_utf8(project.read("pipeline.toml")).unwrap().replace("seed = ", "seed = 9"),
                );
            }
            builds < 2
        },
    );
    let answers = answers.into_inner().unwrap();
    assert!(answers.len() > 3 && answers.iter().all(|fate| *fate == "placed"), "{answers:?}");
    let snapshot = session.latest().unwrap();
    assert!(session.ask(&snapshot, &QUIET, |context| why_prop(&snapshot, context, &id, None)).is_err());
}
