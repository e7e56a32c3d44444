//! What the tests of recorded output share: their project, the binary that they run, and how a record is renewed.

use super::{Project, Run};
use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// Names a binary. The tests then run it, and write down what it does in place of comparing.
const RECORD_FROM: &str = "STREW_RECORD_FROM";

/// A file or folder under `tests/`.
pub fn in_tests(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

pub fn is_recording() -> bool {
    env::var_os(RECORD_FROM).is_some()
}

/// Compares `found` with the file, or writes it there while recording.
#[track_caller]
pub fn assert_recorded(file: &Path, found: &str) {
    if is_recording() {
        return fs::write(file, found).unwrap();
    }
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file.file_name().unwrap());
    fs::write(&copy, found).unwrap();
    let recorded = fs::read_to_string(file).unwrap();
    let same = recorded.lines().zip(found.lines()).take_while(|(recorded, found)| recorded == found).count();
    let [was, is] = [&recorded, found].map(|text| text.lines().nth(same).unwrap_or("(the end)"));
    assert!(
        recorded == found,
        "line {} differs\nrecorded: {was}\n   found: {is}\nFor all that differs: diff {} {}\n\
         If the change is meant, run this test again with {RECORD_FROM}=target/debug/strew.",
        same + 1,
        file.display(),
        copy.display()
    );
}

impl Project {
    /// The demo world, with the files of `tests/scenes` beside it.
    pub fn with_scenes() -> Self {
        let project = Self::new();
        project.run_recorded(&["init", "--demo"]).exits(0);
        project.copy_in(&in_tests("scenes"), ".");
        project
    }

    /// Copies a file or a whole folder to `name` in the project.
    pub fn copy_in(&self, source: &Path, name: &str) {
        if source.is_file() {
            return self.write(name, fs::read(source).unwrap());
        }
        for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
            self.copy_in(&entry.path(), &format!("{name}/{}", entry.file_name().display()));
        }
    }

    /// Runs the binary under test, or the one that is being recorded.
    pub fn run_recorded(&self, arguments: &[&str]) -> Run {
        let binary = env::var_os(RECORD_FROM).unwrap_or(env!("CARGO_BIN_EXE_strew").into());
        Run::of(self.command_of(&std::path::absolute(binary).unwrap(), arguments).output().unwrap())
    }
}
