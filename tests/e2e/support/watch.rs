use super::Project;
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A running `strew watch --json`, stopped when the test ends.
pub struct Watch {
    child: Child,
    lines: Receiver<Value>,
}

impl Watch {
    pub fn start(project: &Project, flags: &[&str]) -> Self {
        Self::of(project.command(&[&["watch", "--json", "--format", "csv"], flags].concat()))
    }

    pub fn of(mut command: Command) -> Self {
        Self::running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    pub fn running(mut child: Child) -> Self {
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, lines }
    }

    #[track_caller]
    pub fn next(&self) -> Value {
        self.lines.recv_timeout(Duration::from_secs(60)).expect("a rebuild")
    }

    /// Waits for a build that passes `test`. One save may be seen as two, so others are skipped.
    #[track_caller]
    pub fn until(&self, test: impl Fn(&Value) -> bool) -> Value {
        loop {
            let build = self.next();
            if test(&build) {
                return build;
            }
        }
    }

    pub fn is_quiet_for(&self, time: Duration) -> bool {
        self.lines.recv_timeout(time) == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
    }

    /// Presses Ctrl-C, and gives the exit code.
    #[cfg(unix)]
    pub fn interrupt(&mut self) -> Option<i32> {
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", self.child.id())]).status().unwrap().success());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
